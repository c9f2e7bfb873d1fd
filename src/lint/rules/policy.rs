use crate::catalog::{Format, Spec};
use crate::lint::context::Context;
use crate::lint::{Diagnostic, Options, Rule, Severity};
use crate::model::meaning::meaning;
use crate::model::{File, Setting, variables};
use crate::secret;
use crate::text::{self, Span, enumerate};
use crate::yaml::write::{self, Quoting};
use crate::yaml::{KeyPath, Parsed, Step, Value};

pub static RULE: Rule = Rule {
    name: "policy",
    summary: "A setting breaks a `[[require]]` of `asmeant.toml`.",
    explanation: "A [policy](policy.md) is judged on the value in effect, so a default, an alias, the managed overlay \
and a variable in `.env` all count. No edit or fix may add this finding, also with `--force` or `--unsafe`, and no \
comment silences it.",
    bad: "==> asmeant.toml <==\n[[require]]\nkey = \"approvals.mode\"\nnone-of = [\"off\"]\nreason = \"The host is shared.\"\n\
==> config.yaml <==\napprovals:\n  mode: \"off\"\n",
    good: "==> asmeant.toml <==\n[[require]]\nkey = \"approvals.mode\"\nnone-of = [\"off\"]\nreason = \"The host is shared.\"\n\
==> config.yaml <==\napprovals:\n  mode: smart\n",
};

pub struct Requirement {
    /// A step `*` stands for each name or item that the config has.
    pub key: KeyPath,
    pub tests: Vec<(Test, Vec<Value>)>,
    pub reason: Option<String>,
}

/// Of a list, the first two are about each item.
#[derive(Clone, Copy)]
pub enum Test {
    OneOf,
    NoneOf,
    Contains,
}

pub fn check(cx: &mut Context) {
    for requirement in &cx.options.requirements {
        for setting in matching(cx.effective.root(), &requirement.key) {
            let broken = requirement.tests.iter().find(|(test, values)| !holds(*test, values, &setting));
            cx.report(broken.map(|(test, values)| report(cx, &setting, *test, values, requirement)));
        }
    }
}

/// A file that does not parse must not pass, just because its syntax error is silenced or is only a warning.
pub fn check_unjudged(parsed: &Parsed, options: &Options, findings: &[Diagnostic]) -> Option<Diagnostic> {
    let has_policy = options.dialect.is_hermes_config() && !options.requirements.is_empty();
    if !has_policy || parsed.tree.is_ok() || findings.iter().any(|finding| finding.severity == Severity::Error) {
        return None;
    }
    let message = "the policy cannot be judged, since the file does not parse";
    Some(
        Diagnostic::new(&RULE, Severity::Error, Span::at(0), message)
            .help("fix its `syntax` finding, and do not silence that"),
    )
}

fn matching<'e, 't>(root: Setting<'e, 't>, key: &[Step]) -> Vec<Setting<'e, 't>> {
    let below = |parent: &Setting<'e, 't>, step: &Step| match step.name() {
        // A single entry may stand for a list of one.
        Some("*")
            if parent.is_map() && parent.spec.is_some_and(|spec| spec.item.is_some() && spec.any_child.is_none()) =>
        {
            vec![parent.clone()]
        }
        Some("*") => parent.entries().chain(parent.items()).collect(),
        _ => vec![parent.step(step)],
    };
    key.iter().fold(vec![root], |parents, step| parents.iter().flat_map(|parent| below(parent, step)).collect())
}

fn holds(test: Test, values: &[Value], setting: &Setting) -> bool {
    let is_reference = setting.node().is_some_and(|node| node.as_str().is_some_and(variables::has_reference));
    let actual = match is_reference && setting.overriding_variable().is_none() {
        true => meaning(setting.spec, (*setting.text()).into()),
        false => setting.meaning(),
    };
    let is_list = setting.spec.is_some_and(|spec| spec.item.is_some()) || matches!(actual, Value::List(_));
    let (actual, spec) = match actual {
        Value::List(items) => (items, setting.spec.and_then(Spec::item)),
        Value::Null if is_list => (Vec::new(), None),
        single => (vec![single], setting.spec),
    };
    let is_provider = spec.is_some_and(|spec| spec.variants().any(|it| it.format == Some(Format::Provider)));
    let by_main_name = |value: Value| match value.as_str().filter(|_| is_provider) {
        Some(name) => setting.effective.provider_entries().main_name(name, setting.effective.release).as_str().into(),
        None => value,
    };
    let actual = Vec::from_iter(actual.into_iter().map(by_main_name));
    let values = Vec::from_iter(values.iter().map(|value| by_main_name(meaning(spec, value.clone()))));
    match test {
        Test::OneOf => actual.iter().all(|value| values.contains(value)),
        Test::NoneOf => !actual.iter().any(|value| values.contains(value)),
        Test::Contains => values.iter().all(|value| actual.contains(value)),
    }
}

fn report(cx: &Context, setting: &Setting, test: Test, values: &[Value], requirement: &Requirement) -> Diagnostic {
    let spell = |value: &Value| text::shortened(&write::flow(value, Quoting::default()), 80);
    let words = Vec::from_iter(values.iter().map(spell));
    let demand = match test {
        Test::OneOf => format!("allows only {}", enumerate(&words, "or")),
        Test::NoneOf => format!("forbids {}", enumerate(&words, "and")),
        Test::Contains => format!("wants it to hold {}", enumerate(&words, "and")),
    };
    let variable = setting.overriding_variable();
    let state = match (&variable, setting.origin(), setting.default()) {
        (Some((name, _)), ..) => format!("is set by {name}"),
        (_, Some(written), _) => format!("is {}", cx.show_written(written)),
        (_, None, Some(default)) => format!("is {} by default", spell(&default)),
        (_, None, None) => "is not set".to_owned(),
    };
    let key = secret::scrub_path(&setting.path);
    let message = format!("`{key}` {state}, and the policy {demand}");
    let mut finding = Diagnostic::new(&RULE, Severity::Error, span(setting), message).key(key);
    finding.help = requirement.reason.clone();
    let place = variable.and_then(|(_, variable)| variable.place).or(setting.origin().map(|written| written.place()));
    match place.filter(|place| place.file != File::Config) {
        Some(place) => cx.relate(finding, place, "set here"),
        None => finding,
    }
}

/// The value if the config has it. A default has no place, and must keep its span when an edit adds a section.
fn span(setting: &Setting) -> Span {
    let own = setting.origin().filter(|written| written.file == File::Config);
    own.map_or(Span::at(0), |written| if written.node.is_scalar() { written.node.span() } else { written.place().span })
}

/// The keys that break the policy.
pub fn breaches(findings: &[Diagnostic]) -> rustc_hash::FxHashSet<&Option<String>> {
    findings.iter().filter(|finding| finding.rule.name == RULE.name).map(|finding| &finding.key).collect()
}
