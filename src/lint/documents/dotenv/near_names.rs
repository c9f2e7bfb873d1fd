//! The variable of Hermes's that an unknown name was meant as.
//!
//! People keep their own keys in `.env`, and `NASA_API_KEY` is no slip for `EXA_API_KEY`, so names are compared by words.

use crate::catalog::variables;
use crate::lint::spelling::same_but_for_style;

/// Endings that people take for one another.
const LIKE_ENDINGS: [&[&str]; 4] = [
    &["_API_KEY", "_BOT_TOKEN", "_ACCESS_TOKEN", "_API_TOKEN", "_TOKEN", "_KEY"],
    &["_BASE_URL", "_API_BASE", "_API_URL", "_URL"],
    &["_ALLOWED_USERS", "_ALLOWED_USER_IDS", "_ALLOWED_IDS", "_ALLOW_USERS", "_ALLOWLIST", "_ALLOW_FROM"],
    &["_HOME_CHANNEL", "_HOME_CHANNEL_ID", "_HOME_CHAT", "_HOME_CHAT_ID"],
];

/// `known` is sorted.
pub fn meant(name: &str, known: &[&'static str]) -> Option<&'static str> {
    let find = |name: &str| known.binary_search(&name).ok().map(|index| known[index]);
    if let Some(note) = variables::notes().iter().find(|note| note.mistaken.contains(&name)) {
        return find(note.name);
    }
    let upper = name.to_uppercase();
    let bare = upper.strip_prefix("HERMES_").unwrap_or(&upper);
    let with_other_ending = LIKE_ENDINGS.iter().find_map(|endings| {
        let stem = endings.iter().find_map(|ending| upper.strip_suffix(ending))?;
        endings.iter().find_map(|ending| find(&format!("{stem}{ending}")))
    });
    let near = || known.iter().copied().filter(|other| other.len().abs_diff(upper.len()) <= 2);
    find(&upper)
        .or_else(|| find(bare))
        .or(with_other_ending)
        .or_else(|| near().find(|other| has_one_typo(&upper, other) || same_but_for_style(&upper, other)))
}

fn has_one_typo(name: &str, known: &str) -> bool {
    if name.split('_').count() != known.split('_').count() {
        return false;
    }
    let mut differing = name.split('_').zip(known.split('_')).enumerate().filter(|(_, (own, other))| own != other);
    let (Some((index, (own, other))), None) = (differing.next(), differing.next()) else { return false };
    // The first word is a service, and many have short names that are alike. A digit numbers a second key.
    let is_telling = (index > 0 && other.len() > 2) || other.len() > 5;
    is_telling && !own.contains(|char: char| char.is_ascii_digit()) && strsim::osa_distance(own, other) == 1
}
