//! The rules for plugins and hooks. Those whose finding lies in the config are called from `ineffective`.

mod consent_file;
pub mod inactive_hook;
pub mod inactive_plugin;

pub use consent_file::check as check_consent;

use super::DocumentContext;
use crate::model::extensions::{HOOK_MANIFESTS, PLUGIN_MANIFESTS};
use crate::text::Span;
use crate::yaml::{Kind, Node};

pub fn check_manifest(cx: &mut DocumentContext, root: Node) {
    let is_one_of = |names: &[&str]| names.iter().any(|name| cx.path.ends_with(name));
    if root.kind() != Kind::Map || cx.home.folder().is_none() {
        return;
    }
    if is_one_of(&PLUGIN_MANIFESTS) {
        inactive_plugin::check(cx, root);
    } else if is_one_of(&HOOK_MANIFESTS) {
        inactive_hook::check(cx, root);
    }
}

/// Where to report on a plugin or a hook as a whole.
fn heading(root: Node) -> Span {
    let entry = root.entry("name").or_else(|| root.entries().next());
    entry.map_or(Span::at(root.span().start), |entry| entry.key.span())
}
