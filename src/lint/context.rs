//! What every rule is given: the file, and the place in it that is being looked at.

use super::{Diagnostic, Dialect, Fix, Options, Repair, Rule, Severity};
use crate::catalog::{Catalog, Release, Spec, Traits};
use crate::edit::{self, Operation};
use crate::model::{Effective, File, Place, Setting, Written};
use crate::secret::{self, Secrets};
use crate::text::{self, Span};
use crate::yaml::write::{self, Quoting};
use crate::yaml::{KeyPath, Kind, Node, NodeId, Step, Tree, Value};

pub struct Context<'t> {
    pub secrets: &'t Secrets<'t>,
    pub tree: &'t Tree<'t>,
    pub options: &'t Options,
    /// What Hermes reads, with this tree as the config.
    pub effective: &'t Effective<'t>,
    pub release: Release,
    /// The keys whose lines may have slid to where they are.
    pub suspects: Vec<NodeId>,
    diagnostics: Vec<Diagnostic>,
}

impl<'t> Context<'t> {
    pub fn new(
        secrets: &'t Secrets<'t>,
        tree: &'t Tree<'t>,
        options: &'t Options,
        effective: &'t Effective<'t>,
    ) -> Self {
        Context {
            secrets,
            tree,
            options,
            effective,
            release: effective.release,
            suspects: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    pub fn catalog(&self) -> Option<&'t Catalog> {
        self.options.dialect.catalog()
    }

    /// The root, if it is a mapping and there is a catalogue for it.
    pub fn root(&self) -> Option<Field<'t, 't>> {
        let node = Some(self.tree.root()).filter(|node| node.kind() == Kind::Map)?;
        Some(Field { node, written: node, key: None, spec: self.catalog()?.root().on(self.release), parent: None })
    }

    /// The place in this file that a setting comes from. `None` for a default, and for a value from another file.
    pub fn field(&self, setting: &Setting<'_, 't>) -> Option<Field<'t, 't>> {
        self.field_at(setting.origin()?)
    }

    /// Likewise for any written value, such as one that is shadowed. The field knows its path, but has no `parent`.
    pub fn field_at(&self, written: Written<'t>) -> Option<Field<'t, 't>> {
        let node = Some(written.node).filter(|_| written.file == File::Config)?;
        let spec = self.spec_at(&node.path())?;
        Some(Field { node: node.resolved(), written: node, key: node.key(), spec, parent: None })
    }

    /// What the catalogue says of a path on this file's releases.
    pub fn spec_at(&self, path: &[Step]) -> Option<Spec> {
        self.catalog()?.root().on(self.release).find(path)
    }

    /// Marks one more place, which may be in another file of the home.
    pub fn relate(&self, finding: Diagnostic, place: Place, label: &str) -> Diagnostic {
        let elsewhere = Some(place).filter(|place| place.file != File::Config);
        match elsewhere.and_then(|place| self.effective.home.locate(place)) {
            Some(location) => finding.elsewhere(location, label),
            None => finding.related(place.span, label),
        }
    }

    /// Like [`Context::show`], for a value in any file of the home.
    pub fn show_written(&self, written: Written) -> String {
        match self.effective.home.overlay().filter(|_| written.file == File::Overlay) {
            Some(overlay) => show(&self.options.secrets_of(overlay), written.node),
            None => self.show(written.node),
        }
    }

    /// Who reads the file, as the subject of a sentence.
    pub fn reader(&self) -> &'static str {
        match self.options.dialect {
            Dialect::Hermes(_) | Dialect::Manifest(_) | Dialect::Document(_) => "Hermes",
            Dialect::Yaml | Dialect::Custom(_) => "the program",
        }
    }

    /// The data of a node, for a message: short, on one line and without secrets.
    pub fn show(&self, node: Node) -> String {
        show(self.secrets, node)
    }

    pub fn report(&mut self, finding: impl Into<Option<Diagnostic>>) {
        let Some(mut diagnostic) = finding.into() else { return };
        // An edit must not leak through an anchor, so such a fix is not even offered.
        diagnostic.fix.take_if(|fix| match &fix.repair {
            Repair::Data(operations) => operations.iter().any(|operation| edit::leaks(self.tree, operation)),
            Repair::Text(_) | Repair::Move(_) => false,
        });
        self.diagnostics.push(diagnostic);
    }

    pub fn take_findings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.diagnostics)
    }
}

