//! MCP servers that do not start, or whose filters let the wrong tools through.

use rustc_hash::FxHashSet;

use super::{
    RULE, assignment, doubtful, filled, is_attempted, is_set, joined_arguments, needing, removal, text_of, void,
};
use crate::catalog::Quirk;
use crate::edit::Operation;
use crate::lint::context::{Context, Field};
use crate::lint::judge::boolean_word;
use crate::lint::rules::{bad_value, missing_key, shifted_key, unexpanded_variable};
use crate::lint::{Diagnostic, Fix, Severity};
use crate::yaml::{Kind, Node, Value};

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let is_live = |server: &Field| {
        server.node.kind() == Kind::Map
            && !server.node.is_empty()
            && boolean_word(text_of(server.node, "enabled")) != Some(false)
            && shifted_key::check_entry(cx, server).is_none()
    };
    let mut findings = Vec::new();
    for server in root.get("mcp_servers").iter().flat_map(Field::entries).filter(is_live) {
        findings.extend(transport(cx, &server));
        findings.extend(command_line(&server));
        findings
            .extend(server.get("args").and_then(|args| joined_arguments(&args).or_else(|| editor_variable(cx, &args))));
        findings.extend(event_stream(&server));
        findings.extend(unused_oauth(cx, &server));
        findings.extend(server.get("tools").iter().flat_map(|tools| filters(cx, tools)));
    }
    findings
}

/// Hermes speaks HTTP whenever the key `url` is there, whatever it holds.
fn transport(cx: &Context, server: &Field) -> Option<Diagnostic> {
    if !is_attempted(server, "command") && !is_attempted(server, "url") {
        let finding = missing_key::report(server, "`command` or `url`", "the server cannot be reached");
        return Some(Diagnostic {
            severity: Severity::error_if(cx.release.has(Quirk::McpNeedsCommandOrUrl)),
            ..finding
        });
    }
    let url = server.get("url")?;
    if url.node.is_empty() {
        let finding = void(cx, &url, "is empty, yet it selects HTTP, so the command is never run");
        return is_set(server.node, "command").then(|| finding.help("remove the key").fix(removal(&url)));
    }
    let unused = filled(server, "command").or_else(|| filled(server, "env"))?;
    let help = match unused.name() {
        "command" => "keep one of the two",
        _ => "send credentials under `headers`, and set the variables that they name in .env",
    };
    let finding = doubtful(&unused, "is ignored, because a server with a `url` is not started by Hermes");
    Some(finding.related(url.key_span(), "this selects HTTP").help(help))
}

fn command_line(server: &Field) -> Option<Diagnostic> {
    let command = filled(server, "command").filter(|_| server.node.entry("url").is_none())?;
    let text = command.node.as_str()?;
    let mut words = text.split_whitespace();
    let program = words.next()?;
    // A path may hold spaces, but no part of it after one looks like an option or another path.
    let is_argument =
        |word: &str| !program.contains(['/', '\\', '$']) || (word.len() > 1 && word.starts_with(['-', '/', '~']));
    if !words.clone().any(is_argument) {
        return None;
    }
    let given = server.node.get("args").filter(|args| !args.is_empty());
    let can_split = !text.contains(['"', '\'', '|', '&', ';', '>']) && !program.contains('=') && given.is_none();
    let fix = can_split.then(|| {
        let args = assignment(server, "args", Value::List(words.map(Value::from).collect()));
        let program = Operation::Replace { node: command.written.id(), with: Value::from(program).into() };
        Fix::new("Move the arguments to `args`", vec![program, args])
    });
    let predicate = "holds arguments, so Hermes looks for one program with that whole name";
    let finding = command.finding(&bad_value::RULE, Severity::Error, predicate);
    Some(finding.help("keep the program here, and list the rest under `args`").fix(fix))
}

/// Entries are often copied from an editor, which has variables of its own.
fn editor_variable(cx: &Context, args: &Field) -> Option<Diagnostic> {
    let held =
        |arg: &Field| ["${workspaceFolder}", "${userHome}"].into_iter().find(|name| arg.node.text().contains(name));
    let (name, arg) = args
        .items()
        .find_map(|arg| Some((held(&arg)?, arg)))
        .filter(|_| cx.release.has(Quirk::McpKeepsEditorVariables))?;
    let predicate = format!("holds `{name}`, which only an editor sets, so the server gets that very text");
    Some(arg.finding(&unexpanded_variable::RULE, Severity::Warning, predicate).help("write the path itself"))
}

/// Other clients fall back to SSE by themselves.
fn event_stream(server: &Field) -> Option<Diagnostic> {
    let url = server.get("url").filter(|url| url.node.text().trim_end_matches('/').ends_with("/sse"))?;
    (!is_attempted(server, "transport")).then(|| {
        let finding = url.finding(&RULE, Severity::Warning, "ends in `/sse`, but Hermes speaks Streamable HTTP to it");
        needing(finding, server, "transport", "sse".into())
    })
}

/// Filters hold the names that the server gives its tools, not those that the model sees.
fn prefixed_tool(server: &str, tool: &Field) -> Option<Diagnostic> {
    let own =
        tool.node.text().strip_prefix("mcp__")?.strip_prefix(&server.replace(['-', '.'], "_"))?.strip_prefix("__")?;
    let finding =
        tool.finding(&bad_value::RULE, Severity::Warning, "has the prefix that Hermes adds, so it matches no tool");
    Some(bad_value::suggesting(tool, finding, Some(own)))
}

fn unused_oauth(cx: &Context, server: &Field) -> Option<Diagnostic> {
    let oauth = filled(server, "oauth").filter(|oauth| oauth.node.kind() == Kind::Map)?;
    (!is_attempted(server, "auth"))
        .then(|| needing(void(cx, &oauth, "is not used, so the server gets no token"), server, "auth", "oauth".into()))
}

fn filters(cx: &Context, tools: &Field) -> Vec<Diagnostic> {
    let (include, exclude) = (tools.get("include"), tools.get("exclude"));
    let included: FxHashSet<&str> =
        include.iter().flat_map(|list| list.node.items()).map(Node::resolved).filter_map(Node::as_str).collect();
    let both = exclude.iter().flat_map(Field::items).filter(|item| included.contains(item.node.text())).map(|item| {
        void(cx, &item, "is in `include` too, which wins, so the tool is offered").help("remove it from `include`")
    });
    // Beside an `exclude` it is a blank of the template in Hermes's docs.
    let is_blank = |list: &&Field| list.node.kind() == Kind::List && list.node.is_empty() && exclude.is_none();
    let none =
        include.iter().filter(is_blank).filter(|_| cx.release.has(Quirk::EmptyMcpIncludeAdmitsAll)).map(|list| {
            doubtful(list, "is empty, which filters nothing, so every tool is offered")
                .help("list the tools that you want, or write `enabled: false` for the server")
        });
    let server = tools.parent.map_or("", Field::name);
    let listed = include.iter().chain(&exclude).flat_map(Field::items);
    both.chain(none).chain(listed.filter_map(|tool| prefixed_tool(server, &tool))).collect()
}
