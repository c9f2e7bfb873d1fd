//! `rules/toolsets.toml`.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use crate::catalog::version::{Range, Version};
use crate::{Result, read_rules, variant_name};

pub fn toolsets(code: &mut String) -> Result<()> {
    let file: ToolsetFile = read_rules("toolsets")?;
    writeln!(code, "pub const MEASURED_RELEASE: Version = {:?};", file.measured_on)?;
    code.push_str("pub static TOOLSETS: &[Toolset] = &[");
    for (name, ToolsetLine { kind, late, opt_in, needs, caveat, since, until, .. }) in &file.toolsets {
        let (kind, tools) = (variant_name(kind), file.tools_of(name)?);
        let range = Range { since: *since, until: *until };
        writeln!(
            code,
            "Toolset {{ name: {name:?}, kind: ToolsetKind::{kind}, tools: &{tools:?}, late: &{late:?}, \
             range: {range:?}, opt_in: {opt_in}, needs: {needs:?}, caveat: {caveat:?} }},"
        )?;
    }
    code.push_str("];\npub static TOOLS: &[super::toolsets::Tool] = &[");
    for (name, ToolLine { bytes, gated, script_bytes }) in &file.tools {
        writeln!(
            code,
            "super::toolsets::Tool {{ name: {name:?}, bytes: {bytes}, gated: {gated}, script_bytes: {script_bytes} }},"
        )?;
    }
    writeln!(code, "];\npub static PLUGIN_PLATFORMS: Words = &{:?};", file.plugin_platforms)?;
    Ok(writeln!(code, "pub static PLATFORMS: &[(&str, &str)] = &{:?};", Vec::from_iter(&file.platforms))?)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ToolsetFile {
    measured_on: Version,
    plugin_platforms: Vec<String>,
    toolsets: BTreeMap<String, ToolsetLine>,
    platforms: BTreeMap<String, String>,
    tools: BTreeMap<String, ToolLine>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ToolsetLine {
    kind: String,
    tools: Vec<String>,
    includes: Vec<String>,
    late: Vec<String>,
    opt_in: bool,
    needs: Option<String>,
    caveat: Option<String>,
    since: Option<Version>,
    until: Option<Version>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ToolLine {
    bytes: u64,
    gated: bool,
    script_bytes: u64,
}

impl ToolsetFile {
    /// Sorted, with the tools of what it includes.
    fn tools_of(&self, name: &str) -> Result<Vec<&String>> {
        let line = self.toolsets.get(name).ok_or(format!("rules/toolsets.toml: there is no toolset `{name}`"))?;
        let mut tools = Vec::from_iter(&line.tools);
        for included in &line.includes {
            tools.extend(self.tools_of(included)?);
        }
        tools.sort();
        tools.dedup();
        Ok(tools)
    }
}
