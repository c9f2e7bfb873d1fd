use rustc_hash::FxHashMap;

use crate::lint::{Diagnostic, Rule, Severity, closest};
use crate::secret;
use crate::text::{self, ColumnUnit, LineIndex, Span, lines};
use crate::yaml::Parsed;

pub static RULE: Rule = Rule {
    name: "unused-ignore",
    summary: "An `ignore` comment silences nothing.",
    explanation: "`# asmeant: ignore[rule, other-rule]` silences those rules or groups on its own line, or, on a line by itself, \
on the next line with content. Above the first content of a file, it holds for the whole file. A comment that has \
nothing to silence would hide a later fault, so it is reported.",
    bad: "agent:\n  max_turns: 60  # asmeant: ignore[unknown-key]\n",
    good: "agent:\n  my_plugin_key: 60  # asmeant: ignore[unknown-key]\n",
};

pub const MARKER: &str = "asmeant:";
/// The second is for Markdown.
const COMMENT_STARTS: [&str; 2] = ["#", "<!--"];

struct Ignore<'a> {
    rule: &'a str,
    span: Span,
    /// `None` for the whole file.
    line: Option<usize>,
}

/// Drops the findings that comments silence, and adds one for each comment that silences none.
/// A comment that names one of the `other_rules` is left to the command that has them.
pub fn apply_comments(parsed: &Parsed, diagnostics: &mut Vec<Diagnostic>, other_rules: &[&'static Rule]) {
    let source = parsed.source;
    if !source.contains(MARKER) {
        return;
    }
    let markers = source.match_indices(MARKER).map(|(at, _)| at).filter(|&at| is_comment(parsed, at));
    let index = LineIndex::new(source, ColumnUnit::Byte);
    let content_lines: Vec<usize> =
        (0..index.line_count()).filter(|&line| has_content(index.line(line).slice(source))).collect();
    let ignores: Vec<Ignore> = markers.flat_map(|at| read(source, at, &index, &content_lines)).collect();
    let mut used: FxHashMap<_, bool> = ignores.iter().map(|ignore| ((ignore.rule, ignore.line), false)).collect();
    diagnostics.retain(|found| {
        if found.rule.name == super::policy::RULE.name {
            return true;
        }
        let names = [Some(found.rule.name), super::group_of(found.rule).map(|group| group.name)];
        let spans = found.related.iter().map(|(span, _)| span).chain([&found.span]);
        let mut is_silenced = false;
        for line in spans.map(|span| Some(index.line_of(span.start))).chain([None]) {
            for name in names.into_iter().flatten() {
                if let Some(is_used) = used.get_mut(&(name, line)) {
                    *is_used = true;
                    is_silenced = true;
                }
            }
        }
        !is_silenced
    });
    let is_unused = |ignore: &&Ignore| {
        !used[&(ignore.rule, ignore.line)] && !other_rules.iter().any(|rule| rule.name == ignore.rule)
    };
    // In a file that does not parse, the other rules have not run.
    let have_rules_run = parsed.tree.is_ok() || parsed.is_not_yaml();
    if have_rules_run && !used.contains_key(&(RULE.name, None)) {
        diagnostics.extend(ignores.iter().filter(is_unused).map(|ignore| unused(ignore, other_rules)));
    }
}

fn is_comment(parsed: &Parsed, marker: usize) -> bool {
    let before = lines::skip_blanks_back(parsed.source, marker);
    let is_in_value = || parsed.tree.as_ref().is_ok_and(|tree| tree.scalar_at(marker).is_some());
    COMMENT_STARTS.iter().any(|start| parsed.source[..before].ends_with(start)) && !is_in_value()
}

fn has_content(line: &str) -> bool {
    !matches!(line.trim(), "" | "---") && !COMMENT_STARTS.iter().any(|start| line.trim_start().starts_with(start))
}

fn read<'a>(source: &'a str, marker: usize, index: &LineIndex, content_lines: &[usize]) -> Vec<Ignore<'a>> {
    let own = index.line_of(marker);
    let next = content_lines.partition_point(|&line| line < own);
    let line =
        (next > 0 || content_lines.first() == Some(&own)).then(|| content_lines.get(next).copied().unwrap_or(own));
    let rest = source[marker + MARKER.len()..index.line(own).end].trim_start();
    let Some(list) = rest.strip_prefix("ignore") else { return Vec::new() };
    let names = list.strip_prefix('[').and_then(|list| list.split_once(']')).map_or("", |(names, _)| names);
    let span = Span::new(marker, index.line(own).end - list.len() + if names.is_empty() { 0 } else { names.len() + 2 });
    names.split(',').map(|rule| Ignore { rule: rule.trim(), span, line }).collect()
}

fn unused(ignore: &Ignore, other_rules: &[&'static Rule]) -> Diagnostic {
    let groups = || super::GROUPS.iter().map(|group| group.name);
    let names = || super::all().chain(other_rules.iter().copied()).map(|rule| rule.name).chain(groups());
    let rule = text::shortened(&secret::scrub(ignore.rule), 40);
    let (message, help) = match closest(ignore.rule, names()) {
        _ if rule.is_empty() => ("this comment names no rule".to_owned(), "write `# asmeant: ignore[RULE]`".to_owned()),
        _ if rule == super::policy::RULE.name => ("no comment silences a policy".to_owned(), "remove it".to_owned()),
        _ if names().any(|name| name == rule) => {
            (format!("there is no `{rule}` finding to ignore here"), "remove the comment".to_owned())
        }
        Some(meant) => (format!("there is no rule `{rule}`"), format!("did you mean `{meant}`?")),
        None => (format!("there is no rule `{rule}`"), "`asmeant explain` lists the rules".to_owned()),
    };
    Diagnostic::new(&RULE, Severity::Warning, ignore.span, message).help(help)
}
