//! `explain`.

use anyhow::{Result, bail};

use super::output::Output;
use super::status::Status;
use crate::catalog::Release;
use crate::catalog::toolsets::{self, ToolsetKind};
use crate::key::{resolve, suggest};
use crate::lint::rules::GROUPS;
use crate::lint::{Group, Rule, closest};
use crate::project::Project;
use crate::registry;
use crate::report::terminal::{BOLD, escape, paint};
use crate::yaml::KeyPath;

#[derive(clap::Args)]
pub struct ExplainArgs {
    /// The name of a rule or a group, a toolset, or a dotted key of a Hermes config
    #[arg(value_name = "RULE|KEY")]
    topic: Option<String>,
    /// Print the reference of all rules, as Markdown
    #[arg(long, conflicts_with = "topic")]
    all: bool,
}

pub fn run(args: &ExplainArgs, project: &Project, output: &mut Output) -> Result<Status> {
    let text = match args.topic.as_deref() {
        None if args.all => reference(),
        None => listing(),
        Some(topic) if let Some(group) = GROUPS.iter().find(|group| group.name == topic) => describe_group(group),
        Some(topic) if let Some(rule) = registry::all_rules().find(|rule| rule.name == topic) => describe_rule(rule),
        Some(topic) => describe_key(topic, project, output.style.colour)?,
    };
    output.print(&text);
    Ok(Status::Done)
}

fn listing() -> String {
    let rules = registry::all_rules().map(|rule| format!("{:<26}{}\n", rule.name, rule.summary));
    rules.chain(GROUPS.iter().map(|group| format!("{:<26}A group. {}\n", group.name, group.summary))).collect()
}

fn describe_group(Group { name, summary, rules }: &Group) -> String {
    let members: String = rules.iter().map(|rule| format!("- [`{0}`](#{0}): {1}\n", rule.name, rule.summary)).collect();
    format!("## {name}\n\n{summary}\n\nThis is a group. In settings and `ignore` comments, it stands for:\n\n{members}")
}

fn describe_rule(rule: &Rule) -> String {
    let Rule { name, summary, explanation, bad, good } = rule;
    let language = if *name == registry::SETTINGS.name { "toml" } else { "yaml" };
    let wrapped = textwrap::fill(
        explanation,
        textwrap::Options::new(118)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation),
    );
    format!(
        "## {name}\n\n{summary}\n\n{wrapped}\n\nReported:\n\n```{language}\n{bad}```\n\nAccepted:\n\n```{language}\n{good}```\n"
    )
}

fn reference() -> String {
    let rows: String =
        registry::all_rules().map(|rule| format!("| [`{0}`](#{0}) | {1} |\n", rule.name, rule.summary)).collect();
    let groups = GROUPS.iter().map(|group| describe_group(group));
    let sections: Vec<_> = registry::all_rules().map(describe_rule).chain(groups).collect();
    format!(
        "# Rules\n\n<!-- Made by `asmeant explain --all`. -->\n\n| Rule | Reports |\n|---|---|\n{rows}\n{}",
        sections.join("\n")
    )
}

/// As the newest of the releases that have it knows it.
fn describe_toolset(name: &str, release: Release, colour: bool) -> Option<String> {
    let (toolset, release) = release.each().filter_map(|release| Some((toolsets::find(name, release)?, release))).last()?;
    let doc = match toolset.kind {
        ToolsetKind::Legacy => "An old name for some tools, which still works in a list of toolsets.",
        ToolsetKind::External => "A toolset of a plugin that Hermes installs for those who use it.",
        ToolsetKind::Retired => "A toolset that Hermes no longer has.",
        _ => "A toolset of Hermes.",
    };
    let tools = Vec::from_iter(toolset.all_tools(release)).join(", ");
    let options = textwrap::Options::new(100).initial_indent("  Tools: ").subsequent_indent("         ");
    let tools = if tools.is_empty() { tools } else { format!("\n{}\n", textwrap::fill(&tools, options)) };
    Some(format!("{}\n{doc}\n{tools}", paint(name, BOLD, colour)))
}

fn describe_key(topic: &str, project: &Project, colour: bool) -> Result<String> {
    let (catalog, release) = project.local_catalog()?;
    let path = resolve(&KeyPath::parse(&topic.replace("[]", "[0]"))?, None, Some(&catalog));
    let Some(spec) = catalog.find(&path).map(|spec| spec.on(release)) else {
        if let Some(text) = describe_toolset(topic, release, colour) {
            return Ok(text);
        }
        let meant = closest(topic, registry::names()).map(str::to_owned).or_else(|| suggest(&catalog, &path));
        bail!(
            "`{topic}` is no rule and no known key; {}",
            meant.map_or("`asmeant explain` lists the rules".into(), |meant| format!("did you mean `{meant}`?"))
        );
    };
    let facts = spec.facts().into_iter().map(|(label, fact)| {
        let label = format!("  {:<15}", format!("{label}:"));
        textwrap::fill(
            &escape(&fact),
            textwrap::Options::new(100).initial_indent(&label).subsequent_indent(&" ".repeat(label.len())),
        ) + "\n"
    });
    let doc = if spec.doc.is_empty() { String::new() } else { format!("{}\n", escape(spec.doc)) };
    Ok(format!("{}\n{doc}\n{}", paint(&escape(&path.to_string()), BOLD, colour), facts.collect::<String>()))
}
