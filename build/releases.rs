//! `rules/releases.toml` and `rules/quirks`.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use crate::catalog::version::{Range, Version};
use crate::{Result, files_in, read_rules, read_toml, variant_name};

/// Oldest first.
pub fn versions() -> Result<Vec<Version>> {
    let ReleaseFile { releases } = read_rules("releases")?;
    Ok(releases.iter().map(|line| line.version).collect())
}

pub fn releases(code: &mut String) -> Result<()> {
    let ReleaseFile { releases } = read_rules("releases")?;
    if !releases.is_sorted_by(|a, b| a.version < b.version && a.config_version <= b.config_version) {
        return Err("rules/releases.toml: the releases are not in order".into());
    }
    code.push_str("pub static RELEASES: &[KnownRelease] = &[");
    for ReleaseLine { version, config_version, only_read } in releases {
        writeln!(
            code,
            "KnownRelease {{ version: {version:?}, config_version: {config_version}, is_only_read: {only_read} }},"
        )?;
    }
    Ok(writeln!(code, "];")?)
}

pub fn quirks(code: &mut String) -> Result<()> {
    let mut variants = String::new();
    let mut arms = String::new();
    let mut lines = BTreeMap::new();
    for file in files_in("quirks")? {
        lines.append(&mut read_toml::<BTreeMap<String, QuirkLine>>(&file)?);
    }
    for (name, QuirkLine { since, until, doc }) in lines {
        let name = variant_name(&name);
        writeln!(variants, "#[doc = {doc:?}] {name},")?;
        writeln!(arms, "Quirk::{name} => {:?},", Range { since, until })?;
    }
    Ok(writeln!(
        code,
        "/// What some releases of Hermes do and others do not, from `rules/quirks`.
         #[derive(Clone, Copy, Debug, PartialEq, Eq)] pub enum Quirk {{ {variants} }}
         impl Quirk {{ pub fn range(self) -> Range {{ match self {{ {arms} }} }} }}"
    )?)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReleaseFile {
    releases: Vec<ReleaseLine>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReleaseLine {
    version: Version,
    config_version: u32,
    #[serde(default)]
    only_read: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct QuirkLine {
    since: Option<Version>,
    until: Option<Version>,
    doc: String,
}
