//! Moving secrets from a config to its `.env`. It is the one repair that changes two files, so the fix loop cannot make it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::edit::{self, Operation};
use crate::lint::{Diagnostic, KeyMove, Options, Repair};
use crate::model::document::DOTENV;
use crate::model::{Home, variables};
use crate::text::lines;
use crate::yaml::{Tree, Value};

/// So many names are tried for one secret.
const MOST_NAMES: usize = 20;

pub struct Moved {
    pub config: String,
    pub dotenv: String,
    pub count: usize,
    /// With the new `.env`.
    pub home: Arc<Home>,
}

pub fn key_move(finding: &Diagnostic) -> Option<&KeyMove> {
    if let Repair::Move(key_move) = &finding.fix.as_ref()?.repair { Some(key_move) } else { None }
}

/// Makes the moves among the findings of `tree`. `None` unless the agent provably ends up with the same values.
pub fn move_keys(tree: &Tree, options: &Options, findings: &[Diagnostic], dotenv: &str) -> Option<Moved> {
    let path = options.home.path_of(DOTENV)?;
    let old = options.home.with_dotenv(&path, dotenv);
    let line_break = lines::line_break(dotenv);
    let mut text = dotenv.to_owned();
    let mut names: FxHashMap<String, &str> = FxHashMap::default();
    let mut operations = Vec::new();
    for KeyMove { node, name, secret } in findings.iter().filter_map(key_move) {
        let value_of =
            |name: &str| names.get(name).map(|it| it.to_string()).or_else(|| Some(old.variable(name)?.value));
        let mut candidates = (1..=MOST_NAMES).map(|n| if n == 1 { name.clone() } else { format!("{name}_{n}") });
        let Some(name) = candidates.find(|name| value_of(name).is_none_or(|value| value == *secret)) else { continue };
        let is_written = old.variable(&name).is_some_and(|variable| variable.place.is_some());
        if names.insert(name.clone(), secret).is_none() && !is_written {
            if !text.is_empty() && !text.ends_with(['\n', '\r']) {
                text += line_break;
            }
            text += &format!("{name}={}{line_break}", spelling(secret));
        }
        let reference = tree.node(*node).text().replace(secret, &variables::reference_to(&name));
        operations.push(Operation::Replace { node: *node, with: Value::String(reference).into() });
    }
    // A quote that is left open in the file would swallow the new lines.
    let new = options.home.with_dotenv(&path, &text);
    let value = |home: &Home, name: &str| home.variable(name).map(|variable| variable.value);
    let is_same = names.iter().all(|(name, secret)| value(&new, name).as_deref() == Some(*secret))
        && old.dotenv_names().all(|name| value(&old, name) == value(&new, name));
    if operations.is_empty() || !is_same {
        return None;
    }
    Some(Moved {
        config: edit::apply(tree, &operations).ok()?,
        dotenv: text,
        count: operations.len(),
        home: new.into(),
    })
}

fn spelling(secret: &str) -> String {
    let is_plain = secret.chars().all(|char| char.is_ascii_alphanumeric() || "_-.:/+=@%".contains(char));
    if is_plain { secret.to_owned() } else { format!("'{secret}'") }
}
