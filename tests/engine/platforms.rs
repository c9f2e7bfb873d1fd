//! The whole config as the safe-fix gate sees it, where a platform has several blocks.

use asmeant::yaml;
use serde_json::json;

use crate::support::hermes;

fn resolved(text: &str) -> serde_json::Value {
    let (tree, options) = (yaml::parse(text).unwrap(), hermes());
    options.effective(Some(&tree)).root().written_value().unwrap().to_json()
}

#[test]
fn a_restriction_is_gone_once_another_block_hides_it() {
    let nested = "platforms: {telegram: {allowed_chats: [a]}}\n";
    assert_eq!(resolved(nested), json!({"platforms": {"telegram": {"allowed_chats": ["a"]}}}));
    assert_eq!(resolved(&format!("{nested}telegram: {{}}")), json!({"platforms": {"telegram": {}}, "telegram": {}}));
}

#[test]
fn each_key_stays_in_the_block_that_wins_it() {
    let text = "gateway: {platforms: {slack: {enabled: true, require_mention: true}}}\n\
                platforms: {slack: {enabled: false, require_mention: false}}\n";
    let expected = json!({
        "gateway": {"platforms": {"slack": {"require_mention": true}}},
        "platforms": {"slack": {"enabled": false}},
    });
    assert_eq!(resolved(text), expected);
}

#[test]
fn null_hides_a_weaker_value_whatever_aliases_the_file_has() {
    let text = "max_turns: 5\nslack: {enabled: null}\nplatforms: {slack: {enabled: true}}\n";
    assert_eq!(resolved(text)["platforms"], json!({"slack": {}}));
}
