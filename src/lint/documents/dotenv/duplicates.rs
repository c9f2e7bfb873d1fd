//! A variable that is set twice.

use super::{finding, whole_lines, words};
use crate::lint::documents::DocumentContext;
use crate::lint::rules::duplicate_key::RULE;
use crate::lint::{Diagnostic, Fix, Keep, Severity};
use crate::model::dotenv::{Assignment, Dotenv};
use crate::model::variables::has_reference;
use crate::text::Splice;

pub fn check(cx: &mut DocumentContext, dotenv: &Dotenv, keep: Option<Keep>) {
    let mut previous = rustc_hash::FxHashMap::default();
    for later in dotenv.assignments.iter().filter(|assignment| assignment.value.is_some()) {
        let Some(earlier) = previous.insert(&later.name, later) else { continue };
        let written = later.value_span.slice(cx.source);
        let builds_on_it = has_reference(written) && words(written).any(|word| word == later.name);
        // Hermes's template has empty lines, and people add theirs at the end.
        if !builds_on_it && !earlier.text().is_empty() {
            cx.report(describe(cx, earlier, later, keep));
        }
    }
}

fn describe(cx: &DocumentContext, earlier: &Assignment, later: &Assignment, keep: Option<Keep>) -> Diagnostic {
    let removal = |title, assignment| Some(Fix::new(title, vec![Splice::delete(whole_lines(cx.source, assignment)?)]));
    if earlier.value == later.value {
        let repeat = if later.comment.is_some() { earlier } else { later };
        return finding(cx, later, &RULE, Severity::Warning, "is set twice to the same value")
            .related(earlier.name_span, "first set here")
            .help("remove one of the two, or an edit of the first will do nothing")
            .fix(removal("Remove the repeat", repeat).map(Fix::certain));
    }
    let predicate = match later.text() {
        "" => "is set twice, and this empty line wins over the value above",
        _ => "is set twice, and this later value wins",
    };
    let fix = keep.and_then(|keep| match keep {
        Keep::First => removal("Keep the first", later),
        Keep::Last => removal("Keep the last", earlier),
    });
    finding(cx, later, &RULE, Severity::Error, predicate)
        .related(earlier.name_span, "this value is lost")
        .help("remove the line that you do not mean")
        .fix(fix)
}
