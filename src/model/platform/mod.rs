//! A chat platform or listener as its adapter gets it (`load_gateway_config`).
//!
//! A platform has up to four blocks, each with an `extra`. Hermes merges the three nested ones. Some keys it takes from
//! the first block that exists, which is called the chosen one here.

pub mod access;
pub mod adapters;
mod enabled;
mod needs;
pub mod resets;
mod route;
mod sections;

use std::cell::LazyCell;

use indexmap::IndexSet;

pub use self::enabled::is_true;
use self::route::Route;
pub use self::route::key_before_variable;
pub(super) use self::sections::resolve_section;
use super::{Effective, File, Setting, Variable, Written};
use crate::catalog::{Quirk, Spec};
use crate::yaml::{KeyPath, Step, Value};

/// Where a block stands, in the order in which one is chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    /// `NAME`
    Root,
    /// `gateway.platforms.NAME`
    Gateway,
    /// `platforms.NAME`
    Platforms,
    /// `gateway.NAME`, which is never chosen.
    Short,
}

impl Block {
    const ALL: [Block; 4] = [Block::Root, Block::Gateway, Block::Platforms, Block::Short];

    /// The path of the mapping that holds such blocks.
    fn holder(self) -> &'static [&'static str] {
        match self {
            Block::Root => &[],
            Block::Gateway => &["gateway", "platforms"],
            Block::Platforms => &["platforms"],
            Block::Short => &["gateway"],
        }
    }
}

/// A mapping in which a platform's keys can stand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Own(Block),
    Extra(Block),
    /// The root of the config.
    TopLevel,
}

impl Slot {
    fn all() -> impl Iterator<Item = Slot> {
        Block::ALL.into_iter().flat_map(|block| [Slot::Own(block), Slot::Extra(block)])
    }
}

pub struct Platform<'e, 't> {
    pub name: &'static str,
    effective: &'e Effective<'t>,
    /// Each block as the files write it, in the order of [`Block::ALL`].
    blocks: [Setting<'e, 't>; 4],
}

/// What becomes of the places that write one key.
#[derive(Default)]
struct Resolution<'e, 't> {
    winner: Option<(Slot, Setting<'e, 't>)>,
    /// Hermes would have read these, but for the winner.
    outranked: Vec<(Slot, Setting<'e, 't>)>,
    /// Hermes would have read these, had their block been chosen.
    left_behind: Vec<(Slot, Setting<'e, 't>)>,
    /// Hermes never reads the key there.
    misplaced: Vec<(Slot, Setting<'e, 't>)>,
}

/// A value that stands in a place for its key, and does not reach the adapter.
#[derive(Clone, Copy)]
pub enum Ignored<'t> {
    /// A stronger place has the key too.
    Outranked(Written<'t>),
    /// It is read only from the chosen block, and stands in another.
    LeftBehind(Written<'t>),
}

impl<'t> Effective<'t> {
    /// `None` unless the platform comes with Hermes.
    pub fn platform(&self, name: &str) -> Option<Platform<'_, 't>> {
        self.platform_holder?.named(name)?;
        let name = self.platform_names().find(|&known| known == name)?;
        Some(self.platform_in(&self.holders(), name))
    }

    /// The platforms that have a block.
    pub fn platforms(&self) -> Vec<Platform<'_, 't>> {
        let holders = LazyCell::new(|| self.holders());
        let names = self.platforms_with_blocks.get_or_init(|| {
            let maps = Vec::from_iter(holders.iter().filter(|holder| holder.is_map()));
            let has_block = |name: &&str| maps.iter().any(|holder| holder.plain_child(name).is_map());
            self.platform_names().filter(has_block).collect()
        });
        names.iter().map(|name| self.platform_in(&holders, name)).collect()
    }

    /// Every platform that comes with Hermes.
    pub fn all_platforms(&self) -> impl Iterator<Item = Platform<'_, 't>> {
        let holders = self.holders();
        self.platform_names().map(move |name| self.platform_in(&holders, name))
    }

    /// The platforms that the gateway connects to, with or without a block.
    pub fn enabled_platforms(&self) -> impl Iterator<Item = &'static str> {
        self.all_platforms().filter(Platform::is_enabled).map(|platform| platform.name)
    }

    /// The platforms that come with Hermes.
    pub fn platform_names(&self) -> impl Iterator<Item = &'static str> {
        self.platform_holder.into_iter().flat_map(|holder| holder.children).map(|&(name, _)| name)
    }

    /// The mappings that hold blocks, in the order of [`Block::ALL`].
    fn holders(&self) -> [Setting<'_, 't>; 4] {
        let root = self.root();
        let (gateway, platforms) = (root.plain_child("gateway"), root.plain_child("platforms"));
        [root, gateway.plain_child("platforms"), platforms, gateway]
    }

    fn platform_in<'e>(&'e self, holders: &[Setting<'e, 't>; 4], name: &'static str) -> Platform<'e, 't> {
        Platform { name, effective: self, blocks: holders.each_ref().map(|holder| holder.plain_child(name)) }
    }

    /// The platform and slot that the mapping at `path` is.
    fn slot_at(&self, path: &[Step]) -> Option<(Platform<'_, 't>, Slot)> {
        for block in Block::ALL {
            let holder = block.holder();
            if !path.iter().zip(holder).all(|(step, name)| step.name() == Some(name)) {
                continue;
            }
            let (name, slot) = match path.get(holder.len()..) {
                Some([Step::Name(name)]) => (name, Slot::Own(block)),
                Some([Step::Name(name), Step::Name(extra)]) if extra == "extra" => (name, Slot::Extra(block)),
                _ => continue,
            };
            if let Some(platform) = self.platform(name) {
                return Some((platform, slot));
            }
        }
        None
    }
}

