use super::bad_value;
use super::ineffective::helpers::is_variable_true;
use super::plaintext_secret::is_placeholder;
use crate::catalog::{Format, Quirk, Release, Shapes, Traits, Version, names};
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::platform::adapters::switch_for;
use crate::model::variables::reference_to;

pub static RULE: Rule = Rule {
    name: "unexpanded-variable",
    summary: "A reference to a variable is never replaced by its value.",
    explanation:
        "Hermes expands `${NAME}` and nothing else: `NAME`, `$NAME` and `${NAME:-default}` stay as they are, and on \
0.19.0 so does `${env:NAME}` outside `mcp_servers`. Before 0.21.5 the gateway's platform settings expand nothing at all. A key such as \
`key_env` takes the bare name. Prompts and shell commands are not looked at.

The fix writes the form that works, where there is one.",
    bad: "model:\n  api_key: $LAB_KEY\n",
    good: "model:\n  api_key: ${LAB_KEY}\n",
};

/// How other programs refer to a variable: what stands before the name, and what after it.
const FOREIGN_FORMS: [(&str, &str); 4] = [("{{", "}}"), ("env:", ""), ("os.environ/", ""), ("%", "%")];

/// A value, cut at a variable's name. `before` and `after` lack the marks of the reference.
#[derive(Clone, Copy)]
struct Reference<'t> {
    before: &'t str,
    name: &'t str,
    after: &'t str,
}

impl Reference<'_> {
    fn begins_value(&self) -> bool {
        matches!(self.before, "" | "Bearer ")
    }
}

/// This rule is about Hermes's `_expand_env_vars`, so it runs only on a Hermes config.
pub fn check(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let text = field.node.text();
    // Without a dollar sign, only a secret can be a reference in some other program's style.
    if !cx.options.dialect.is_hermes_config() || !(field.has(Traits::SECRET) || text.contains('$')) {
        return None;
    }
    let word = text.strip_prefix("Bearer ").unwrap_or(text);
    let scheme = &text[..text.len() - word.len()];
    // Only a value of one word can be told from prose and shell code.
    let is_one_word = !word.contains(char::is_whitespace) && field.name() != "command";
    if !is_one_word || !word.contains('$') {
        return bare_name(field).or_else(|| foreign_form(cx, field, scheme, word));
    }
    let (before, rest) = text.split_once('$')?;
    let (name, after) = split_name(rest.strip_prefix('{').unwrap_or(rest));
    let reference = Reference { before, name, after };
    if rest.starts_with('{') { in_braces(cx, field, reference) } else { without_braces(cx, field, reference) }
}

fn bare_name(field: &Field) -> Option<Diagnostic> {
    let text = field.node.text();
    if field.name() != "api_key" || field.has(Traits::LITERAL) || !is_name_of_key(text) {
        return None;
    }
    let finding = field.finding(&RULE, Severity::Warning, "holds a variable's name, which is sent as the key");
    Some(bad_value::suggesting(field, finding, Some(&reference_to(text))))
}

fn foreign_form(cx: &Context, field: &Field, before: &str, word: &str) -> Option<Diagnostic> {
    if !field.has(Traits::SECRET) {
        return None;
    }
    for (open, close) in FOREIGN_FORMS {
        let Some(name) = word.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).map(str::trim) else {
            continue;
        };
        if split_name(name).1.is_empty() && is_upper(name) {
            let finding = wrong_form(field, &format!("{open}NAME{close}"));
            return Some(with_working_form(cx, field, Reference { before, name, after: "" }, finding));
        }
    }
    None
}

fn without_braces(cx: &Context, field: &Field, reference: Reference) -> Option<Diagnostic> {
    let is_argument = field.parent.is_some_and(|list| list.name() == "args");
    let is_strict = field.has(Traits::SECRET)
        || field.spec.format.is_some()
        || !field.spec.shapes.intersects(Shapes::TEXT | Shapes::ANY);
    // Some readers of paths expand variables by themselves, and a password may hold a dollar sign.
    let is_reference = is_upper(reference.name)
        && (reference.begins_value() || field.spec.format == Some(Format::Url))
        && (is_strict || is_argument || reference.after.is_empty());
    if !is_reference {
        return None;
    }
    let severity = Severity::error_if(is_strict);
    Some(Diagnostic { severity, ..with_working_form(cx, field, reference, wrong_form(field, "$NAME")) })
}

