use crate::catalog::Shapes;
use crate::edit::{Draft, Operation};
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::yaml::Kind;

pub static RULE: Rule = Rule {
    name: "indexed-list",
    summary: "A list is written as a mapping with the keys `'0'`, `'1'` and so on.",
    explanation: "`hermes config set list.0 VALUE` writes this when the list is not yet in the file. The reader then \
sees the numbers, or nothing.

The fix writes a list in the order of the numbers.",
    bad: "agent:\n  disabled_toolsets:\n    '0': tts\n    '1': clarify\n",
    good: "agent:\n  disabled_toolsets:\n    - tts\n    - clarify\n",
};

pub fn check(cx: &Context, field: &Field) -> Option<Diagnostic> {
    if field.node.kind() != Kind::Map || field.node.is_empty() || !field.spec.shapes.contains(Shapes::LIST) {
        return None;
    }
    let numbered =
        field.node.written_entries().map(|entry| Some((entry.name().parse::<u16>().ok()?, entry.value.id())));
    let mut items: Vec<_> = numbered.collect::<Option<_>>()?;
    items.sort_unstable();
    let list = Draft::List(items.into_iter().map(|(_, id)| Draft::Existing(id)).collect());
    let outcome = field.consequence(&format!("{} does not read its items", cx.reader()));
    let finding =
        field.finding(&RULE, Severity::Error, format!("is a mapping with numbers for keys and not a list{outcome}"));
    let fix =
        Fix::new("Write a real list", vec![Operation::Replace { node: field.written.id(), with: list }]).certain();
    Some(finding.help("write a dash in place of each number").fix(fix))
}
