//! The `--if` of `set`.

use super::input::Arguments;
use super::resolve;
use crate::lint::Options;
use crate::model::meaning::meaning;
use crate::secret;
use crate::yaml::{KeyPath, Tree, Value};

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
        let actual = setting.value().unwrap_or(Value::Null);
        let holds = meaning(setting.spec, actual) == meaning(setting.spec, old);
        (!holds).then(|| format!("`{}` has another value than `--if` names", secret::scrub_path(&setting.path)))
    }
}
