//! Names that have a meaning to Hermes, from `rules/derived/own_names.json`.

use super::Release;
use super::builtin::OWN_NAMES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OwnName {
    /// A memory provider that comes with Hermes.
    BundledMemory,
    /// A slash command, or an alias of one, that both the CLI and the gateway offer.
    Command,
    /// What a hook or a webhook can be told of.
    HookEvent,
    /// A slash command, or an alias of one, that only the CLI or only the gateway offers.
    OneSidedCommand,
    /// A web backend that extracts no page.
    SearchOnlyBackend,
    /// A variable that is kept from terminal commands.
    WithheldVariable,
}

impl OwnName {
    /// Those of any candidate.
    pub fn all(self, release: Release) -> impl Iterator<Item = &'static str> {
        let known =
            OWN_NAMES.iter().filter(move |(kind, _, range)| *kind == self && release.first_in(*range).is_some());
        known.map(|(_, name, _)| *name)
    }

    /// Whether any candidate has this name.
    pub fn has(self, name: &str, release: Release) -> bool {
        let rest = &OWN_NAMES[OWN_NAMES.partition_point(|&(_, own, _)| own < name)..];
        let mut namesakes = rest.iter().take_while(|&&(_, own, _)| own == name);
        namesakes.any(|&(kind, _, range)| kind == self && release.first_in(range).is_some())
    }
}
