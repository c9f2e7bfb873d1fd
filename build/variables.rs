//! `rules/derived/variables.json` and `rules/variables.toml`.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use crate::{Result, read_derived, read_rules, variant_name};

pub fn variables(code: &mut String) -> Result<()> {
    code.push_str("pub static VARIABLES: &[(&str, Range, super::variables::Signs)] = &[");
    for (name, history) in read_derived::<Vec<String>>("variables")? {
        for dated in history {
            let sign = |word: &String| format!(".union(super::variables::Signs::{})", word.to_uppercase());
            let signs: String = dated.value.iter().map(sign).collect();
            writeln!(code, "({name:?}, {:?}, super::variables::Signs::empty(){signs}),", dated.range())?;
        }
    }
    code.push_str("]; pub static VARIABLE_NOTES: &[super::variables::Note] = &[");
    for (name, line) in read_rules::<BTreeMap<String, NoteLine>>("variables")? {
        let NoteLine { doc, form, mistaken, key, lifts, keeps, wins, disables, instead } = line;
        let form = form.map_or("None".into(), |form| format!("Some(super::variables::Form::{})", variant_name(&form)));
        writeln!(
            code,
            "super::variables::Note {{ name: {name:?}, doc: {doc:?}, form: {form}, mistaken: &{mistaken:?}, \
             key: {key:?}, lifts: {lifts:?}, keeps: {keeps:?}, wins: {wins:?}, disables: {disables:?}, \
             instead: {instead:?} }},"
        )?;
    }
    Ok(writeln!(code, "];")?)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NoteLine {
    doc: Option<String>,
    form: Option<String>,
    #[serde(default)]
    mistaken: Vec<String>,
    key: Option<String>,
    lifts: Option<String>,
    keeps: Option<String>,
    wins: Option<String>,
    disables: Option<String>,
    instead: Option<String>,
}
