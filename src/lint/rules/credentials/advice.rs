//! What to do about a variable that is not set.

use crate::catalog::{names, variables};
use crate::lint::{Diagnostic, closest};
use crate::model::{Effective, File, Home, Place};
use crate::secret;

/// Words that say what a variable holds, and not whose it is.
const GENERIC_WORDS: [&str; 13] =
    ["ACCESS", "AI", "API", "APIKEY", "AUTH", "BASE", "BOT", "FREE", "KEY", "SEARCH", "SECRET", "TOKEN", "URL"];

/// Each finding looks through the names in `.env`, so this bound keeps the time linear.
const MOST_NAMES: usize = 1000;

/// A variable that is wanted.
pub struct Wanted<'a> {
    pub name: &'a str,
    /// What its service is called, of which people make up a name.
    pub services: &'a [&'a str],
    /// Variables that look like it, and have a job of their own.
    pub companions: &'a [&'a str],
}

impl<'a> Wanted<'a> {
    pub fn named(name: &'a str) -> Self {
        Wanted { name, services: &[], companions: &[] }
    }

    /// The variable in `.env` that was most likely meant as this one.
    pub fn misnamed<'h>(&self, effective: &Effective<'h>) -> Option<&'h str> {
        let home = effective.home;
        let is_candidate = |name: &&str| {
            *name != self.name && !self.companions.contains(name) && is_safe_to_show(name) && has_value(home, name)
        };
        let written = Vec::from_iter(home.dotenv_names().take(MOST_NAMES).filter(is_candidate));
        let is_read = |name: &&str| variables::is_read(name, effective.release);
        let owners = Vec::from_iter(self.services.iter().chain([&self.name]).map(|name| owner(name)));
        let is_alike = |name: &&str| {
            names::ends_in_secret_word(name) == names::ends_in_secret_word(self.name)
                && owners.iter().any(|own| !own.is_empty() && *own == owner(name))
        };
        // Two variables of one's own that differ by a digit are two keys.
        let digits = |name: &str| name.replace(|char: char| !char.is_ascii_digit(), "");
        let near = written.iter().copied().filter(|name| !is_read(name) && digits(name) == digits(self.name));
        closest(self.name, near).or_else(|| written.iter().copied().filter(is_alike).min())
    }

    /// Whether the files show that the user meant to give it.
    pub fn is_attempted(&self, effective: &Effective) -> bool {
        self.misnamed(effective).is_some() || self.place_in_root(effective.home).is_some()
    }

    fn place_in_root<'h>(&self, home: &'h Home) -> Option<(&'h Home, Place)> {
        let root = home.root().filter(|root| has_value(root, self.name))?;
        Some((root, root.variable(self.name)?.place?))
    }

    /// Adds the next step to a finding in `file`.
    pub fn advise(&self, effective: &Effective, file: File, finding: Diagnostic) -> Diagnostic {
        let (home, name) = (effective.home, self.name);
        let misnamed = self.misnamed(effective).and_then(|other| Some((other, home.variable(other)?.place?)));
        if let Some((other, place)) = misnamed {
            let finding = finding.help(format!(".env has {other}; if that is the one, name it {name}"));
            return match home.locate(place) {
                Some(location) if place.file != file => finding.elsewhere(location, "this has another name"),
                _ => finding.related(place.span, "this has another name"),
            };
        }
        match self.place_in_root(home).and_then(|(root, place)| root.locate(place)) {
            Some(location) => finding.elsewhere(location, "the default profile has it").help(format!(
                "set {name} in this profile's .env, since it inherits nothing from the default profile's"
            )),
            None => finding.help(format!("set {name} in .env")),
        }
    }
}

fn has_value(home: &Home, name: &str) -> bool {
    home.variable(name).is_some_and(|variable| variable.place.is_some() && !variable.value.is_empty())
}

/// `ACME` for `ACME_API_KEY`, for `acme_token` and for `acme-ai`.
fn owner(name: &str) -> String {
    name.to_uppercase().split(['_', '-', '.']).filter(|word| !GENERIC_WORDS.contains(word)).collect()
}

/// A key that was pasted in place of a name has letters of both cases, or more digits than a name has.
pub fn is_safe_to_show(name: &str) -> bool {
    let is_one_case =
        names::is_upper_case(name) || (names::is_variable(&name.to_uppercase()) && name == name.to_lowercase());
    is_one_case
        && name.len() <= 64
        && name.bytes().filter(u8::is_ascii_digit).count() <= 4
        && secret::scrub(name) == name
}
