//! Commands of MCP servers that cannot start, and filters in the wrong spelling.

use super::arguments;
use crate::edit::Operation;
use crate::lint::context::Context;
use crate::lint::rules::bad_value::{RULE, suggesting};
use crate::lint::rules::ineffective::helpers::{assignment, mcp_servers_where, mcp_servers_with, written};
use crate::lint::{Diagnostic, Fix, Severity};
use crate::model::Setting;
use crate::model::tools::without_mcp_prefix;
use crate::yaml::{Node, Value};

pub fn check(cx: &mut Context) {
    for server in mcp_servers_where(cx, |server| server.get("command").is_some_and(holds_arguments)) {
        cx.report(command_line(cx, &server));
    }
    let has_joined_option = |args: Node| args.items().any(|item| arguments::option_and_value(item).is_some());
    for server in mcp_servers_where(cx, |server| server.get("args").is_some_and(has_joined_option)) {
        if let Some(args) = written(cx, &server.get("args")) {
            cx.report(arguments::check(&args));
        }
    }
    for server in mcp_servers_with(cx, "tools") {
        prefixed_tools(cx, &server);
    }
}

fn holds_arguments(command: Node) -> bool {
    let mut words = command.text().split_whitespace();
    let is_path = words.next().is_some_and(|program| program.contains(['/', '\\', '$']));
    // A path may hold spaces, but no part of it after one looks like an option or another path.
    words.any(|word| !is_path || (word.len() > 1 && word.starts_with(['-', '/', '~'])))
}

fn command_line<'t>(cx: &Context<'t>, server: &Setting<'_, 't>) -> Option<Diagnostic> {
    let command = written(cx, &server.get("command"))?;
    let text = command.node.as_str()?;
    if !holds_arguments(command.node) || server.get("url").origin().is_some() {
        return None;
    }
    let predicate = "holds arguments, so Hermes looks for one program with that whole name";
    let finding = command.finding(&RULE, Severity::Error, predicate);
    let finding = finding.help("keep the program here, and list the rest under `args`");
    let mut words = text.split_whitespace();
    let program = words.next()?;
    let needs_shell = text.contains(['"', '\'', '|', '&', ';', '>']) || program.contains('=');
    if needs_shell || server.get("args").is_set() {
        return Some(finding);
    }
    let operations = vec![
        Operation::Replace { node: command.written.id(), with: Value::from(program).into() },
        assignment(command.written.parent()?, "args", Value::List(words.map(Value::from).collect())),
    ];
    Some(finding.fix(Fix::new("Move the arguments to `args`", operations)))
}

/// Filters hold the names that the server gives its tools, not those that the model sees.
fn prefixed_tools<'t>(cx: &mut Context<'t>, server: &Setting<'_, 't>) {
    let tools = server.get("tools");
    for name in ["include", "exclude"] {
        let Some(filter) = written(cx, &tools.get(name)) else { continue };
        for tool in filter.items() {
            let Some(own_name) = without_mcp_prefix(server.name(), tool.node.text()) else { continue };
            let predicate = "has the prefix that Hermes adds, so it matches no tool";
            cx.report(suggesting(&tool, tool.finding(&RULE, Severity::Warning, predicate), Some(own_name)));
        }
    }
}
