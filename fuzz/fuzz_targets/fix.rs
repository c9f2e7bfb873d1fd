//! Fixing any text gives one that parses and that a second run leaves alone.
#![no_main]

use asmeant::lint::{Dialect, Keep, Options, Safety, fix::fix};
use asmeant::report::diff;
use asmeant::yaml::Parsed;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(old) = Parsed::new(text) else { return };
    for (allowed, keep) in [(Safety::Safe, None), (Safety::Unsafe, Some(Keep::First))] {
        let options = Options { keep, ..Options::new(Dialect::hermes()) };
        let Some(fixed) = fix(&old, &options, allowed).text else { continue };
        let new = Parsed::new(&fixed).unwrap();
        assert!(new.tree.is_ok() && asmeant::edit::load_documents(&fixed, Default::default()).is_some());
        assert_eq!(fix(&new, &options, allowed).text, None);
        diff::render("a", [&options.secrets_of(&old), &options.secrets_of(&new)], false);
    }
});
