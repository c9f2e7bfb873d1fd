//! A `.env` that is not UTF-8.

use crate::lint::rules::syntax;
use crate::lint::{Diagnostic, Severity};
use crate::model::dotenv::Encoding;
use crate::text::Span;

pub fn not_utf8(bytes: &[u8], valid_up_to: usize) -> Diagnostic {
    let (severity, message) = match Encoding::of(bytes) {
        Encoding::Utf32 => (Severity::Error, "the file is saved as UTF-32, so Hermes cannot load it"),
        Encoding::Utf16 { .. } => (
            Severity::Warning,
            "the file is saved as UTF-16; Hermes converts it when it starts, but until then it cannot be checked",
        ),
        Encoding::Latin1 => (
            Severity::Warning,
            "the file is not UTF-8, so Hermes may garble whatever is not ASCII in it, and it cannot be checked",
        ),
    };
    Diagnostic::new(&syntax::RULE, severity, Span::at(valid_up_to), message).help("save it as UTF-8")
}
