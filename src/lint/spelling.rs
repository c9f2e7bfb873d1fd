//! Near misses of known names.

use std::cell::LazyCell;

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
    let bare = word.trim_matches(['"', '\'', '“', '”', '‘', '’']);
    let letters = LazyCell::new(|| fold(bare));
    // Separators do not count, so a name may be longer by a few of them.
    let plausible = known.into_iter().filter(|name| name.len().abs_diff(bare.len()) <= 4 && *name != word);
    let close = plausible.filter_map(|name| Some((distance_if_close(bare, &letters, name)?, name)));
    close.filter(|(_, name)| fits(name)).min().map(|(_, name)| name)
}

/// How many typos lie between a word, whose folded form is `letters`, and a name that it may be meant as.
fn distance_if_close(word: &str, letters: &str, name: &str) -> Option<usize> {
    let length = letters.chars().count();
    let allowed = match length {
        0..=3 => 0,
        4..=8 => 1,
        _ => 2,
    };
    // Each letter that the word lacks is one typo, which rules out most names at a glance.
    let is_lacking = |byte: &u8| byte.is_ascii_lowercase() && !letters.bytes().any(|letter| letter == *byte);
    if name.bytes().filter(is_lacking).nth(allowed).is_some() {
        return None;
    }
    let other = fold(name);
    if other.chars().count().abs_diff(length) > allowed {
        return None;
    }
    let distance = strsim::osa_distance(letters, &other);
    // In a word of three letters, only a swap leaves enough to go by.
    let is_swap = distance == 1 && length == 3 && same_letters(letters, &other);
    (distance <= allowed || is_swap || same_words(word, name)).then_some(distance)
}

fn same_letters(left: &str, right: &str) -> bool {
    left.chars().all(|char| right.contains(char)) && right.chars().all(|char| left.contains(char))
}

/// Whether two names differ only in letter case and separators, as `maxTurns` and `max_turns` do.
pub fn same_but_for_style(left: &str, right: &str) -> bool {
    fold(left) == fold(right)
}

fn fold(name: &str) -> String {
    let mut letters = name.to_lowercase();
    letters.retain(|char| !matches!(char, '_' | '-' | ' '));
    letters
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
