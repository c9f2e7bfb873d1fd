//! Near misses of known names.

use crate::text::LetterSet;

/// The known name that `word` is most likely a slip for, if one is close enough to be worth suggesting.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest_where(word, known, |_| true)
}

/// Likewise, among the names that `fits` accepts. It is asked only about the few that are close.
pub fn closest_where<'a>(
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
    fits: impl Fn(&str) -> bool,
) -> Option<&'a str> {
    if word.len() > 64 {
        return None;
    }
    let quoted = word;
    let word = word.trim_matches(['"', '\'', '“', '”', '‘', '’']);
    let letters = fold(word);
    let allowed = match letters.chars().count() {
        0..=3 => 0,
        4..=8 => 1,
        _ => 2,
    };
    let distance = |name: &str| {
        let other = fold(name);
        let same_letters =
            || letters.len() == 3 && other.len() == 3 && letters.chars().all(|char| other.contains(char));
        let distance = strsim::osa_distance(&letters, &other);
        (distance <= allowed || (distance == 1 && same_letters()) || same_words(word, name)).then_some(distance)
    };
    // Separators do not count, so a name may be longer by a few of them.
    let set = LetterSet::of(word);
    let plausible = known.into_iter().filter(|name| {
        name.len().abs_diff(word.len()) <= 4 && LetterSet::of(name).differences(set) <= 2 * allowed && *name != quoted
    });
    plausible
        .filter_map(|name| Some((distance(name)?, name)))
        .filter(|(_, name)| fits(name))
        .min()
        .map(|(_, name)| name)
}

/// Whether two names differ only in letter case and separators, as `maxTurns` and `max_turns` do.
pub fn same_but_for_style(left: &str, right: &str) -> bool {
    fold(left) == fold(right)
}

fn fold(name: &str) -> String {
    name.chars().filter(|char| !matches!(char, '_' | '-' | ' ')).flat_map(char::to_lowercase).collect()
}

/// `turns_max` for `max_turns`.
fn same_words(left: &str, right: &str) -> bool {
    left.len() == right.len() && left.split('_').all(|word| right.split('_').any(|other| other == word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_close_names_are_suggested() {
        let known = ["max_turns", "mode", "model", "tts", "url"];
        for (word, meant) in
            [("max_turn", "max_turns"), ("maxTurns", "max_turns"), ("turns_max", "max_turns"), ("ulr", "url")]
        {
            assert_eq!(closest(word, known), Some(meant));
        }
        for word in ["max_tokens", "ttl", "seed"] {
            assert_eq!(closest(word, known), None, "{word}");
        }
    }
}
