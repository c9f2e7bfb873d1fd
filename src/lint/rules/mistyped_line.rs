//! Slips of the hand in a file that still parses. One slip often causes many findings, and takes their place.

use rustc_hash::FxHashSet;

use super::{duplicate_key, folded_items, misplaced_key, missing_key, null_section, unused_ignore, wrong_type};
use crate::catalog::{Key, Spec, Traits};
use crate::lint::context::{Context, Field};
use crate::lint::judge::could_ever_take;
use crate::lint::slips::{Mistake, Search, Slip, Verdict, is_variable_of};
use crate::lint::{Diagnostic, Rule, Severity};
use crate::secret;
use crate::text::{Shifts, Span, Splice, apply_splices, lines};
use crate::yaml::{Entry, Kind, Node, Parsed, Style};

pub static RULE: Rule = Rule {
    name: "mistyped-line",
    summary: "A line lacks its dash, its colon or a space, so it runs together with its neighbours.",
    explanation: "Without its dash, an item is more text of the item above, or more keys of it that then repeat. \
Without a space after the colon, `mode:off` is one word. The file still parses, and means something else. Where it does \
not parse, the same typos are `syntax` errors, and a line that slid left or right is a `misplaced-key`.

The fix puts back what is missing. It is a guess unless the result makes clearly more sense than any other.",
    bad: "agent:\n  disabled_toolsets:\n    - tts\n      clarify\n",
    good: "agent:\n  disabled_toolsets:\n    - tts\n    - clarify\n",
};

/// More slips than this in one file are reported by their symptoms, until these are repaired.
const MOST_SEARCHES: usize = 64;

/// Notes a key that is not read where it stands, if something suggests that its line slid there.
pub fn note_stray_key(cx: &mut Context, field: &Field, is_entry: bool) {
    let (Some(key), Some(parent)) = (field.key, field.parent) else { return };
    let is_key_of = |section: &Key| {
        let section = section.item.unwrap_or(section);
        section.named(field.name()).is_some_and(|key| key.is_read() && could_ever_take(key, field.node))
    };
    let outer = parent.ancestry().skip(1).find(|outer| outer.node.kind() == Kind::Map);
    let above = key.previous_sibling().and_then(Node::key).map(Entry::of_key);
    let section_above = above.and_then(|above| parent.spec.child(above.name()));
    // Only the last line of a section can move left and leave a file that parses, and only below a section can one move right.
    let can_move_left = field.written.subtree_end() == parent.node.subtree_end() || field.written.span().is_empty();
    let can_move_right =
        above.is_some_and(|above| above.value.style() == Style::Block || above.value.span().is_empty());
    let is_read_above = |section: Spec| is_key_of(&section) || is_variable_of(&section, Entry::of_key(key));
    let mut may_have_slid = (can_move_left && outer.is_some_and(|outer| is_key_of(&outer.spec)))
        || (can_move_right && section_above.is_some_and(is_read_above));
    // Names of the user's choice are many, so those are not suspected for their layout.
    if !is_entry {
        may_have_slid |= field.written.span().is_empty()
            || above.is_some_and(|above| above.value.span().is_empty() || is_deeper(field.written, above.value));
    }
    if may_have_slid || Search::has_false_margin(key) {
        cx.suspects.push(key.id());
    }
}

/// Whether the lines of one section stand further right than those of another.
fn is_deeper(section: Node, other: Node) -> bool {
    let column = |node: Node| lines::column(node.tree().source(), node.content_span().start);
    section.style() == Style::Block && other.style() == Style::Block && column(section) > column(other)
}

/// Puts each slip in place of the findings that its repair would end. `check` runs the other rules on a text.
pub fn explain(cx: &Context, findings: &mut Vec<Diagnostic>, check: impl Fn(&Parsed) -> Vec<Diagnostic>) {
    let mut slips = Vec::new();
    for verdict in search(cx, findings) {
        match verdict {
            Verdict::Slip(slip) if is_silenced(cx, &slip) => {}
            Verdict::Slip(slip) => slips.push(slip),
            Verdict::MaybeSlip(slip) => cast_doubt(cx, findings, &slip),
        }
    }
    if slips.is_empty() {
        return;
    }
    let splices: Vec<Splice> = slips.iter().flat_map(|slip| slip.splices.clone()).collect();
    let shifts = Shifts::of(&splices);
    let repaired = apply_splices(cx.tree.source(), splices);
    let Ok(repaired) = cx.options.parse(&repaired) else { return };
    // The search saw only an excerpt, and not whether the key's new section has it already.
    if !repaired.tree.as_ref().is_ok_and(|tree| tree.duplicates().count() <= cx.tree.duplicates().count()) {
        return;
    }
    let lasting: FxHashSet<_> =
        check(&repaired).iter().map(|finding| (finding.rule.name, finding.span.start)).collect();
    let is_ended =
        |finding: &mut Diagnostic| !lasting.contains(&(finding.rule.name, shifts.offset(finding.span.start)));
    let mut reports: Vec<Diagnostic> = slips.iter().map(|slip| report(cx, slip)).collect();
    for ended in findings.extract_if(.., is_ended) {
        if let Some(cause) = reports.iter_mut().min_by_key(|report| report.span.start.abs_diff(ended.span.start)) {
            cause.severity = cause.severity.max(ended.severity);
            cause.explains_repeats |= ended.rule.name == duplicate_key::RULE.name;
        }
    }
    findings.extend(reports);
}

