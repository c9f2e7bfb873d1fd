use super::unexpanded_variable;
use crate::catalog::{Traits, names};
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Rule, Severity};
use crate::secret;
use crate::yaml::Node;

pub static RULE: Rule = Rule {
    name: "plaintext-secret",
    summary: "A credential stands in the file in clear text.",
    explanation: "Configs get committed, backed up and pasted into bug reports. Keep the value in the \
profile's `.env`, also where it is part of a URL or an option. References such as `${NAME}` and placeholders such as `your-key-here` are not reported.",
    bad: "model:\n  api_key: sk-0a1b2c3d4e5f6a7b8c9d\n",
    good: "model:\n  api_key: ${LAB_KEY}\n",
};

const PLACEHOLDER_PARTS: [&str; 17] = [
    "your",
    "xxx",
    "***",
    "...",
    "…",
    "<",
    "changeme",
    "change-me",
    "change_me",
    "redacted",
    "placeholder",
    "replace",
    "dummy",
    "not-needed",
    "no-key",
    "op://",
    "$",
];

pub fn check(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let text = field.node.as_str()?.trim();
    let text = text.strip_prefix("Bearer ").unwrap_or(text);
    if text.len() < 6 || text.starts_with('$') || text.contains(' ') {
        return None;
    }
    let embedded = embedded_credential(text);
    let text = embedded.unwrap_or(text);
    let name = field.name();
    let is_marked = field.spec.key.traits.contains(Traits::SECRET);
    let is_secret_place =
        || is_marked || (field.has(Traits::SECRET) || field.spec.doc.is_empty()) && names::is_secret(name);
    let is_password = || name.to_lowercase().contains("password") && !name.ends_with("hash");
    let is_random =
        || text.len() >= 12 && text.contains(|char: char| char.is_ascii_digit()) && !text.starts_with(['/', '~']);
    let is_argument = || {
        let flag = field.written.previous_sibling().filter(|_| field.key.is_none()).map_or("", Node::text);
        flag.starts_with("--") && names::is_secret(flag)
    };
    let is_credential = embedded.is_some()
        || (is_random() && is_argument())
        || secret::has_key_prefix(text)
        || ((is_random() || is_password()) && is_secret_place() && !name.ends_with("hash"));
    if !is_credential || names::is_variable(text) || is_placeholder(text) {
        return None;
    }
    let help = match (field.spec.env, field.has(Traits::LITERAL)) {
        (Some(variable), _) => unexpanded_variable::advice_to_set(cx, variable),
        // There is no other way to give this one, so there is nothing to advise.
        (None, true) => return None,
        _ if !cx.options.dialect.is_hermes_config() => "keep it outside the file".to_owned(),
        _ if field.section() == name => "move it to .env, as NAME=value".to_owned(),
        _ => "put it in .env, and write `${NAME}` here".to_owned(),
    };
    Some(field.finding(&RULE, Severity::Warning, "holds a credential in clear text").help(help))
}

pub fn is_placeholder(text: &str) -> bool {
    let lower = text.to_lowercase();
    PLACEHOLDER_PARTS.iter().any(|part| lower.contains(part))
}

/// The password or key inside a URL or an option, where it looks like a real one.
fn embedded_credential(text: &str) -> Option<&str> {
    if !text.contains(['@', '=']) || !(text.starts_with("--") || text.contains("://")) {
        return None;
    }
    let start = secret::scrub(text).find(secret::HIDDEN)?;
    let credential = text.get(start..)?.split(['@', '&']).next()?;
    (credential.len() >= 10 && credential.contains(|char: char| char.is_ascii_digit())).then_some(credential)
}
