//! One value as Hermes ends up with it, with its origin and what it shadows.

use std::borrow::Cow;

use indexmap::IndexSet;

use super::aliases::{self, UsedIf};
use super::effective::{Alias, aliases_in};
use super::{Effective, File, Place, Variable, platform, toolsets, variables};
use crate::catalog::{self, Quirk, Shapes, Spec, Traits};
use crate::yaml::{KeyPath, Kind, Node, Step, Value, scalar};

/// A value in one of the home's YAML files.
#[derive(Clone, Copy)]
pub struct Written<'t> {
    pub file: File,
    /// As it stands there, so it may be a YAML alias.
    pub node: Node<'t>,
}

impl<'t> Written<'t> {
    pub fn value(self) -> Node<'t> {
        self.node.resolved()
    }

    /// The key, or the value of an item.
    pub fn place(self) -> Place {
        Place { file: self.file, span: self.node.key().unwrap_or(self.node).span() }
    }

    pub fn value_place(self) -> Place {
        Place { file: self.file, span: self.node.span() }
    }

    pub fn is(self, other: Written) -> bool {
        self.file == other.file && self.node.id() == other.node.id()
    }

    pub(super) fn is_map(self) -> bool {
        self.value().kind() == Kind::Map
    }
}

/// Every path has a setting, also one that nothing sets.
#[derive(Clone)]
pub struct Setting<'e, 't> {
    pub effective: &'e Effective<'t>,
    pub path: KeyPath,
    /// `None` where the catalogue ends.
    pub spec: Option<Spec>,
    /// What is in force, the strongest first. Only mappings can be several.
    sources: Vec<Written<'t>>,
    shadows: Vec<Written<'t>>,
    /// A null that leaves a mapping below it alone. The key is still there for a reader that only asks that.
    passed_over: Option<Written<'t>>,
    defaults: Defaults,
}

/// What lies under the files.
#[derive(Clone)]
enum Defaults {
    /// This key's own, and those of the keys below it.
    Catalogue,
    /// A part of the default of a key above.
    Part(Value),
    /// Inside an entry or item that the user wrote, a reader has defaults for single keys, but fills nothing in.
    SingleKeys,
    None,
}

impl<'e, 't> Setting<'e, 't> {
    pub(super) fn root(effective: &'e Effective<'t>) -> Self {
        let spec = effective.root_spec;
        let empty = Setting::unset(effective, KeyPath::default(), spec, Defaults::Catalogue);
        empty.layered(effective.layers().to_vec())
    }

    fn unset(effective: &'e Effective<'t>, path: KeyPath, spec: Option<Spec>, defaults: Defaults) -> Self {
        Setting { effective, path, spec, sources: Vec::new(), shadows: Vec::new(), passed_over: None, defaults }
    }

    /// A key that has several places: that of the `winner`, and those of the `losers`.
    pub(super) fn resolved(
        effective: &'e Effective<'t>,
        path: KeyPath,
        spec: Spec,
        default: Option<Value>,
        winner: Option<Setting<'e, 't>>,
        losers: impl Iterator<Item = Setting<'e, 't>>,
    ) -> Self {
        let mut setting = Setting::unset(effective, path, Some(spec), default.map_or(Defaults::None, Defaults::Part));
        if let Some(winner) = winner {
            setting.sources = winner.sources;
            setting.shadows = winner.shadows;
        }
        setting.shadows.extend(losers.flat_map(|loser| loser.sources.into_iter().chain(loser.shadows)));
        setting
    }

    /// A key of the files laid over each other, without aliases or defaults. It has no path.
    pub(super) fn plain_child(&self, name: &str) -> Setting<'e, 't> {
        let below = |source: &Written<'t>| Some(Written { node: source.value().entry(name)?.value, ..*source });
        let unset = Setting::unset(self.effective, KeyPath::default(), None, Defaults::None);
        let mut child = unset.layered(self.sources.iter().filter_map(below).collect());
        child.shadows.extend(self.shadows.iter().filter_map(below));
        child
    }

