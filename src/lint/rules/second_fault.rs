//! A fix that would write a value with a fault of its own is no safe one, since what was meant is still in doubt.

use super::unknown_toolset;
use crate::catalog::{Format, Key};
use crate::lint::context::{Context, Field};
use crate::lint::judge::Reader;
use crate::yaml::Value;

/// Whether the names, choices and numbers in `value`, which a fix of `field` gives to `key`, are all known ones.
pub fn is_sound(cx: &Context, field: &Field, key: &'static Key, value: &Value) -> bool {
    match value {
        Value::List(items) => key.item.is_none_or(|spec| items.iter().all(|item| is_sound(cx, field, spec, item))),
        Value::Map(entries) => entries.iter().all(|(name, value)| {
            match name.0.as_str().and_then(|name| key.named(name)).or(key.any_child) {
                Some(child) => child.is_read() && is_sound(cx, field, child, value),
                None => !key.is_closed(),
            }
        }),
        Value::String(name) if key.format == Some(Format::Toolset) => unknown_toolset::is_known(cx, field, name),
        _ => Reader::new(key, cx.newer).accepts(value),
    }
}
