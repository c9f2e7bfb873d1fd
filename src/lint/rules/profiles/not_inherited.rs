use crate::lint::context::{Context, Field};
use crate::lint::placed::Findings;
use crate::lint::rules::ineffective::helpers::is_set_or_misnamed;
use crate::lint::{Diagnostic, Rule};
use crate::model::provider::normalised;
use crate::model::{Effective, File, Place, Written};

pub static RULE: Rule = Rule {
    name: "not-inherited",
    summary: "A profile has no model, and does not get the default profile's.",
    explanation: "A profile's config replaces the default profile's, and is not laid over it. Without a model of its own it \
runs one that Hermes picks, or none. This is a warning, and is reported only where the default profile has a model.

Providers, MCP servers and `.env` are not inherited either. `unknown-provider`, `unknown-toolset`, `missing-credential` and \
`undefined-variable` report those, and point to what the default profile has. Only `auth.json` is shared.",
    bad: "==> config.yaml <==\nmodel: anthropic/claude-sonnet-4.6\n==> profiles/work/config.yaml <==\n\
display:\n  compact: true\n==> profiles/work/.env <==\n",
    good: "==> config.yaml <==\nmodel: anthropic/claude-sonnet-4.6\n==> profiles/work/config.yaml <==\n\
model: anthropic/claude-sonnet-4.6\ndisplay:\n  compact: true\n==> profiles/work/.env <==\n",
};

pub fn model(findings: &Findings) -> Option<Diagnostic> {
    let effective = findings.effective;
    let model = effective.at(&["model"]);
    // A local server is asked for its model, and a provider of the profile's own shows that no other was expected.
    let is_chosen = ["default", "base_url", "provider"].iter().any(|key| is_set_or_misnamed(&model, key))
        || ["HERMES_MODEL", "HERMES_INFERENCE_MODEL"].iter().any(|name| effective.variable(name).is_some());
    if !findings.is_for_config() || is_chosen || (model.is_set() && !model.is_map()) {
        return None;
    }
    let root = effective.home.root()?;
    let theirs = root.effective().at(&["model", "default"]).origin().filter(|it| !it.value().is_empty())?.place();
    let first_key = || effective.root().sources().last()?.value().entries().next().map(|entry| entry.key.span());
    let span = model.origin().map(|own| own.place().span).or_else(first_key)?;
    let message =
        "this profile names no model and does not inherit the default profile's, so Hermes picks one or has none";
    let finding = findings.warning(&RULE, Place { file: File::Config, span }, message.to_owned())?;
    let finding = finding.key("model").elsewhere(root.locate(theirs)?, "this is not inherited");
    Some(finding.help("set `model.default` and `model.provider` in this profile"))
}

/// Adds the reason to a finding of an unknown provider that the default profile defines.
pub fn explain_provider(cx: &Context, field: &Field, finding: Diagnostic) -> Diagnostic {
    let name = normalised(field.node.text());
    explain(cx, finding, "provider", |root| Some(root.provider_entries().named(&name)?.written))
}

/// Likewise for an unknown toolset that is one of its MCP servers.
pub fn explain_toolset(cx: &Context, field: &Field, finding: Diagnostic) -> Diagnostic {
    let name = field.node.text();
    explain(cx, finding, "MCP server", |root| {
        let servers = root.at(&["mcp_servers"]);
        servers.get(name).origin().or_else(|| servers.get(name.strip_prefix("mcp-")?).origin())
    })
}

fn explain(
    cx: &Context,
    finding: Diagnostic,
    noun: &str,
    find: impl for<'r> Fn(&Effective<'r>) -> Option<Written<'r>>,
) -> Diagnostic {
    let in_root = cx.effective.home.root().and_then(|root| root.locate(find(&root.effective())?.place()));
    let Some(location) = in_root else { return finding };
    let help = format!("copy the {noun} from the default profile's config, since a profile inherits nothing from it");
    finding.elsewhere(location, "this is not inherited").help(help).fix(None)
}
