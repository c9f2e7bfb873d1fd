//! The arguments of `set`: one key with its values, several pairs, or a key from another profile.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::args::{EditArgs, KEY_HELP};
use super::get;
use super::status::Refused;
use crate::hermes::Install;
use crate::key::condition::Condition;
use crate::key::input::{Arguments, ValueType};
use crate::key::request::{Action, Request};
use crate::key::resolve;
use crate::lint;
use crate::project::{Project, Target};
use crate::secret;
use crate::yaml::KeyPath;

#[derive(clap::Args)]
pub struct SetArgs {
    #[arg(value_name = "KEY", help = KEY_HELP)]
    key: String,
    /// One value, or the items of a list: '["a","b"]', '[a, b]' or several arguments
    #[arg(value_name = "VALUE", allow_negative_numbers = true)]
    texts: Vec<String>,
    /// Read each value as this, whatever the key takes
    #[arg(long = "type", value_name = "TYPE")]
    forced: Option<ValueType>,
    /// Only where the first key has this value, or with KEY=OLD another key
    #[arg(long = "if", value_name = "OLD", allow_hyphen_values = true)]
    old: Option<String>,
    /// Take the value as this profile or file has it written, secrets too
    #[arg(long, value_name = "PROFILE", conflicts_with = "forced")]
    from: Option<String>,
    #[command(flatten)]
    edit: EditArgs,
}

impl SetArgs {
    pub fn requests(self, project: &Project) -> Result<(Vec<Request>, EditArgs)> {
        let words = Vec::from_iter([&self.key].into_iter().chain(&self.texts));
        let set = |key: &str, texts| {
            Ok(Request { key: KeyPath::parse(key)?, action: Action::Set(Arguments { texts, forced: self.forced }) })
        };
        let pairs: Option<Vec<_>> = words.iter().map(|word| word.split_once('=')).collect();
        let requests = match (&self.from, pairs) {
            (Some(source), _) => copied(&words, source, project)?,
            (None, Some(pairs)) => {
                pairs.into_iter().map(|(key, text)| set(key, vec![text.to_owned()])).collect::<Result<_>>()?
            }
            (None, None) => {
                ensure!(!self.texts.is_empty(), "a value is missing, as in `asmeant set agent.max_turns 60`");
                ensure!(
                    !self.key.contains('='),
                    "write each pair as KEY=VALUE, with quotes around a value that has spaces"
                );
                vec![set(&self.key, self.texts.clone())?]
            }
        };
        let condition = self.old.map(|old| Condition::new(&requests[0].key, old));
        Ok((requests, EditArgs { condition, ..self.edit }))
    }
}

fn copied(keys: &[&String], source: &str, project: &Project) -> Result<Vec<Request>> {
    let target = match Install::from_environment().profile(source) {
        Err(_) if Path::new(source).is_file() => Target::of_file(source.into()),
        profile => Target::of_profile(profile?),
    };
    let bytes = target.read()?;
    let loaded = project.load_strictly(&target, &bytes, None)?;
    let tree = get::sound_tree(&loaded, &lint::diagnose(&loaded.parsed, &loaded.options), &target)?;
    let mut requests = Vec::new();
    for key in keys {
        let key = KeyPath::parse(key).context("with `--from`, each argument is a key")?;
        let key = resolve(&key, Some(tree.root()), loaded.options.dialect.catalog());
        let Some(node) = get::written_in_config(&loaded.options.effective(Some(tree)).find(&key), tree) else {
            bail!(Refused(format!("{} does not set `{}`", loaded.name, secret::scrub_path(&key))));
        };
        requests.push(Request { key, action: Action::Copy(node.value()) });
    }
    Ok(requests)
}