/// The setting under `key` in the mapping at `section`, if that is a place of a key that a platform's adapter gets.
pub(super) fn resolve_key<'e, 't>(
    effective: &'e Effective<'t>,
    section: &[Step],
    key: &Step,
) -> Option<Setting<'e, 't>> {
    let (platform, slot) = effective.slot_at(section)?;
    let key = key.name()?;
    // As elsewhere, who asks for a misplaced key gets what is written there, and a finding says that it is not read.
    if platform.spec(slot, key).is_none() && platform.mapping(slot).plain_child(key).origin().is_some() {
        return None;
    }
    platform.setting(slot, key)
}

/// The platform and key for such a place.
pub(super) fn adapter_key<'e, 't, 'p>(
    effective: &'e Effective<'t>,
    path: &'p [Step],
) -> Option<(Platform<'e, 't>, &'p str)> {
    let (Step::Name(key), section) = path.split_last()? else { return None };
    let (platform, slot) = effective.slot_at(section)?;
    platform.main_spec(slot, key)?;
    Some((platform, key))
}

impl<'e, 't> Platform<'e, 't> {
    /// What the files give the adapter for a key, whichever block has it, and whether or not under `extra`.
    pub fn get(&self, key: &str) -> Setting<'e, 't> {
        let own = Slot::Own(Block::Platforms);
        self.setting(own, key).unwrap_or_else(|| self.effective.find(&self.path(own).join(key)))
    }

    /// The variable that the adapter takes in place of that.
    pub fn variable(&self, key: &str) -> Option<Variable> {
        self.effective.home.variable(self.variable_name(key)?).filter(|variable| !variable.value.is_empty())
    }

    pub fn has_block(&self) -> bool {
        self.blocks.iter().any(Setting::is_map)
    }

    /// Whether any block has the key. Far cheaper than to resolve it.
    pub fn writes(&self, key: &str) -> bool {
        has_key(self.blocks.iter().flat_map(Setting::sources), key)
    }

    /// The block from which a key is read if it is not merged: its path, and its place if the files have it.
    pub fn block_for(&self, key: &str) -> (KeyPath, Option<Written<'t>>) {
        let chosen = self.chosen().unwrap_or(Block::Platforms);
        let block = if key == route::ONLY_UNDER_GATEWAY { Block::Gateway } else { chosen };
        (self.path(Slot::Own(block)), self.blocks[block as usize].origin())
    }

    /// Whether the key stands in the chosen block itself, where the adapter's hook finds it.
    pub fn is_in_chosen_block(&self, key: &str) -> bool {
        self.chosen().is_some_and(|block| self.blocks[block as usize].plain_child(key).is_set())
    }

