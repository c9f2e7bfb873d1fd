use crate::catalog::Quirk;
use crate::catalog::toolsets::{self, ToolsetKind};
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Fix, Rule, Severity, closest};
use crate::model::document::SKILL;
use crate::model::skills::folders::{is_meant_as_skill, name_of};
use crate::model::skills::offer::{self, CONDITIONS, SESSION_PLATFORMS};
use crate::model::skills::{Field, FrontMatter, Reading, SKILLS};
use crate::model::toolsets::names::meant_by;
use crate::text::{self, Splice, lines};
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "hidden-skill",
    summary: "This skill is never offered to the model.",
    explanation: "Hermes leaves a skill out without a word:

- if its file is not called exactly `SKILL.md`, lies outside `skills`, or is in a folder with a name such as `venv`;
- if `platforms` names no operating system. It takes `linux`, `macos` and `windows`, and no chat platform or `all`;
- if `requires_toolsets` or `requires_tools` is no list, or names what no session has. A toolset counts only if some tool \
belongs to it first, and that of an MCP server is `mcp-NAME`.

A condition without a value is worse: Hermes then fails to build its system prompt.

These are errors, but for what a plugin could supply. A skill that is kept to another operating system, or to a toolset that \
is turned off, is meant to be hidden and is not reported.",
    bad: "==> skills/ledger/SKILL.md <==\n---\nname: ledger\ndescription: Reconcile the ledger.\nplatforms: [all]\n---\nAdd.\n",
    good: "==> skills/ledger/SKILL.md <==\n---\nname: ledger\ndescription: Reconcile the ledger.\n---\nAdd.\n",
};

const NO_PROMPT: &str = "so Hermes fails to build its system prompt";

/// For a file that is written as a skill, and that no scan lists.
pub fn stray(cx: &DocumentContext) -> Diagnostic {
    let (name, folder) = (name_of(cx.path), cx.path.parent().map_or("", name_of));
    let is_in_skills = cx.home.path_of(SKILLS).is_some_and(|skills| cx.path.starts_with(skills));
    let (cause, help) = match name {
        SKILL if is_in_skills => (format!("Hermes enters no folder called `{folder}`"), "rename the folder".to_owned()),
        SKILL => ("Hermes looks for skills only in `skills`".to_owned(), "move its folder there".to_owned()),
        _ if is_meant_as_skill(name) => {
            (format!("Hermes looks only for files called `{SKILL}`"), format!("rename it to `{SKILL}`, in capitals"))
        }
        _ => (
            format!("Hermes lists only files called `{SKILL}`"),
            format!("move it to `{}/{SKILL}`", cx.show_name(name.trim_end_matches(".md"))),
        ),
    };
    // A job or a channel can still load a flat file by its name.
    let severity = Severity::error_if(name == SKILL || is_meant_as_skill(name));
    let first = lines::around(cx.source, text::content_start(cx.source));
    Diagnostic::new(&RULE, severity, first, format!("{cause}, so this skill is never offered")).help(help)
}

pub fn check(cx: &DocumentContext, front: &FrontMatter) -> Vec<Diagnostic> {
    let mut findings = Vec::from_iter(front.get("platforms").and_then(|field| platforms(cx, front, field)));
    for field in CONDITIONS.iter().filter_map(|name| front.condition(name)) {
        findings.extend(shape(cx, field).or_else(|| requirement(cx, field)));
    }
    let sessions = front.condition(SESSION_PLATFORMS).filter(|_| cx.release.has(Quirk::SkillsKnowSessionPlatforms));
    findings.extend(sessions.filter(|field| field.is_set()).and_then(|field| shape(cx, field)));
    findings
}

fn platforms(cx: &DocumentContext, front: &FrontMatter, field: &Field) -> Option<Diagnostic> {
    const HELP: &str = "list some of `linux`, `macos` and `windows`, or remove the key to allow all";
    let finding = |severity, message: String| Diagnostic::new(&RULE, severity, field.key, message);
    if field.is_set() && !field.value.is_collection() && field.value.as_str().is_none() {
        return Some(finding(Severity::Error, format!("`platforms` is no list, {NO_PROMPT}")).help(HELP));
    }
    if offer::runs_nowhere(front) {
        let message = "`platforms` names no operating system that Hermes knows, so the skill is hidden everywhere";
        let text = field.value.as_str().filter(|_| front.reading == Reading::Yaml).unwrap_or_default();
        let is_list = text.split(',').all(|word| !word.trim().is_empty() && offer::is_system(word));
        return Some(finding(Severity::Error, message.into()).help(HELP).fix(listing(cx, field).filter(|_| is_list)));
    }
    field.words().iter().filter(|word| !offer::is_system(word)).find_map(|word| {
        let is_mac = ["mac", "osx", "macosx", "mac os"].contains(&word.to_lowercase().as_str());
        let meant = if is_mac { "macos" } else { closest(word, ["linux", "macos", "windows"])? };
        let message = format!("`{}` is no system that Hermes knows, so the skill is hidden there", cx.show_name(word));
        let is_covered = field.words().iter().any(|other| other.eq_ignore_ascii_case(meant));
        (!is_covered).then(|| finding(Severity::Warning, message).suggest(meant))
    })
}

