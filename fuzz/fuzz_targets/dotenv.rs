//! Any bytes can be read as a `.env`, with spans that lie in the text, and a safe fix changes no variable.
#![no_main]

use asmeant::catalog::Release;
use asmeant::lint::{Dialect, Options, Safety, fix::fix};
use asmeant::model::Document;
use asmeant::model::dotenv::{Dotenv, decode};
use asmeant::report::diff;
use asmeant::yaml::Parsed;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = decode(bytes) else { return };
    let read = |text: &str, release| Dotenv::parse(text, release, &|_| None);
    for release in Release::default().each() {
        let dotenv = read(&text, release);
        let spans = dotenv.assignments.iter().flat_map(|it| [it.span, it.name_span, it.value_span]);
        assert!(spans.chain(dotenv.dropped.iter().copied()).all(|span| text.get(span.start..span.end).is_some()));
    }
    let options = Options::new(Dialect::Document(Document::Dotenv));
    let old = Parsed::not_yaml(&text);
    for allowed in [Safety::Safe, Safety::Unsafe] {
        let Some(fixed) = fix(&old, &options, allowed).text else { continue };
        diff::render("a", [&options.secrets_of(&old), &options.secrets_of(&Parsed::not_yaml(&fixed))], false);
        let (before, after) = (read(&text, Release::default()), read(&fixed, Release::default()));
        let is_kept = before.in_force().all(|it| after.get(&it.name).is_some_and(|(value, _)| value == it.text()));
        assert!(is_kept || allowed == Safety::Unsafe);
    }
});
