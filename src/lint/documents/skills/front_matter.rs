use super::lines::{fence_fault, quoting};
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Fix, Rule, Severity, closest};
use crate::model::skills::offer::{CONDITIONS, KEPT_CHARACTERS};
use crate::model::skills::{Field, FrontMatter, Reading, is_refused_name};
use crate::text::{self, Span, Splice, lines};
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "skill-front-matter",
    summary: "Hermes does not read this skill's front matter as it is meant.",
    explanation: "Hermes never complains about a `SKILL.md`. It lists what it could read, and the model has no reason to \
pick a skill without a description.

- Front matter counts only between a `---` on the very first line and another on a line of its own.
- If it is not valid YAML, Hermes splits each line at its first colon. A plain name and description survive that, and are \
not reported. Lists, nested keys and text of several lines do not.
- A `name` that is no text keeps the skill out of `skills_list` and the slash commands.
- An unquoted description ends at ` #`.
- Conditions such as `requires_tools` are read only under `metadata.hermes`.

What is written and lost is an error, and what is only absent is a warning. The fixes are unsafe, since they change what \
the model is told. Skills that are disabled, or came with Hermes or from the hub, are left alone.",
    bad: "==> skills/ledger/SKILL.md <==\n\n---\nname: ledger\ndescription: Reconcile the ledger.\n---\nCompare the sums.\n",
    good: "==> skills/ledger/SKILL.md <==\n---\nname: ledger\ndescription: Reconcile the ledger.\n---\nCompare the sums.\n",
};

pub fn check(cx: &DocumentContext, front: &FrontMatter) -> Vec<Diagnostic> {
    if let Some(finding) = fence_fault(cx, front.reading) {
        return vec![finding];
    }
    let mut findings = Vec::from_iter(front.get("name").and_then(|field| name(cx, field)));
    findings.extend(match front.get("description").filter(|_| !front.description().is_empty()) {
        Some(field) => description(cx, field, front.reading),
        None => Some(no_description(cx, front)),
    });
    findings.extend(["name", "description", "platforms"].into_iter().filter_map(|name| repeated(front, name)));
    findings.extend(hermes_block(front));
    if front.reading == Reading::Yaml {
        findings.extend(misplaced_conditions(front));
    }
    findings
}

fn name(cx: &DocumentContext, field: &Field) -> Option<Diagnostic> {
    let error = |span, message: &str| Diagnostic::new(&RULE, Severity::Error, span, message);
    Some(match &field.value {
        value if value.is_empty() => {
            error(field.key, "`name` is empty, so the skill gets no name and no slash command")
                .help("write the name, or remove the line to use that of the folder")
        }
        Value::String(name) if is_refused_name(name) => {
            error(field.span, "`skill_view` takes this name for a path or for a plugin's skill, and refuses to load it")
                .help("use letters, digits and hyphens")
        }
        Value::String(_) => return None,
        _ => {
            error(field.span, "`name` is not read as text, so `skills_list` and the slash commands leave the skill out")
                .help("put it in quotes")
                .fix(quoting(cx, field.span).filter(|_| !field.value.is_collection()))
        }
    })
}

fn description(cx: &DocumentContext, field: &Field, reading: Reading) -> Option<Diagnostic> {
    let Value::String(text) = &field.value else {
        let message = match field.value.is_collection() {
            true => {
                "`description` is read as a list or mapping, so the model sees it with Python's brackets and quotes"
            }
            false => "`description` is not read as text, so `skills_list` leaves the skill out",
        };
        let finding = Diagnostic::new(&RULE, Severity::Warning, field.key, message);
        return Some(finding.help("put it in quotes").fix(quoting(cx, field.span)));
    };
    let rest = Span::new(lines::skip_blanks(cx.source, field.span.end), lines::end(cx.source, field.span.end));
    // People put a space after the `#` of a comment, and none in `#general` or `#12`.
    let is_tag = rest.slice(cx.source).strip_prefix('#').is_some_and(|tag| tag.starts_with(char::is_alphanumeric));
    let is_plain = field.span.slice(cx.source) == text;
    (reading == Reading::Yaml && is_tag && is_plain && text.chars().count() < KEPT_CHARACTERS).then(|| {
        Diagnostic::new(&RULE, Severity::Warning, rest, "` #` begins a comment, so the description ends before it")
            .help("put the description in quotes")
            .fix(quoting(cx, Span::new(field.span.start, lines::skip_blanks_back(cx.source, rest.end))))
    })
}

fn no_description(cx: &DocumentContext, front: &FrontMatter) -> Diagnostic {
    const OUTCOME: &str = "so the skill is listed without a description, and the model has no reason to pick it";
    let is_meant = |field: &&Field| {
        ["desc", "summary"].contains(&field.name.as_str()) || closest(&field.name, ["description"]).is_some()
    };
    if let Some(field) = front.fields.iter().find(is_meant).filter(|_| front.get("description").is_none()) {
        let message = format!("`{}` is not read, {OUTCOME}", cx.show(field.key));
        let fix = Fix::new("Rename it to `description`", vec![Splice::replace(field.key, "description")]);
        return Diagnostic::new(&RULE, Severity::Error, field.key, message).suggest("description").fix(fix.certain());
    }
    let (span, what) = match front.get("description") {
        Some(field) => (field.key, "`description` is empty"),
        None => (lines::around(cx.source, text::content_start(cx.source)), "the front matter has no `description`"),
    };
    Diagnostic::new(&RULE, Severity::Warning, span, format!("{what}, {OUTCOME}"))
        .help("say in `description` when to use the skill, in at most 60 characters")
}

fn repeated(front: &FrontMatter, name: &str) -> Option<Diagnostic> {
    let (first, last) = (front.fields.iter().find(|field| field.name == name)?, front.get(name)?);
    (first.value != last.value).then(|| {
        Diagnostic::new(&RULE, Severity::Error, last.key, format!("`{name}` is given twice, and only the last counts"))
            .related(first.key, "this one is lost")
            .help("remove one of them")
    })
}

fn hermes_block(front: &FrontMatter) -> Option<Diagnostic> {
    let block = front.metadata.iter().find(|field| field.name == "hermes")?;
    (block.is_set() && !matches!(block.value, Value::Map(_))).then(|| {
        let message = "`metadata.hermes` is no mapping, so `skill_view` fails to load the skill";
        Diagnostic::new(&RULE, Severity::Error, block.key, message)
            .help("put `key: value` lines below it, or remove it")
    })
}

fn misplaced_conditions(front: &FrontMatter) -> impl Iterator<Item = Diagnostic> {
    let is_lost = |field: &&Field| {
        CONDITIONS.contains(&field.name.as_str()) && field.is_set() && front.condition(&field.name).is_none()
    };
    front.fields.iter().chain(&front.metadata).filter(is_lost).map(|field| {
        let message = format!("`{}` is not read here, so the skill is offered whatever tools there are", field.name);
        Diagnostic::new(&RULE, Severity::Warning, field.key, message).help("move it under `metadata.hermes`")
    })
}
