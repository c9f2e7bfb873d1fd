//! The size of an MCP server's tools, from the list that it gave.

use serde_json::{Value as Json, json};

use super::sheet::SEPARATOR_BYTES;
use super::usage::underscored;
use crate::catalog::{Quirk, Release, toolsets};
use crate::model::Setting;
use crate::model::tools::fits_pattern;
use crate::model::toolsets::{ServerTool, Setup};

/// What Hermes adds to a server that has resources or prompts.
pub const ADDED_TOOLS: [&str; 4] = ["get_prompt", "list_prompts", "list_resources", "read_resource"];

/// The most characters of a description that the list in `tool_search` has.
const SUMMARY_LENGTH: usize = 60;

/// Those in a result of `tools/list`, or in an entry of Hermes's cache, that `filter` lets through.
pub fn tools(server: &str, listing: &Json, filter: &Setting, release: Release) -> Option<Vec<ServerTool>> {
    let own = listing["tools"].as_array()?.iter().filter_map(|tool| {
        let name = tool["name"].as_str().filter(|name| admits(filter, name, release))?;
        let stock = format!("MCP tool {name} from {server}");
        let function = json!({
            "name": format!("mcp__{}__{}", underscored(server), underscored(name)),
            "description": tool["description"].as_str().filter(|text| !text.is_empty()).unwrap_or(&stock),
            "parameters": tool["inputSchema"],
        });
        Some(priced(Some(name), &function))
    });
    let added = listing["utility_tools"].as_array().into_iter().flatten().map(|tool| priced(None, &tool["schema"]));
    Some(own.chain(added).collect())
}

fn admits(filter: &Setting, tool: &str, release: Release) -> bool {
    let fits = |entry: &Setting| match release.has(Quirk::McpFiltersAreWholeNames) {
        true => entry.text() == tool,
        false => fits_pattern(tool, &entry.text()),
    };
    let has = |list: &Setting| fits(list) || list.items().any(|entry| fits(&entry));
    let include = filter.get("include");
    let is_empty = include.text().is_empty() && include.items().next().is_none();
    let is_written = include.node().is_some_and(|node| !node.is_null());
    if is_written && !(is_empty && release.has(Quirk::EmptyMcpIncludeAdmitsAll)) {
        has(&include)
    } else {
        !has(&filter.get("exclude"))
    }
}

fn priced(name: Option<&str>, function: &Json) -> ServerTool {
    let text = |key: &str| function[key].as_str().unwrap_or_default();
    let line = format!("\n- {}: {}", text("name"), summary(text("description")));
    let declaration = json!({"type": "function", "function": function});
    ServerTool {
        name: name.map(str::to_owned),
        bytes: spaced_length(&declaration),
        compact_bytes: declaration.to_string().len() as u64,
        listed_bytes: spaced_length(&line.into()) - "\"\"".len() as u64,
    }
}

/// The first sentence, or as many of its words as fit.
fn summary(description: &str) -> String {
    let words = Vec::from_iter(description.split_whitespace());
    let sentence = words.split_inclusive(|word| word.ends_with(['.', '!', '?'])).next().unwrap_or_default().join(" ");
    let Some((cut, _)) = sentence.char_indices().nth(SUMMARY_LENGTH) else { return sentence };
    let head = &sentence[..cut];
    format!("{}…", head.rsplit_once(' ').map_or(head, |(whole_words, _)| whole_words))
}

/// As Python writes JSON, with a space after each comma and colon.
fn spaced_length(value: &Json) -> u64 {
    let list = |lengths: Vec<u64>| lengths.iter().sum::<u64>() + SEPARATOR_BYTES * lengths.len().max(1) as u64;
    let member = |(key, value): (&String, &Json)| spaced_length(&key.as_str().into()) + 2 + spaced_length(value);
    match value {
        Json::Array(items) => list(items.iter().map(spaced_length).collect()),
        Json::Object(members) => list(members.iter().map(member).collect()),
        scalar => scalar.to_string().len() as u64,
    }
}

pub fn are_deferred(setup: &Setup) -> bool {
    toolsets::tool_search(setup.release).is_some() && !setup.deferral.is_off
}

/// What these tools of a server add to a request.
pub fn bytes<'t>(server: &str, tools: impl IntoIterator<Item = &'t ServerTool>, setup: &Setup) -> u64 {
    let tools = Vec::from_iter(tools);
    if !are_deferred(setup) {
        return tools.iter().map(|tool| tool.bytes + SEPARATOR_BYTES).sum();
    }
    if setup.deferral.is_unlisted || tools.is_empty() {
        return 0;
    }
    let heading = format!("\\n{server} tools ({}):", tools.len());
    heading.len() as u64 + tools.iter().map(|tool| tool.listed_bytes).sum::<u64>()
}