    /// Each value that does not reach the adapter because of another block, or of its twin in or outside `extra`.
    pub fn ignored(&self) -> Vec<(&'t str, Ignored<'t>)> {
        let mut ignored = Vec::new();
        for key in self.contested_keys() {
            let resolution = self.resolve(key);
            ignored.extend(sources(&resolution.outranked).map(|written| (key, Ignored::Outranked(written))));
            ignored.extend(sources(&resolution.left_behind).map(|written| (key, Ignored::LeftBehind(written))));
        }
        ignored
    }

    fn chosen(&self) -> Option<Block> {
        Block::ALL.into_iter().find(|&block| block != Block::Short && self.blocks[block as usize].is_map())
    }

    fn path(&self, slot: Slot) -> KeyPath {
        match slot {
            Slot::Own(block) => KeyPath::from_names(block.holder().iter().copied().chain([self.name])),
            Slot::Extra(block) => self.path(Slot::Own(block)).join("extra"),
            Slot::TopLevel => KeyPath::default(),
        }
    }

    fn mapping(&self, slot: Slot) -> Setting<'e, 't> {
        match slot {
            Slot::Own(block) => self.blocks[block as usize].clone(),
            Slot::Extra(block) => self.blocks[block as usize].plain_child("extra"),
            Slot::TopLevel => self.effective.root(),
        }
    }

    /// The key in one slot, if Hermes reads it there.
    fn spec(&self, slot: Slot, key: &str) -> Option<Spec> {
        let read = |section: Spec, name: &str| Some(section.below(section.named(name)?)).filter(|spec| spec.is_read());
        let root = self.effective.root_spec?;
        let section = match slot {
            Slot::Own(block) => read(block.holder().iter().try_fold(root, |spec, name| read(spec, name))?, self.name)?,
            Slot::Extra(block) => self.spec(Slot::Own(block), "extra")?,
            Slot::TopLevel => root,
        };
        read(section, key)
    }

    /// The key under `platforms`. `None` if what is asked for in `slot` is not among the keys that the adapter gets.
    fn main_spec(&self, slot: Slot, key: &str) -> Option<Spec> {
        let own = self.spec(Slot::Own(Block::Platforms), key);
        let extra = self.spec(Slot::Extra(Block::Platforms), key);
        match slot {
            _ if key == "extra" => None,
            // Some adapters have a `token` of their own under `extra`.
            Slot::Extra(_) if route::is_field(key) && own.is_some() && extra.is_some() => None,
            _ => own.or(extra),
        }
    }

    fn setting(&self, slot: Slot, key: &str) -> Option<Setting<'e, 't>> {
        let main_spec = self.main_spec(slot, key)?;
        let Resolution { winner, outranked, left_behind, misplaced } = self.resolve(key);
        let losers = [outranked, left_behind, misplaced].into_iter().flatten().map(|(_, loser)| loser);
        let spec = self.spec(slot, key).unwrap_or(main_spec);
        let path = self.path(slot).join(key);
        let winner = winner.map(|(slot, winner)| self.with_merged_pin(slot, key, winner));
        Some(Setting::resolved(self.effective, path, spec, self.default(key), winner, losers))
    }

    /// A mapping that the overlay pins in a nested `extra` is merged into the one that wins among those (`_apply_managed_extra`).
    fn with_merged_pin(&self, slot: Slot, key: &str, winner: Setting<'e, 't>) -> Setting<'e, 't> {
        let is_pinned = winner.is_map() && winner.origin().is_some_and(|origin| origin.file == File::Overlay);
        if !is_pinned
            || self.effective.release.has(Quirk::PlatformBlockBeatsExtra)
            || !route::NESTED_EXTRAS.contains(&slot)
        {
            return winner;
        }
        match self.first_written(&route::NESTED_EXTRAS, key) {
            Some((strongest, below)) if strongest != slot => winner.pinned_over(&below),
            _ => winner,
        }
    }

    /// The catalogue gives a default in one slot only.
    fn default(&self, key: &str) -> Option<Value> {
        Slot::all().find_map(|slot| self.spec(slot, key)?.default_value())
    }

