//! Which tools Hermes keeps out of a request, for the model to search for.

use std::collections::BTreeSet;

use crate::catalog::toolsets::Tool;
use crate::yaml::{KeyPath, Value};

/// What `tools.tool_search` says.
#[derive(Clone, Debug, Default)]
pub struct Deferral {
    pub is_off: bool,
    /// The model is not told which tools it can search for.
    pub is_unlisted: bool,
    /// The tools to defer in place of the default ones.
    chosen: Option<BTreeSet<String>>,
}

impl Deferral {
    pub(super) fn read(section: Option<&Value>) -> Deferral {
        let at = |name| section?.get(&KeyPath::from_names([name]));
        let chosen = match at("defer") {
            Some(Value::List(names)) => {
                Some(names.iter().map(|name| name.to_python_text().trim().to_owned()).collect())
            }
            _ => None,
        };
        Deferral {
            is_off: section == Some(&Value::Bool(false)) || at("enabled").is_some_and(says_off),
            is_unlisted: at("listing").is_some_and(says_off),
            chosen,
        }
    }

    pub fn defers(&self, tool: &Tool) -> bool {
        let is_deferred = match &self.chosen {
            Some(chosen) => tool.always_deferred || (tool.listed_bytes > 0 && chosen.contains(tool.name)),
            None => tool.deferred,
        };
        is_deferred && !self.is_off
    }
}

fn says_off(value: &Value) -> bool {
    super::setup::flag(value) == Some(false)
}
