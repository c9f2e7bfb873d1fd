use super::{top, with_setting};
use crate::catalog::Quirk;
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::model::context::memory::{self, SIGN, Store};
use crate::text::{Span, Splice, lines};

pub static RULE: Rule = Rule {
    name: "stuck-memory",
    summary: "The agent reads a memory file, but cannot add to it or change its entries.",
    explanation: "Hermes sends all of `memories/MEMORY.md` and `memories/USER.md`, but its memory tool is particular:

- While the file is over `memory.memory_char_limit` or `memory.user_char_limit`, each new memory is refused.
- Entries are parted by a line with `§` and nothing else. With a space on that line, two entries are one, and the agent \
replaces or removes them together.
- Before 0.21.3, blank lines around a separator make it refuse to replace or remove anything.

These are warnings. The fix for a separator needs `--unsafe`, as does any change to what the model reads.",
    bad: "==> config.yaml <==\nmemory:\n  user_char_limit: 20\n==> memories/USER.md <==\nLives in Lyon.\n§\nWorks at night.\n",
    good: "==> config.yaml <==\nmemory:\n  user_char_limit: 200\n==> memories/USER.md <==\nLives in Lyon.\n§\nWorks at night.\n",
};

pub fn check(cx: &mut DocumentContext, store: Store) {
    cx.report(over_limit(cx, store));
    cx.report(padded_separators(cx).or_else(|| untidy_layout(cx)));
}

fn over_limit(cx: &DocumentContext, store: Store) -> Option<Diagnostic> {
    // Without its config, the limit is not known.
    let limit = store.limit_in(cx.effective).filter(|_| cx.home.is_live() || cx.home.config().is_some())?;
    let used = memory::used(cx.source, &memory::entries(cx.source, cx.release));
    if used <= limit {
        return None;
    }
    let key = format!("memory.{}", store.limit);
    let message = format!("these memories take {used} characters and `{key}` is {limit}, so every new one is refused");
    let finding = Diagnostic::new(&RULE, Severity::Warning, top(cx), message)
        .help(format!("shorten them to well below the limit, or raise `{key}`"));
    Some(with_setting(cx, finding, &cx.effective.at(&["memory", store.limit]), "the limit"))
}

fn padded_separators(cx: &DocumentContext) -> Option<Diagnostic> {
    let is_padded = |line: &Span| {
        let text = line.slice(cx.source);
        text != SIGN && text.contains(SIGN) && text.replace(SIGN, "").trim().is_empty()
    };
    let padded = Vec::from_iter(lines::all(cx.source).filter(is_padded));
    let message = format!("only `{SIGN}` alone on its line parts two memories, so Hermes takes these for one");
    let finding = Diagnostic::new(&RULE, Severity::Warning, *padded.first()?, message);
    let splices = Vec::from_iter(padded.into_iter().map(|line| Splice::replace(line, SIGN)));
    Some(
        finding.help("take everything else off the line").fix(Fix::new("Write the separator alone", splices).certain()),
    )
}

fn untidy_layout(cx: &DocumentContext) -> Option<Diagnostic> {
    let quirk = Some(Quirk::MemoryLayoutIsStrict).filter(|&quirk| cx.release.has(quirk))?;
    let gaps = memory::untidy_gaps(cx.source, cx.release);
    let first = gaps.first()?;
    let sign = Span::of_char(cx.source, first.start + first.slice(cx.source).find(SIGN)?);
    let message = format!(
        "this separator has white space or no entry beside it, so Hermes refuses to replace or remove any memory{}",
        cx.release.accepted_note(quirk.range().until)
    );
    let line_break = lines::line_break(cx.source);
    let tidy = |gap: &Span| {
        let is_between = gap.start > crate::text::content_start(cx.source) && gap.end < cx.source.len();
        Splice::replace(*gap, if is_between { [line_break, SIGN, line_break].concat() } else { String::new() })
    };
    let finding = Diagnostic::new(&RULE, Severity::Warning, sign, message).help("close up the entries around it");
    Some(finding.fix(Fix::new("Close up the entries", Vec::from_iter(gaps.iter().map(tidy))).certain()))
}
