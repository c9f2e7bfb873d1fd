use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax;
use crate::catalog::{Quirk, Shapes, Traits};
use crate::edit::{Draft, Operation};
use crate::lint::context::Context;
use crate::lint::{Diagnostic, Fix, Keep, Rule, Severity};
use crate::secret;
use crate::yaml::{Entry, KeyPath, Kind, MapKey, Node, NodeId, Step};

pub static RULE: Rule = Rule {
    name: "duplicate-key",
    summary: "A mapping has the same key twice, or `.env` the same variable.",
    explanation:
        "Before 0.22.2, Hermes keeps the last of two equal keys without a word, and of two sections it loses the \
first whole. From then on it refuses the file, and runs on its last good copy. Keys are equal when they load as equal, as `x` and `\"x\"` do. A key that \
overrides one from `<<` is no duplicate.

The fix keeps one entry where the values are equal, where one is empty, or where two mappings do not conflict. As a \
guess, it joins two different lists, or `model: NAME` and a `model` section. Any other conflict waits for \
`fix --keep first` or `--keep last`, or for `set` on that key. Keys that repeat because a dash was lost or a header \
slid right are reported as that typo.

In `.env`, the last line for a name wins on every release. An empty line with a value further down is left alone.",
    bad: "agent:\n  disabled_toolsets: [tts]\n  max_turns: 60\n  disabled_toolsets: []\n",
    good: "agent:\n  disabled_toolsets: [tts]\n  max_turns: 60\n",
};

/// More places than this would bury the message.
const MOST_MARKED: usize = 8;
const CHOICE: &str = "choose with `asmeant fix --keep first` or `--keep last`";

pub fn check(cx: &mut Context) {
    let run_together = run_together(cx);
    for group in cx.tree.duplicates() {
        // `on` and `yes` are one key only in YAML 1.1, which other programs need not follow.
        let mut by_spelling = IndexMap::<_, Vec<Entry>>::new();
        let tells_apart =
            !cx.options.dialect.is_read_by_hermes() && group.iter().any(|entry| entry.key.as_bool().is_some());
        group
            .into_iter()
            .for_each(|entry| by_spelling.entry(tells_apart.then(|| entry.name())).or_default().push(entry));
        for group in by_spelling.values() {
            if let [losers @ .., winner] = group.as_slice()
                && !losers.is_empty()
            {
                let mut finding = diagnose(cx, group, losers, *winner);
                if let Some(fix) = &mut finding.fix
                    && winner.key.parent().is_some_and(|map| run_together.contains(&map.id()))
                {
                    fix.is_certain = false;
                }
                cx.report(finding);
            }
        }
    }
}

/// The mappings that may be two, run together by a lost dash or by a header that slid right. Their keys repeat, and
/// are still no duplicates. `mistyped-line` names the slip where it can, and this is for where it cannot.
fn run_together(cx: &Context) -> FxHashSet<NodeId> {
    let mut repeated = FxHashMap::<NodeId, FxHashSet<&str>>::default();
    for entry in cx.tree.duplicates().map(|group| group[0]) {
        if let Some(map) = entry.key.parent().filter(|map| map.parent().is_some() && !map.in_flow()) {
            repeated.entry(map.id()).or_default().insert(entry.name());
        }
    }
    let is_two = |map: Node, names: &FxHashSet<&str>| {
        let spec = cx.catalog().and_then(|catalog| catalog.find(&map.path()));
        let is_item = map.key().is_none() || spec.is_some_and(|spec| spec.shapes.contains(Shapes::LIST));
        let begins_twice = map.written_entries().next().is_some_and(|first| names.contains(first.name()));
        let is_stray_header = |entry: Entry| {
            entry.value.span().is_empty()
                && !names.contains(entry.name())
                && spec.is_none_or(|spec| spec.named(entry.name()).is_none_or(|key| key.shapes.contains(Shapes::MAP)))
        };
        (is_item && (names.len() > 1 || begins_twice)) || map.written_entries().any(is_stray_header)
    };
    repeated.into_iter().filter(|(map, names)| is_two(cx.tree.node(*map), names)).map(|(map, _)| map).collect()
}

