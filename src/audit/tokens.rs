//! Counting tokens. The vocabulary is loaded by the first count.

pub const TOKENIZER: &str = "o200k_base";

/// The tokenizer's pattern overflows its stack on a very long run of one kind of character, so it is given pieces.
const PIECE_BYTES: usize = 8 << 10;

pub fn count(text: &str) -> usize {
    let (mut rest, mut total) = (text, 0);
    while !rest.is_empty() {
        let piece;
        (piece, rest) = rest.split_at(piece_length(rest));
        total += tiktoken_rs::o200k_base_singleton().count_ordinary(piece);
    }
    total
}

/// No token reaches past the end of a word, so a cut there leaves the count as it is.
fn piece_length(text: &str) -> usize {
    if text.len() <= PIECE_BYTES {
        return text.len();
    }
    let window = &text[..text.floor_char_boundary(PIECE_BYTES)];
    let mut stops = window.rmatch_indices([' ', '"', '，', '。']).map(|(at, _)| at);
    stops.find(|&at| window[..at].ends_with(char::is_alphabetic)).unwrap_or(window.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_add_up_to_the_count_of_the_whole() {
        let parts = ["word", "Don't", " ", "  ", "\n", "天气", "，", "。", "\":\"", "2024", "😀", "<|endoftext|>"];
        let mut random = fastrand::Rng::with_seed(7);
        let text: String = (0..20_000).map(|_| parts[random.usize(..parts.len())]).collect();
        assert_eq!(count(&text), tiktoken_rs::o200k_base_singleton().count_ordinary(&text));
    }
}
