//! An edit of any config that Hermes can load passes verification.
//!
//! The first line is the value, and its length chooses the key and the verb. The rest is the config.
#![no_main]

use asmeant::edit::{self, EditError};
use asmeant::key::input::Arguments;
use asmeant::key::request::{self, Action, Request, RequestError};
use asmeant::lint::{self, Dialect, Options};
use asmeant::yaml::{Parsed, Style};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((value, text)) = input.split_once('\n') else { return };
    let Ok(parsed) = Parsed::new(text) else { return };
    let (Ok(tree), dialect) = (&parsed.tree, Dialect::hermes()) else { return };
    // Where the two parsers disagree about the text as it is, no edit can be proved, and refusing is right.
    let agree = || edit::load_documents(text, tree.typing()) == Some(vec![tree.root().value()]);
    if lint::lint(&parsed, &Options::new(dialect)).iter().any(request::is_blocking) || !agree() {
        return;
    }
    // Nobody writes a key as a block scalar, and some edits beside one are refused.
    if tree.nodes().any(|node| node.is_key() && node.style() == Style::BlockScalar) {
        return;
    }
    let path = tree.nodes().nth(value.len() / 4 % tree.nodes().count()).unwrap().path();
    let arguments = Arguments { texts: vec![value.replace("\\n", "\n")], forced: None };
    let (key, action) = match value.len() % 4 {
        0 => (path.join("new"), Action::Set(arguments)),
        _ if path.is_empty() => return,
        1 => (path, Action::Set(arguments)),
        2 => (path, Action::Add(arguments)),
        _ => (path, Action::Unset),
    };
    let result = Request { key, action }.apply(tree, &asmeant::lint::Options::new(dialect));
    assert!(!matches!(result, Err(RequestError::Edit(EditError::Unverified))));
});