    /// As `_deep_merge` lays one config over another: mappings merge, null leaves a mapping alone, and all else replaces.
    fn layered(mut self, layers: Vec<Written<'t>>) -> Self {
        let is_section = self.is_section_in_overlay();
        // Nearly always there is nothing to merge.
        if layers.len() <= 1 && !is_section && layers.iter().all(|layer| !layer.value().is_null()) {
            self.sources = layers;
            return self;
        }
        let is_map = |layer: &Written| layer.is_map() || (is_section && layer.file == File::Overlay);
        for (index, &layer) in layers.iter().enumerate() {
            let is_over_map = || match layers.get(index + 1) {
                Some(below) if !below.value().is_null() => below.is_map(),
                _ => matches!(self.default(), Some(Value::Map(_))),
            };
            let is_cut_off = !self.shadows.is_empty() || self.sources.last().is_some_and(|above| !is_map(above));
            if !is_cut_off
                && layer.value().is_null()
                && (is_over_map() || is_section || self.is_made_by_alias(File::Config))
            {
                self.passed_over = Some(layer);
                continue;
            }
            if is_cut_off || ((is_section || !self.sources.is_empty()) && !is_map(&layer)) {
                self.shadows.push(layer);
            } else {
                self.sources.push(layer);
            }
        }
        self
    }

    pub fn get(&self, name: &str) -> Setting<'e, 't> {
        self.child(self.path.join(name))
    }

    pub fn step(&self, step: &Step) -> Setting<'e, 't> {
        self.child(self.path.join(step.clone()))
    }

    /// `path` is this one's, with one more step.
    fn child(&self, path: KeyPath) -> Setting<'e, 't> {
        let step = &path[self.path.len()];
        if let Some(key) = platform::resolve_key(self.effective, &self.path, step) {
            return key;
        }
        let named = self.spec.zip(step.name()).and_then(|(spec, name)| Some(spec.below(spec.named(name)?)));
        let (spec, defaults) = (named.or_else(|| self.spec?.step(step)), self.defaults_of(step, named));
        let below = |source: &Written<'t>| Some(Written { node: self.child_of(*source, step)?, ..*source });
        let layers = self.sources.iter().chain(self.kept_short_form()).filter_map(below).collect();
        let shadows = Vec::from_iter(self.shadows.iter().filter_map(below));
        let aliases = self.aliases_for(&path);
        let mut child = Setting::unset(self.effective, path, spec, defaults).layered(layers);
        child.take_aliases(&aliases);
        // What a section shadows, each of its keys shadows too.
        for shadow in shadows {
            if !child.sources.iter().any(|source| source.is(shadow)) {
                child.shadows.push(shadow);
            }
        }
        child
    }

    /// The child in one file. A bare value in place of a section stands for one of its keys.
    fn child_of(&self, source: Written<'t>, step: &Step) -> Option<Node<'t>> {
        let value = source.value();
        let (Some(spec), Some(name), true) = (self.spec, step.name(), value.is_scalar()) else {
            return value.child(step);
        };
        let is_short_form = match value.as_bool() {
            // Where `enabled` has more states than two, a bare `true` leaves it at its default.
            Some(flag) if spec.shapes.intersects(Shapes::BOOLEAN) => {
                let is_switch = |key: Spec| !flag || key.values.is_empty();
                name == "enabled" && spec.child(name).is_some_and(is_switch)
            }
            _ => {
                spec.shapes.intersects(Shapes::TEXT)
                    && spec.shorthand == Some(name)
                    && (!value.is_empty() || self.pins_empty_name(source))
            }
        };
        is_short_form.then_some(source.node)
    }

    /// A section in the overlay replaces `model: NAME`, unless an alias has made a section of that first.
    pub(super) fn kept_short_form(&self) -> Option<&Written<'t>> {
        let short = self.shadows.first().filter(|shadow| shadow.value().is_scalar())?;
        let is_section = self.is_map() || self.is_section_in_overlay();
        (is_section && self.is_made_by_alias(File::Config)).then_some(short)
    }

    /// Whether `load_config` moves a key of this file into this section, and so makes it a mapping before it merges the files.
    fn is_made_by_alias(&self, file: File) -> bool {
        if self.path.is_empty() {
            return false;
        }
        self.effective.aliases().iter().any(|alias| {
            alias.precedence.is_renamed_on_load
                && alias.written.file == file
                && alias.main.len() > self.path.len()
                && alias.main.starts_with(&self.path)
                && !aliases::is_falsy(alias.written.value())
        })
    }

    /// Whether this is `model`, and the overlay's is made a mapping from a bare name or from an alias.
    pub(super) fn is_section_in_overlay(&self) -> bool {
        let is_model = self.path.len() == 1 && self.name() == "model";
        if !is_model || !self.effective.release.has(Quirk::OverlayModelIsNormalised) {
            return false;
        }
        let overlay = self.effective.layers().iter().find(|layer| layer.file == File::Overlay);
        overlay.and_then(|overlay| overlay.value().get("model")?.as_str()).is_some()
            || self.is_made_by_alias(File::Overlay)
    }

