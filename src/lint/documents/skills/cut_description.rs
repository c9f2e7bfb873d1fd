use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::skills::FrontMatter;
use crate::model::skills::offer::{self, KEPT_CHARACTERS};
use crate::text::{Span, lines};

pub static RULE: Rule = Rule {
    name: "cut-description",
    summary: "The model sees only the start of this skill's description.",
    explanation: "The model picks a skill from the index in its system prompt. There, a description of more than 60 \
characters is cut to 57, and the words that say when to use the skill often come later.

This is a warning, and the marked text is what is lost. Skills that came with Hermes or from the hub are left alone, and \
so are those outside a home. There is no fix, since only you can say it in fewer words.",
    bad: "==> skills/shoot/SKILL.md <==\n---\nname: shoot\n\
description: A complete and carefully tuned workflow for the studio. Use for product photos.\n---\nLight it evenly.\n",
    good: "==> skills/shoot/SKILL.md <==\n---\nname: shoot\ndescription: Take product photos.\n---\nLight it evenly.\n",
};

pub fn check(cx: &DocumentContext, front: &FrontMatter) -> Option<Diagnostic> {
    let field = front.get("description").filter(|field| field.value.as_str().is_some())?;
    let lost = lost_part(cx.source, field.span, offer::kept_part(&front.description())?);
    // The report folds findings that have the same message, so this one says nothing of its file.
    let message = format!("the skills index cuts this description after {KEPT_CHARACTERS} characters");
    let (label, at) = ("the model does not see this", |span| Diagnostic::new(&RULE, Severity::Warning, span, &message));
    let finding = match lost.start < lines::end(cx.source, field.key.start) {
        true => at(lost).label(label),
        false => at(field.key).related(lost, label),
    };
    Some(
        finding.help(
            "say first when to use the skill, in at most 60 characters, and move the rest below the front matter",
        ),
    )
}

/// Folding and indentation change only white space, so the other characters lead to the place in the file.
fn lost_part(source: &str, value: Span, kept: &str) -> Span {
    let start = match value.slice(source).chars().next() {
        Some('>' | '|') => lines::end(source, value.start).min(value.end),
        Some('"' | '\'') => value.start + 1,
        _ => value.start,
    };
    let mut visible = source[start..value.end].char_indices().filter(|(_, char)| !char.is_whitespace());
    let first_lost = visible.nth(kept.chars().filter(|char| !char.is_whitespace()).count());
    first_lost.map_or(value, |(offset, _)| Span::new(start + offset, value.end))
}
