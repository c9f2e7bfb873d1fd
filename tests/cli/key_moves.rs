//! `fix --unsafe` moves keys in clear text to `.env`. Every secret here holds the word `madeup`.

use crate::support::{CONFIG, Run, Sandbox};

const DOTENV: &str = ".hermes/.env";
const CLEAR: &str = "model:\n  default: large\n  provider: custom\n  base_url: https://llm.example.com/v1\n  \
api_key: sk-madeup0000000000000001  # work\n";
const MOVED: &str = "CONFIG_MODEL_API_KEY=sk-madeup0000000000000001\n";

fn run(sandbox: &Sandbox, args: &[&str]) -> Run {
    let run = sandbox.run(args);
    assert!(!run.text().contains("madeup"), "{}", run.text());
    run
}

fn fix(sandbox: &Sandbox) -> Run {
    run(sandbox, &["fix", "--unsafe", "--hermes-version", "0.19.0"])
}

fn is_moved(sandbox: &Sandbox) -> bool {
    let is_offered = run(sandbox, &["check"]).text().contains("changes .env too");
    fix(sandbox);
    assert_eq!(is_offered, sandbox.read(CONFIG) != CLEAR);
    is_offered
}

#[test]
fn a_new_dotenv_is_private_and_one_undo_removes_it() {
    let sandbox = Sandbox::with_config(CLEAR);
    run(&sandbox, &["fix"]).says("Held back: 1 fix");
    run(&sandbox, &["fix", "--unsafe", "--rule", "syntax"]).says("Nothing was changed");
    run(&sandbox, &["fix", "--unsafe", "--dry-run"]).says("+CONFIG_MODEL_API_KEY=");
    let changes = run(&sandbox, &["fix", "--unsafe", "--dry-run", "--format", "json"]).json()["changes"].take();
    assert!(changes[1]["file"].as_str().unwrap().ends_with(".env"), "{changes}");
    assert!(!sandbox.path(DOTENV).exists());

    fix(&sandbox).says("Applied 1 fix in 2 files").says("no findings");
    assert_eq!(sandbox.read(CONFIG), CLEAR.replace("sk-madeup0000000000000001", "${CONFIG_MODEL_API_KEY}"));
    assert_eq!(sandbox.read(DOTENV), MOVED);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&sandbox.path(DOTENV).metadata().unwrap()) & 0o777, 0o600);

    run(&sandbox, &["undo"]).exits(0);
    assert_eq!(sandbox.read(CONFIG), CLEAR);
    assert!(!sandbox.path(DOTENV).exists());
}

#[test]
fn several_keys_join_a_dotenv_in_its_own_style() {
    let servers = "mcp_servers:\n  lab:\n    url: https://mcp.example.com/mcp?token=madeup0000002\n    headers:\n      \
Authorization: Bearer madeup#00000003\n";
    let (config, dotenv) = (format!("{CLEAR}{servers}"), "# mine\r\nCONFIG_MODEL_API_KEY=madeup-another");
    let sandbox = Sandbox::with_config(&config);
    sandbox.write(DOTENV, dotenv);
    fix(&sandbox).says("Applied 3 fixes in 2 files");
    let added = "\r\nCONFIG_MODEL_API_KEY_2=sk-madeup0000000000000001\r\nCONFIG_MCP_LAB_URL_SECRET=madeup0000002\r\n\
CONFIG_MCP_LAB_AUTHORIZATION_SECRET='madeup#00000003'\r\n";
    assert_eq!(sandbox.read(DOTENV), format!("{dotenv}{added}"));
    assert!(sandbox.read(CONFIG).contains("?token=${CONFIG_MCP_LAB_URL_SECRET}"));
    assert!(sandbox.read(CONFIG).contains("Bearer ${CONFIG_MCP_LAB_AUTHORIZATION_SECRET}"));
    run(&sandbox, &["undo"]).exits(0);
    assert_eq!((sandbox.read(CONFIG), sandbox.read(DOTENV)), (config, dotenv.to_owned()));
}

