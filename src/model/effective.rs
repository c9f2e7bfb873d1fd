//! A profile as Hermes ends up with it.

use std::cell::OnceCell;

use super::aliases::{self, Precedence};
use super::provider::{Entries, Provider, Resolver, Variables};
use super::toolsets::names::AddedNames;
use super::toolsets::{self, Setup};
use super::{File, Home, Setting, Written};
use crate::catalog::{Catalog, Key, Release, Spec, Status, Traits};
use crate::yaml::{Entry, KeyPath, Kind, Step, Tree, Value};

pub struct Effective<'t> {
    pub home: &'t Home,
    pub release: Release,
    added_toolsets: OnceCell<AddedNames<'t>>,
    /// `None` for plain YAML, which has no defaults and no aliases.
    pub(super) root_spec: Option<Spec>,
    /// `None` if Hermes cannot load the file.
    config: Option<&'t Tree<'t>>,
    layers: OnceCell<Vec<Written<'t>>>,
    /// The key whose children are the platforms. The catalogue of another program has none.
    pub(super) platform_holder: Option<&'static Key>,
    aliases: OnceCell<Vec<Alias<'t>>>,
    pub(super) platforms_with_blocks: OnceCell<Vec<&'static str>>,
    provider_entries: OnceCell<Entries<'t>>,
}

/// A key that is written under a second name.
#[derive(Clone)]
pub(super) struct Alias<'t> {
    pub path: KeyPath,
    pub main: KeyPath,
    pub written: Written<'t>,
    pub precedence: Precedence,
}

impl<'t> Effective<'t> {
    pub fn new(
        config: Option<&'t Tree<'t>>,
        catalog: Option<&Catalog>,
        release: Release,
        home: &'t Home,
    ) -> Effective<'t> {
        let root_spec = catalog.map(|catalog| catalog.root().on(release));
        Effective {
            home,
            release,
            root_spec,
            config,
            layers: OnceCell::new(),
            platform_holder: root_spec.and_then(|root| root.named("gateway")?.named("platforms")),
            aliases: OnceCell::new(),
            platforms_with_blocks: OnceCell::new(),
            added_toolsets: OnceCell::new(),
            provider_entries: OnceCell::new(),
        }
    }

    pub fn root(&self) -> Setting<'_, 't> {
        Setting::root(self)
    }

    /// The setting under a path of names.
    pub fn at(&self, names: &[&str]) -> Setting<'_, 't> {
        names.iter().fold(self.root(), |section, name| section.get(name))
    }

    pub fn find(&self, path: &[Step]) -> Setting<'_, 't> {
        path.iter().fold(self.root(), |parent, step| parent.step(step))
    }

    /// The value of a variable, as the profile sees it.
    pub fn variable(&self, name: &str) -> Option<String> {
        self.home.variable(name).map(|variable| variable.value)
    }

    /// The provider of the main model.
    pub fn provider(&self) -> Provider<'t> {
        Resolver::new(self, Variables::All).main()
    }

    /// The providers that the user defines.
    pub fn provider_entries(&self) -> &Entries<'t> {
        self.provider_entries.get_or_init(|| Entries::of(self))
    }

    /// What the config says of tools.
    pub fn toolsets(&self) -> Setup {
        let has_tools = |name: &&str| crate::catalog::toolsets::platforms(self.release).any(|known| known == *name);
        let enabled_platforms = self.enabled_platforms().filter(has_tools).map(str::to_owned).collect();
        Setup { enabled_platforms, ..self.toolset_lists() }
    }

    /// The same without the platforms that are enabled, which take far longer to find.
    pub fn toolset_lists(&self) -> Setup {
        let root = self.root();
        let names = toolsets::SECTIONS.into_iter();
        let sections = names.filter_map(|name| Some((name, root.get(name).written_value()?)));
        Setup::read(&Value::map(sections), self.release, &|name| self.variable(name))
    }

    /// The toolsets that MCP servers and plugins bring.
    pub fn added_toolsets(&self) -> &AddedNames<'t> {
        self.added_toolsets.get_or_init(|| AddedNames::of(self))
    }

    /// Each key that is written under a second name, at the top two levels: the setting that it stands for, and the place.
    pub fn aliased(&self) -> impl Iterator<Item = (Setting<'_, 't>, Written<'t>)> {
        self.aliases().iter().map(|alias| (self.find(&alias.main), alias.written))
    }

    /// The roots of the files, the strongest first.
    pub(super) fn layers(&self) -> &[Written<'t>] {
        self.layers.get_or_init(|| {
            let overlay = self.home.overlay().and_then(|overlay| overlay.tree.as_ref().ok());
            let trees = [(File::Overlay, overlay), (File::Config, self.config)];
            trees.into_iter().filter_map(|(file, tree)| Some(Written { file, node: tree?.root() })).collect()
        })
    }

    /// Those at the top two levels, where an alias may stand for a key of another section. Most files have none, and
    /// finding them once is far cheaper than asking the catalogue at every step.
    pub(super) fn aliases(&self) -> &[Alias<'t>] {
        self.aliases.get_or_init(|| {
            let mut found = Vec::new();
            let Some(root) = self.root_spec else { return found };
            for &layer in self.layers() {
                found.extend(aliases_in(layer, root, &[]));
                for entry in layer.node.entries().filter(|entry| entry.value.resolved().kind() == Kind::Map) {
                    let Some(spec) = root.child(entry.name()).filter(|spec| spec.status == Status::Read) else {
                        continue;
                    };
                    found.extend(aliases_in(Written { node: entry.value, ..layer }, spec, &[entry.name().into()]));
                }
            }
            found
        })
    }
}

/// The aliases among the keys of one section.
pub(super) fn aliases_in<'t>(section: Written<'t>, spec: Spec, path: &[Step]) -> Vec<Alias<'t>> {
    let alias = |entry: Entry<'t>| {
        let Status::AliasOf(pattern) = spec.child(entry.name())?.status else { return None };
        let own = KeyPath::from(path).join(entry.name());
        // Deeper down, and in templates, an alias stands beside its main key.
        let main = match path.len() > 1 || pattern.contains(['*', '[', '@']) {
            true => KeyPath::from(path).join(pattern.rsplit('.').next()?),
            false => KeyPath::from_names(pattern.split('.')),
        };
        let dotted = own.to_string();
        let precedence = aliases::precedence(&dotted, pattern);
        let is_read = main != own
            && (section.file != File::Overlay || aliases::is_read_in_overlay(&dotted, precedence, spec.release));
        is_read.then_some(Alias { path: own, main, written: Written { node: entry.value, ..section }, precedence })
    };
    if !spec.traits.contains(Traits::HAS_ALIASES) {
        return Vec::new();
    }
    section.node.resolved().entries().filter_map(alias).collect()
}
