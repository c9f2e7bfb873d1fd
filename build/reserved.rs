//! `rules/reserved.toml`.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::{Result, read_rules};

pub fn reserved(code: &mut String) -> Result<()> {
    for (list, words) in read_rules::<BTreeMap<String, Vec<String>>>("reserved")? {
        writeln!(code, "pub static RESERVED_{}: Words = &{words:?};", list.to_uppercase())?;
    }
    Ok(())
}