/// Hermes loops over a condition, whatever it is.
fn shape(cx: &DocumentContext, field: &Field) -> Option<Diagnostic> {
    let (severity, outcome) = match &field.value {
        Value::List(_) | Value::Map(_) => return None,
        Value::String(text) if text.is_empty() => return None,
        Value::String(_) if field.name.starts_with("fallback") => (Severity::Warning, "and it never applies"),
        Value::String(_) => (Severity::Error, "and the skill is never offered"),
        _ => {
            let message = format!("`{}` holds no list, {NO_PROMPT}", field.name);
            return Some(Diagnostic::new(&RULE, Severity::Error, field.key, message).help("write `[]`, or remove it"));
        }
    };
    let message = format!("`{}` is no list, so Hermes takes each letter for a name, {outcome}", field.name);
    Some(Diagnostic::new(&RULE, severity, field.span, message).help("put it in brackets").fix(listing(cx, field)))
}

fn listing(cx: &DocumentContext, field: &Field) -> Option<Fix> {
    let is_plain = |text: &&str| text.chars().all(|char| char.is_ascii_alphanumeric() || "-_, ".contains(char));
    let text = field.value.as_str().filter(is_plain).filter(|_| !lines::has_break(field.span.slice(cx.source)))?;
    Some(Fix::new("Write a list", vec![Splice::replace(field.span, format!("[{text}]"))]).certain())
}

fn requirement(cx: &DocumentContext, field: &Field) -> Option<Diagnostic> {
    let Value::List(items) = &field.value else { return None };
    let (unmet, noun): (fn(&DocumentContext, &str) -> Option<String>, _) = match field.name.as_str() {
        "requires_toolsets" => (unmet_toolset, "toolset"),
        "requires_tools" => (unmet_tool, "tool"),
        _ => return None,
    };
    items.iter().filter_map(Value::as_str).find_map(|name| {
        let help = unmet(cx, name)?;
        let message = format!("no session has a {noun} `{}`, so the skill is never offered", cx.show_name(name));
        Some(Diagnostic::new(&RULE, Severity::Warning, field.span, message).help(help))
    })
}

/// The advice, if nothing can meet the requirement.
fn unmet_toolset(cx: &DocumentContext, name: &str) -> Option<String> {
    let added = cx.effective.added_toolsets();
    match toolsets::find(name, cx.release).map(|toolset| toolset.kind) {
        Some(ToolsetKind::Composite | ToolsetKind::Bundle | ToolsetKind::Legacy) => {
            Some("it only stands for other toolsets; name those".to_owned())
        }
        Some(_) => None,
        None if added.servers.contains(name) => Some(format!("write `mcp-{}` for that server", cx.show_name(name))),
        None if added.contains(name) || name.starts_with("mcp-") => None,
        None if toolsets::tool(name, cx.release).is_some() => Some("it is a tool; list it in `requires_tools`".into()),
        None => unknown(cx, meant_by(name).or_else(|| closest(name, toolsets::current(cx.release).map(|it| it.name)))),
    }
}

fn unmet_tool(cx: &DocumentContext, name: &str) -> Option<String> {
    if toolsets::is_tool(name) || name.starts_with("mcp_") {
        None
    } else if toolsets::find(name, cx.release).is_some() {
        Some("it is a toolset; list it in `requires_toolsets`".to_owned())
    } else {
        unknown(cx, closest(name, toolsets::tools(cx.release).map(|tool| tool.name)))
    }
}

/// A name that is near to none may be a plugin's or a memory provider's.
fn unknown(cx: &DocumentContext, meant: Option<&str>) -> Option<String> {
    let is_set = |key: [&str; 2]| cx.effective.at(&key).is_set();
    let may_be_added = [["plugins", "enabled"], ["memory", "provider"]].into_iter().any(is_set);
    let is_missing = cx.home.is_live() && !cx.release.is_newer_than_known() && !may_be_added;
    let removal = || is_missing.then(|| "remove it, or enable the plugin that brings it".to_owned());
    meant.map(|meant| format!("did you mean `{meant}`?")).or_else(removal)
}