/// A slip that the user does not want to hear of must not take other findings with it.
fn is_silenced(cx: &Context, slip: &Slip) -> bool {
    let source = cx.tree.source();
    let from_above = lines::previous(source, slip.span.start).map_or(slip.span.start, |above| above.start);
    cx.options.severities.get(rule_of(slip).name) == Some(&None)
        || source[from_above..lines::end(source, slip.span.end)].contains(unused_ignore::MARKER)
}

fn rule_of(slip: &Slip) -> &'static Rule {
    if slip.mistake.is_indentation() { &misplaced_key::RULE } else { &RULE }
}

fn search(cx: &Context, findings: &[Diagnostic]) -> Vec<Verdict> {
    let Symptoms { suspects, explained } = Symptoms::of(cx, findings);
    if suspects.is_empty() {
        return Vec::new();
    }
    let mut search = Search::new(cx.tree.source(), cx.catalog());
    if let Some(key) = suspects.iter().find(|&&node| node.is_key() && Search::has_false_margin(node))
        && let Some(slip) = search.false_margins(key.span().start)
    {
        return vec![Verdict::Slip(slip)];
    }
    let mut verdicts = Vec::new();
    let mut repaired_up_to = 0;
    for node in suspects.into_iter().take(MOST_SEARCHES) {
        if search.is_spent() {
            break;
        }
        let glued = glued_in_braces(cx, node).map(Verdict::Slip);
        let Some(verdict) = glued.or_else(|| search.behind_finding(cx.tree, &places_to_try(node))) else { continue };
        let (Verdict::Slip(slip) | Verdict::MaybeSlip(slip)) = &verdict;
        // The symptoms of one slip all lead to it.
        if slip.span.start >= repaired_up_to && !explained.contains(&slip.span.start) {
            repaired_up_to = slip.splices.iter().map(|splice| splice.span.end).fold(slip.span.end, usize::max);
            verdicts.push(verdict);
        }
    }
    verdicts
}

/// `{max_turns:5}` is one key without a value. The search cannot see that, since it repairs whole lines.
fn glued_in_braces(cx: &Context, key: Node) -> Option<Slip> {
    if !key.is_key() || !key.in_flow() || key.style() != Style::Plain || !value_of(key).span().is_empty() {
        return None;
    }
    let (at, colon) = key.spelling().match_indices([':', '：']).next()?;
    let place = key.parent()?.path().join(&key.spelling()[..at]);
    let is_read = cx.catalog()?.find(&place).is_some_and(|spec| spec.is_read());
    let mistake = if colon == ":" { Mistake::NoSpaceAfterColon } else { Mistake::WrongColon };
    let splices = vec![Splice::replace(Span::of_char(cx.tree.source(), key.span().start + at), ": ")];
    is_read.then(|| Slip { mistake, span: key.span(), splices, place, is_certain: true })
}

struct Symptoms<'t> {
    /// The keys and items that may have come of a slip, in the order of the text.
    suspects: Vec<Node<'t>>,
    /// Where a finding begins whose rule knows the one right form, and needs no second opinion.
    explained: FxHashSet<usize>,
}

