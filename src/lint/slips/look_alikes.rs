//! Characters that pass for plain ones, or that cannot be seen.

pub fn is_invisible(char: char) -> bool {
    (char.is_whitespace() && !char.is_ascii())
        || matches!(char, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe0f}' | '\u{feff}')
}

pub fn is_punctuation(char: char) -> bool {
    plain_twin(char).is_some() || matches!(char, '–' | '—')
}

pub fn plain_twin(char: char) -> Option<char> {
    match char {
        // The full-width forms repeat ASCII in its order.
        '！'..='～' => char::from_u32(u32::from(char) - u32::from('！') + u32::from('!')),
        '“' | '”' | '„' | '«' | '»' => Some('"'),
        '‘' | '’' | '‚' => Some('\''),
        '。' => Some('.'),
        '、' => Some(','),
        '【' => Some('['),
        '】' => Some(']'),
        '‐' | '‑' | '−' => Some('-'),
        _ => None,
    }
}

/// What a plain keyboard would have written in its place, if it is a look-alike. That may be nothing.
pub fn retyped(char: char) -> Option<String> {
    if is_invisible(char) {
        return Some(if char.is_whitespace() { " ".to_owned() } else { String::new() });
    }
    plain_twin(char).map(String::from)
}
