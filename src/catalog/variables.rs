//! What Hermes knows of each variable: from `rules/derived/variables.json`, `rules/variables.toml`, the `env` of its
//! keys, and its vendors.

use super::builtin::{OVERRIDDEN_KEYS, VARIABLE_NOTES, VARIABLES};
use super::vendors::{self, Vendor};
use super::{Format, Key, Range, Release, Shapes, Version, Words};

bitflags::bitflags! {
    /// What Hermes's code shows of a name. One without any sign merely stands there, and may be read in some other way.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Signs: u8 {
        const READ = 1;
        /// In the lists from which Hermes offers variables and mends a `.env`.
        const LISTED = 1 << 1;
        const SECRET = 1 << 2;
        const SWITCH = 1 << 3;
        const WHOLE = 1 << 4;
        const NUMBER = 1 << 5;
        /// A reader takes `true`, but not `on`.
        const LACKS_ON = 1 << 6;
        const LACKS_OFF = 1 << 7;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Text,
    Switch,
    Whole,
    Number,
    Url,
    Timezone,
    /// One of the values of its key.
    Choice,
    /// One word that a service has issued.
    Credential,
    NumericIds,
    MatrixUsers,
    SlackUsers,
    DiscordToken,
    SlackAppToken,
    SlackBotToken,
    TelegramToken,
}

impl Form {
    pub fn describe(self) -> &'static str {
        match self {
            Form::Text => "any text",
            Form::Switch => "true or false",
            Form::Whole => "a whole number",
            Form::Number => "a number",
            Form::Url => "a URL, such as https://example.com",
            Form::Timezone => "the name of a time zone, such as Europe/Berlin",
            Form::Choice => "one of a few words",
            Form::Credential => "one key or token",
            Form::NumericIds => "numeric IDs, separated by commas",
            Form::MatrixUsers => "IDs such as @name:server, separated by commas",
            Form::SlackUsers => "member IDs such as U01ABC2DEF3, separated by commas",
            Form::DiscordToken => "the token from the Bot page of Discord's developer portal",
            Form::SlackAppToken => "an app token, which begins with xapp-",
            Form::SlackBotToken => "a bot token, which begins with xoxb-",
            Form::TelegramToken => "the whole token from BotFather: the bot's number, a colon and the rest",
        }
    }

    pub fn is_token(self) -> bool {
        use Form::*;
        matches!(self, Credential | DiscordToken | SlackAppToken | SlackBotToken | TelegramToken)
    }
}

/// A line of `rules/variables.toml`, which explains the fields.
pub struct Note {
    pub name: &'static str,
    pub doc: Option<&'static str>,
    pub form: Option<Form>,
    pub mistaken: Words,
    pub key: Option<&'static str>,
    pub lifts: Option<&'static str>,
    pub keeps: Option<&'static str>,
    pub wins: Option<&'static str>,
    pub disables: Option<&'static str>,
    pub instead: Option<&'static str>,
}

pub fn notes() -> &'static [Note] {
    VARIABLE_NOTES
}

pub fn note(name: &str) -> Option<&'static Note> {
    notes().iter().find(|note| note.name == name)
}

/// The signs of a name on each range of releases whose code has it, oldest first.
pub fn history(name: &str) -> impl Iterator<Item = (Range, Signs)> {
    let rest = &VARIABLES[VARIABLES.partition_point(|(other, ..)| *other < name)..];
    rest.iter().take_while(move |(other, ..)| *other == name).map(|&(_, range, signs)| (range, signs))
}

/// Those on any candidate. `None` if the code of none has the name.
pub fn signs(name: &str, release: Release) -> Option<Signs> {
    let among_candidates = history(name).filter(|(range, _)| release.first_in(*range).is_some());
    among_candidates.map(|(_, signs)| signs).reduce(Signs::union)
}

pub fn has_sign(name: &str, sign: Signs, release: Release) -> bool {
    signs(name, release).is_some_and(|signs| signs.contains(sign))
}

