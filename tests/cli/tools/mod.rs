//! `tools`, on histories written here. `tests/real/test_tools.py` holds it against Hermes itself.

mod advice;
mod config;
mod history;
#[cfg(unix)]
mod measure;
mod profiles;
mod servers;
mod skills;

use rusqlite::{Connection, params};
use serde_json::{Value, json};

use crate::support::Sandbox;

/// Noon on 2026-01-01, UTC.
const START: f64 = 1_767_268_800.0;
const DAY: f64 = 86_400.0;

/// A profile's `state.db`, open for writing as Hermes would hold it.
struct History(Connection);

impl History {
    fn new(sandbox: &Sandbox, home: &str) -> History {
        std::fs::create_dir_all(sandbox.path(home)).unwrap();
        let database = Connection::open(sandbox.path(home).join("state.db")).unwrap();
        let schema = "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
            CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT, parent_session_id TEXT, profile_name TEXT);
            CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, tool_call_id, tool_calls, tool_name, timestamp);
            INSERT INTO sessions VALUES ('one', 'cli', NULL, NULL);";
        database.execute_batch(schema).unwrap();
        History(database)
    }

    /// Enough calls of these tools, over enough days, to count as evidence.
    fn ample(sandbox: &Sandbox, home: &str, tools: &[&str]) -> History {
        History::new(sandbox, home).calls(tools, 200, 7.0)
    }

    fn calls(self, tools: &[&str], count: u32, days: f64) -> History {
        for (number, tool) in (0..count).zip(tools.iter().cycle()) {
            let (id, day) = (format!("call_{number}"), days * f64::from(number) / f64::from(count - 1));
            self.request(&request(&id, tool, json!({})), day);
            self.result(&id, tool, day);
        }
        self
    }

    fn request(&self, request: &Value, day: f64) {
        let insert = "INSERT INTO messages VALUES (NULL, 'one', NULL, ?, NULL, ?)";
        self.0.execute(insert, params![json!([request]).to_string(), START + day * DAY]).unwrap();
    }

    fn result(&self, id: &str, tool: &str, day: f64) {
        let insert = "INSERT INTO messages VALUES (NULL, 'one', ?, NULL, ?, ?)";
        self.0.execute(insert, params![id, tool, START + day * DAY]).unwrap();
    }
}

/// An install with this config, judged as this release.
fn on(release: &str, config: &str) -> Sandbox {
    let sandbox = Sandbox::with_config(config);
    sandbox.write("asmeant.toml", format!("hermes-version = \"{release}\"\n"));
    sandbox
}

fn on_oldest(config: &str) -> Sandbox {
    on("0.19.0", config)
}

fn request(id: &str, tool: &str, arguments: Value) -> Value {
    json!({"id": id, "type": "function", "function": {"name": tool, "arguments": arguments.to_string()}})
}

/// The JSON of the first profile.
fn survey(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.run(&[&["tools", "--format", "json"], args].concat()).exits(0).json()["profiles"][0].take()
}

/// A toolset on the first platform.
fn row<'a>(survey: &'a Value, name: &str) -> &'a Value {
    survey["platforms"][0]["toolsets"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}

#[test]
fn the_table_shows_cost_use_and_advice() {
    let sandbox = on_oldest(
        "platform_toolsets:\n  cli: [terminal, file, web, clarify, tts, todo]\nagent:\n  disabled_toolsets: [todo]\n",
    );
    History::ample(&sandbox, ".hermes", &["terminal", "patch", "web_search", "terminal", "fact_store"]);
    let mut command = sandbox.command(&["tools", "--prefill-rate", "600"]);
    insta::assert_snapshot!(sandbox.finish(command.env("TZ", "UTC"), "").exits(0).text());
}

#[test]
fn the_report_fits_80_columns() {
    for release in ["0.19.0", "0.22.2"] {
        let sandbox =
            on(release, "agent:\n  disabled_toolsets: [code_execution]\nmcp_servers: {notes: {command: x}}\n");
        History::ample(&sandbox, ".hermes", &["terminal", "web_search"]);
        let run = sandbox.run(&["tools", "--prefill-rate", "600", "--cached-price", "0.1"]).exits(0);
        assert!(run.stdout.lines().all(|line| line.chars().count() <= 80), "{}", run.stdout);
    }
}

#[test]
fn explain_knows_the_names_that_apply_writes() {
    on_oldest("").run(&["explain", "browser_tools"]).exits(0).says("An old name").says("browser_navigate");
    on("0.22.2", "").run(&["explain", "browser-use"]).exits(0).says("browser_exec");
}

#[test]
fn without_an_install_the_toolsets_are_listed() {
    let sandbox = on_oldest("");
    std::fs::remove_dir_all(sandbox.path(".hermes")).unwrap();
    let run = sandbox.run(&["tools"]).exits(0).says("46,517");
    let release = asmeant::catalog::Release::named("0.19.0".parse().unwrap());
    let names = asmeant::catalog::toolsets::all(release).filter(|toolset| {
        use asmeant::catalog::toolsets::ToolsetKind::{Bundle, Composite, Configurable, Extra};
        matches!(toolset.kind, Configurable | Extra | Composite | Bundle)
    });
    names.fold(run, |run, toolset| run.says(toolset.name));
    sandbox.run(&["tools", "--apply"]).exits(2).says("no Hermes install");
}

#[test]
fn bad_options_are_explained() {
    let sandbox = on_oldest("");
    sandbox.run(&["tools", "--since", "lately"]).exits(2).says("such as 2026-03-01");
    sandbox.run(&["tools", "--bytes-per-token", "0"]).exits(2).says("0.01 or more");
    sandbox.run(&["tools", "--platform", "telegran"]).exits(2).says("did you mean `telegram`?");
}
