//! What a config says about tools, read as loosely as Hermes reads it.

use std::collections::{BTreeMap, BTreeSet};

use super::Deferral;
use crate::catalog::{Quirk, Release, toolsets};
use crate::model::Setting;
use crate::model::variables::{Lookup, expand};
use crate::yaml::{self, KeyPath, Kind, Node, Step, Style, Value};

pub const DISABLED_KEY: [&str; 2] = ["agent", "disabled_toolsets"];
pub const LISTS_KEY: &str = "platform_toolsets";

/// The root keys that bear on tools.
pub const SECTIONS: [&str; 9] =
    [LISTS_KEY, "known_builtin_toolsets", "agent", "cron", "mcp_servers", "memory", "context", "toolsets", "tools"];

/// A platform without a list of toolsets has its bundle.
pub fn default_list(path: &[Step]) -> Option<Value> {
    let [Step::Name(section), Step::Name(platform)] = path else { return None };
    (section == LISTS_KEY).then(|| Value::List(vec![Value::String(toolsets::default_bundle(platform))]))
}

/// A tool that an MCP server gives to the agent.
#[derive(Clone, Debug)]
pub struct ServerTool {
    /// As the server has it. `None` for those that Hermes adds for resources and prompts, which no `include` removes.
    pub name: Option<String>,
    /// The length of its declaration as JSON.
    pub bytes: u64,
    /// The same without spaces after commas and colons.
    pub compact_bytes: u64,
    /// What it adds to the list in `tool_search`.
    pub listed_bytes: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The entries of `platform_toolsets` that Hermes takes as lists. It ignores any other.
    pub lists: BTreeMap<String, BTreeSet<String>>,
    /// The built-in toolsets that `hermes tools` has offered, by platform.
    pub offered: BTreeMap<String, BTreeSet<String>>,
    pub disabled: BTreeSet<String>,
    /// The MCP servers that are enabled.
    pub servers: BTreeSet<String>,
    /// The platforms that the gateway connects to. Only `Effective::toolsets` knows them.
    pub enabled_platforms: BTreeSet<String>,
    pub memory_provider: Option<String>,
    pub has_context_engine: bool,
    /// The root `toolsets` has `kanban`, which gives its tools to more than the workers of a board.
    pub unlocks_kanban: bool,
    pub lets_jobs_schedule: bool,
    pub has_home_assistant_token: bool,
    pub has_xai_key: bool,
    /// Hermes takes an endpoint of the user's own for one that reads images. [`Setup::read`] leaves it `false`.
    pub has_custom_provider: bool,
    /// The tools of those MCP servers whose list is known. [`Setup::read`] knows none.
    pub server_tools: BTreeMap<String, Vec<ServerTool>>,
    pub deferral: Deferral,
    pub release: Release,
}

impl Setup {
    /// As the newest of the releases reads it.
    pub fn read(config: &Value, release: Release, variables: Lookup) -> Setup {
        let at = |names: &[&str]| config.get(&KeyPath::from_names(names.iter().copied()));
        let text = |names: &[&str]| at(names).and_then(Value::as_str).map(str::trim).filter(|text| !text.is_empty());
        let is_enabled = |entry: &Value| entry.get(&KeyPath::from_names(["enabled"])).and_then(flag);
        let newest = release.only_newest();
        let lists = |key, decodes| {
            let list = |(platform, value)| Some((platform, as_list(value, decodes, variables)?));
            entries(at(&[key])).filter_map(list).collect()
        };
        let servers = entries(at(&["mcp_servers"]))
            .filter(|(_, server)| matches!(server, Value::Map(_)) && is_enabled(server).unwrap_or(true));
        Setup {
            lists: lists(LISTS_KEY, newest.has(Quirk::PlatformToolsetsAreDecoded)),
            offered: lists("known_builtin_toolsets", false),
            disabled: disabled_names(at(&DISABLED_KEY), newest, variables),
            servers: servers.map(|(name, _)| name).collect(),
            enabled_platforms: BTreeSet::new(),
            memory_provider: text(&["memory", "provider"]).map(str::to_owned),
            has_context_engine: text(&["context", "engine"]).is_some_and(|name| name.to_lowercase() != "compressor"),
            unlocks_kanban: text(&["toolsets"]).is_some_and(|text| text.contains("kanban"))
                || iterate(at(&["toolsets"]), variables).contains("kanban"),
            lets_jobs_schedule: at(&["cron", "allow_agent_scheduling"]).is_some_and(is_truthy),
            has_home_assistant_token: variables("HASS_TOKEN").is_some_and(|token| !token.is_empty()),
            has_xai_key: variables("XAI_API_KEY").is_some_and(|key| !key.is_empty()),
            has_custom_provider: false,
            server_tools: BTreeMap::new(),
            deferral: Deferral::read(at(&["tools", "tool_search"])),
            release,
        }
    }

