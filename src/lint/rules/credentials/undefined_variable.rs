use super::advice::{Wanted, is_safe_to_show};
use crate::catalog::{self, Format, Traits, names};
use crate::lint::context::{Context, Field};
use crate::lint::rules::bad_value;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::provider::{Resolver, Variables};
use crate::model::{File, Written, supply, variables};

pub static RULE: Rule = Rule {
    name: "undefined-variable",
    summary: "The config refers to a variable that is not set.",
    explanation: "Hermes leaves `${NAME}` as it is if nothing sets NAME, so a server gets `Bearer ${NAME}` for a token. A \
`key_env` that names such a variable gives no key. An empty variable is reported only where a secret is wanted.

A variable may come from `.env`, from asmeant's own environment, or from a secret manager under `secrets`. A profile does not \
read the default profile's `.env`. The environment of a service cannot be seen, so this is a warning, and is reported only in \
a home with a `.env` or a `state.db`. Prompts, shell commands and sections that are turned off are not looked at.

Where `.env` has a name that is close, `--unsafe` writes that one.",
    bad: "==> config.yaml <==\nmcp_servers:\n  lab:\n    url: https://mcp.example.com/mcp\n    headers:\n      \
Authorization: Bearer ${LAB_KEY}\n==> .env <==\nLAB_API_KEY=0a1b2c3d4e5f\n",
    good: "==> config.yaml <==\nmcp_servers:\n  lab:\n    url: https://mcp.example.com/mcp\n    headers:\n      \
Authorization: Bearer ${LAB_KEY}\n==> .env <==\nLAB_KEY=0a1b2c3d4e5f\n",
};

const BEARER: &str = "bearer ";

/// For a text that is in a form that Hermes expands.
pub fn check<'t>(cx: &Context<'t>, field: &Field<'_, 't>) -> Option<Diagnostic> {
    let names_a_variable = field.spec.format == Some(Format::EnvName);
    let needs_variable = names_a_variable || variables::has_reference(field.node.text());
    if !needs_variable || !cx.effective.home.is_live() || !is_in_force(cx, field) {
        return None;
    }
    let text = field.node.text().trim();
    if names_a_variable {
        // A list passes on whichever of its variables are set, and a secret manager has other ways to log in.
        let is_needed = field.key.is_some() && !matches!(field.section(), "secrets" | "vault");
        return (is_needed && names::is_upper_case(text)).then(|| unset(cx, field, text, text))?;
    }
    let is_expanded = !field.has(Traits::LITERAL) && !is_prose_or_code(field, text);
    variables::references(text).filter(|_| is_expanded).find_map(|(before, inner)| {
        let name = inner.strip_prefix("env:").unwrap_or(inner);
        unset(cx, field, name, inner).or_else(|| said_twice(cx, field, before, name))
    })
}

/// There `${NAME}` may be meant for the reader, or for a shell.
fn is_prose_or_code(field: &Field, text: &str) -> bool {
    let is_header = field.parent.is_some_and(|section| section.name().ends_with("headers"));
    (text.contains(char::is_whitespace) && !is_header && !field.has(Traits::SECRET))
        || (names::is_command(field.name()) && field.section() != "mcp_servers")
}

/// Whether nothing else supplies the value.
fn is_in_force<'t>(cx: &Context<'t>, field: &Field<'_, 't>) -> bool {
    let (effective, own) = (cx.effective, Written { file: File::Config, node: field.written });
    let is_key = matches!(field.name(), "api_key" | "key_env" | "api_key_env");
    let is_replaced = match field.section() {
        "model" if is_key => {
            Resolver::new(effective, Variables::None).main().route.key.is_shadowing(own)
                || effective.home.stores_custom_key()
        }
        "providers" | "custom_providers" if is_key => {
            let id = field.parent.map_or("", Field::name);
            effective.home.stores_custom_key() || effective.home.stores_credential(id)
        }
        _ => false,
    };
    let is_pinned = || effective.find(&field.path()).origin().is_some_and(|origin| origin.file == File::Overlay);
    let is_overridden = || {
        field.spec.env.is_some_and(|name| {
            effective.variable(name).is_some_and(|it| !it.is_empty()) && !field.node.text().contains(name)
        })
    };
    !(is_replaced || (effective.home.overlay().is_some() && is_pinned()) || is_overridden())
}

/// `spelling` is how the text names the variable.
fn unset(cx: &Context, field: &Field, name: &str, spelling: &str) -> Option<Diagnostic> {
    if !is_safe_to_show(name) || supply::is_ambient(name) || cx.effective.may_have_variable(name) {
        return None;
    }
    let (text, is_bare) = (field.node.text(), field.spec.format == Some(Format::EnvName));
    let is_empty = cx.effective.variable(name).is_some();
    let predicate = match (is_bare, is_empty) {
        (true, false) => format!("names {name}, which is not set, so it supplies nothing"),
        (true, true) => format!("names {name}, which is empty, so it supplies nothing"),
        (false, false) => format!("refers to {name}, which is not set, so the very text `${{{spelling}}}` is used"),
        (false, true) if names::is_secret(field.name()) || text.to_lowercase().starts_with(BEARER) => {
            format!("refers to {name}, which is empty, so there is no secret to send")
        }
        (false, true) => return None,
    };
    let (wanted, finding) = (Wanted::named(name), field.finding(&RULE, Severity::Warning, predicate));
    // One that the config names already is another secret, and must not go here too.
    // Where the name is Hermes's own, the fix is in `.env`, and the two would undo each other.
    let is_free = |other: &&str| !cx.tree.source().contains(other) && !catalog::variables::is_known(name);
    let fix = wanted.misnamed(cx.effective).filter(is_free).map(|other| {
        let meant = match is_bare {
            true => other.to_owned(),
            false => text.replace(&variables::reference_to(spelling), &variables::reference_to(other)),
        };
        field.rewrite(format!("Refer to {other}"), meant.as_str().into())
    });
    Some(wanted.advise(cx.effective, File::Config, finding).fix(fix))
}

/// A value that begins with what the text, or the client, has put before it already.
fn said_twice(cx: &Context, field: &Field, before: &str, name: &str) -> Option<Diagnostic> {
    let variable = cx.effective.home.variable(name).filter(|_| is_safe_to_show(name))?;
    let (before, value) = (before.to_lowercase(), variable.value.to_lowercase());
    let (what, effect) = match before.as_str() {
        BEARER if value.starts_with(BEARER) => ("`Bearer`", "the header says it twice, and the server refuses it"),
        "" if value.starts_with(BEARER) && field.name() == "api_key" => {
            ("`Bearer`", "the client adds it a second time, and the key is refused")
        }
        "http://" | "https://" if value.starts_with("http://") || value.starts_with("https://") => {
            ("the scheme", "the address has two, and leads nowhere")
        }
        _ => return None,
    };
    let predicate = format!("refers to {name}, whose value starts with {what} too, so {effect}");
    let finding = field.finding(&bad_value::RULE, Severity::error_if(!before.is_empty()), predicate);
    Some(cx.relate(finding.help(format!("take {what} out of {name} in .env")), variable.place?, "this has it too"))
}
