//! Which of a release's parsers refuse a text, and what follows from that.

use crate::catalog::{Quirk, Release};

/// What the parsers of Hermes make of one fault.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    All,
    /// PyYAML's own parser, which the gateway and the scheduler use, and ruamel's. Those in C take it.
    Python,
    /// Those two, and the ones in C too in some surroundings.
    PythonAtLeast,
    /// libyaml, and ruamel's parser in C. Those in Python take it.
    C,
    /// Both of PyYAML's, and ruamel's parser in C.
    AllButPythonRuamel,
    /// Only libyaml takes it.
    AllButLibyaml,
    /// libyaml refuses it, and ruamel reads something else.
    Libyaml,
    /// Both of PyYAML's refuse it, and ruamel may read something else.
    PyYaml,
    /// None: the text is invalid, and the parsers are lenient.
    Tolerated,
    /// None, and next to no other parser either, since JSON is commonly laid out this way.
    ByFew,
    /// It depends on the rest of the file.
    Unknown,
}

/// What happens to the file, from bad to harmless.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Refused,
    MainLoaderRefuses,
    GatewayDropsAtLeast,
    GatewayDrops,
    Unknown,
    Loads,
}

impl Refusal {
    pub fn needs_python_ruamel(self) -> bool {
        matches!(self, Refusal::C | Refusal::AllButPythonRuamel)
    }

    fn with_pyyaml(self, gateway_differs: bool) -> Outcome {
        match self {
            Refusal::All | Refusal::AllButPythonRuamel | Refusal::PyYaml => Outcome::Refused,
            Refusal::C | Refusal::Libyaml => Outcome::MainLoaderRefuses,
            Refusal::Python | Refusal::AllButLibyaml if gateway_differs => Outcome::GatewayDrops,
            Refusal::PythonAtLeast if gateway_differs => Outcome::GatewayDropsAtLeast,
            Refusal::PythonAtLeast | Refusal::Unknown => Outcome::Unknown,
            Refusal::Python | Refusal::AllButLibyaml | Refusal::Tolerated | Refusal::ByFew => Outcome::Loads,
        }
    }

    /// Hermes tries the parser in C and then that in Python, so one of them has to take the whole file.
    fn with_ruamel(self, needs_python: bool) -> Outcome {
        match self {
            Refusal::All | Refusal::AllButLibyaml => Outcome::Refused,
            Refusal::Python | Refusal::PythonAtLeast if needs_python => Outcome::Refused,
            Refusal::PythonAtLeast | Refusal::Libyaml | Refusal::PyYaml | Refusal::Unknown => Outcome::Unknown,
            Refusal::Python | Refusal::C | Refusal::AllButPythonRuamel | Refusal::Tolerated | Refusal::ByFew => {
                Outcome::Loads
            }
        }
    }
}

/// The parsers of the releases that one file may run on.
#[derive(Clone, Copy)]
pub struct Parsers {
    pub release: Release,
    /// The file holds something that ruamel's parser in C refuses.
    pub needs_python_ruamel: bool,
}

impl Parsers {
    /// The worst that happens on any of the releases, and words for those releases if they are not all.
    pub fn outcome(self, refusal: Refusal) -> (Outcome, String) {
        let has = |quirk| self.release.has(quirk);
        let has_own_gateway = self.has_pure_pyyaml();
        let is_past_own_gateway = !self.release.is_within(Quirk::GatewayParsesWithPurePyyaml.range());
        let eras = [
            has_own_gateway.then(|| (refusal.with_pyyaml(true), Quirk::GatewayParsesWithPurePyyaml)),
            (has(Quirk::ParsesWithLibyaml) && is_past_own_gateway)
                .then(|| (refusal.with_pyyaml(false), Quirk::ParsesWithLibyaml)),
            has(Quirk::ParsesWithRuamel)
                .then(|| (refusal.with_ruamel(self.needs_python_ruamel), Quirk::ParsesWithRuamel)),
        ];
        let eras = Vec::from_iter(eras.into_iter().flatten());
        let worst = eras.iter().map(|&(outcome, _)| outcome).min().unwrap_or(Outcome::Unknown);
        let differs = eras.iter().any(|&(outcome, _)| outcome != worst) && worst != Outcome::Unknown;
        let last_like_it = eras.iter().rfind(|&&(outcome, _)| outcome == worst).filter(|_| differs);
        (worst, last_like_it.map_or(String::new(), |(_, quirk)| format!(" (Hermes {})", quirk.range())))
    }

    pub fn has_pure_pyyaml(self) -> bool {
        self.release.has(Quirk::ParsesWithLibyaml) && self.release.has(Quirk::GatewayParsesWithPurePyyaml)
    }
}

/// What Hermes does in place of a config that it cannot load, as words that follow "and".
pub fn fallback(release: Release) -> &'static str {
    match release.has(Quirk::FallsBackToLastGoodCopy) {
        true => "runs on its last good copy if it kept one, or else on its defaults",
        false => "runs on its defaults",
    }
}
