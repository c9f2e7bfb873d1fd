//! `explain`.

mod search;
mod variable;

use anyhow::{Result, bail};

use super::output::Output;
use super::status::Status;
use crate::catalog::toolsets::{self, ToolsetKind};
use crate::catalog::{Release, variables};
use crate::key::{resolve, suggest};
use crate::lint::rules::GROUPS;
use crate::lint::{Group, Rule, closest};
use crate::project::Project;
use crate::registry;
use crate::report::terminal::{self, BOLD, escape, paint};
use crate::report::{Format, Style};
use crate::yaml::KeyPath;

/// The columns of the rule reference.
const PAGE_WIDTH: usize = 118;

#[derive(clap::Args)]
pub struct ExplainArgs {
    /// The name of a rule or a group, a toolset, a dotted key of a Hermes config, a variable, or a word to search for
    #[arg(value_name = "RULE|KEY|WORD")]
    topic: Option<String>,
    /// Print the reference of all rules, as Markdown
    #[arg(long, conflicts_with = "topic")]
    all: bool,
}

pub fn run(args: &ExplainArgs, project: &Project, output: &mut Output) -> Result<Status> {
    let text = match args.topic.as_deref() {
        None if args.all => reference(),
        None => listing(output.style),
        Some(topic) if let Some(group) = GROUPS.iter().find(|group| group.name == topic) => describe_group(group),
        Some(topic) if let Some(rule) = registry::all_rules().find(|rule| rule.name == topic) => {
            describe_rule(rule, output.style.width.map_or(PAGE_WIDTH, |width| width.min(PAGE_WIDTH)))
        }
        Some(topic) => describe_other(topic, project, output.style)?,
    };
    match output.style.format == Format::Json {
        true => output.print_json(&serde_json::json!({"version": 1, "text": text})),
        false => output.print(&text),
    }
    Ok(Status::Done)
}

fn listing(style: Style) -> String {
    let rules = registry::all_rules().map(|rule| (rule.name, rule.summary.to_owned()));
    let groups = GROUPS.iter().map(|group| (group.name, format!("A group. {}", group.summary)));
    rules.chain(groups).map(|(name, summary)| labelled(&format!("{name:<26}"), &summary, style.width)).collect()
}

/// A text that hangs beside its label.
fn labelled(label: &str, text: &str, width: Option<usize>) -> String {
    terminal::wrap(&escape(text), width, label, &" ".repeat(label.len()))
}

fn describe_group(Group { name, summary, rules }: &Group) -> String {
    let members: String = rules.iter().map(|rule| format!("- [`{0}`](#{0}): {1}\n", rule.name, rule.summary)).collect();
    format!("## {name}\n\n{summary}\n\nThis is a group. In settings and `ignore` comments, it stands for:\n\n{members}")
}

fn describe_rule(rule: &Rule, width: usize) -> String {
    let Rule { name, summary, explanation, bad, good } = rule;
    let language = match *name {
        name if name == registry::SETTINGS.name => "toml",
        _ if rule.needs_a_home() => "text",
        _ => "yaml",
    };
    let wrapped = terminal::wrap(explanation, Some(width), "", "");
    format!(
        "## {name}\n\n{summary}\n\n{wrapped}\nReported:\n\n```{language}\n{bad}```\n\nAccepted:\n\n```{language}\n{good}```\n"
    )
}

fn reference() -> String {
    let rows: String =
        registry::all_rules().map(|rule| format!("| [`{0}`](#{0}) | {1} |\n", rule.name, rule.summary)).collect();
    let groups = GROUPS.iter().map(|group| describe_group(group));
    let sections: Vec<_> = registry::all_rules().map(|rule| describe_rule(rule, PAGE_WIDTH)).chain(groups).collect();
    format!(
        "# Rules\n\n<!-- Made by `asmeant explain --all`. -->\n\n| Rule | Reports |\n|---|---|\n{rows}\n{}",
        sections.join("\n")
    )
}

/// As the newest of the releases that have it knows it.
fn describe_toolset(name: &str, release: Release, style: Style) -> Option<String> {
    let (toolset, release) =
        release.each().filter_map(|release| Some((toolsets::find(name, release)?, release))).last()?;
    let doc = match toolset.kind {
        ToolsetKind::Legacy => "An old name for some tools, which still works in a list of toolsets.",
        ToolsetKind::External => "A toolset of a plugin that Hermes installs for those who use it.",
        ToolsetKind::Retired => "A toolset that Hermes no longer has.",
        _ => "A toolset of Hermes.",
    };
    let tools = Vec::from_iter(toolset.all_tools(release)).join(", ");
    let tools =
        if tools.is_empty() { tools } else { format!("\n{}", labelled("  Tools: ", &tools, Some(card_width(style)))) };
    Some(format!("{}\n{doc}\n{tools}", paint(name, BOLD, style.colour)))
}

/// A key, a variable or a toolset, or else all that mentions the topic.
fn describe_other(topic: &str, project: &Project, style: Style) -> Result<String> {
    let (catalog, release) = project.local_catalog()?;
    let root = catalog.root().on(release);
    let path = KeyPath::parse(&topic.replace("[]", "[0]")).map(|path| resolve(&path, None, Some(&catalog)));
    if let Ok(path) = &path
        && let Some(spec) = root.find(path)
    {
        // Many toolsets have a section of their name.
        let toolset = describe_toolset(topic, release, style).map_or(String::new(), |text| format!("\n{text}"));
        return Ok(card(&path.to_string(), spec.doc, spec.facts_in(root.retired_section(path)), style) + &toolset);
    }
    if variables::is_known(topic) {
        return Ok(card(topic, &variable::doc(topic, release), variable::facts(topic, release), style));
    }
    let found = || search::search(topic, root, style).filter(|_| !topic.trim().is_empty());
    if let Some(text) = describe_toolset(topic, release, style).or_else(found) {
        return Ok(text);
    }
    let path = path?;
    let meant = closest(topic, registry::names().chain(variables::all(release)))
        .map(str::to_owned)
        .or_else(|| suggest(&catalog, release, &path));
    bail!(
        "`{topic}` is no rule and no known key; {}",
        meant.map_or("`asmeant explain` lists the rules".into(), |meant| format!("did you mean `{meant}`?"))
    );
}

fn card(title: &str, doc: &str, facts: Vec<(&str, String)>, style: Style) -> String {
    let width = Some(card_width(style));
    let fact = |(label, fact): (&str, String)| labelled(&format!("  {:<15}", format!("{label}:")), &fact, width);
    let facts: String = facts.into_iter().map(fact).collect();
    let doc = if doc.is_empty() { String::new() } else { labelled("", doc, width) };
    format!("{}\n{doc}\n{facts}", paint(&escape(title), BOLD, style.colour))
}

fn card_width(style: Style) -> usize {
    style.width.unwrap_or(usize::MAX).min(100)
}
