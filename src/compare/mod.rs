//! A profile as a flat list of settings, and what differs between two. Every value that leaves here is masked.

mod changes;
mod paths;
mod tools;
mod written;

pub use changes::{Change, between};
pub use tools::{ToolChange, tool_changes};
pub use written::{WrittenChange, written_changes};

use crate::catalog::Traits;
use crate::lint::Options;
use crate::model::{Effective, File, Setting, Written};
use crate::secret::{self, Secrets};
use crate::yaml::{KeyPath, Step, Value};

/// One config in its home, on its release.
pub struct View<'t> {
    pub effective: Effective<'t>,
    pub options: &'t Options,
    pub secrets: &'t Secrets<'t>,
    overlay_secrets: Option<Secrets<'t>>,
}

impl<'t> View<'t> {
    pub fn new(secrets: &'t Secrets<'t>, options: &'t Options) -> View<'t> {
        let overlay_secrets = options.home.overlay().map(|overlay| options.secrets_of(overlay));
        View { effective: options.effective(secrets.parsed.tree.as_ref().ok()), options, secrets, overlay_secrets }
    }

    /// A value in one of the home's YAML files.
    pub fn masked(&self, written: Written) -> Value {
        match &self.overlay_secrets {
            Some(overlay) if written.file == File::Overlay => overlay.value(written.node),
            _ => self.secrets.value(written.node),
        }
    }

    /// The value in effect.
    pub fn shown(&self, setting: &Setting<'_, 't>) -> Value {
        let Some((_, variable)) = setting.overriding_variable() else {
            return setting.value_as(&|written| self.masked(written)).unwrap_or(Value::Null);
        };
        let has_few_values = |spec: crate::catalog::Spec| {
            !spec.traits.contains(Traits::SECRET) && !matches!(setting.meaning(), Value::String(_) | Value::List(_))
                || spec.lists(spec.values, &variable.value)
                || spec.lists(spec.examples, &variable.value)
        };
        if setting.spec.is_some_and(has_few_values) { setting.meaning() } else { secret::HIDDEN.into() }
    }

    /// The settings at or below `top` that the agent reads, in the order of the file. Without `all`, only those that
    /// differ from their defaults.
    pub fn settings(&self, top: &[Step], all: bool) -> Vec<Setting<'_, 't>> {
        let mut paths = paths::written(&self.effective);
        let mut defaults = paths::with_defaults(&self.effective);
        defaults.retain(|path| all || self.effective.find(path).overriding_variable().is_some());
        paths.extend(defaults);
        let below = paths.iter().filter(|path| path.starts_with(top) || top.starts_with(path));
        let settings = below.map(|path| self.effective.find(path)).filter(is_read);
        settings.filter(|setting| all || !setting.is_as_default()).collect()
    }

    /// A path for output. A typo can make a key of a secret.
    pub fn key(&self, path: &KeyPath) -> String {
        let node = self.secrets.parsed.tree.as_ref().ok().and_then(|tree| tree.root().find(path));
        let hidden = node.and_then(|node| self.secrets.path_with_hidden_key(node.key().unwrap_or(node).span().start));
        hidden.unwrap_or_else(|| secret::scrub_path(path))
    }
}

/// On the newest candidate. A key that the catalogue lacks counts, since a plugin may read it.
fn is_read(setting: &Setting) -> bool {
    let mut spec = setting.effective.root().spec.map(|root| root.on_newest());
    for step in setting.path.iter() {
        spec = spec.and_then(|spec| spec.step(step));
        if spec.is_some_and(|spec| !spec.is_read() || !spec.is_in_every_candidate()) {
            return false;
        }
    }
    true
}
