//! `audit`.

use serde_json::{Value, json};

use crate::support::Sandbox;

const WEATHER: &str = "\
- name: get_weather
  description: 查询天气。当用户询问天气时调用。示例：get_weather(city=\"北京\")
  parameters:
    city: {type: string, required: true}
    days: {type: integer, required: false, description: Days ahead. Defaults to 3.}
- {name: get_time, description: Tell the time.}
";
const FORMATS: [&str; 5] = ["rich", "short", "json", "sarif", "github"];

fn with_weather() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("tools.yaml", WEATHER);
    sandbox
}

#[test]
fn findings_come_with_their_waste_and_a_table_of_sizes() {
    insta::assert_snapshot!(with_weather().run(&["audit", "tools.yaml"]).exits(0).stdout, @r#"
    warning[call-example]

      ⚠ `get_weather` has 1 call example in its description (6 tokens wasted)
       ╭─[tools.yaml:2:35]
     1 │ - name: get_weather
     2 │   description: 查询天气。当用户询问天气时调用。示例：get_weather(city="北京")
       ·                                                      ────────────────────────
     3 │   parameters:
       ╰────
      help: let the schema show the call, and keep the sentence that says when to call the tool: “当用户询问天气时调用。”

    warning[default-in-prose]

      ⚠ `get_weather.days` has its default in prose and not in the schema (4 tokens wasted)
       ╭─[tools.yaml:5:69]
     4 │     city: {type: string, required: true}
     5 │     days: {type: integer, required: false, description: Days ahead. Defaults to 3.}
       ·                                                                     ─────────────
     6 │ - {name: get_time, description: Tell the time.}
       ╰────
      help: write `default: 3`, and drop these words

     Tokens   Share  Tool
         62   82.7%  get_weather
         13   17.3%  get_time

    Audited 2 tools in 1 file: 75 tokens (o200k_base); 2 warnings.
    "#);
}

#[test]
fn json_has_the_fields_of_check_and_the_sizes() {
    let json = with_weather().run(&["audit", "tools.yaml", "--format", "json", "--strict"]).exits(1).json();
    assert_eq!(
        json["diagnostics"][1],
        json!({
            "file": "tools.yaml", "line": 5, "column": 69, "end_line": 5, "end_column": 82, "rule": "default-in-prose",
            "severity": "warning", "key": "get_weather.days", "fix": null, "wasted_tokens": 4,
            "message": "`get_weather.days` has its default in prose and not in the schema (4 tokens wasted)",
            "help": "write `default: 3`, and drop these words",
        })
    );
    let tokens: u64 = json["tools"].as_array().unwrap().iter().map(|tool| tool["tokens"].as_u64().unwrap()).sum();
    assert_eq!((&json["version"], &json["files"], &json["total_tokens"]), (&json!(1), &json!(1), &json!(tokens)));
}

#[test]
fn the_budget_covers_all_files_and_fails_in_every_format() {
    let sandbox = with_weather();
    sandbox.write("more.json", r#"[{"name": "ping", "description": "Ping."}]"#);
    let audit = |budget: u64, format| {
        sandbox.run(&["audit", "more.json", "tools.yaml", "--max-tokens", &budget.to_string(), "--format", format])
    };
    let total = audit(1000, "json").exits(0).json()["total_tokens"].as_u64().unwrap();
    audit(total, "short").exits(0);
    for format in FORMATS {
        assert!(audit(total - 1, format).exits(1).stdout.contains("1 over the budget"), "{format}");
    }
}

#[test]
fn a_baseline_shows_changed_new_and_removed_tools() {
    let sandbox = with_weather();
    sandbox.write(
        "old.json",
        r#"[{"name": "get_weather", "description": "Get it."}, {"name": "ping", "description": "Ping."}]"#,
    );
    let args = ["audit", "tools.yaml", "--baseline", "old.json", "--format"];
    insta::assert_snapshot!(sandbox.run(&[&args[..], &["short"]].concat()).exits(0).stderr, @r#"
     Before   After  Change  Tool
         12      62     +50  get_weather
        new      13     +13  get_time
         10 removed     -10  ping

    Audited 2 tools in 1 file: 75 tokens (o200k_base), +53 since the baseline; 2 warnings.
    "#);
    let json = sandbox.run(&[&args[..], &["json"]].concat()).json();
    let number = |value: &Value| value.as_i64().unwrap();
    let baseline = &json["baseline"];
    assert_eq!(number(&baseline["total_tokens"]) + number(&baseline["change"]), number(&json["total_tokens"]));
    assert_eq!(baseline["tools"][2], json!({"name": "ping", "before": 10, "after": null, "change": -10}));
}

#[test]
fn a_captured_request_shows_nothing_but_its_declarations() {
    let tool = json!({"name": "log_in", "description": "Use this when sk-or-v1-HUSH12345678 expires. Example: log_in(q=1)",
        "headers": {"X-Team": "HUSH"}, "input_schema": {"type": "object", "required": ["password"], "properties": {
            "q": {}, "password": {"default": "HUSH"}, "api_key": {"type": "string", "description": "Defaults to 'HUSH'"}}}});
    let request = json!({"system": "HUSH", "tools": [{"type": "mcp", "authorization": "HUSH"}, tool, {"name": "f", "parameters": {"q": {}}}],
        "messages": [{"role": "user", "content": "HUSH 天 HUSH"}]});
    let yaml = "system: HUSH\ntools: [{name: f, parameters: {q: {}}}] # HUSH\nprompt: HUSH\n".to_owned();
    let sandbox = Sandbox::new();
    for text in [request.to_string(), format!("{request:#}"), yaml] {
        for (text, status) in [(text.as_str(), 0), (&format!("{text}HUSH: [HUSH"), 2)] {
            sandbox.write("request", text);
            for format in FORMATS {
                let run = sandbox.run(&["audit", "request", "--format", format]).exits(status);
                assert!(!run.text().contains("HUSH"), "{}", run.text());
                assert_eq!(run.stdout.contains("f.q"), status == 0);
            }
        }
    }
}

#[test]
fn control_characters_in_a_name_stay_text() {
    let sandbox = Sandbox::new();
    let input = r#"[{"name": "a\u001b[2J\n::error::b", "parameters": {"q": {}}}]"#;
    for format in FORMATS {
        let text = sandbox.finish(&mut sandbox.command(&["audit", "-", "--format", format]), input).exits(0).text();
        assert!(!text.contains('\u{1b}') && !text.contains("\n::error"), "{text}");
    }
}

#[test]
fn a_bad_file_is_explained_and_the_others_are_audited() {
    let sandbox = with_weather();
    for (content, reason) in [
        (b"{\"tools\": [".to_vec(), "not valid JSON: EOF while parsing a list at line 1 column 11"),
        (b"tools:\n  - a: b: c".to_vec(), "not valid YAML"),
        (br#"{"name": "package", "description": "No tool."}"#.to_vec(), "declares no tools"),
        (Vec::new(), "declares no tools"),
        (b"\xff\xfe[\0".to_vec(), "save it as UTF-8"),
        (["[".repeat(5000), "]".repeat(5000)].concat().into(), "nested deeper"),
    ] {
        sandbox.write("bad", content);
        sandbox.run(&["audit", "bad", "tools.yaml"]).exits(2).says(reason).says("Audited 2 tools in 1 file");
    }
    sandbox.run(&["audit", "tools.yaml", "--baseline", "missing.json"]).exits(2).says("cannot read missing.json");
}

#[test]
fn settings_and_comments_silence_rules() {
    let sandbox = Sandbox::new();
    sandbox.write("tools.yaml", WEATHER.replace("3.}", "3.} # asmeant: ignore[default-in-prose]"));
    sandbox.write("asmeant.toml", "[rules]\ncall-example = \"error\"\n");
    sandbox.run(&["audit", "tools.yaml"]).exits(1).says("; 1 error.");
    sandbox.run(&["check", "--strict", "tools.yaml"]).exits(0);
}

const ESSAYS: &str = include_str!("../../testdata/essays.yaml");

fn lean(name: &str, text: &str) -> crate::support::Run {
    let sandbox = Sandbox::new();
    sandbox.write(name, text);
    sandbox.run(&["audit", name, "--lean"])
}

fn tokens(text: &str) -> u64 {
    let sandbox = Sandbox::new();
    sandbox.write("tools", text);
    sandbox.run(&["audit", "tools", "--format", "json"]).json()["total_tokens"].as_u64().unwrap()
}

#[test]
fn lean_halves_essays_and_keeps_their_conditions() {
    let run = lean("tools.yaml", ESSAYS).exits(0);
    insta::assert_snapshot!("lean-essays", format!("{}\n{}", run.stdout, run.stderr));
    let (before, after) = (tokens(ESSAYS), tokens(&run.stdout));
    assert!(2 * after <= before, "{before} to {after}");
    assert!(run.stderr.contains(&format!("Saved {} of {before} tokens", before - after)));
    for kept in ["when the user asks", "in English", "Never call it", "only after", "refunds", "不能早于今天", "雾霾时"]
    {
        assert!(run.stdout.contains(kept), "{kept}");
    }
}

#[test]
fn lean_keeps_the_form_of_json() {
    let tools = |description: &str, days: Value| {
        let schema = json!({"type": "object", "properties": {"days": days}, "required": []});
        json!({"id": 1, "result": {"tools": [{"name": "forecast", "description": description, "inputSchema": schema}]}})
    };
    let old =
        tools("Forecast. Example: forecast(days=2)", json!({"type": "integer", "description": "Days (default: 3)"}));
    let new = tools("Forecast.", json!({"type": "integer", "default": 3}));
    assert_eq!(lean("tools.json", &format!("{old:#}")).exits(0).stdout, format!("{new:#}"));
    assert_eq!(lean("tools.json", &old.to_string()).exits(0).stdout, new.to_string());
}

#[test]
fn lean_leaves_what_holds_in_one_case_or_is_shared() {
    let text = "\
- name: shot
  description: |
    Take a picture. Unless the page is public, call shot(quality=50).
    Returns:
    - quality: what was used
  parameters:
    quality: {type: integer, description: 'For jpeg, the default is 80.'}
    wait: {type: integer, description: 'How long, default 30 seconds.'}
    mode: {type: string, description: 'Defaults to fast, which skips fonts.'}
    full: {type: boolean, description: Defaults to false (the viewport).}
    every: {type: string, description: 'Interval: `30m`, `2h`, `1d`. Cron works too, as in `0 9 * * *`.'}
    url: {type: string, description: 'Where to go, required'}
- {name: a, parameters: {days: &days {type: integer, description: Ahead. Defaults to 3.}}}
- {name: b, parameters: {days: *days}}
";
    assert_eq!(lean("tools.yaml", text).exits(0).stdout, text);
}

#[test]
fn lean_prints_no_conversation_and_no_credential() {
    let tools = json!([{"name": "now", "description": "Tell the time."}]);
    let request = json!({"headers": {"x": "madeup"}, "body": {"messages": ["madeup"], "tools": tools}});
    assert_eq!(lean("request.json", &request.to_string()).exits(0).says("only its tools").json(), tools);
    let tool = json!([{"name": "login", "parameters": {"password": {"type": "string", "default": "madeup"}}}]);
    let keyed = json!([{"name": "a", "description": "Key:\nghp_madeup0123456789abcdefghijklmnopqrst"}]);
    assert!(!lean("tools.json", &keyed.to_string()).exits(2).text().contains("madeup"));
    assert!(!lean("tools.json", &tool.to_string()).exits(2).says("credential").text().contains("madeup"));
}

#[test]
fn every_part_that_is_sent_is_counted() {
    let schema = json!({"type": "object", "properties": {"city": {"type": "string"}}});
    let plain = tokens(&json!([{"name": "a", "input_schema": schema}]).to_string());
    assert_eq!(tokens(&json!([{"name": "a", "parameters_json_schema": schema}]).to_string()), plain);
    let with_examples =
        json!([{"name": "a", "input_schema": schema, "input_examples": [{"city": "Lyon"}]}]).to_string();
    assert!(tokens(&with_examples) > plain);
    assert_eq!(tokens(&lean("tools.json", &with_examples).stdout), plain);
}

#[test]
fn a_further_page_is_noted() {
    let sandbox = Sandbox::new();
    for (cursor, is_noted) in [(json!("2"), true), (Value::Null, false)] {
        sandbox.write("page.json", json!({"result": {"tools": [], "nextCursor": cursor}}).to_string());
        assert_eq!(sandbox.run(&["audit", "page.json"]).exits(0).stderr.contains("nextCursor"), is_noted);
    }
}

#[test]
fn lean_keeps_a_warning_beside_an_example_and_what_may_be_one_value() {
    let text = "\
- name: wipe
  description: 'Delete records. Example: wipe(force=true) — this is irreversible!'
  parameters:
    scope: {type: string, description: 'Where: owner/repo'}
    share: {type: number, description: 'Part to keep. Default 0,5.'}
";
    let sandbox = Sandbox::new();
    sandbox.write("tools.yaml", text);
    assert_eq!(sandbox.run(&["audit", "tools.yaml", "--lean"]).exits(0).stdout, text);
}

#[test]
fn lean_writes_no_keyword_that_the_words_do_not_settle() {
    let parameters = [
        ("file_path", "string", "The audio file. Supported formats: mp3, wav, m4a"),
        ("name", "string", "File name. The extension must be one of: csv, tsv."),
        ("colour", "string", "Allowed values: red, green, blue. Hex codes are accepted too."),
        ("sort", "string", "One of: name, date. Prefix with - for descending order."),
        ("access", "string", "One or more of: read, write, admin"),
        ("revision", "string", "One of: branch, tag, SHA."),
        ("fields", "string", "字段，可选值：id、name。多个字段用逗号拼接。"),
        ("timeout", "integer", "In milliseconds (default: 30s)"),
        ("wait", "integer", "单位毫秒，默认30秒"),
        ("separator", "string", "Between cells (default: comma)"),
        ("end", "string", "Last day. Defaults to `start_date`."),
    ];
    let properties = parameters.map(|(name, kind, text)| (name.to_owned(), json!({"type": kind, "description": text})));
    let tool = json!({"name": "f", "inputSchema": {"properties": serde_json::Map::from_iter(properties)}});
    let sandbox = Sandbox::new();
    sandbox.write("tool.json", tool.to_string());
    assert_eq!(sandbox.run(&["audit", "tool.json", "--lean"]).exits(0).json(), tool);
}

#[test]
fn lean_takes_docstrings_tables_and_blocks_of_examples_whole() {
    let told = [
        "Parameters\n----------\ndays : int, optional\n    How far ahead.",
        ":param days: How far ahead.\n:type days: int",
        "| Parameter | Type | Required | Description |\n|---|---|---|---|\n| `days` | integer | no | How far ahead. |",
        "It takes one parameter: days. The days parameter is an optional integer that specifies how far ahead.",
        "Args:\n    days: How far ahead.\n\nExamples:\n```python\n# soon\nrows = f(days=1)\n\nprint(rows)\n```",
        "Args:\n    days: How far ahead.\n\nExamples:\n    >>> f(days=1)\n    [{'rain': 1}]",
    ];
    let schema = json!({"properties": {"days": {"type": "integer"}}});
    let tools =
        told.map(|text| json!({"name": "f", "description": format!("Forecast.\n\n{text}"), "inputSchema": schema}));
    let sandbox = Sandbox::new();
    sandbox.write("tools.json", json!(tools).to_string());
    for tool in sandbox.run(&["audit", "tools.json", "--lean"]).json().as_array().unwrap() {
        assert_eq!(tool["description"], "Forecast.");
        let days = tool["inputSchema"]["properties"]["days"]["description"].as_str().unwrap();
        assert_eq!(days.to_lowercase().trim_end_matches('.'), "how far ahead");
    }
}