#[test]
fn a_dotenv_that_has_fixes_of_its_own_is_written_once() {
    let line = "LAB_TOKEN=madeup-0001\n";
    let sandbox = Sandbox::with_config(CLEAR);
    sandbox.write(DOTENV, line.repeat(2));
    fix(&sandbox).says("Applied 2 fixes in 2 files").says("no findings");
    assert_eq!(sandbox.read(DOTENV), format!("{line}{MOVED}"));
    run(&sandbox, &["undo"]).exits(0);
    assert_eq!((sandbox.read(CONFIG), sandbox.read(DOTENV)), (CLEAR.to_owned(), line.repeat(2)));

    // Where only the config is named, the rest of the `.env` stays as it is.
    run(&sandbox, &["fix", "--unsafe", CONFIG]).says("Applied 1 fix in 2 files");
    assert_eq!(sandbox.read(DOTENV), format!("{line}{line}{MOVED}"));
}

#[test]
fn set_writes_a_reference_before_its_variable_is_there() {
    let sandbox = Sandbox::with_config(CLEAR);
    sandbox.write(DOTENV, "LAB_API_KEY=madeup-0001\n");
    run(&sandbox, &["set", "model.api_key", "${LAB_KEY}"]).exits(0).says("undefined-variable");
    assert!(sandbox.read(CONFIG).contains("${LAB_KEY}"));
}

#[test]
fn a_variable_that_has_the_value_is_used() {
    let sandbox = Sandbox::with_config(CLEAR);
    sandbox.write(DOTENV, MOVED);
    fix(&sandbox).says("Applied 1 fix in 1 file");
    assert_eq!(sandbox.read(DOTENV), MOVED);
}

#[test]
fn a_key_stays_where_a_reference_would_not_do() {
    let literal = "platforms:\n  telegram:\n    token: 7000000001:AAmadeup00000000000000000000000001\n";
    let anchored = CLEAR.replace("api_key: ", "api_key: &key ") + "delegation:\n  api_key: *key\n";
    for config in [literal, &anchored] {
        let sandbox = Sandbox::with_config(config);
        fix(&sandbox).says("plaintext-secret");
        assert!(!sandbox.path(DOTENV).exists());
    }
}

#[test]
fn a_key_stays_where_git_would_track_it() {
    let index = |path: &str| {
        [b"DIRC\0\0\0\x02\0\0\0\x01", &[0; 61][..], &[path.len() as u8], path.as_bytes(), &[0; 24]].concat()
    };
    for (ignored, below, tracked, moves) in [
        ("", "", "README", false),
        (".env\n", "", "README", true),
        (".hermes/\n", "!.env\n", "README", true),
        (".env\n", "!.env\n", "README", false),
        (".env\n", "", ".hermes/.env", false),
        (".env\n", "", "old/.hermes/.env", true),
    ] {
        let sandbox = Sandbox::with_config(CLEAR);
        sandbox.write(".git/index", index(tracked));
        sandbox.write(".gitignore", ignored);
        sandbox.write(".hermes/.gitignore", below);
        assert_eq!(is_moved(&sandbox), moves, "{ignored:?} {below:?} {tracked}");
    }
}

#[cfg(unix)]
#[test]
fn a_key_does_not_move_to_more_readers() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::with_config(CLEAR);
    sandbox.write(DOTENV, "");
    std::fs::set_permissions(sandbox.path(CONFIG), PermissionsExt::from_mode(0o600)).unwrap();
    std::fs::set_permissions(sandbox.path(DOTENV), PermissionsExt::from_mode(0o644)).unwrap();
    assert!(!is_moved(&sandbox));

    let sandbox = Sandbox::with_config(CLEAR);
    sandbox.write("shared", "");
    symlink(sandbox.path("shared"), sandbox.path(DOTENV)).unwrap();
    assert!(!is_moved(&sandbox));
}
