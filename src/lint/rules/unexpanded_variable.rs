use super::bad_value;
use super::plaintext_secret::is_placeholder;
use crate::catalog::Quirk;
use crate::catalog::{Format, Shapes, Traits, names};
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unexpanded-variable",
    summary: "A reference to a variable is never replaced by its value.",
    explanation:
        "Hermes expands `${NAME}` and nothing else: `NAME`, `$NAME` and `${NAME:-default}` stay as they are, and so \
does `${env:NAME}` outside `mcp_servers`. The gateway's platform settings expand nothing at all, and a key such as \
`key_env` takes the bare name. Prompts and shell commands are not looked at.

The fix writes the form that works, where there is one.",
    bad: "model:\n  api_key: $LAB_KEY\n",
    good: "model:\n  api_key: ${LAB_KEY}\n",
};

pub fn check(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let text = field.node.text();
    // Without a dollar sign, only a secret can be a reference in some other program's style.
    if !cx.options.dialect.is_hermes_config() || !(field.has(Traits::SECRET) || text.contains('$')) {
        return None;
    }
    let (before, reference) = text.strip_prefix("Bearer ").map_or(("", text), |rest| ("Bearer ", rest));
    // Only a value of one word can be told from prose and shell code.
    let dollar = reference.find('$').filter(|_| !reference.contains(char::is_whitespace) && field.name() != "command");
    let report = |predicate: &str, help: String| field.finding(&RULE, Severity::Error, predicate).help(help);
    let rewritten = |name: &str, rest: &str, finding: Diagnostic| match field.spec.format {
        // What looks like a name may be a password, which must be neither shown nor rewritten.
        _ if !field.has(Traits::LITERAL) && may_be_password(cx, field, name) => {
            finding.help("if this names a variable, write it as `${NAME}`")
        }
        Some(Format::EnvName) => finding
            .help(format!("write `{name}` alone"))
            .fix(field.rewrite("Write the bare name", name.into()).certain()),
        _ if field.has(Traits::LITERAL) => finding.help(literal_advice(field)),
        _ => {
            let value = format!("{before}{}${{{name}}}{rest}", &reference[..dollar.unwrap_or(0)]);
            finding
                .help(format!("write `${{{name}}}`"))
                .fix(field.rewrite(format!("Write `${{{name}}}`"), value.as_str().into()).certain())
        }
    };
    let as_written = |form: &str| {
        report(&format!("uses the form `{form}`, which is not expanded, so that very text is used"), String::new())
    };
    let Some(after) = dollar.map(|at| &reference[at + 1..]) else {
        if field.name() == "api_key" && !field.has(Traits::LITERAL) && is_name_of_key(text) {
            let finding = field.finding(&RULE, Severity::Warning, "holds a variable's name, which is sent as the key");
            return Some(bad_value::suggesting(field, finding, Some(&format!("${{{text}}}"))));
        }
        let foreign =
            [("{{", "}}"), ("env:", ""), ("os.environ/", ""), ("%", "%")].into_iter().find_map(|(open, close)| {
                let name = reference.strip_prefix(open)?.strip_suffix(close)?.trim();
                Some((format!("{open}NAME{close}"), name))
            });
        let (form, name) = foreign
            .filter(|(_, name)| field.has(Traits::SECRET) && split_name(name) == (name, "") && is_upper(name))?;
        return Some(rewritten(name, "", as_written(&form)));
    };
    let Some(inner) = after.strip_prefix('{') else {
        let (name, rest) = split_name(after);
        let is_argument = field.parent.is_some_and(|list| list.name() == "args");
        let is_strict = field.has(Traits::SECRET)
            || field.spec.format.is_some()
            || !field.spec.shapes.intersects(Shapes::TEXT | Shapes::ANY);
        // Some readers of paths expand variables by themselves, and a password may hold a dollar sign.
        let is_reference = is_upper(name)
            && (dollar == Some(0) || field.spec.format == Some(Format::Url))
            && (is_strict || is_argument || rest.is_empty());
        let severity = Severity::error_if(is_strict && field.spec.is_catalogued());
        return is_reference.then(|| Diagnostic { severity, ..rewritten(name, rest, as_written("$NAME")) });
    };
    let (name, rest) = split_name(inner);
    match (name, rest.strip_prefix(':').map(split_name)) {
        ("env", Some((name, rest))) if rest.starts_with('}') && !field.has(Traits::LITERAL) => {
            let finding = rewritten(name, &rest[1..], as_written("${env:NAME}"));
            let note = cx.release.accepted_note(Quirk::EnvPrefixOnlyInMcp.range().until);
            (field.section() != "mcp_servers" && cx.release.has(Quirk::EnvPrefixOnlyInMcp))
                .then(|| Diagnostic { message: finding.message.clone() + &note, ..finding })
        }
        _ if rest.starts_with(":-") || rest.starts_with(":=") => {
            Some(as_written("${NAME:-default}").help(format!("write `${{{name}}}`, and set it in .env")))
        }
        _ if field.spec.format == Some(Format::EnvName) && rest == "}" && dollar == Some(0) => {
            Some(rewritten(name, "", report("takes the name of a variable, but gets its value", String::new())))
        }
        // Where the variable overrides the key anyway, the reference is never looked at.
        _ if field.has(Traits::LITERAL) && !field.ancestry().any(|field| field.spec.env == Some(name)) => {
            let finding =
                report("is read without expanding `${NAME}`, so that very text is used", literal_advice(field));
            Some(Diagnostic {
                severity: Severity::error_if(
                    cx.release.has(Quirk::GatewayExpandsNothing) && field.spec.shapes != Shapes::ANY,
                ),
                ..finding
            })
        }
        _ => None,
    }
}

fn may_be_password(cx: &Context, field: &Field, name: &str) -> bool {
    !names::ends_in_secret_word(name) && !cx.secrets.value(field.node).as_str().is_some_and(|text| text.contains(name))
}

fn literal_advice(field: &Field) -> String {
    field.spec.env.map_or("write the value itself".to_owned(), |name| format!("remove the key, and set {name} in .env"))
}

/// `ACME_API_KEY`, but not a placeholder such as `YOUR_API_KEY`.
fn is_name_of_key(text: &str) -> bool {
    text.ends_with("_API_KEY") && is_upper(text) && split_name(text).1.is_empty() && !is_placeholder(text)
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|char: char| !char.is_ascii_alphanumeric() && char != '_').unwrap_or(text.len()))
}

/// Upper case, and without a long run of digits, as variables are and passwords are not.
fn is_upper(name: &str) -> bool {
    let digits = name.bytes().filter(u8::is_ascii_digit).count();
    name.starts_with(|char: char| char.is_ascii_uppercase())
        && !name.contains(char::is_lowercase)
        && (digits == 0 || name.contains('_'))
}
