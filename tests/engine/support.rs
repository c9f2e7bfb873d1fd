use asmeant::edit;
use asmeant::key::input::{Arguments, ValueType};
use asmeant::key::request::{Action, Request, RequestError};
use asmeant::lint::{self, Diagnostic, Dialect, Options, Safety};
use asmeant::text::{ColumnUnit, LineIndex};
use asmeant::yaml::{self, KeyPath};

pub fn hermes() -> Options {
    Options::new(Dialect::hermes())
}

pub fn findings(text: &str, options: &Options) -> Vec<Diagnostic> {
    lint::lint(&options.parse(text).unwrap(), options)
}

pub fn line_of(text: &str, finding: &Diagnostic) -> usize {
    LineIndex::new(text, ColumnUnit::Char).line_of(finding.span.start) + 1
}

/// The fixed text. Every fix in the tests comes through here, which proves that it parses and that it settles.
#[track_caller]
pub fn fixed(text: &str, options: &Options, allowed: Safety) -> String {
    let run = |text: &str| lint::fix::fix(&options.parse(text).unwrap(), options, allowed).text;
    let Some(result) = run(text) else { return text.to_owned() };
    assert!(
        yaml::parse(&result).is_ok() && edit::load_documents(&result, Default::default()).is_some(),
        "does not parse:\n{result}"
    );
    assert_eq!(run(&result), None, "a second run changes it again:\n{result}");
    result
}

pub fn data(text: &str) -> serde_json::Value {
    yaml::parse(text).unwrap_or_else(|error| panic!("{error} in:\n{text}")).root().value().to_json()
}

/// Runs a key command, given as its verb, key and values.
pub fn edited(
    text: &str,
    dialect: &Dialect,
    words: &[&str],
    forced: Option<ValueType>,
) -> Result<String, RequestError> {
    let arguments = Arguments { texts: words[2..].iter().map(|&word| word.to_owned()).collect(), forced };
    let action = match words[0] {
        "set" => Action::Set(arguments),
        "unset" => Action::Unset,
        "add" => Action::Add(arguments),
        "remove" => Action::Remove(arguments),
        verb => panic!("no verb {verb}"),
    };
    let request = Request { key: KeyPath::parse(words[1]).unwrap(), action };
    request.apply(&yaml::parse(text).unwrap(), &Options::new(*dialect))
}

/// The same text as people also save it.
pub fn other_savings(text: &str) -> [String; 3] {
    [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text.replace('\n', "\r")]
}

/// How many seeds a random test tries.
pub fn rounds(usual: u64) -> u64 {
    std::env::var("ASMEANT_TEST_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}