    /// The variable that wins over the key, which the catalogue too may give in one slot only.
    fn winning_variable(&self, key: &str) -> Option<&'static str> {
        Slot::all().find_map(|slot| self.spec(slot, key)?.env)
    }

    pub(super) fn variable_name(&self, key: &str) -> Option<&'static str> {
        let marked = self.winning_variable(key);
        let fallback = match self.name {
            // `_apply_env_overrides` reads the variables of a listener only if a variable enables it.
            "webhook" if self.lacks_switch_for_variables() => return None,
            "api_server" if !self.has_credentials() => marked?,
            _ if marked.is_some() => return marked,
            _ => route::fallback_variable(self.name, key)?,
        };
        match self.first_written(&Route::of(self, key).extra, key) {
            // The API server takes even null as its key.
            Some((_, value)) if !is_null(&value) || key == "key" => None,
            _ => Some(fallback),
        }
    }

    fn resolve(&self, key: &str) -> Resolution<'e, 't> {
        let mut resolution = Resolution::default();
        let is_at_top = || self.effective.layers().iter().any(|root| root.value().entry(key).is_some());
        let shadowed = self.blocks.iter().flat_map(Setting::shadows);
        if !self.writes(key) && !has_key(shadowed, key) && !is_at_top() {
            return resolution;
        }
        let route = Route::of(self, key);
        for stage in route.stages() {
            let Some((slot, written)) = self.first_written(stage.slots, key) else { continue };
            // To an adapter null is no value, and neither is an empty variable, so it looks further.
            let is_value = if stage.is_variable { written.is_set() } else { !is_null(&written) };
            resolution.winner = Some((slot, written));
            if is_value {
                break;
            }
        }
        for slot in Slot::all() {
            let written = self.mapping(slot).plain_child(key);
            let is_winner = resolution.winner.as_ref().is_some_and(|&(winner, _)| winner == slot);
            if is_winner || (written.origin().is_none() && written.shadows().is_empty()) {
                continue;
            }
            if self.spec(slot, key).is_none() {
                resolution.misplaced.push((slot, written));
            } else if route.stages().any(|stage| stage.slots.contains(&slot)) {
                resolution.outranked.push((slot, written));
            } else {
                resolution.left_behind.push((slot, written));
            }
        }
        resolution
    }

    fn first_written(&self, slots: &[Slot], key: &str) -> Option<(Slot, Setting<'e, 't>)> {
        for &slot in slots {
            let written = self.mapping(slot).plain_child(key);
            if written.origin().is_some() && self.spec(slot, key).is_some() {
                return Some((slot, written));
            }
        }
        None
    }

    /// The adapter's keys that these slots write.
    fn keys_in(&self, slots: impl Iterator<Item = Slot>) -> IndexSet<&'t str> {
        let mut keys = IndexSet::new();
        for slot in slots {
            for source in self.mapping(slot).sources() {
                let names = source.value().entries().map(|entry| entry.name());
                keys.extend(names.filter(|name| self.main_spec(slot, name).is_some()));
            }
        }
        keys
    }

    /// A key that stands only in the chosen block, outside `extra`, has no rival. Most keys do.
    fn contested_keys(&self) -> IndexSet<&'t str> {
        let chosen = self.chosen().map(Slot::Own);
        let mut keys = self.keys_in(Slot::all().filter(|&slot| Some(slot) != chosen));
        let exception = route::ONLY_UNDER_GATEWAY;
        if self.writes(exception) && self.spec(Slot::Own(Block::Platforms), exception).is_some() {
            keys.insert(exception);
        }
        keys
    }
}

fn has_key<'w, 't: 'w>(mut blocks: impl Iterator<Item = &'w Written<'t>>, key: &str) -> bool {
    blocks.any(|block| block.value().get(key).is_some() || block.value().at(&["extra", key]).is_some())
}

fn is_null(setting: &Setting) -> bool {
    setting.node().is_some_and(|node| node.is_null())
}

fn sources<'t>(places: &[(Slot, Setting<'_, 't>)]) -> impl Iterator<Item = Written<'t>> {
    places.iter().flat_map(|(_, setting)| setting.sources()).copied()
}
