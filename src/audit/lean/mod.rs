//! Declarations rewritten without what they say twice. Words go only where the schema or other words say the same.

mod certainty;
mod clauses;
mod description;
mod layout;
mod parameter;
mod writing;

use serde_json::Value;

use super::data::{self, Data};
use super::tool::{EXAMPLES, Tool};
use super::{ReadError, Size, find, measure, privacy, sizes};
use crate::edit::EditError;
use crate::secret;

pub struct Lean {
    pub text: String,
    /// The file is a captured request, so `text` has its tools alone.
    pub is_extract: bool,
    pub tools: Vec<Saving>,
}

pub struct Saving {
    pub before: Size,
    pub tokens_after: usize,
    pub cuts: Vec<Cut>,
}

/// Words that went, with any secret hidden, and why.
pub struct Cut {
    pub reason: &'static str,
    pub text: String,
}

#[derive(Debug, thiserror::Error)]
pub enum LeanError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error("it holds what looks like a credential, which would be printed; take that out first")]
    Secret,
}

/// A new value for a key of a mapping, or none.
struct Change<'d> {
    map: &'d Data,
    key: &'static str,
    value: Option<Value>,
}

/// What becomes of one tool.
#[derive(Default)]
struct Plan<'d> {
    changes: Vec<Change<'d>>,
    cuts: Vec<Cut>,
}

impl<'d> Plan<'d> {
    fn set(&mut self, map: &'d Data, key: &'static str, value: Option<Value>) {
        if map.get(key).map(Data::to_json) != value {
            self.changes.push(Change { map, key, value });
        }
    }

    fn cut(&mut self, reason: &'static str, text: &str) {
        self.cuts.push(Cut { reason, text: secret::scrub(text).split_whitespace().collect::<Vec<_>>().join(" ") });
    }
}

pub fn lean(source: &str) -> Result<Lean, LeanError> {
    let file = data::read(source)?;
    let found = find(&file)?;
    let writer = writing::Writer::new(source, &file);
    let can_write = |plan: &Plan| plan.changes.iter().all(|change| writer.can_change(change));
    let plans = Vec::from_iter(found.tools.iter().map(|tool| Some(plan(tool)).filter(can_write).unwrap_or_default()));
    let text = writer.write(plans.iter().flat_map(|plan| &plan.changes))?;
    let text = if found.is_in_request { lists_alone(&text)? } else { text };

    let has_secret_default = found.tools.iter().flat_map(|tool| &tool.parameters).any(|parameter| {
        let default = parameter.own_default().and_then(Data::as_str);
        privacy::names_secret(parameter.name) && default.is_some_and(|default| !default.is_empty())
    });
    // An escaped line break would be taken for the first letter of the word after it.
    if has_secret_default || secret::prose_holds_credential(&text.replace("\\n", " ")) {
        return Err(LeanError::Secret);
    }
    let saving =
        |((before, after), plan): ((Size, Size), Plan)| Saving { before, tokens_after: after.tokens, cuts: plan.cuts };
    let tools = sizes(&found).into_iter().zip(measure(&text)?).zip(plans).map(saving).collect();
    Ok(Lean { text, is_extract: found.is_in_request, tools })
}

fn plan<'d>(tool: &Tool<'d>) -> Plan<'d> {
    let mut plan = Plan::default();
    let mut told = vec![Vec::new(); tool.parameters.len()];
    let mut purpose = tool.name.to_owned();
    if let Some(old) = tool.description {
        let new = description::shorten(tool, old, &mut told, &mut plan);
        purpose = format!("{purpose} {}", old.sentences().next().map_or("", |first| first.text));
        if new != old.text.trim() {
            plan.set(tool.declaration, "description", Some(new.into()));
        }
    }
    for (parameter, told) in tool.parameters.iter().zip(told) {
        parameter::shorten(tool, parameter, &told, &purpose, &mut plan);
    }
    if let Some(examples) = tool.declaration.get(EXAMPLES) {
        plan.cut("example", &format!("{EXAMPLES}: {} of them", examples.items().len()));
        plan.set(tool.declaration, EXAMPLES, None);
    }
    plan
}

/// The conversation and the headers of a request are private.
fn lists_alone(text: &str) -> Result<String, ReadError> {
    let file = data::read(text)?;
    let lists = find(&file)?.lists.into_iter().map(Data::to_json);
    Ok(lists.map(|list| if file.documents.len() > 1 { format!("{list}\n") } else { format!("{list:#}\n") }).collect())
}
