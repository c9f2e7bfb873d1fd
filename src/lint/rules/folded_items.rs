use crate::lint::context::Context;
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::secret;
use crate::text::{Span, Splice, lines};
use crate::yaml::{Kind, Node, Style};

pub static RULE: Rule = Rule {
    name: "folded-items",
    summary: "Indentation joins list items into one string.",
    explanation: "A dash that stands further right than the one above it continues that item's text: the two lines \
load as the one string `a - b`.

The fix lines the dashes up.",
    bad: "agent:\n  disabled_toolsets:\n    - tts\n      - clarify\n",
    good: "agent:\n  disabled_toolsets:\n    - tts\n    - clarify\n",
};

/// The lines of an unquoted scalar, after the first, that look like list items.
fn swallowed_items(node: Node<'_>) -> impl Iterator<Item = Span> {
    let source = &node.tree().source()[..node.span().end];
    // Folding drops the indentation, so only then is the text shorter than its spelling.
    let is_folded = node.style() == Style::Plain && node.is_scalar() && node.text().len() < node.spelling().len();
    let lines = is_folded.then(|| lines::below(source, node.content_span().start)).into_iter().flatten();
    lines.filter(|line| line.slice(source).trim_start().starts_with("- "))
}

pub fn is_folded(node: Node) -> bool {
    let in_list = || node.parent().is_some_and(|parent| parent.kind() == Kind::List && parent.style() == Style::Block);
    !node.is_key() && in_list() && swallowed_items(node).next().is_some()
}

pub fn check(cx: &mut Context) {
    let source = cx.tree.source();
    for node in cx.tree.nodes().filter(|&node| is_folded(node)) {
        let Some(list) = node.parent() else { continue };
        let indent = " ".repeat(lines::column(source, list.content_span().start));
        let margins: Vec<Span> =
            swallowed_items(node).map(|line| Span::new(line.start, lines::skip_blanks(source, line.start))).collect();
        let splices: Vec<Splice> = margins.iter().map(|&margin| Splice::replace(margin, &indent)).collect();
        let key = secret::scrub_path(&node.path());
        let message =
            format!("`{key}` is the one string {}, because a dash below it is indented too far", cx.show(node));
        let first = Span::new(margins[0].end, lines::end(source, margins[0].end).min(node.span().end));
        let finding = Diagnostic::new(&RULE, Severity::Error, first, message).label("this is not an item").key(key);
        let finding = finding
            .related(Span::new(node.span().start, lines::end(source, node.span().start)), "it continues this one");
        cx.report(finding.help("line the dashes up").fix(Fix::new("Line the dashes up", splices).certain()));
    }
}