fn diagnose(cx: &Context, group: &[Entry], losers: &[Entry], winner: Entry) -> Diagnostic {
    let path = winner.value.path();
    let key = secret::scrub_path(&path);
    let times = if losers.len() == 1 { "twice".to_owned() } else { format!("{} times", group.len()) };
    let winning = winner.value.value();
    let lost = losers.iter().rev().find(|loser| !loser.value.is_empty() && loser.value.value() != winning);
    // ruamel looks for no repeats in a mapping that merges another.
    let is_checked = winner.is_merge() || !winner.key.parent().is_some_and(Node::has_merge);
    let is_refused = is_checked && cx.options.dialect.is_read_by_hermes() && cx.release.has(Quirk::ParsesWithRuamel);
    let stops_loading = is_refused && !cx.release.has(Quirk::ParsesWithLibyaml);
    let mut outcome = match lost {
        _ if stops_loading && cx.options.dialect.is_hermes_config() => {
            format!(", so Hermes refuses the whole file and {}", syntax::fallback(cx.release))
        }
        _ if stops_loading => ", so Hermes refuses the whole file".to_owned(),
        _ if winner.is_merge() => ", which many parsers refuse".to_owned(),
        Some(lost)
            if [lost, &winner].iter().all(|entry| entry.value.kind() == Kind::Map && !entry.value.is_empty()) =>
        {
            let differs =
                |entry: &Entry| winner.value.get(entry.name()).is_none_or(|read| read.value() != entry.value.value());
            let names: Vec<_> = lost
                .value
                .entries()
                .filter(differs)
                .take(MOST_MARKED)
                .map(|entry| secret::scrub_path(&[entry.name().into()]))
                .collect();
            let loss = if names.is_empty() {
                "which has all that the other has".to_owned()
            } else {
                format!("and loses `{}` of the other", names.join("`, `"))
            };
            format!(": {} gets only the last section, {loss}", cx.reader())
        }
        Some(lost) => format!(": {} gets {} and loses {}", cx.reader(), cx.show(winner.value), cx.show(lost.value)),
        None => "; no value is lost yet, but an edit to the earlier one would do nothing".to_owned(),
    };
    if is_refused && !stops_loading {
        outcome += &format!(" (Hermes {} refuses the whole file)", Quirk::ParsesWithRuamel.range());
    }
    let [lost_label, last_label] =
        if stops_loading { ["set here", "and again here"] } else { ["this one is lost", "this one wins"] };
    let finding =
        Diagnostic::new(&RULE, Severity::Error, winner.key.span(), format!("`{key}` is set {times}{outcome}"));
    let finding =
        losers.iter().take(MOST_MARKED).fold(finding, |finding, loser| finding.related(loser.key.span(), lost_label));
    let finding = Diagnostic { stops_loading, ..finding }.label(last_label).key(key);
    let values: Vec<Node> = group.iter().map(|entry| entry.value).collect();
    if winner.is_merge() {
        return finding.help("merge them in one entry, as in `<<: [*first, *second]`");
    }
    // Whatever is lost inside these values has to be settled first.
    if values.iter().any(|value| value.subtree().any(Node::is_overridden)) {
        return finding.help("settle the duplicates inside it first, then keep one");
    }
    let mut merger = Merger { cx, path, is_certain: true, joined: false };
    match merger.merge(&values) {
        Ok(draft) => {
            let title = if merger.joined {
                "Join the lists in one entry"
            } else {
                "Keep one entry with everything that is set"
            };
            let choice = if merger.joined { format!(", or {CHOICE}") } else { String::new() };
            let operations = settle(&values, draft);
            finding
                .help(format!("{}{choice}", title.to_lowercase()))
                .fix(Fix::new(title, operations).certain_if(merger.is_certain))
        }
        Err(Conflict(_, last)) if group.len() == 2 && last.id() == winner.value.id() => finding.help(CHOICE),
        Err(Conflict(first, last)) => finding.help(format!(
            "`{}` is first {} and last {}; {CHOICE}",
            secret::scrub_path(&last.path()),
            cx.show(first),
            cx.show(last),
        )),
    }
}

struct Conflict<'t>(Node<'t>, Node<'t>);

struct Merger<'c, 't> {
    cx: &'c Context<'t>,
    /// Of the values being merged.
    path: KeyPath,
    is_certain: bool,
    joined: bool,
}

