//! Any text can be checked and reported.
#![no_main]

use asmeant::lint::{self, Dialect, Options};
use asmeant::report::{Format, Report, Style};
use asmeant::yaml::Parsed;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(parsed) = Parsed::new(text) else { return };
    let options = Options::new(Dialect::hermes());
    let findings = lint::sum_up(lint::lint(&parsed, &options));
    for finding in &findings {
        assert!(text.get(finding.span.start..finding.span.end).is_some());
    }
    for format in [Format::Rich, Format::Json] {
        let report = Report::of_file(Style::plain(format), "a", &options.secrets_of(&parsed), &findings);
        let output = report.finish(format, 1);
        assert!(!output.contains('\u{1b}') && !output.contains("Failed to read contents"));
    }
});