/// Whether some release is known to take this for a variable, or people do.
pub fn is_known(name: &str) -> bool {
    history(name).any(|(_, signs)| !signs.is_empty())
        || note(name).is_some()
        || overridden_key(name, Release::default()).is_some()
}

/// Whether a candidate is known to read it.
pub fn is_read(name: &str, release: Release) -> bool {
    match signs(name, release) {
        Some(signs) if signs.contains(Signs::READ) => true,
        _ if note(name).is_some_and(|note| note.instead.is_some()) => false,
        Some(signs) => {
            !signs.is_empty() || overridden_key(name, release).is_some() || vendor_of(name, release).is_some()
        }
        None => false,
    }
}

/// All that a candidate is known to read, sorted.
pub fn all(release: Release) -> Vec<&'static str> {
    let mut names = Vec::from_iter(VARIABLES.iter().map(|&(name, ..)| name));
    names.dedup();
    names.retain(|name| is_read(name, release));
    names
}

/// Whether a candidate may put this name together, as it does `AUXILIARY_VISION_MODEL`.
pub fn may_be_composed(name: &str, release: Release) -> bool {
    let patterns = VARIABLES.iter().filter_map(|(pattern, range, _)| Some((pattern.split_once('*')?, *range)));
    let mut fitting = patterns.filter(|((start, end), _)| name.starts_with(start) && name.ends_with(end));
    fitting.any(|(_, range)| release.first_in(range).is_some())
}

/// The built-in provider that takes its key or its address from this variable.
pub fn vendor_of(name: &str, release: Release) -> Option<&'static Vendor> {
    vendors::all(release).find(|vendor| vendor.variables.contains(&name) || vendor.address_variable == Some(name))
}

/// The key that the variable overrides on some release, with the shortest of its paths and its facts on `release`.
pub fn overridden_key(name: &str, release: Release) -> Option<(&'static str, &'static Key)> {
    let index = OVERRIDDEN_KEYS.binary_search_by_key(&name, |(variable, ..)| variable).ok()?;
    let (_, path, key) = OVERRIDDEN_KEYS[index];
    Some((path, key.at(release.newest())))
}

pub fn form(name: &str, release: Release) -> Form {
    if !is_read(name, release) {
        return Form::Text;
    }
    let stated = note(name).and_then(|note| note.form);
    stated
        .or_else(|| form_in_code(name, release))
        .or_else(|| form_of_key(name, release))
        .unwrap_or_else(|| form_of_name(name))
}

fn form_in_code(name: &str, release: Release) -> Option<Form> {
    let signs = signs(name, release.only_newest())?;
    let forms = [(Signs::NUMBER, Form::Number), (Signs::WHOLE, Form::Whole), (Signs::SWITCH, Form::Switch)];
    forms.into_iter().find(|(sign, _)| signs.contains(*sign)).map(|(_, form)| form)
}

fn form_of_key(name: &str, release: Release) -> Option<Form> {
    let (_, key) = overridden_key(name, release)?;
    // Later releases may let plugins add to the values.
    let had_values =
        || overridden_key(name, Release::named(Version::OLDEST)).is_some_and(|(_, key)| !key.values.is_empty());
    match key.format {
        Some(Format::Url) => Some(Form::Url),
        Some(Format::Timezone) => Some(Form::Timezone),
        _ if !key.values.is_empty() || had_values() => Some(Form::Choice),
        _ if key.shapes.is_empty() => None,
        _ if Shapes::NUMERIC.contains(key.shapes) => Some(Form::Number),
        _ => Shapes::BOOLEAN.contains(key.shapes).then_some(Form::Switch),
    }
}

fn form_of_name(name: &str) -> Form {
    match name.rsplit('_').next() {
        Some("URL") => Form::Url,
        Some("PORT") => Form::Whole,
        Some("TOKEN") => Form::Credential,
        _ if name.ends_with("_API_KEY") => Form::Credential,
        _ if name.ends_with("_ALLOW_ALL_USERS") => Form::Switch,
        _ => Form::Text,
    }
}
