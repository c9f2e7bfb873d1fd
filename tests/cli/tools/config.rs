//! Resolving from what Hermes reads, and not from what is written.

use super::{History, on, on_oldest, row, survey};
use crate::support::CONFIG;

#[test]
fn faults_are_read_as_hermes_reads_them_and_stop_an_edit() {
    for (config, todo) in [
        ("agent:\n  disabled_toolsets: '[\"todo\"]'\n", "on"),
        ("agent:\n  disabled_toolsets: todo\n", "on"),
        ("agent:\n  disabled_toolsets: {todo: false}\n", "disabled"),
        ("agent:\n  disabled_toolsets: [todo]\nagent:\n  max_turns: 5\n", "on"),
        ("agent:\n  disabled_toolsets: [tts]\n  disabled_toolsets: [todo]\n", "disabled"),
        ("agent:\n  disabled_toolsets: [todo]\n---\n", "on"),
        ("agent:\n  disabled_toolsets: [todo]\nmodel: [\n", "on"),
        ("agent:\n  disabled_toolsets: [todo]\t\n", "disabled"),
    ] {
        let sandbox = on_oldest(config);
        History::ample(&sandbox, ".hermes", &["todo"]);
        assert_eq!(row(&survey(&sandbox, &[]), "todo")["state"], todo, "{config}");
        sandbox.run(&["tools", "--apply"]).exits(1).says("`asmeant check -p default`").says("asmeant fix");
        assert_eq!(sandbox.read(CONFIG), config);
    }
}

#[test]
fn the_managed_overlay_wins() {
    let sandbox = on_oldest("agent:\n  disabled_toolsets: [todo]\n");
    sandbox.write("managed/config.yaml", "agent:\n  disabled_toolsets: [clarify]\n");
    History::ample(&sandbox, ".hermes", &["terminal"]);
    let survey = survey(&sandbox, &[]);
    assert_eq!([&row(&survey, "todo")["state"], &row(&survey, "clarify")["state"]], ["on", "disabled"]);
    sandbox.run(&["tools", "--apply"]).exits(1).says("change it there");
}

#[test]
fn variables_come_from_the_profile() {
    let sandbox = on_oldest("\u{feff}agent:\r\n  disabled_toolsets: ['${DROP}']");
    sandbox.write(".hermes/.env", "DROP=todo\nHASS_TOKEN=a-token\n");
    let survey = survey(&sandbox, &[]);
    assert_eq!([&row(&survey, "todo")["state"], &row(&survey, "homeassistant")["state"]], ["disabled", "on"]);
}

#[test]
fn platforms_with_the_same_tools_share_a_table() {
    let sandbox = on_oldest("platforms:\n  slack: {enabled: true}\nplatform_toolsets:\n  signal: [browser]\n");
    let history = History::new(&sandbox, ".hermes").calls(&["todo"], 2, 1.0);
    history.0.execute_batch("UPDATE sessions SET source = 'telegram'").unwrap();
    sandbox.run(&["tools"]).exits(0).says("on cli, slack, telegram\n").says("on signal\n").says("only web_search");
}

#[test]
fn a_list_in_a_string_counts_where_the_release_decodes_it() {
    let config = "agent:\n  disabled_toolsets: '[\"clarify\"]'\nplatform_toolsets:\n  cli: '[\"clarify\", \"file\"]'\n";
    for (release, states) in [("0.20.0", ["on", "on"]), ("0.21.3", ["disabled", "on"]), ("0.21.4", ["disabled", "off"])]
    {
        let survey = survey(&on(release, config), &[]);
        assert_eq!([&row(&survey, "clarify")["state"], &row(&survey, "memory")["state"]], states, "{release}");
    }
}

#[test]
fn a_deferred_tool_costs_a_line_and_brings_the_search_tools() {
    let sizes = |search: &str| {
        let config = format!("platform_toolsets:\n  cli: [session_search]\ntools:\n  tool_search: {search}\n");
        let survey = survey(&on("0.22.2", &config), &[]);
        let own = row(&survey, "session_search")["bytes"].as_u64().unwrap();
        (own, survey["platforms"][0]["bytes"].as_u64().unwrap() - own)
    };
    assert!(matches!(sizes("{}"), (50..150, 1000..)));
    assert!(matches!(sizes("{listing: false}"), (0, 1000..)));
    for eager in ["false", "{enabled: 'off'}", "{defer: [todo_list]}"] {
        assert_eq!(sizes(eager), (4019, 0), "{eager}");
    }
}

#[test]
fn a_summary_of_leftovers_names_each_toolset() {
    let run = on_oldest("platform_toolsets:\n  cli: [file, moa, rl]\n").run(&["check", "--format", "short"]);
    run.says("the toolset `moa` at `platform_toolsets.cli[1]` and the toolset `rl` at");
}
