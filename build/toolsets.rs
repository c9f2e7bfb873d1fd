//! `rules/toolsets.toml`, and the toolsets, tools and bundles in `rules/derived`.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use crate::catalog::version::{Dated, Version};
use crate::{Result, read_derived, read_rules, variant_name};

pub fn toolsets(code: &mut String) -> Result<()> {
    let ToolsetFile { retired, external, notes } = read_rules("toolsets")?;
    let mut histories = read_derived::<ToolsetFacts>("toolsets")?;
    if let Some(name) = notes.keys().find(|&name| !histories.contains_key(name)) {
        return Err(format!("rules/toolsets.toml: no release has the toolset `{name}`").into());
    }
    let retired = retired.into_iter().map(|name| (name, None, "retired"));
    for (name, since, kind) in retired.chain(external.into_iter().map(|(name, since)| (name, Some(since), "external")))
    {
        let value = ToolsetFacts { kind: kind.to_owned(), ..ToolsetFacts::default() };
        histories.entry(name).or_default().push(Dated { since, until: None, value });
    }
    code.push_str("pub static TOOLSETS: &[Toolset] = &[");
    for (name, dated) in spans(&histories) {
        let ToolsetFacts { kind, has_core, tools, late, opt_in, joins_lists } = &dated.value;
        let Note { needs, caveat } = notes.get(name).cloned().unwrap_or_default();
        let (kind, range) = (variant_name(kind), dated.range());
        writeln!(
            code,
            "Toolset {{ name: {name:?}, kind: ToolsetKind::{kind}, range: {range:?}, has_core: {has_core}, \
             tools: &{tools:?}, late: &{late:?}, opt_in: {opt_in}, joins_lists: {joins_lists}, \
             needs: {needs:?}, caveat: {caveat:?} }},"
        )?;
    }
    writeln!(code, "];")?;
    tools(code)?;
    tool_search(code)?;
    bundles(code)
}

fn tools(code: &mut String) -> Result<()> {
    code.push_str("pub static TOOLS: &[super::toolsets::Tool] = &[");
    for (name, dated) in spans(&read_derived::<ToolFacts>("tools")?) {
        let ToolFacts { bytes, gated, live_only, deferred, always_deferred, listed_bytes, script_bytes } = &dated.value;
        let range = dated.range();
        writeln!(
            code,
            "super::toolsets::Tool {{ name: {name:?}, range: {range:?}, bytes: {bytes}, gated: {gated}, \
             live_only: {live_only}, deferred: {deferred}, always_deferred: {always_deferred}, \
             listed_bytes: {listed_bytes}, script_bytes: {script_bytes} }},"
        )?;
    }
    Ok(writeln!(code, "];")?)
}

fn tool_search(code: &mut String) -> Result<()> {
    code.push_str("pub static TOOL_SEARCH: &[super::toolsets::ToolSearch] = &[");
    for (_, dated) in spans(&read_derived::<SearchFacts>("tool_search")?) {
        let (SearchFacts { bytes, list_bytes, connections_bytes }, range) = (&dated.value, dated.range());
        writeln!(
            code,
            "super::toolsets::ToolSearch {{ range: {range:?}, bytes: {bytes}, list_bytes: {list_bytes}, \
             connections_bytes: {connections_bytes} }},"
        )?;
    }
    Ok(writeln!(code, "];")?)
}

fn bundles(code: &mut String) -> Result<()> {
    code.push_str("pub static BUNDLES: &[super::toolsets::PlatformBundle] = &[");
    for (platform, dated) in spans(&read_derived::<BundleFacts>("bundles")?) {
        let (BundleFacts { bundle, is_plugin }, range) = (&dated.value, dated.range());
        writeln!(
            code,
            "super::toolsets::PlatformBundle {{ platform: {platform:?}, range: {range:?}, bundle: {bundle:?}, \
             is_plugin: {is_plugin} }},"
        )?;
    }
    Ok(writeln!(code, "];")?)
}

/// Sorted by name, and then oldest first.
fn spans<T>(histories: &BTreeMap<String, Vec<Dated<T>>>) -> impl Iterator<Item = (&String, &Dated<T>)> {
    histories.iter().flat_map(|(name, history)| history.iter().map(move |dated| (name, dated)))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ToolsetFile {
    retired: Vec<String>,
    external: BTreeMap<String, Version>,
    notes: BTreeMap<String, Note>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Note {
    needs: Option<String>,
    caveat: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ToolsetFacts {
    kind: String,
    has_core: bool,
    tools: Vec<String>,
    late: Vec<String>,
    opt_in: bool,
    joins_lists: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ToolFacts {
    bytes: u64,
    gated: bool,
    live_only: bool,
    deferred: bool,
    always_deferred: bool,
    listed_bytes: u64,
    script_bytes: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SearchFacts {
    bytes: u64,
    list_bytes: u64,
    connections_bytes: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct BundleFacts {
    bundle: Option<String>,
    is_plugin: bool,
}
