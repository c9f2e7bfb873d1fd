//! What the tools are called, and what their backends accept.

use crate::catalog::own_names::OwnName;
use crate::catalog::{Release, toolsets};

/// The keys of `terminal` that reach the docker backend as JSON in a variable (`_parse_env_var`).
pub const DOCKER_COLLECTIONS: [&str; 4] = ["docker_volumes", "docker_forward_env", "docker_env", "docker_extra_args"];

/// What Claude Code and the toolsets call a tool, and the expression for Hermes's name of it.
const OTHER_NAMES: [(&str, &str); 15] = [
    ("Bash", "terminal"),
    ("bash", "terminal"),
    ("shell", "terminal"),
    ("Terminal", "terminal"),
    ("Read", "read_file"),
    ("Write", "write_file"),
    ("Edit", "patch"),
    ("MultiEdit", "patch"),
    ("Grep", "search_files"),
    ("Glob", "search_files"),
    ("WebFetch", "web_extract"),
    ("WebSearch", "web_search"),
    ("browser", "browser_.*"),
    ("web", "web_.*"),
    ("file", "read_file|write_file|patch|search_files"),
];

/// A regular expression for the tools that go by this name elsewhere.
pub fn known_elsewhere_as(name: &str) -> Option<&'static str> {
    OTHER_NAMES.iter().find(|(other, _)| *other == name).map(|&(_, own)| own)
}

/// Tools that a release renamed (`_LEGACY_TOOL_ALIASES`), the old name first.
const RENAMED: [[&str; 2]; 5] = [
    ["cronjob", "cronjob_manage"],
    ["process", "process_manage"],
    ["tip", "show_tip"],
    ["todo", "todo_list"],
    ["tour", "gui_tour"],
];

/// The tool that does the job of this one on a release that lacks it.
pub fn known_there_as(tool: &str, release: Release) -> Option<&'static str> {
    let is_there = |name: &&str| toolsets::tool(name, release).is_some();
    match tool.strip_prefix("browser_") {
        Some(step) if step.starts_with("vault_") => Some("browser_vault").filter(is_there),
        Some(_) => Some("browser_exec").filter(|exec| is_there(exec) && !is_there(&"browser_navigate")),
        None => RENAMED.into_iter().find(|names| names.contains(&tool))?.into_iter().find(is_there),
    }
}

/// Whether the terminal keeps this variable from commands (`_is_hermes_provider_credential`).
pub fn is_withheld(variable: &str, release: Release) -> bool {
    let is_side_tasks =
        variable.starts_with("AUXILIARY_") && ["_API_KEY", "_BASE_URL"].iter().any(|end| variable.ends_with(end));
    is_side_tasks || OwnName::WithheldVariable.has(variable, release)
}

/// What stands outside quotes in a command line, in pieces.
pub fn unquoted_parts(command: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(command);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some(start) = text.find(['\'', '"']) else { return Some(text) };
        rest = text[start + 1..].split_once(&text[start..=start]).map(|(_, after)| after);
        Some(&text[..start])
    })
}

/// The operator that keeps a command from being looked up in `command_allowlist` (`_has_allowlist_shell_operator`).
pub fn shell_operator(command: &str) -> Option<&'static str> {
    // With their spaces, since old releases stored parts of regular expressions in the same list.
    let operators = [" | ", " || ", " && ", "; ", " > ", " >> "];
    operators.into_iter().find(|operator| command.contains(operator)).map(str::trim)
}

/// The server's own name for a tool, from the one that the model sees (`mcp_prefixed_tool_name`).
pub fn without_mcp_prefix<'a>(server: &str, tool: &'a str) -> Option<&'a str> {
    tool.strip_prefix("mcp__")?.strip_prefix(&server.replace(['-', '.'], "_"))?.strip_prefix("__")
}

/// Whether an item of an MCP server's filter is meant as a pattern (`matches_name_filter`).
pub fn is_pattern(item: &str) -> bool {
    item.contains(['*', '?', '['])
}

/// Whether a name fits a pattern in which `*` stands for any text.
pub fn fits_pattern(name: &str, pattern: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return name == pattern };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text() {
        for pattern in ["get_issue", "get_*", "*_issue", "g*_*e", "*"] {
            assert!(fits_pattern("get_issue", pattern), "{pattern}");
        }
        for pattern in ["get", "set_*", "get_i*_issue", "*x*"] {
            assert!(!fits_pattern("get_issue", pattern), "{pattern}");
        }
    }

    #[test]
    fn quotes_hide_what_is_in_them_up_to_their_own_kind() {
        assert_eq!(unquoted_parts(r#"a "it's | b" | c 'open"#).collect::<Vec<_>>(), ["a ", " | c "]);
    }
}
