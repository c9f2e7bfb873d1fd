//! Walks the data beside the catalogue, and hands each place to the rules that have something to say about it.

use super::context::{Context, Field};
use super::hermes_keys::HermesKeys;
use super::judge::{Misfit, Reader};
use super::rules::credentials::undefined_variable;
use super::rules::profiles::not_inherited;
use super::rules::stringified_collection::Verdict;
use super::rules::unknown_key::Unlisted;
use super::rules::{
    bad_value, dead_key, dropped_setting, folded_items, indexed_list, later_key, misplaced_key, misread_scalar,
    missing_key, mistyped_line, null_section, path_debris, plaintext_secret, quoted_boolean, retired_key,
    shadowed_provider, shifted_key, stringified_collection, unexpanded_variable, unknown_key, unknown_provider,
    unknown_toolset, wrong_type,
};
use super::{Diagnostic, Severity};
use crate::catalog::{Format, Key, Shapes, Status, Traits, Version};
use crate::model::variables;
use crate::yaml::{Entry, Kind, Node};

/// Stands in for the facts of a key that the catalogue lacks.
static UNKNOWN: Key = Key { shapes: Shapes::ANY, ..Key::BLANK };

pub fn value<'t>(cx: &mut Context<'t>, field: &Field<'_, 't>) {
    let lacking = |shape| field.spec.variants().find(|spec| !spec.shapes.intersects(shape | Shapes::ANY));
    let finding = match field.node.kind() {
        Kind::Map => match lacking(Shapes::MAP) {
            Some(spec) => wrong_collection(cx, &Field { spec, ..*field }),
            None => return mapping(cx, field),
        },
        Kind::List => match lacking(Shapes::LIST) {
            Some(spec) => wrong_collection(cx, &Field { spec, ..*field }),
            None => return list(cx, field),
        },
        _ if field.node.is_empty() => null_section::check(cx, field).or_else(|| misread_scalar::check_comment(field)),
        _ => scalar(cx, field),
    };
    let is_idle = !field.node.is_empty() && finding.is_some() && is_switched_off(cx, field);
    cx.report(
        finding.map(|finding| if is_idle { Diagnostic { severity: Severity::Warning, ..finding } } else { finding }),
    );
}

/// Whether a section around the value says `enabled: false` or the like, so that a fault in it changes nothing yet.
fn is_switched_off(cx: &Context, field: &Field) -> bool {
    if HermesKeys::of(cx).is_some_and(|hermes| hermes.is_unused_by_mode(field)) {
        return true;
    }
    let is_off = |switch: Field| switch.spec.is_read() && switch.node.as_bool() == Some(false);
    field
        .ancestry()
        .skip(1)
        .any(|section| section.spec.named("enabled").is_some() && section.get("enabled").is_some_and(is_off))
        && field.name() != "enabled"
}

fn wrong_collection<'t>(cx: &Context<'t>, field: &Field<'_, 't>) -> Option<Diagnostic> {
    let finding = indexed_list::check(cx, field).or_else(|| wrong_type::check_collection(cx, field))?;
    Some(noting_accepted(cx, finding, field.spec.first_change(|key| Reader::new(key).could_take(field.node))))
}

