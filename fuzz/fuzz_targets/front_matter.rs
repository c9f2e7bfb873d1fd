//! Any text can be read as a skill, and each span lies in it.
#![no_main]

use asmeant::catalog::Release;
use asmeant::lint::rules::syntax;
use asmeant::lint::{self, Dialect, Options};
use asmeant::model::Document;
use asmeant::model::skills::FrontMatter;
use asmeant::yaml::Parsed;

libfuzzer_sys::fuzz_target!(|head: &str| {
    for text in [head.to_owned(), format!("---\n{head}\n---\n")] {
        let front = FrontMatter::read(&text, Release::default(), syntax::verdict);
        let fields = front.fields.iter().chain(&front.metadata).chain(&front.hermes);
        let options = Options { path: "SKILL.md".into(), ..Options::new(Dialect::Document(Document::Skill)) };
        let findings = lint::lint(&Parsed::not_yaml(&text), &options);
        for span in fields.flat_map(|field| [field.key, field.span]).chain(findings.iter().map(|found| found.span)) {
            assert!(text.get(span.start..span.end).is_some());
        }
    }
});
