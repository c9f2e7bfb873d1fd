//! `lsp`.

mod actions;
mod completion;
mod diagnostics;
mod editor;
mod hover;
mod protocol;