/// `reference.after` still begins with the rest of the braces.
fn in_braces(cx: &Context, field: &Field, reference: Reference) -> Option<Diagnostic> {
    let Reference { before, name, after } = reference;
    if name == "env"
        && !field.has(Traits::LITERAL)
        && let Some((name, after)) = after.strip_prefix(':').map(split_name)
        && let Some(after) = after.strip_prefix('}')
    {
        return env_prefix(cx, field, Reference { before, name, after });
    }
    if after.starts_with(":-") || after.starts_with(":=") {
        let help = format!("write `{}`, and set it in .env", reference_to(name));
        return Some(wrong_form(field, "${NAME:-default}").help(help));
    }
    if field.spec.format == Some(Format::EnvName) && after == "}" && reference.begins_value() {
        let finding = field.finding(&RULE, Severity::Error, "takes the name of a variable, but gets its value");
        return Some(with_working_form(cx, field, Reference { after: "", ..reference }, finding));
    }
    field.has(Traits::LITERAL).then(|| in_literal(cx, field, name))?
}

fn in_literal(cx: &Context, field: &Field, name: &str) -> Option<Diagnostic> {
    let note = cx.release.accepted_note(expanded_since(cx, field));
    if field.ancestry().all(|field| field.spec.env != Some(name)) {
        let predicate = format!("is read without expanding `${{NAME}}`, so that very text is used{note}");
        let finding = field.finding(&RULE, Severity::error_if(field.spec.shapes != Shapes::ANY), predicate);
        return Some(finding.help(literal_advice(cx, field)));
    }
    // Where the variable overrides the key anyway, the reference is never looked at.
    let switch = switch_for(name, cx.release).filter(|switch| !is_variable_true(cx, switch))?;
    // Without `enabled` in the files, the listener runs only if the switch is set.
    cx.effective.platform("webhook")?.get("enabled").flag().filter(|&is_on| is_on)?;
    let predicate =
        format!("is read without expanding `${{NAME}}`, so that very text is used unless .env sets {switch}{note}");
    Some(field.finding(&RULE, Severity::Warning, predicate).help(format!("set {switch}=true in .env")))
}

/// The first release that expands references in this place.
fn expanded_since(cx: &Context, field: &Field) -> Option<Version> {
    let (path, root) = (field.path(), cx.catalog()?.root());
    let is_expanded =
        |release: &Release| root.on(*release).find(&path).is_some_and(|spec| !spec.traits.contains(Traits::LITERAL));
    Release::default().since(cx.release.oldest()).each().find(is_expanded).map(Release::oldest)
}

fn env_prefix(cx: &Context, field: &Field, reference: Reference) -> Option<Diagnostic> {
    let quirk = Quirk::EnvPrefixOnlyInMcp;
    if field.section() == "mcp_servers" || !cx.release.has(quirk) {
        return None;
    }
    let mut finding = with_working_form(cx, field, reference, wrong_form(field, "${env:NAME}"));
    finding.message += &cx.release.accepted_note(quirk.range().until);
    Some(finding)
}

fn wrong_form(field: &Field, form: &str) -> Diagnostic {
    let predicate = format!("uses the form `{form}`, which is not expanded, so that very text is used");
    field.finding(&RULE, Severity::Error, predicate)
}

/// Adds the advice, and the fix where some form works.
fn with_working_form(cx: &Context, field: &Field, reference: Reference, finding: Diagnostic) -> Diagnostic {
    let Reference { before, name, after } = reference;
    // What looks like a name may be a password, which must be neither shown nor rewritten.
    if !field.has(Traits::LITERAL) && may_be_password(cx, field, name) {
        return finding.help("if this names a variable, write it as `${NAME}`");
    }
    if field.spec.format == Some(Format::EnvName) {
        let fix = field.rewrite("Write the bare name", name.into()).certain();
        return finding.help(format!("write `{name}` alone")).fix(fix);
    }
    if field.has(Traits::LITERAL) {
        return finding.help(literal_advice(cx, field));
    }
    let form = reference_to(name);
    let fix = field.rewrite(format!("Write `{form}`"), format!("{before}{form}{after}").as_str().into()).certain();
    finding.help(format!("write `{form}`")).fix(fix)
}

fn may_be_password(cx: &Context, field: &Field, name: &str) -> bool {
    !names::ends_in_secret_word(name) && !cx.secrets.value(field.node).as_str().is_some_and(|text| text.contains(name))
}

fn literal_advice(cx: &Context, field: &Field) -> String {
    field.spec.env.map_or("write the value itself".to_owned(), |name| advice_to_set(cx, name))
}

/// How to give a key its value through the variable that overrides it.
pub fn advice_to_set(cx: &Context, variable: &str) -> String {
    match switch_for(variable, cx.release) {
        Some(switch) => format!("remove the key, and set {variable} and {switch}=true in .env"),
        None => format!("remove the key, and set {variable} in .env"),
    }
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
