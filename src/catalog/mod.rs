//! The typed model of `rules/`, and look-up by key path.

mod cache;
mod defaults;
mod describe;
mod line;
mod load;
mod model;
pub mod names;
pub mod own_names;
pub mod phrases;
pub mod providers;
mod release;
mod schema;
mod spec;
pub mod toolsets;
pub mod variables;
pub mod vendors;
mod version;

pub use builtin::Quirk;
pub use cache::{load_cached, with_defaults_cached};
pub use defaults::with_defaults;
pub use load::{LoadError, load};
pub use model::{Catalog, Format, Key, Shapes, Status, Traits, Unit, Words};
pub use release::{KnownRelease, Release, stamp_of};
pub use schema::json_schema;
pub use spec::Spec;
pub use version::{Dated, NoVersion, Range, Version};

use crate::yaml::Step;

/// The catalogues in `rules/`, compiled by the build script.
pub mod builtin {
    use super::toolsets::{Toolset, ToolsetKind};
    use super::vendors::{ApiMode, BaseUrl, Vendor};
    use super::{Catalog, Format::*, Key, KnownRelease, Range, Shapes, Status::*, Traits, Unit::*, Version, Words};

    include!(concat!(env!("OUT_DIR"), "/builtin.rs"));
}

impl Shapes {
    pub const TEXT: Shapes = Shapes::STRING.union(Shapes::STRING_ONLY).union(Shapes::CSV);
    pub const BOOLEAN: Shapes = Shapes::BOOL.union(Shapes::BOOL_WORD).union(Shapes::BOOL_ONLY);
    pub const WHOLE: Shapes = Shapes::INT.union(Shapes::INT_ONLY);
    pub const FRACTIONAL: Shapes = Shapes::NUMBER.union(Shapes::NUMBER_ONLY);
    pub const NUMERIC: Shapes = Shapes::WHOLE.union(Shapes::FRACTIONAL);
    pub const COLLECTION: Shapes = Shapes::LIST.union(Shapes::MAP);
}

impl Traits {
    /// The traits that also hold for everything below a key.
    pub const INHERITED: Traits =
        Traits::LITERAL.union(Traits::SECRET).union(Traits::GRANTS).union(Traits::RESTART).union(Traits::PROSE);
}

impl Catalog {
    pub fn root(&self) -> Spec {
        Spec::new(self.root)
    }

    pub fn find(&self, path: &[Step]) -> Option<Spec> {
        self.root().find(path)
    }

    /// The key at `path` or, where the catalogue ends sooner, the last one on the way. Its inherited traits apply.
    pub fn nearest(&self, path: &[Step]) -> Spec {
        let mut spec = self.root();
        for step in path {
            let Some(next) = spec.step(step) else { break };
            spec = next;
        }
        spec
    }

    /// What `name` is in each mapping in which it is read.
    pub fn specs_of(&self, name: &str) -> impl Iterator<Item = Spec> {
        self.places_of(name).filter_map(move |place| {
            let mut spec = self.root();
            for step in place.split('.').filter(|step| !step.is_empty()) {
                spec = spec.child(step.trim_end_matches("[]"))?;
                for _ in step.matches("[]") {
                    spec = spec.item()?;
                }
            }
            spec.child(name)
        })
    }

    /// The paths of the mappings in which `name` is read.
    pub fn places_of(&self, name: &str) -> impl ExactSizeIterator<Item = &'static str> + use<> {
        let rest = &self.places[self.places.partition_point(|&(other, _)| other < name)..];
        rest[..rest.partition_point(|&(other, _)| other == name)].iter().map(|&(_, parent)| parent)
    }
}

impl Key {
    /// Whether a key without a line of its own is a mistake here.
    pub fn is_closed(&self) -> bool {
        self.any_child.is_none() && !self.children.is_empty() && !self.traits.contains(Traits::OPEN)
    }

    /// Whether this release is no earlier than the first that has the key.
    pub fn has_begun(&self, version: Version) -> bool {
        self.since.is_none_or(|since| since <= version)
    }

    /// Whether `text` is among `words`, by this key's rule for letter case.
    pub fn lists(&self, words: Words, text: &str) -> bool {
        let exact = self.traits.contains(Traits::EXACT_CASE);
        words.iter().any(|word| if exact { *word == text } else { word.eq_ignore_ascii_case(text.trim()) })
    }
}
