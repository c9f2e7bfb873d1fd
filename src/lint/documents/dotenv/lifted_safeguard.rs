use super::{finding, is_false, relate_setting, setting, whole_lines};
use crate::catalog::variables;
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::model::dotenv::Assignment;
use crate::model::platform::access::EVERYONE;
use crate::model::platform::is_true;
use crate::text::Splice;

pub static RULE: Rule = Rule {
    name: "lifted-safeguard",
    summary: "A variable in `.env` turns a safeguard off that the rest of the home seems to keep.",
    explanation: "`HERMES_YOLO_MODE` skips approvals whatever `approvals.mode` says, and is easily forgotten. \
`HERMES_REDACT_SECRETS` can end the hiding of secrets. \
A switch such as `TELEGRAM_ALLOW_ALL_USERS` admits everyone, even beside a list of users.

It is a warning, and is not reported where the config says the same. The fix puts a `#` before the line.",
    bad: "==> .env <==\nHERMES_YOLO_MODE=1\n",
    good: "==> .env <==\nHERMES_YOLO_MODE=0\n",
};

pub fn check(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let finding = against_config(cx, assignment).or_else(|| against_list(cx, assignment))?;
    let fix = |line: crate::text::Span| Fix::new("Comment it out", vec![Splice::insert(line.start, "# ")]);
    Some(finding.fix(whole_lines(cx.source, assignment).map(fix)))
}

fn against_config(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let note = variables::note(&assignment.name)?;
    let effect = if is_true(assignment.text()) { note.lifts } else { note.keeps }?;
    let path = note.key?;
    let setting = setting(cx, path);
    // A key that is a switch is copied into its variable, and so wins.
    if is_false(&setting.text()) || (note.keeps.is_some() && setting.is_set()) {
        return None;
    }
    let predicate = format!("turns a safeguard off: {effect}");
    let help = format!("remove the line, or say so under `{path}` in config.yaml, where it is seen");
    let finding = finding(cx, assignment, &RULE, Severity::Warning, predicate).help(help);
    Some(relate_setting(cx, finding, &setting, "this has no say"))
}

fn against_list(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let value = assignment.text();
    if !assignment.name.ends_with("_ALLOW_ALL_USERS") || !is_true(value) || value.eq_ignore_ascii_case("on") {
        return None;
    }
    let mut platforms = cx.effective.all_platforms();
    let platform = platforms.find(|platform| platform.opener_variable() == assignment.name && platform.is_enabled())?;
    let name = platform.users_variable();
    let list = cx.home.variable(&name).filter(|list| !["", EVERYONE].contains(&list.value.trim()))?;
    let predicate = format!("admits everyone, so the list in `{name}` keeps nobody out of the gateway");
    let finding = finding(cx, assignment, &RULE, Severity::Warning, predicate).help("remove one of the two");
    Some(cx.relate(finding, list.place?, "this list has no say"))
}
