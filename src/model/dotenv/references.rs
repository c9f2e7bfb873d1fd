//! `${NAME}` and `${NAME:-default}`, which python-dotenv expands within any quotes.

use crate::model::variables::Lookup;

/// Lines that each double a value would otherwise fill the memory.
const MOST_BYTES: usize = 1 << 22;

#[derive(Default)]
pub(super) struct Expander {
    inserted: usize,
}

impl Expander {
    /// The value, and whether a reference in it came to nothing for want of a variable.
    pub fn expand(&mut self, text: &str, lookup: Lookup) -> (String, bool) {
        let (mut value, mut has_unset, mut rest) = (String::new(), false, text);
        while self.inserted < MOST_BYTES
            && let Some((before, opened)) = rest.split_once("${")
            && let Some(length) = opened.find([':', '}'])
        {
            let (name, tail) = opened.split_at(length);
            let (default, after) = if let Some(after) = tail.strip_prefix('}') {
                (None, after)
            } else if let Some(tail) = tail.strip_prefix(":-") {
                let Some((default, after)) = tail.split_once('}') else { break };
                (Some(default), after)
            } else {
                value.extend([before, "${", name]);
                rest = tail;
                continue;
            };
            let found = lookup(name);
            let inserted = found.as_deref().or(default);
            has_unset |= inserted.is_none();
            self.inserted += inserted.map_or(0, str::len);
            value.extend([before, inserted.unwrap_or_default()]);
            rest = after;
        }
        (value + rest, has_unset)
    }
}