fn scalar<'t>(cx: &mut Context<'t>, field: &Field<'_, 't>) -> Option<Diagnostic> {
    if HermesKeys::of(cx).is_some_and(|hermes| hermes.is_no_provider(field) || hermes.is_list_of_everyone(field)) {
        return None;
    }
    if field.node.as_str().is_some() {
        cx.report(plaintext_secret::check_setting(cx, field));
        match stringified_collection::check(cx, field) {
            Verdict::NoCollection => {}
            Verdict::Works => return None,
            Verdict::Fault(finding) => return Some(*finding),
        }
        if let Some(finding) = unexpanded_variable::check(cx, field).or_else(|| misread_scalar::check_cut_prose(field))
        {
            return Some(finding);
        }
        cx.report(undefined_variable::check(cx, field).filter(|_| !is_switched_off(cx, field)));
    }
    let failing = field.spec.variants().find_map(|spec| Some((spec, Reader::new(spec.key).judge(field.node)?)));
    let Some((spec, misfit)) = failing else {
        return misread_scalar::check_later_parser(cx, field).or_else(|| format(cx, field));
    };
    let field = &Field { spec, ..*field };
    let finding = match misfit {
        _ if folded_items::is_folded(field.node) => return None,
        Misfit::Type | Misfit::LooseType => wrong_type::check_scalar(cx, field, misfit),
        Misfit::QuotedBoolean(meant) => quoted_boolean::check(cx, field, meant),
        Misfit::Misread => misread_scalar::check(cx, field),
        Misfit::Choice => bad_value::check_choice(cx, field),
        Misfit::Range => bad_value::check_range(cx, field),
    };
    Some(noting_accepted(cx, finding, spec.first_change(|key| Reader::new(key).judge(field.node).is_none())))
}

fn format<'t>(cx: &Context<'t>, field: &Field<'_, 't>) -> Option<Diagnostic> {
    if field.spec.format.is_none()
        && let Some(finding) = bad_value::check_example(cx, field).or_else(|| wrong_type::check_joined(cx, field))
    {
        return Some(finding);
    }
    // A string in place of a list of toolsets is one name.
    let of_item = field.spec.item().and_then(|item| item.format).filter(|&format| format == Format::Toolset);
    let format = field.spec.format.or(of_item.filter(|_| !field.node.is_empty()))?;
    if variables::has_reference(field.node.text()) || field.node.as_bool().is_some() {
        return None;
    }
    match format {
        Format::Url | Format::Timezone | Format::EnvName => bad_value::check_format(cx, field, format),
        Format::Id => bad_value::check_id(field),
        Format::Toolset => Some(not_inherited::explain_toolset(cx, field, unknown_toolset::check(cx, field)?)),
        Format::Provider => shadowed_provider::check(cx, field)
            .or_else(|| Some(not_inherited::explain_provider(cx, field, unknown_provider::check(cx, field)?))),
    }
}

fn noting_accepted(cx: &Context, mut finding: Diagnostic, since: Option<Version>) -> Diagnostic {
    finding.message += &cx.release.accepted_note(since);
    finding
}

fn list<'t>(cx: &mut Context<'t>, field: &Field<'_, 't>) {
    let spec = field.spec.item().unwrap_or(field.spec.below(&UNKNOWN));
    for item in field.node.items() {
        value(cx, &field.below(None, item, spec));
    }
}

fn mapping<'t>(cx: &mut Context<'t>, field: &Field<'_, 't>) {
    if field.spec.shapes.contains(Shapes::LIST)
        && let Some(finding) = indexed_list::check(cx, field)
    {
        return cx.report(finding);
    }
    let mut follows_empty = false;
    for found in field.node.entries() {
        entry(cx, field, found, follows_empty);
        follows_empty |= found.value.span().is_empty();
    }
    if field.spec.key.traits.contains(Traits::HAS_REQUIRED) {
        missing_key::check(cx, field);
    }
}

fn entry<'t>(cx: &mut Context<'t>, parent: &Field<'_, 't>, Entry { key, value: node }: Entry<'t>, follows_empty: bool) {
    let named = parent.spec.named(key.resolved().text());
    let wildcard = parent.spec.any_child.filter(|any| named.is_none() && is_meant_for(any, parent, node));
    let field = parent.below(Some(key), node, parent.spec.below(named.or(wildcard).unwrap_or(&UNKNOWN)));
    let is_stray = named.is_none_or(|facts| facts.at(cx.release.newest()).status != Status::Read);
    if is_stray {
        mistyped_line::note_stray_key(cx, &field, wildcard.is_some());
    }
    let mut finding = None;
    if is_stray && follows_empty {
        finding = shifted_key::check_outdented(cx, &field);
    }
    // A key that is a collection is a `syntax` error, and has no name to judge.
    if finding.is_none() && named.is_none() && key.resolved().is_scalar() {
        finding = unlisted_entry(cx, &field, if wildcard.is_some() { Unlisted::Entry } else { Unlisted::Stray });
    }
    if finding.is_none() {
        return known_entry(cx, &field);
    }
    cx.report(finding);
    cx.report(plaintext_secret::check(cx, &field));
}

