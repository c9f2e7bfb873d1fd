//! Facts that hold only for some releases.

use asmeant::catalog::{Catalog, Release, load};
use asmeant::lint::{Dialect, Options};
use asmeant::yaml::{KeyPath, Value};

use crate::support::findings;

const LINES: &str = r#"
"_config_version" = { type = "int" }
"@mode" = { type = "string", values = ["a", "b"], from."0.21.0".values = ["a", "c"] }
"mode" = { like = "@mode", doc = "Takes the changes of its template." }
"limits" = { type = "map" }
"limits.turns" = { type = "int", default = 90, from."0.20.4".default = 60, from."0.21.3".type = "int|list" }
"limits.scan" = { type = "bool", default = true, until = "0.22.2" }
"#;

fn catalog() -> Catalog {
    load(None, &[LINES]).unwrap()
}

fn rules(text: &str, release: Option<&str>) -> Vec<&'static str> {
    let hermes_version = release.map(|release| release.parse().unwrap());
    let options = Options { hermes_version, ..Options::new(Dialect::Hermes(catalog())) };
    findings(text, &options).iter().map(|finding| finding.rule.name).collect()
}

#[test]
fn a_value_is_judged_by_the_facts_of_its_release() {
    assert_eq!(rules("mode: c\n", Some("0.20.6")), ["bad-value"]);
    assert!(rules("mode: c\n", Some("0.21.0")).is_empty());
    assert_eq!(rules("limits: {turns: [1]}\n_config_version: 39\n", None), ["wrong-type"]);
    assert!(rules("limits: {turns: [1]}\n_config_version: 44\n", None).is_empty());
    assert!(rules("limits: {scan: false}\n", Some("0.21.5")).is_empty());
    assert_eq!(rules("limits: {scan: false}\n", Some("0.22.2")), ["retired-key"]);
}

#[test]
fn among_several_releases_a_value_has_to_work_on_all() {
    assert!(rules("mode: a\n", None).is_empty());
    assert_eq!(rules("mode: b\n", None), ["bad-value"]);
    assert_eq!(rules("mode: c\n", None), ["bad-value"]);
}

#[test]
fn defaults_are_those_of_the_newest_candidate() {
    let limits = catalog().find(&KeyPath::from_names(["limits"])).unwrap();
    let default = |stamp: Option<i128>| limits.on(stamp.map(Release::writing).unwrap_or_default()).default_value();
    assert_eq!(default(Some(33)), Value::from_json_text(r#"{"scan": true, "turns": 90}"#));
    assert_eq!(default(Some(44)), Value::from_json_text(r#"{"scan": true, "turns": 60}"#));
    assert_eq!(default(None), Value::from_json_text(r#"{"turns": 60}"#));
}

#[test]
fn a_mistake_about_releases_gives_the_spelling() {
    for (attributes, advice) in [
        ("later = true", r#"write `since = "RELEASE"`"#),
        (r#"later_type = "list""#, r#"write `from."RELEASE".type`"#),
        (r#"later_values = ["x"]"#, r#"write `from."RELEASE".values`"#),
        (r#"since = "soon""#, "such as 0.21.3"),
        (r#"since = "0.21.0", until = "0.20.0""#, "not after its `since`"),
        (r#"from."0.21.0".until = "0.22.0""#, "on the line itself"),
    ] {
        let error = load(None, &[&format!(r#"a = {{ type = "int", {attributes} }}"#)]).unwrap_err();
        assert!(error.message.contains(advice), "{error}");
    }
}