fn show(secrets: &Secrets, node: Node) -> String {
    let value = match node.resolved().is_empty() {
        true => node.value(),
        false => secrets.value(node),
    };
    let spelled = match &value {
        Value::String(text) => write::quoted(text, false),
        _ if node.resolved().is_scalar() && !node.resolved().is_null() => node.resolved().text().to_owned(),
        _ => write::flow(&value, Quoting::default()),
    };
    text::shortened(&spelled, 80)
}

/// A value as it is read, with what the catalogue says about its place.
#[derive(Clone, Copy)]
pub struct Field<'a, 't> {
    /// Never an alias.
    pub node: Node<'t>,
    /// The value as written in this place, which may be an alias.
    pub written: Node<'t>,
    /// `None` for a root and for an item.
    pub key: Option<Node<'t>>,
    pub spec: Spec,
    pub parent: Option<&'a Field<'a, 't>>,
}

impl<'a, 't> Field<'a, 't> {
    pub fn below(&'a self, key: Option<Node<'t>>, written: Node<'t>, spec: Spec) -> Field<'a, 't> {
        Field { node: written.resolved(), written, key, spec, parent: Some(self) }
    }

    /// The entry under `name`, if the file has it and the catalogue knows it.
    pub fn get(&'a self, name: &str) -> Option<Field<'a, 't>> {
        let entry = self.node.entry(name)?;
        Some(self.below(Some(entry.key), entry.value, self.spec.child(name)?))
    }

    /// The entries that the catalogue knows.
    pub fn entries(&'a self) -> impl Iterator<Item = Field<'a, 't>> {
        self.node
            .entries()
            .filter_map(|entry| Some(self.below(Some(entry.key), entry.value, self.spec.child(entry.name())?)))
    }

    /// The items, if the catalogue knows them.
    pub fn items(&'a self) -> impl Iterator<Item = Field<'a, 't>> {
        self.node.items().filter_map(|item| Some(self.below(None, item, self.spec.item()?)))
    }

    /// The name of the key, or nothing for an item.
    pub fn name(&self) -> &'t str {
        self.key.map_or("", |key| key.resolved().text())
    }

    /// This field, then each one around it.
    pub fn ancestry(&self) -> impl Iterator<Item = &Field<'a, 't>> {
        std::iter::successors(Some(self), |field| field.parent)
    }

    /// The name of the root key that the field is under.
    pub fn section(&self) -> &'t str {
        self.ancestry().filter(|field| field.parent.is_some()).last().map_or("", Field::name)
    }

    pub fn path(&self) -> KeyPath {
        let Some(parent) = self.parent else { return self.written.path() };
        let mut path = parent.path();
        path.0.push(if self.key.is_some() { Step::from(self.name()) } else { Step::Index(self.written.index()) });
        path
    }

    /// Whether it was written as this value, whatever YAML makes of its text.
    pub fn spells(&self, value: &Value) -> bool {
        let is_bare_off = self.node.as_bool() == Some(false) && value.as_str() == Some("off");
        is_bare_off || *value == self.node.value() || value.as_str() == Some(self.node.text())
    }

    pub fn has(&self, flag: Traits) -> bool {
        self.spec.traits.contains(flag)
    }

    pub fn key_span(&self) -> Span {
        self.key.unwrap_or(self.written).span()
    }

    /// The value where it is short, and otherwise its key.
    pub fn span(&self) -> Span {
        let is_short = !self.written.span().is_empty() && !text::lines::has_break(self.written.spelling());
        if is_short && (self.node.is_scalar() || self.written.kind() == Kind::Alias) {
            self.written.span()
        } else {
            self.key_span()
        }
    }

    /// `, so ...` with what the catalogue says follows from a wrong value, or else with `otherwise`.
    pub fn consequence(&self, otherwise: &str) -> String {
        format!(", so {}", self.spec.effect_of_mistake().as_deref().unwrap_or(otherwise))
    }

    /// A diagnostic at the value. The message is given as what follows the key's name.
    pub fn finding(&self, rule: &'static Rule, severity: Severity, predicate: impl AsRef<str>) -> Diagnostic {
        let key = secret::scrub_path(&self.path());
        Diagnostic::new(rule, severity, self.span(), format!("`{key}` {}", predicate.as_ref())).key(key)
    }

    pub fn finding_at_key(&self, rule: &'static Rule, severity: Severity, predicate: impl AsRef<str>) -> Diagnostic {
        Diagnostic { span: self.key_span(), ..self.finding(rule, severity, predicate) }
    }

    /// A fix that writes another value here.
    pub fn rewrite(&self, title: impl Into<String>, value: Value) -> Fix {
        Fix::new(title, vec![Operation::Replace { node: self.written.id(), with: value.into() }])
    }
}
