use crate::catalog::Shapes;
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Rule, Severity};
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "quoted-boolean",
    summary: "A boolean is written as a string, and is not read as that boolean.",
    explanation: "Many readers only test a value for truth, and to them the string `\"false\"` is true. Others accept \
nothing but a real boolean, or know only some of the words. Where the string works, it is not reported.

The fix writes the real boolean.",
    bad: "voice:\n  beep_enabled: \"false\"\n",
    good: "voice:\n  beep_enabled: false\n",
};

pub fn check(cx: &Context, field: &Field, meant: bool) -> Diagnostic {
    let outcome = match field.spec.shapes {
        shapes if shapes.intersects(Shapes::BOOL | Shapes::BOOL_WORD) => {
            format!(", which {} reads as {}", cx.reader(), !meant)
        }
        _ => format!(" and not a boolean{}", field.consequence(&format!("{} ignores it or fails on it", cx.reader()))),
    };
    // A string that is ignored leaves the default, which may be what was meant.
    let is_ignored = !field.spec.shapes.intersects(Shapes::BOOL | Shapes::BOOL_WORD);
    let happens_to_work = is_ignored && field.spec.default_value() == Some(Value::Bool(meant));
    field
        .finding(&RULE, Severity::error_if(!happens_to_work), format!("is the string {}{outcome}", cx.show(field.node)))
        .help(format!("write {meant}, without quotes"))
        .fix(field.rewrite(format!("Write {meant}"), Value::Bool(meant)).certain())
}
