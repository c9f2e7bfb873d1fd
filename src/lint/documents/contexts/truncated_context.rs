use super::{top, with_setting};
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::context::body;
use crate::model::context::limit::{self, KEY, Limit};
use crate::text::lines;

pub static RULE: Rule = Rule {
    name: "truncated-context",
    summary: "A context file is too long, so its middle never reaches the model.",
    explanation:
        "Of a `SOUL.md` or a project's context file that is over the limit, Hermes keeps the first 70% and the \
last 20% of what the limit allows. The limit is `context_file_max_chars`, or else 0.24 characters for each token of \
the model's window, from 20,000 to 500,000.

It is an error where the config settles the limit. Where Hermes has to detect the window, it is a warning from 61,440 \
characters on, the limit for 256,000 tokens. There is no fix.",
    bad: "==> config.yaml <==\ncontext_file_max_chars: 30\n==> SOUL.md <==\nYou are Wren.\nYou name every source.\nYou are brief.\n",
    good: "==> config.yaml <==\ncontext_file_max_chars: 300\n==> SOUL.md <==\nYou are Wren.\nYou name every source.\nYou are brief.\n",
};

pub fn check(cx: &DocumentContext, heading: usize) -> Option<Diagnostic> {
    let (body, limit) = (body(cx.path, cx.source), Limit::of(cx.effective));
    let cut = limit.cut(body.slice(cx.source), heading)?;
    let (length, most, lost) = (cut.length, limit.characters(), cut.lost.shifted(body.start));
    let line = |offset| lines::above(cx.source, offset).count() + 1;
    let loss = format!("Hermes truncates it: the model does not get lines {} to {}", line(lost.start), line(lost.end));
    let needed = limit::window_for(length);
    let reason = match (limit, needed) {
        (Limit::Set(_), _) => format!("and `{KEY}` is {most}, so {loss}"),
        (Limit::Window(tokens), _) => format!("and a window of {tokens} tokens allows {most}, so {loss}"),
        (Limit::Unknown, Some(tokens)) => {
            format!(
                "so Hermes truncates it from about line {} on, unless the model's window has {tokens} tokens",
                line(lost.start)
            )
        }
        (Limit::Unknown, None) => "more than any window allows, so Hermes truncates its middle".to_owned(),
    };
    let severity = Severity::error_if(limit != Limit::Unknown || needed.is_none());
    let finding = Diagnostic::new(&RULE, severity, top(cx), format!("this file takes {length} characters, {reason}"))
        .help(format!("shorten it, move details to skills, or set `{KEY}` to {length} or more"));
    let setting = match limit {
        Limit::Set(_) => cx.effective.at(&[KEY]),
        Limit::Window(_) => cx.effective.at(&["model", "context_length"]),
        Limit::Unknown => return Some(finding),
    };
    let finding = finding.related(lines::around(cx.source, lost.start), "the cut begins in this line");
    Some(with_setting(cx, finding, &setting, "the limit follows from this"))
}