impl Merger<'_, '_> {
    /// One value for a key that has these, in the order of the text.
    fn merge<'t>(&mut self, values: &[Node<'t>]) -> Result<Draft, Conflict<'t>> {
        let set: Vec<Node> = values.iter().copied().filter(|value| !value.is_empty()).collect();
        let (Some(&first), Some(&last)) = (set.first(), set.last()) else {
            return Ok(Draft::Existing(values[values.len() - 1].id()));
        };
        let all = |kind| set.iter().all(|value| value.kind() == kind && !value.has_merge());
        let first_value = first.value();
        let different = set.iter().rev().copied().find(|value| value.value() != first_value);
        let chosen = match (different, self.cx.options.keep) {
            (None, _) => first,
            _ if all(Kind::Map) => return self.merge_mappings(&set, None),
            _ if let Some(shorthand) = self.shorthand(&set) => {
                self.is_certain &= self.cx.options.keep.is_some();
                return self.merge_mappings(&set, Some(shorthand));
            }
            (_, Some(Keep::First)) => first,
            (_, Some(Keep::Last)) => last,
            _ if all(Kind::List) && self.may_join_lists() => {
                self.is_certain = false;
                self.joined = true;
                return Ok(join(&set));
            }
            (Some(other), None) => return Err(Conflict(first, other)),
        };
        Ok(Draft::Existing(chosen.id()))
    }

    /// The key that a bare value stands for, if there are such values beside mappings, as `model: NAME` is.
    fn shorthand(&self, values: &[Node]) -> Option<&'static str> {
        let spec = self.cx.catalog()?.find(&self.path).filter(|spec| spec.shapes.intersects(Shapes::TEXT))?;
        let mut others = values.iter().filter(|value| !value.is_scalar()).peekable();
        let are_mappings = others.peek().is_some() && others.all(|map| map.kind() == Kind::Map && !map.has_merge());
        if are_mappings { spec.shorthand } else { None }
    }

    /// Arguments only make sense in their own order.
    fn may_join_lists(&self) -> bool {
        let Some(catalog) = self.cx.catalog() else { return false };
        catalog.find(&self.path).is_none_or(|spec| !spec.traits.contains(Traits::ARGUMENTS))
    }

    fn merge_mappings<'t>(&mut self, maps: &[Node<'t>], shorthand: Option<&str>) -> Result<Draft, Conflict<'t>> {
        let mut by_key = IndexMap::<MapKey, Vec<Node>>::new();
        for entry in maps.iter().flat_map(|map| map.written_entries()) {
            by_key.entry(MapKey(entry.key.value())).or_default().push(entry.value);
        }
        if let Some(values) = shorthand.map(|name| by_key.entry(name.into()).or_default()) {
            values.extend(maps.iter().filter(|value| value.is_scalar()));
            values.sort_by_key(|value| value.id());
        }
        let mut merged = IndexMap::new();
        for (key, values) in by_key {
            self.path.0.push(Step::Name(key.name()));
            merged.insert(key, self.merge(&values)?);
            self.path.0.pop();
        }
        Ok(Draft::Map(merged))
    }
}

/// All items of the first list, then those of the others that are new.
fn join(lists: &[Node]) -> Draft {
    let mut seen = std::collections::HashSet::new();
    let items = lists.iter().enumerate().flat_map(|(index, list)| list.items().map(move |item| (index, item)));
    let kept = items.filter(|(index, item)| seen.insert(MapKey(item.value())) || *index == 0);
    Draft::List(kept.map(|(_, item)| Draft::Existing(item.id())).collect())
}

/// Leaves `draft` in the entry that it takes most from, and retracts the others.
fn settle(values: &[Node], draft: Draft) -> Vec<Operation> {
    let is_home =
        |value: &&Node| if let Draft::Existing(id) = draft { value.id() == id } else { value.member_count() > 0 };
    let home = *values.iter().find(is_home).unwrap_or(&values[0]);
    let others = values.iter().filter(|value| value.id() != home.id());
    let mut operations = others.map(|value| Operation::Retract(value.id())).collect();
    complete(home, draft, &mut operations);
    operations
}

/// Adds to `home` what `draft` has besides it.
fn complete(home: Node, draft: Draft, operations: &mut Vec<Operation>) {
    match draft {
        Draft::List(items) => {
            operations.extend(
                items.into_iter().skip(home.member_count()).map(|item| Operation::Append { list: home.id(), item }),
            );
        }
        Draft::Map(entries) => {
            let mut own = home.written_entries().map(|entry| entry.value);
            for (key, draft) in entries {
                match own.next() {
                    Some(value) if matches!(draft, Draft::Existing(id) if id == value.id()) => {}
                    Some(value) if value.member_count() > 0 && !matches!(draft, Draft::Existing(_)) => {
                        complete(value, draft, operations)
                    }
                    replaced => {
                        operations.extend(replaced.map(|value| Operation::Retract(value.id())));
                        operations.push(Operation::Insert { map: home.id(), path: vec![key], value: draft });
                    }
                }
            }
        }
        Draft::Existing(_) | Draft::Scalar(_) => {}
    }
}
