//! A cheap first test of whether two words can be alike. `build.rs` compiles this file too.

/// Which of the 26 ASCII letters a word has, in either case.
#[derive(Clone, Copy)]
pub struct LetterSet(u32);

impl LetterSet {
    pub const fn of(word: &str) -> LetterSet {
        let (mut rest, mut set) = (word.as_bytes(), 0);
        while let [byte, tail @ ..] = rest {
            set |= (byte.is_ascii_alphabetic() as u32) << (*byte & 31);
            rest = tail;
        }
        LetterSet(set)
    }

    pub fn is_within(self, other: LetterSet) -> bool {
        self.0 & !other.0 == 0
    }

    /// The number of letters that only one of the two has. One typing slip changes at most two.
    pub fn differences(self, other: LetterSet) -> usize {
        (self.0 ^ other.0).count_ones() as usize
    }
}
