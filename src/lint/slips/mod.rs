//! Slips of the hand: a line that slid left or right, or that lost its dash, its colon or a space.
//!
//! A parser notices such a slip lines later, or not at all. So each small repair that the nearby lines allow is tried
//! on an excerpt of the file, and the catalogue judges which result makes most sense.

mod excerpt;
mod fit;
mod line;
pub mod look_alikes;
mod margins;
mod repairs;
mod search;

use super::Fix;
use crate::text::{Span, Splice, counted};
use crate::yaml::KeyPath;
pub use fit::is_variable_of;
pub use search::Search;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// By this many columns.
    TooFarRight(usize),
    TooFarLeft(usize),
    /// No-break or ideographic spaces stand in the margin.
    FalseMargin,
    NoColon,
    /// `=`, `;` or a full-width colon stands for it.
    WrongColon,
    NoSpaceAfterColon,
    FalseSpaceAfterColon,
    NoDash,
    /// A bullet or a longer dash stands for it.
    WrongDash,
    NoSpaceAfterDash,
    ValueOnNextLine,
}

impl Mistake {
    pub fn is_indentation(self) -> bool {
        matches!(self, Mistake::TooFarRight(_) | Mistake::TooFarLeft(_) | Mistake::FalseMargin)
    }

    pub fn what(self) -> String {
        let what = match self {
            Mistake::TooFarRight(by) => return format!("this line is indented {} too far", counted(by, "space")),
            Mistake::TooFarLeft(by) => return format!("this line is indented {} too little", counted(by, "space")),
            Mistake::FalseMargin => "this line is indented with characters that only look like spaces",
            Mistake::NoColon => "this key lacks its colon",
            Mistake::WrongColon => "YAML wants `: ` between a key and its value",
            Mistake::NoSpaceAfterColon => "no space follows this colon",
            Mistake::FalseSpaceAfterColon => "what follows this colon only looks like a space",
            Mistake::NoDash => "this list item lacks its dash",
            Mistake::WrongDash => "YAML wants `- ` before a list item",
            Mistake::NoSpaceAfterDash => "no space follows this dash",
            Mistake::ValueOnNextLine => "this value stands below its key, and is not indented",
        };
        what.to_owned()
    }

    /// The title of the fix.
    fn remedy(self) -> String {
        let remedy = match self {
            Mistake::TooFarRight(by) => return format!("Move it {} to the left", counted(by, "space")),
            Mistake::TooFarLeft(by) => return format!("Move it {} to the right", counted(by, "space")),
            Mistake::FalseMargin => "Indent with plain spaces",
            Mistake::NoColon => "Add the colon",
            Mistake::WrongColon => "Write a plain colon",
            Mistake::NoSpaceAfterColon | Mistake::NoSpaceAfterDash => "Add a space",
            Mistake::FalseSpaceAfterColon => "Write a plain space",
            Mistake::NoDash => "Add the dash",
            Mistake::WrongDash => "Write a plain dash",
            Mistake::ValueOnNextLine => "Put it after its key",
        };
        remedy.to_owned()
    }
}

/// A slip, with the repair that makes most sense.
pub struct Slip {
    pub mistake: Mistake,
    /// The content of the line.
    pub span: Span,
    pub splices: Vec<Splice>,
    /// Where the line's entry is after the repair.
    pub place: KeyPath,
    /// No other reading comes close.
    pub is_certain: bool,
}

impl Slip {
    pub fn help(&self) -> String {
        self.mistake.remedy().to_lowercase()
    }

    pub fn fix(&self) -> Fix {
        Fix::new(self.mistake.remedy(), self.splices.clone()).certain_if(self.is_certain)
    }
}

/// What the lines around a finding in a file that parses come to.
pub enum Verdict {
    Slip(Slip),
    /// A repeated key may have slid here from the section next to it, or may simply be repeated.
    MaybeSlip(Slip),
}