fn unlisted_entry(cx: &Context, field: &Field, unlisted: Unlisted) -> Option<Diagnostic> {
    path_debris::check(cx, field)
        .or_else(|| unknown_key::check(cx, field, unlisted))
        .or_else(|| misread_scalar::check_key(field))
}

/// Where named keys stand beside sections that plugins may add, a scalar is a stray key and no such section.
fn is_meant_for(wildcard: &Key, parent: &Field, value: Node) -> bool {
    parent.spec.children.is_empty()
        || wildcard.shapes != Shapes::MAP
        || value.resolved().kind() == Kind::Map
        || value.is_null()
}

/// A key that only some candidates read is judged as the newest has it.
fn known_entry<'t>(cx: &mut Context<'t>, field: &Field<'_, 't>) {
    let spec = field.spec;
    if spec.base.changes.is_empty() && spec.is_read() && spec.key.since.is_none() {
        return value(cx, field);
    }
    let newest = spec.on_newest();
    let later = if newest.is_read() { None } else { newest.first_change(Key::is_read) };
    let not_yet = spec.key.since.filter(|&since| since > spec.release.newest());
    let finding = match newest.status {
        _ if let Some(since) = not_yet => later_key::check(cx, field, since),
        Status::Read | Status::AliasOf(_) => match misplaced_on_earlier(cx, field) {
            None => {
                let readers = spec.status_since().map_or(spec, |since| spec.on(spec.release.since(since)));
                return value(cx, &Field { spec: readers, ..*field });
            }
            finding => finding,
        },
        _ => unread_entry(cx, field, newest.status).map(|finding| noting_accepted(cx, finding, later)),
    };
    cx.report(finding);
    cx.report(plaintext_secret::check(cx, field));
}

/// A key that the newest candidate reads here, while all of them read it in another place.
fn misplaced_on_earlier(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let Status::Belongs(path) = field.spec.status else { return None };
    let destination = cx.spec_at(&misplaced_key::listed_destination(field, path))?;
    if !destination.is_in_every_candidate() || destination.variants().any(|spec| !spec.is_read()) {
        return None;
    }
    Some(noting_accepted(cx, misplaced_key::check_listed(cx, field, path)?, field.spec.status_since()))
}

fn unread_entry<'t>(cx: &mut Context<'t>, field: &Field<'_, 't>, status: Status) -> Option<Diagnostic> {
    if HermesKeys::of(cx).is_some_and(|hermes| hermes.is_read_by_plugin(field)) {
        return None;
    }
    let (until, candidates) = (field.spec.status_since(), field.spec.release);
    let losses = until.map(|until| dropped_setting::check(cx, field, until)).unwrap_or_default();
    if !losses.is_empty() {
        losses.into_iter().for_each(|loss| cx.report(loss));
        return None;
    }
    let is_read_by_some = until.is_some_and(|until| until > candidates.oldest());
    let field = &Field { spec: field.spec.on_newest(), ..*field };
    let finding = match status {
        Status::Belongs(path) => misplaced_key::check_listed(cx, field, path),
        Status::Moved(path) => retired_key::check_moved(cx, field, path),
        Status::Dead(advice) => dead_key::check(cx, field, advice),
        // It does no harm where it is not read, and has to work where it is.
        _ if let Some(readers) = until.and_then(|until| candidates.before(until)) => {
            value(cx, &Field { spec: field.spec.on(readers), ..*field });
            None
        }
        _ => Some(retired_key::check_retired(field)),
    }?;
    let Some(until) = until.filter(|_| is_read_by_some) else { return Some(finding) };
    // No one form works on all of them, so there is nothing to write in its place.
    let message = format!("{} (from Hermes {until} on)", finding.message);
    Some(Diagnostic { message, severity: Severity::Warning, fix: None, ..finding })
}
