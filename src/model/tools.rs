//! What the tools are called, and what their backends accept.

use crate::catalog::builtin::RESERVED_VARIABLES;
use crate::catalog::vendors;

/// The web backends whose `supports_extract` is false.
pub const SEARCH_ONLY_BACKENDS: [&str; 4] = ["searxng", "brave-free", "ddgs", "xai"];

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

/// Whether the terminal keeps this variable from commands (`_is_hermes_provider_credential`).
pub fn is_withheld(variable: &str) -> bool {
    // That token belongs to Claude Code, so Hermes lets it through.
    let is_vendors_key = vendors::is_key_variable(variable) && variable != "CLAUDE_CODE_OAUTH_TOKEN";
    is_vendors_key || RESERVED_VARIABLES.contains(&variable)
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
