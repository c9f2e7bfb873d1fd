use super::unexpanded_variable;
use crate::catalog::{Format, Traits, names};
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Fix, KeyMove, Repair, Risk, Rule, Severity};
use crate::secret;
use crate::yaml::{Kind, Node};

pub static RULE: Rule = Rule {
    name: "plaintext-secret",
    summary: "A credential stands in the file in clear text.",
    explanation: "Configs get committed, backed up and pasted into bug reports. Keep the value in the \
profile's `.env`, also where it is part of a URL or an option. References such as `${NAME}` and placeholders such as `your-key-here` are not reported.

`fix --unsafe` moves it to `.env` and leaves `${NAME}`, as one edit. The name is made of `CONFIG_` and the key's path, so that \
it switches nothing on in Hermes. A new `.env` is readable by its owner alone. There is no fix where Hermes would not expand \
the reference, where git would track that `.env`, or where it is a link or has more readers than the config. The language \
server does not offer it.",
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

/// Steps of a path that add nothing to the name of a variable.
const FILLER_WORDS: [&str; 4] = ["ENV", "EXTRA", "HEADERS", "SERVERS"];

pub fn check(cx: &Context, field: &Field) -> Option<Diagnostic> {
    credential(field).and_then(|_| report(cx, field))
}

/// For a key that Hermes reads, where a reference may stand in.
pub fn check_setting(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let secret = credential(field)?;
    Some(report(cx, field)?.fix(move_to_dotenv(cx, field, secret)))
}

fn credential<'t>(field: &Field<'_, 't>) -> Option<&'t str> {
    let text = field.node.as_str()?.trim();
    let text = text.strip_prefix("Bearer ").unwrap_or(text);
    if text.len() < 6 || text.starts_with('$') || text.contains(' ') {
        return None;
    }
    let embedded = embedded_credential(text);
    let text = embedded.unwrap_or(text);
    let name = field.name();
    let is_marked = field.spec.key.traits.contains(Traits::SECRET);
    let may_be_secret = is_marked || (field.key.is_some() && (field.has(Traits::SECRET) || field.spec.doc.is_empty()));
    let is_secret_place = || is_marked || names::is_secret(name);
    let is_password = || name.to_lowercase().contains("password") && !name.ends_with("hash");
    let is_random =
        || text.len() >= 12 && text.contains(|char: char| char.is_ascii_digit()) && !text.starts_with(['/', '~']);
    let is_argument = || {
        let flag = if field.key.is_none() { field.written.previous_sibling().map_or("", Node::text) } else { "" };
        flag.starts_with("--") && names::is_secret(flag)
    };
    let is_credential = embedded.is_some()
        || (is_argument() && is_random())
        || secret::has_key_prefix(text)
        || (may_be_secret && (is_random() || is_password()) && is_secret_place() && !name.ends_with("hash"));
    (is_credential && !names::is_variable(text) && !is_placeholder(text)).then_some(text)
}

fn report(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let help = match (field.spec.env, field.has(Traits::LITERAL)) {
        (Some(variable), _) => unexpanded_variable::advice_to_set(cx, variable),
        // There is no other way to give this one, so there is nothing to advise.
        (None, true) => return None,
        _ if !cx.options.dialect.is_hermes_config() => "keep it outside the file".to_owned(),
        _ if field.section() == field.name() => "move it to .env, as NAME=value".to_owned(),
        _ => "put it in .env, and write `${NAME}` here".to_owned(),
    };
    Some(field.finding(&RULE, Severity::Warning, "holds a credential in clear text").help(help))
}

fn move_to_dotenv(cx: &Context, field: &Field, secret: &str) -> Option<Fix> {
    let is_expanded = field.spec.variants().all(|spec| !spec.traits.contains(Traits::LITERAL))
        && field.section() != field.name()
        && field.spec.format != Some(Format::EnvName);
    let is_shared =
        field.ancestry().any(|it| it.written.kind() == Kind::Alias) || field.written.ancestry().any(Node::is_aliased);
    // Hermes's two readers of `.env` agree on such a value.
    let is_simple = secret.chars().all(|char| char.is_ascii_graphic() && !"'\"\\$".contains(char));
    if !is_expanded || is_shared || !is_simple || !cx.effective.home.dotenv_takes_secrets() {
        return None;
    }
    let name = variable_for(cx, field)?;
    let repair = Repair::Move(KeyMove { node: field.written.id(), name, secret: secret.to_owned() });
    Some(Fix { risk: Some(Risk::WritesDotenv), ..Fix::new("Move it to .env", repair) })
}

/// Without the prefix, Hermes would take a name such as MODEL_API_KEY for the key of a provider.
fn variable_for(cx: &Context, field: &Field) -> Option<String> {
    let path = secret::scrub_path(&field.path());
    if path.contains(secret::HIDDEN) || cx.secrets.path_with_hidden_key(field.key_span().start).is_some() {
        return None;
    }
    let path = path.to_ascii_uppercase();
    let words = path.split(|char: char| !char.is_ascii_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty() && !FILLER_WORDS.contains(word)));
    let name = format!("CONFIG_{}", words.join("_"));
    // By such an ending, Hermes and others know to hide the value.
    let is_telling = ["_KEY", "_TOKEN", "_SECRET", "_PASSWORD"].iter().any(|ending| name.ends_with(ending));
    Some(if is_telling { name } else { name + "_SECRET" })
}

pub fn is_placeholder(text: &str) -> bool {
    let lower = text.to_lowercase();
    PLACEHOLDER_PARTS.iter().any(|part| lower.contains(part))
}

/// The password or key inside a URL or an option, where it looks like a real one.
fn embedded_credential(text: &str) -> Option<&str> {
    if memchr::memchr2(b'@', b'=', text.as_bytes()).is_none() || !(text.starts_with("--") || text.contains("://")) {
        return None;
    }
    let start = secret::scrub(text).find(secret::HIDDEN)?;
    let credential = text.get(start..)?.split(['@', '&']).next()?;
    (credential.len() >= 10 && credential.contains(|char: char| char.is_ascii_digit())).then_some(credential)
}