    /// The overlay's `model: ""` becomes an empty `default`, unless an alias has made a section of it first.
    pub(super) fn pins_empty_name(&self, source: Written) -> bool {
        source.file == File::Overlay && self.is_section_in_overlay() && !self.is_made_by_alias(File::Overlay)
    }

    /// The overlay's part of this mapping, merged into another.
    pub(super) fn pinned_over(mut self, below: &Setting<'e, 't>) -> Self {
        self.sources.retain(|source| source.file == File::Overlay);
        self.sources.extend(below.sources.iter().filter(|source| source.is_map()));
        self
    }

    /// The aliases of the child at `path`, the strongest first.
    fn aliases_for(&self, path: &KeyPath) -> Vec<Alias<'t>> {
        let mut found: Vec<Alias> =
            self.effective.aliases().iter().filter(|alias| alias.main == *path).cloned().collect();
        if let Some(spec) = self.spec.filter(|spec| self.path.len() > 1 && spec.traits.contains(Traits::HAS_ALIASES)) {
            let beside = self.sources.iter().flat_map(|&source| aliases_in(source, spec, &self.path));
            found.extend(beside.filter(|alias| alias.main == *path));
        }
        if found.is_empty() {
            return found;
        }
        // A bare value in the overlay replaces the whole section, with what was renamed into it.
        if self.origin().is_some_and(|origin| origin.file == File::Overlay && !origin.is_map())
            && !self.is_section_in_overlay()
        {
            found.retain(|alias| !alias.precedence.is_renamed_on_load);
        }
        // Each file is renamed by itself, and then the overlay wins.
        let is_pinned = |alias: &Alias| alias.precedence.is_renamed_on_load && alias.written.file == File::Overlay;
        found.sort_by_key(|alias| (is_pinned(alias), alias.precedence.rank));
        found
    }

    fn take_aliases(&mut self, aliases: &[Alias<'t>]) {
        let are_merged = |one: &Alias, other: &Alias| one.path == other.path && !one.precedence.is_renamed_on_load;
        for group in aliases.chunk_by(are_merged) {
            let precedence = group[0].precedence;
            let unset = Setting::unset(self.effective, self.path.clone(), self.spec, Defaults::None);
            let mut alias = unset.layered(group.iter().map(|alias| alias.written).collect());
            let Some(written) = alias.origin() else { continue };
            let main = self.origin().or(self.passed_over);
            let is_apart = precedence.is_renamed_on_load && main.is_some_and(|main| main.file != written.file);
            let is_pinned = is_apart && written.file != File::Overlay;
            let main = main.filter(|_| !is_apart);
            if !is_pinned && precedence.used_if.replaces(main.map(Written::value), written.value()) {
                std::mem::swap(&mut self.sources, &mut alias.sources);
            } else if precedence.used_if == UsedIf::Merged && self.is_map() && alias.is_map() {
                self.sources.append(&mut alias.sources);
            }
            self.shadows.append(&mut alias.sources);
            self.shadows.append(&mut alias.shadows);
        }
    }

    /// `named` is the child's own line in the catalogue.
    fn defaults_of(&self, step: &Step, named: Option<Spec>) -> Defaults {
        // A list or a bare value replaces the default whole. Readers still have defaults for a short form's other keys.
        let is_replaced = self.node().is_some_and(|node| node.kind() == Kind::List);
        let is_named = named.is_some();
        match &self.defaults {
            Defaults::Catalogue if is_named => Defaults::Catalogue,
            Defaults::SingleKeys if is_named && self.origin().is_some() => Defaults::SingleKeys,
            Defaults::Catalogue | Defaults::Part(_) if !is_replaced && let Some(part) = self.default_child(step) => {
                Defaults::Part(part)
            }
            _ if self.origin().is_some_and(|_| self.sources.iter().any(|it| it.value().child(step).is_some())) => {
                Defaults::SingleKeys
            }
            _ => Defaults::None,
        }
    }

    fn default_child(&self, step: &Step) -> Option<Value> {
        match &self.defaults {
            Defaults::Part(value) => value.child(step).cloned(),
            _ => Value::from_json_text(self.spec?.default?)?.child(step).cloned(),
        }
    }

    /// The value when no file sets the key.
    pub fn default(&self) -> Option<Value> {
        let own = match &self.defaults {
            Defaults::Catalogue => self.spec.and_then(|spec| spec.default_value()),
            Defaults::SingleKeys => self.spec.and_then(|spec| spec.default).and_then(Value::from_json_text),
            Defaults::Part(value) => Some(value.clone()),
            Defaults::None => None,
        };
        own.or_else(|| self.spec.and(toolsets::default_list(&self.path)))
    }

    /// Where the value is written, or `None` if it is the default. Of mappings that merge, the strongest.
    pub fn origin(&self) -> Option<Written<'t>> {
        self.sources.first().copied()
    }

    /// Every place that contributes, the strongest first.
    pub fn sources(&self) -> &[Written<'t>] {
        &self.sources
    }

    /// What is written for this key too, and is not read.
    pub fn shadows(&self) -> &[Written<'t>] {
        &self.shadows
    }

    /// The value at the origin.
    pub fn node(&self) -> Option<Node<'t>> {
        self.origin().map(Written::value)
    }

    pub fn name(&self) -> &str {
        self.path.last().and_then(Step::name).unwrap_or_default()
    }

    pub fn is_map(&self) -> bool {
        self.origin().is_some_and(Written::is_map)
    }

    /// Whether a file gives it a value that is not empty.
    pub fn is_set(&self) -> bool {
        self.sources.iter().any(|source| !source.value().is_empty())
    }

    /// The boolean that a file gives it.
    pub fn flag(&self) -> Option<bool> {
        self.node()?.as_bool()
    }

    /// The text that a file gives it, trimmed, with its references expanded where Hermes does that. It may be a secret.
    pub fn text(&self) -> Cow<'t, str> {
        let Some(node) = self.node().filter(|node| !node.is_null()) else { return Cow::Borrowed("") };
        if self.spec.is_some_and(|spec| spec.traits.contains(Traits::LITERAL)) {
            return Cow::Borrowed(node.text().trim());
        }
        match variables::expand(node.text(), &|name| self.effective.variable(name)) {
            Cow::Borrowed(text) => Cow::Borrowed(text.trim()),
            Cow::Owned(text) => Cow::Owned(text.trim().to_owned()),
        }
    }

    /// The entries that the files write, in the order of the weakest file.
    pub fn entries(&self) -> impl Iterator<Item = Setting<'e, 't>> {
        let written = self.sources.iter().rev().flat_map(|source| source.value().entries());
        let names: IndexSet<&'t str> = written.map(|entry| entry.name()).collect();
        names.into_iter().map(|name| self.get(name))
    }

    pub fn items(&self) -> impl Iterator<Item = Setting<'e, 't>> {
        let spec = self.spec.and_then(Spec::item);
        let written =
            self.origin().into_iter().flat_map(|list| list.value().items().map(move |node| Written { node, ..list }));
        written.enumerate().map(move |(index, item)| {
            let path = self.path.join(Step::Index(index));
            Setting::unset(self.effective, path, spec, Defaults::SingleKeys).layered(vec![item])
        })
    }

    /// The variable in a `.env` that overrides this key with another value.
    pub fn overriding_variable(&self) -> Option<(&'static str, Variable)> {
        let name = match platform::adapter_key(self.effective, &self.path) {
            Some((platform, key)) => platform.variable_name(key)?,
            None if self.spec?.traits.contains(Traits::ENV_YIELDS) && self.is_in_config() => return None,
            None if self.spec?.env.is_none() => return self.lifting_variable(),
            None => self.spec?.env?,
        };
        let variable = self.effective.home.variable(name).filter(|it| it.place.is_some() && !it.value.is_empty())?;
        let own = self.value().map(|value| value.to_python_text()).unwrap_or_default();
        let agrees = own.eq_ignore_ascii_case(&variable.value) || variables::referenced_name(&own) == Some(name);
        (!agrees).then_some((name, variable))
    }

    /// Whether the profile's own file has the key, even without a value.
    fn is_in_config(&self) -> bool {
        self.sources().iter().chain(self.shadows()).any(|written| written.file == File::Config)
    }

    /// A switch such as `HERMES_YOLO_MODE`, with the word for "off" that it amounts to.
    fn lifting_variable(&self) -> Option<(&'static str, Variable)> {
        let spec = self.spec.filter(|spec| spec.strictest.is_some())?;
        let off = spec.values.iter().find(|word| scalar::read_bool(word) == Some(false))?;
        let path = self.path.to_string();
        let note = catalog::variables::notes().iter().find(|note| note.lifts.is_some() && note.key == Some(&path))?;
        let variable = self.effective.home.variable(note.name).filter(|it| it.place.is_some())?;
        let is_off = scalar::read_bool(&self.text()) == Some(false);
        (platform::is_true(&variable.value) && !is_off)
            .then(|| (note.name, Variable { value: off.to_string(), ..variable }))
    }
}
