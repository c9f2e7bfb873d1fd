//! The change in each tool's size since an earlier set of declarations.

use indexmap::IndexMap;

use super::Size;

#[derive(Debug, serde::Serialize)]
pub struct Change {
    pub name: String,
    /// `None` for a new tool.
    pub before: Option<usize>,
    /// `None` for a tool that is gone.
    pub after: Option<usize>,
    pub change: i64,
}

/// Every tool of either set, the largest change first. Tools that share a name count as one.
pub fn compare<'a>(before: &[Size], after: impl IntoIterator<Item = &'a Size>) -> Vec<Change> {
    let mut by_name = IndexMap::<&str, [Option<usize>; 2]>::new();
    for size in after {
        *by_name.entry(&size.name).or_default()[1].get_or_insert(0) += size.tokens;
    }
    for size in before {
        *by_name.entry(&size.name).or_default()[0].get_or_insert(0) += size.tokens;
    }
    let change = |(name, [before, after]): (&str, [Option<usize>; 2])| Change {
        name: name.to_owned(),
        before,
        after,
        change: after.unwrap_or(0) as i64 - before.unwrap_or(0) as i64,
    };
    let mut changes: Vec<_> = by_name.into_iter().map(change).collect();
    changes.sort_by_key(|tool| std::cmp::Reverse(tool.change.abs()));
    changes
}
