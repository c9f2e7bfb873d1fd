//! `rules/derived/own_names.json`.

use std::fmt::Write;

use crate::{Result, read_derived, variant_name};

pub fn own_names(code: &mut String) -> Result<()> {
    code.push_str("pub static OWN_NAMES: &[(super::own_names::OwnName, &str, Range)] = &[");
    let mut facts = Vec::from_iter(read_derived::<bool>("own_names")?);
    // They are looked up by name.
    facts.sort_by_key(|(fact, _)| fact.split_once(' ').map(|(_, name)| name.to_owned()));
    for (fact, history) in facts {
        let (kind, name) = fact.split_once(' ').ok_or_else(|| format!("own_names.json: `{fact}` has no kind"))?;
        for dated in history {
            writeln!(code, "(super::own_names::OwnName::{}, {name:?}, {:?}),", variant_name(kind), dated.range())?;
        }
    }
    Ok(writeln!(code, "];")?)
}
