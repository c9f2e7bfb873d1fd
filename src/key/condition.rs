//! The `--if` of `set`.

use super::input::Arguments;
use super::{resolve, suggest};
use crate::lint::Options;
use crate::model::meaning::meaning;
use crate::secret;
use crate::yaml::{KeyPath, Tree};

#[derive(Clone, Debug)]
pub struct Condition {
    /// The key that is set.
    key: KeyPath,
    /// `OLD`, or `KEY=OLD`.
    text: String,
}

impl Condition {
    pub fn new(key: &KeyPath, text: String) -> Condition {
        Condition { key: key.clone(), text }
    }

    /// Why the file is left alone, if it is. The value in effect counts, so a default does too.
    pub fn objection(&self, tree: &Tree, options: &Options) -> Option<String> {
        let effective = options.effective(Some(tree));
        let find = |key: &KeyPath| effective.find(&resolve(key, Some(tree.root()), options.dialect.catalog()));
        let of_other_key = self.text.split_once('=').and_then(|(key, text)| {
            let other = find(&KeyPath::parse(key).ok()?);
            (other.spec.is_some() || other.origin().is_some()).then_some((other, text))
        });
        let (mut setting, text) = of_other_key.unwrap_or_else(|| (find(&self.key), &self.text));
        let arguments = Arguments { texts: vec![text.to_owned()], forced: None };
        let old = arguments.value(setting.spec.map(|spec| spec.key)).unwrap_or_else(|_| text.into());
        // `model` and `model.default` are one setting to whoever names a model.
        if let Some(name) = setting.spec.and_then(|spec| spec.shorthand).filter(|_| !old.is_collection()) {
            setting = setting.get(name);
        }
        if setting.meaning() == meaning(setting.spec, old) {
            return None;
        }
        let meant = || {
            let key = KeyPath::parse(text.split_once('=')?.0).ok()?;
            suggest(options.dialect.catalog()?, effective.release, &key)
        };
        let advice = meant().map_or(String::new(), |meant| format!("; did you mean `--if {meant}=...`?"));
        Some(format!("`{}` has another value than `--if` names{advice}", secret::scrub_path(&setting.path)))
    }
}
