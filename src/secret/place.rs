//! What a value is, going by where it stands.

use super::shape;
use crate::catalog::{Catalog, Format, Shapes, Spec, Traits, names};

/// A name that the catalogue has in many places is judged by this many of them.
const MOST_PLACES: usize = 8;

/// How closely a text that is shown is searched for credentials inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reading {
    /// A prompt or a message. Only credentials of a known format count, and those in URLs.
    Prose,
    /// A model, a voice, a user or a path. What follows a label such as `--token` counts too.
    Setting,
    /// A command, a comment or an unknown key. Whatever looks random counts too.
    Unknown,
}

/// From the most open to the most secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    Shown(Reading),
    /// The name of a variable goes here, so anything else is likely its value.
    VariableName,
    /// Variables or headers. Each is hidden, unless it is known to be a plain setting.
    Variables,
    /// Credentials by name. The names are shown.
    Credentials,
    /// One credential. It is hidden whole, even if its punctuation makes it a list or a mapping.
    Secret,
}

impl Place {
    pub const UNKNOWN: Place = Place::Shown(Reading::Unknown);

    /// Whether a scalar in this place is hidden whole.
    pub fn hides(self, value: &str) -> bool {
        match self {
            Place::Shown(_) => false,
            Place::VariableName => !shape::is_variable_name(value),
            Place::Variables | Place::Credentials | Place::Secret => !shape::is_harmless(value),
        }
    }
}

/// The text of a scalar, and `None` for a collection.
pub type Scalar<'a> = Option<&'a str>;

/// The place of a key that has a line of its own in the catalogue.
pub fn of_listed_key(name: &str, value: Scalar, spec: Spec) -> Place {
    if spec.key.traits.contains(Traits::NO_SECRET) {
        return Place::UNKNOWN;
    }
    if spec.key.traits.contains(Traits::SECRET) {
        return if spec.shapes.intersects(Shapes::COLLECTION) { Place::Variables } else { Place::Secret };
    }
    // A catalogue of the user's may lack its marks, so the name counts unless the catalogue explains the value.
    if spec.key.traits.contains(Traits::TELLING_NAME) && !explains(spec, value) {
        let place = of_name(name, value);
        if place > Place::UNKNOWN {
            return place;
        }
    }
    if names::is_command(name) {
        return Place::UNKNOWN;
    }
    let is_telling = spec.key.traits.contains(Traits::TELLING_NAME);
    of_spec(spec).unwrap_or_else(|| if is_telling { of_name(name, value) } else { of_plain_name(name) })
}

/// The place of an entry whose name the user chooses. A secret key can slide in among those.
pub fn of_chosen_key(name: &str, value: Scalar, spec: Spec) -> Place {
    let place = of_spec(spec).unwrap_or_else(|| of_name(name, value));
    let is_sentence = place == Place::Shown(Reading::Prose) && value.is_some_and(|text| text.trim().contains(' '));
    // The names of Hermes's own keys have no dashes.
    let is_nickname = name.contains('-') && !names::is_header(name) && place != Place::UNKNOWN;
    if is_sentence || is_nickname || explains(spec, value) {
        return place;
    }
    let by_name = of_name(name, value);
    if by_name > Place::UNKNOWN { by_name } else { place }
}

fn explains(spec: Spec, value: Scalar) -> bool {
    let Some(text) = value else { return !spec.children.is_empty() };
    let is_amount = spec.shapes.intersects(Shapes::NUMERIC) && !spec.shapes.intersects(Shapes::TEXT);
    spec.lists(spec.values, text) || spec.lists(spec.synonyms, text) || (is_amount && shape::is_number(text))
}

/// `None` where only the name can tell.
fn of_spec(spec: Spec) -> Option<Place> {
    let format = spec.format.or(spec.item.and_then(|item| item.format));
    if format == Some(Format::EnvName) {
        Some(Place::VariableName)
    } else if spec.traits.contains(Traits::PROSE) {
        Some(Place::Shown(Reading::Prose))
    } else if format == Some(Format::Url) || !spec.values.is_empty() {
        Some(Place::UNKNOWN)
    } else if spec.shapes.intersects(Shapes::TEXT | Shapes::LIST) {
        Some(Place::Shown(Reading::Setting))
    } else if spec.children.is_empty() {
        None
    } else {
        Some(Place::UNKNOWN)
    }
}

/// The place of a key that the catalogue does not have here, though it may have it elsewhere.
pub fn of_unlisted_key(name: &str, value: Scalar, catalog: Option<&Catalog>) -> Place {
    // A dotted key is meant as a path.
    if let Some((parents, last)) = name.rsplit_once('.') {
        let is_variable = parents.split('.').any(names::is_container);
        return if is_variable { of_variable(last, value) } else { of_unlisted_key(last, value, catalog) };
    }
    let elsewhere = catalog.into_iter().flat_map(|catalog| catalog.specs_of(name)).take(MOST_PLACES);
    let places: Vec<Place> = elsewhere.map(|spec| of_listed_key(name, value, spec)).collect();
    let Some(&strictest) = places.iter().max() else { return of_name(name, value) };
    if value.is_none() {
        // Hermes's `secrets` holds settings, but a plugin's may hold what it says.
        return strictest.max(of_name(name, value));
    }
    let setting = Place::Shown(Reading::Setting);
    if strictest == Place::UNKNOWN && places.contains(&setting) { setting } else { strictest }
}

/// The place of an entry of `env` or `headers`, or of one that seems to have slid out of there.
pub fn of_variable(name: &str, value: Scalar) -> Place {
    match value {
        Some(text) if shape::is_plain_setting(name, text) => Place::Shown(Reading::Setting),
        Some(_) if names::is_secret(name) => Place::Secret,
        _ => Place::Variables,
    }
}

fn of_name(name: &str, value: Scalar) -> Place {
    if names::is_secret(name) {
        return match value {
            None => Place::Credentials,
            Some(text) if names::may_name_a_file(name) && shape::is_path(text) => Place::UNKNOWN,
            Some(_) => Place::Secret,
        };
    }
    // `max_tokens` is an amount.
    if names::is_secret_plural(name) && !value.is_some_and(|text| text.starts_with(|char: char| char.is_ascii_digit()))
    {
        return Place::Credentials;
    }
    if names::is_container(name) { Place::Variables } else { of_plain_name(name) }
}

/// For a name that suggests no secret.
fn of_plain_name(name: &str) -> Place {
    if names::names_a_variable(name) {
        Place::VariableName
    } else if names::is_prose(name) {
        Place::Shown(Reading::Prose)
    } else if names::is_ordinary(name) {
        Place::Shown(Reading::Setting)
    } else {
        Place::UNKNOWN
    }
}