impl<'t> Symptoms<'t> {
    fn of(cx: &Context<'t>, findings: &[Diagnostic]) -> Symptoms<'t> {
        let mut suspects: Vec<Node> = cx.suspects.iter().map(|&id| cx.tree.node(id)).collect();
        let mut explained = FxHashSet::default();
        for finding in findings {
            let is = |rule: &Rule| rule.name == finding.rule.name;
            let knows_forms = is(&wrong_type::RULE) || is(&misplaced_key::RULE);
            let is_symptom =
                knows_forms || is(&duplicate_key::RULE) || is(&null_section::RULE) || is(&missing_key::RULE);
            if !is_symptom {
                continue;
            }
            let Some(node) = cx.tree.node_before(finding.span.start) else { continue };
            if knows_forms && finding.has_certain_fix() && !looks_mistyped(value_of(node)) {
                explained.extend([node.span().start, value_of(node).span().start]);
            } else if !knows_forms || (is(&wrong_type::RULE) && !is_beside_its_key(value_of(node))) {
                suspects.push(node);
            }
        }
        if let Some(catalog) = cx.catalog() {
            let is_prose = |node: Node| catalog.nearest(&node.path()).traits.contains(Traits::PROSE);
            let run_on = cx.tree.nodes().filter(|&node| looks_mistyped(node));
            suspects.extend(run_on.filter(|&node| !is_prose(node) && !folded_items::is_folded(node)));
        }
        suspects.retain(|node| !explained.contains(&node.span().start));
        suspects.sort_by_key(|node| node.id());
        suspects.dedup_by_key(|node| node.id());
        Symptoms { suspects, explained }
    }
}

/// No slip has made such a value what it is.
fn is_beside_its_key(value: Node) -> bool {
    let source = value.tree().source();
    value.key().is_some_and(|key| !lines::has_break(&source[key.span().start..value.span().end]))
}

fn value_of(node: Node<'_>) -> Node<'_> {
    if node.is_key() { Entry::of_key(node).value } else { node }
}

/// An unquoted text that runs on over short lines, or that stands below its key and looks like `name:value` or `-item`.
fn looks_mistyped(node: Node) -> bool {
    if node.style() != Style::Plain || node.is_key() || !node.is_scalar() || node.in_flow() {
        return false;
    }
    let is_glued = || node.text().contains([':', '：', '=']) || node.text().starts_with('-');
    Search::runs_on(node) || (lines::begins_line(node.tree().source(), node.span().start) && is_glued())
}

/// The lines on which a slip would make a suspect of `node`.
fn places_to_try(node: Node) -> Vec<usize> {
    const MOST_LINES: usize = 8;
    const MOST_SIBLINGS: usize = 100;
    let source = node.tree().source();
    let value = value_of(node);
    let mut places = vec![node.span().start];
    let own_lines = lines::below(source, node.span().start).take_while(|line| line.start <= value.span().end);
    let count = match value.style() {
        // Any line is at home there.
        Style::BlockScalar => 0,
        _ if value.is_scalar() => MOST_LINES,
        _ => 1,
    };
    places.extend(own_lines.take(count).map(|line| line.start));
    if let Some(key) = value.key() {
        let above = std::iter::successors(Some(key), |key| key.previous_sibling()?.key()).skip(1);
        let mut above = above.take(MOST_SIBLINGS).map(Entry::of_key).peekable();
        places.extend(above.peek().map(|entry| entry.key.span().start));
        // A header that slid right is left empty, and its keys join those around it.
        places.extend(above.find(|entry| entry.value.span().is_empty()).map(|entry| entry.key.span().start));
        places.extend(key.parent().and_then(Node::key).map(|header| header.span().start));
    }
    if value.span().is_empty() {
        places.extend(value.onwards().nth(1).map(|next| next.span().start));
    }
    places
}

/// Removing a repeat is not the one sensible reading, if the line may belong to the section next to it.
fn cast_doubt(cx: &Context, findings: &mut [Diagnostic], slip: &Slip) {
    let is_on_line = |span: &Span| slip.span.contains(span.start);
    for finding in findings.iter_mut().filter(|finding| finding.rule.name == duplicate_key::RULE.name) {
        if !is_on_line(&finding.span) && !finding.related.iter().any(|(span, _)| is_on_line(span)) {
            continue;
        }
        if let Some(help) = &mut finding.help {
            *help += &format!("; if one is meant as `{}`, {}", secret::scrub_path(&slip.place), slip.help());
        }
        if cx.options.keep.is_none()
            && let Some(fix) = &mut finding.fix
        {
            fix.is_certain = false;
        }
    }
}

fn report(cx: &Context, slip: &Slip) -> Diagnostic {
    let severity = Severity::error_if(slip.is_certain);
    let read_at = cx.tree.node_before(slip.span.start).map(Node::path).unwrap_or_default();
    let (read_at, meant) = (secret::scrub_path(&read_at), secret::scrub_path(&slip.place));
    let outcome = match slip.mistake {
        Mistake::TooFarRight(_) | Mistake::TooFarLeft(_) => format!("it is read as `{read_at}` and not as `{meant}`"),
        Mistake::FalseMargin => "they are part of its name".to_owned(),
        _ => format!("{} does not read it as `{meant}`", cx.reader()),
    };
    let key = if matches!(slip.mistake, Mistake::TooFarRight(_) | Mistake::TooFarLeft(_)) { read_at } else { meant };
    let finding = Diagnostic::new(rule_of(slip), severity, slip.span, format!("{}, so {outcome}", slip.mistake.what()));
    Diagnostic { is_slip: true, ..finding.key(key).help(slip.help()).fix(slip.fix()) }
}
