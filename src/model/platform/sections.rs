//! The value of a mapping that holds keys of platforms, made to agree with the values of those keys.

use super::{Block, Platform, Slot};
use crate::model::data::remove;
use crate::model::{Setting, Written};
use crate::yaml::{MapKey, Step, Value};

/// `value` is what the files write for `section`, and `read` makes a value of one written part.
pub fn resolve_section<'t>(section: &Setting<'_, 't>, value: &mut Option<Value>, read: &dyn Fn(Written<'t>) -> Value) {
    let effective = section.effective;
    let is_at = |names: &[&str]| section.path.iter().map(Step::name).eq(names.iter().copied().map(Some));
    let mut keys = Vec::new();
    if is_at(&[]) || is_at(&["gateway"]) {
        for platform in effective.platforms() {
            remove_ignored(&platform, &section.path, value);
        }
    } else if is_at(Block::Platforms.holder()) || is_at(Block::Gateway.holder()) {
        let names = effective.platforms().into_iter().map(|platform| platform.name);
        keys.extend(names.filter(|name| section.plain_child(name).is_map()));
    } else if let Some((platform, slot)) = effective.slot_at(&section.path) {
        keys = keys_shown(&platform, slot, section);
    }
    for key in keys {
        match section.get(key).written_as(read) {
            Some(own) => drop(section.as_section(value).insert(MapKey::from(key), own)),
            None => remove(value.as_mut(), &[key.into()]),
        }
    }
}

/// Above the blocks each value stands once, where it is written. So two configs differ if their adapters get
/// different values, also where a block has only come to hide another.
fn remove_ignored(platform: &Platform, section: &[Step], value: &mut Option<Value>) {
    for key in platform.contested_keys() {
        let resolution = platform.resolve(key);
        for &(slot, _) in resolution.outranked.iter().chain(&resolution.left_behind) {
            if let Some(below) = platform.path(slot).join(key).strip_prefix(section) {
                remove(value.as_mut(), below);
            }
        }
    }
}

/// A block shows each key that it could hold, whichever block writes it. Its `extra` shows those that stand there.
fn keys_shown<'t>(platform: &Platform<'_, 't>, slot: Slot, section: &Setting<'_, 't>) -> Vec<&'t str> {
    let mut keys = Vec::new();
    for key in platform.keys_in(Slot::all()) {
        let is_written_here = section.plain_child(key).origin().is_some();
        let is_read_in_block = matches!(slot, Slot::Extra(block) if platform.spec(Slot::Own(block), key).is_some());
        if platform.spec(slot, key).is_some() && (is_written_here || !is_read_in_block) {
            keys.push(key);
        }
    }
    if matches!(slot, Slot::Own(_)) && platform.spec(slot, "extra").is_some() {
        keys.push("extra");
    }
    keys
}