    /// The platforms that the config or the history's `sources` speak of, `cli` first.
    pub fn platforms<'a>(&'a self, sources: impl Iterator<Item = &'a str>) -> Vec<String> {
        let used =
            sources.filter(|&source| source == "acp" || toolsets::platforms(self.release).any(|known| known == source));
        let others: BTreeSet<_> =
            self.lists.keys().chain(&self.enabled_platforms).map(String::as_str).chain(used).collect();
        let others = others.into_iter().filter(|&name| match name {
            // The TUI takes the list of `cli`.
            "cli" | "tui" => false,
            "acp" => self.release.has(Quirk::AcpHasToolsetList),
            _ => true,
        });
        ["cli"].into_iter().chain(others).map(str::to_owned).collect()
    }
}

/// Whether Hermes connects to this entry of `mcp_servers` (`_parse_boolish`).
pub fn is_server_enabled(server: &Setting) -> bool {
    let switch = server.get("enabled").node().and_then(|node| flag(&node.value()));
    server.is_map() && switch.unwrap_or(true)
}

fn entries(value: Option<&Value>) -> impl Iterator<Item = (String, &Value)> {
    let entries = if let Some(Value::Map(entries)) = value { Some(entries) } else { None };
    entries.into_iter().flatten().map(|(key, value)| (key.0.to_python_text(), value))
}

fn disabled_names(value: Option<&Value>, release: Release, variables: Lookup) -> BTreeSet<String> {
    let Some(value) = value.filter(|_| release.has(Quirk::DisabledToolsetsAreDecoded)) else {
        return iterate(value, variables);
    };
    let one_name = || Some([expand(value.as_str()?, variables).into_owned()].into());
    let names = as_list(value, true, variables).or_else(one_name).unwrap_or_default();
    names.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect()
}

fn as_list(value: &Value, decodes: bool, variables: Lookup) -> Option<BTreeSet<String>> {
    match value {
        Value::List(_) => Some(iterate(Some(value), variables)),
        Value::String(text) if decodes => python_list(expand(text, variables).trim()),
        _ => None,
    }
}

/// The names in `["web", 'file']`. Python refuses one without quotes, unless it is a number.
pub fn python_list(text: &str) -> Option<BTreeSet<String>> {
    let tree = yaml::parse(text).ok().filter(|tree| text.starts_with('[') && tree.root().kind() == Kind::List)?;
    let is_literal = |item: &Node| item.style() != Style::Plain || item.text().parse::<i64>().is_ok();
    tree.root().items().map(|item| is_literal(&item).then(|| item.text().to_owned())).collect()
}

fn is_truthy(value: &Value) -> bool {
    !value.is_empty() && !matches!(value, Value::Bool(false) | Value::Int(0))
}

/// What a Python loop over the value yields: a mapping's keys, and a string's characters.
fn iterate(value: Option<&Value>, variables: Lookup) -> BTreeSet<String> {
    match value {
        Some(Value::List(items)) => {
            items.iter().map(|item| expand(&item.to_python_text(), variables).into_owned()).collect()
        }
        Some(Value::String(text)) => expand(text, variables).chars().map(String::from).collect(),
        _ => entries(value).map(|(name, _)| name).collect(),
    }
}

pub(super) fn flag(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(flag) => Some(*flag),
        Value::Int(number) => Some(*number != 0),
        _ => match value.as_str()?.trim().to_lowercase().as_str() {
            "true" | "1" | "yes" | "on" => Some(true),
            "false" | "0" | "no" | "off" => Some(false),
            _ => None,
        },
    }
}
