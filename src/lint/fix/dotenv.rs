//! What makes a change to a `.env` unsafe. Any variable may be a credential, a host or a permission.

use std::collections::{BTreeMap, BTreeSet};

use crate::lint::{Options, Risk};
use crate::model::dotenv::by_line;
use crate::text::lines;

pub fn harm(old: &str, new: &str, options: &Options) -> Option<Risk> {
    let (before, after) = (Reading::of(old, options), Reading::of(new, options));
    if before.variables != after.variables || before.by_line != after.by_line {
        return Some(Risk::Grants);
    }
    let is_kept = before.values.is_subset(&after.values) && before.other_text.is_subset(&after.other_text);
    (!is_kept).then_some(Risk::Loses)
}

#[derive(Default)]
struct Reading<'s> {
    variables: BTreeMap<String, String>,
    /// As the reader of providers' keys has them.
    by_line: BTreeMap<&'s str, &'s str>,
    /// Each name with each value that it is given, also one that loses.
    values: BTreeSet<(String, Option<String>)>,
    /// Comments, and what does not parse.
    other_text: BTreeSet<&'s str>,
}

impl<'s> Reading<'s> {
    fn of(source: &'s str, options: &Options) -> Self {
        let home = options.home.with_dotenv(&options.path, source);
        let Some(dotenv) = home.own_dotenv() else { return Reading::default() };
        let comments = lines::all(source).filter(|line| line.slice(source).trim_start().starts_with('#'));
        let comments = comments.chain(dotenv.assignments.iter().filter_map(|assignment| assignment.comment));
        let by_line = by_line::entries(source).map(|(name, value)| (name.slice(source), value.slice(source)));
        Reading {
            variables: dotenv.in_force().map(|it| (it.name.clone(), it.text().to_owned())).collect(),
            by_line: by_line.map(|(name, value)| (name, by_line::unquoted(value))).collect(),
            values: dotenv.assignments.iter().map(|it| (it.name.clone(), it.value.clone())).collect(),
            other_text: comments.chain(dotenv.dropped.iter().copied()).map(|it| it.slice(source).trim()).collect(),
        }
    }
}
