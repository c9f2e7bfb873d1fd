//! Backups that are damaged, that 0.2.0 wrote, or that a killed run left, and how many are kept.

use std::fs;

use serde_json::json;

use crate::support::{CONFIG, Sandbox};

const WORK: &str = ".hermes/profiles/work/config.yaml";
const NEW: &str = ".hermes/profiles/new/config.yaml";
const NEWEST: &str = "state/00000002.edit";
const REPEATED: &str = "model: a\nmodel: a\n";

fn configs(sandbox: &Sandbox) -> [String; 2] {
    [CONFIG, WORK].map(|path| sandbox.read(path))
}

/// Two profiles with an older edit, and as the newest one either a `set` or a `fix` of both.
fn after_two_edits(newest: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_config(REPEATED);
    sandbox.write(WORK, REPEATED);
    sandbox.write("older.yaml", "a: 1\n");
    sandbox.run(&["set", "a", "2", "-f", "older.yaml"]).exits(0);
    sandbox.run(newest).exits(0);
    sandbox
}

const NEWEST_EDITS: [&[&str]; 2] = [&["set", "model", "b", "--all-profiles"], &["fix"]];

/// Where each line of a record ends, and a few bytes before that.
fn cuts(record: &str) -> Vec<usize> {
    let ends = record.match_indices('\n').flat_map(|(at, _)| [at - 2, at, at + 1]);
    ends.filter(|&end| end < record.len()).chain([0]).collect()
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, record: &[u8]) {
    let edited = configs(sandbox);
    sandbox.write(NEWEST, record);
    sandbox.run(&["undo", "--force"]).exits(1).says("00000002.edit is damaged");
    assert_eq!((configs(sandbox), sandbox.read("older.yaml")), (edited, "a: 2\n".to_owned()));
}

#[test]
fn a_backup_that_is_cut_short_anywhere_is_refused() {
    for edit in NEWEST_EDITS {
        let sandbox = after_two_edits(edit);
        let record = sandbox.read(NEWEST);
        for length in cuts(&record) {
            assert_refused(&sandbox, &record.as_bytes()[..length]);
        }
        sandbox.write(NEWEST, record);
        sandbox.run(&["undo"]).exits(0);
        assert_eq!(configs(&sandbox), [REPEATED; 2]);
    }
}

#[test]
fn a_backup_with_other_bytes_is_refused() {
    for edit in NEWEST_EDITS {
        let sandbox = after_two_edits(edit);
        let record = sandbox.read(NEWEST).into_bytes();
        for index in (0..record.len()).step_by(7) {
            let mut altered = record.clone();
            altered[index] ^= 1;
            assert_refused(&sandbox, &altered);
        }
        assert_refused(&sandbox, &[&record[..], b"more\n"].concat());
    }
}

#[test]
fn a_damaged_backup_blocks_nothing_else() {
    let sandbox = after_two_edits(&["fix"]);
    sandbox.write(NEWEST, "");
    sandbox.run(&["undo", "2", "--force"]).exits(1).says("is damaged");
    sandbox.run(&["undo"]).exits(1).says("delete that file").says("`asmeant undo 1`");
    let history = sandbox.run(&["history", "--format", "json"]).exits(0).says("is damaged").json();
    assert_eq!(history["unusable"], json!([{"id": 2, "path": "~/state/00000002.edit"}]));
    sandbox.run(&["set", "model", "c"]).exits(0);
    sandbox.run(&["undo"]).exits(0).says("undid edit 3");
    fs::remove_file(sandbox.path(NEWEST)).unwrap();
    sandbox.run(&["undo"]).exits(0).says("undid edit 1");
}

#[test]
fn a_run_killed_while_it_wrote_its_backup_is_no_damage() {
    for edit in NEWEST_EDITS {
        let sandbox = after_two_edits(edit);
        let record = sandbox.read(NEWEST);
        fs::remove_file(sandbox.path(NEWEST)).unwrap();
        for length in cuts(&record) {
            [CONFIG, WORK].iter().for_each(|path| sandbox.write(path, REPEATED));
            sandbox.write("state/pending", &record[..length]);
            let history = sandbox.run(&["history", "--format", "json"]).exits(0).json();
            assert_eq!(history["unusable"], json!([]), "{length}");
            assert_eq!(configs(&sandbox), [REPEATED; 2]);
            let _ = fs::remove_file(sandbox.path(NEWEST));
        }
    }
}

#[test]
fn the_files_that_a_killed_fix_had_finished_can_be_undone() {
    let sandbox = after_two_edits(&["fix"]);
    let record = sandbox.read(NEWEST);
    fs::remove_file(sandbox.path(NEWEST)).unwrap();
    sandbox.write(WORK, REPEATED);
    sandbox.write("state/pending", &record[..record.rfind("profiles").unwrap()]);
    sandbox.run(&["undo"]).exits(0).says("undid edit 2 (fix)");
    assert_eq!(configs(&sandbox), [REPEATED; 2]);
}

#[test]
fn the_damaged_backup_of_a_killed_run_is_not_restored() {
    let sandbox = after_two_edits(NEWEST_EDITS[0]);
    sandbox.write("state/pending", sandbox.read(NEWEST).replacen("model: a", "model: x", 1));
    fs::remove_file(sandbox.path(NEWEST)).unwrap();
    sandbox.write(WORK, REPEATED);
    sandbox.run(&["undo"]).exits(1).says("only some of its files");
    assert_eq!(configs(&sandbox), ["model: b\n", REPEATED]);
}

/// The files and backups that 0.2.0 left after `set model b --all-profiles`, `fix one.yaml two.yaml`,
/// `set timezone UTC` and `undo`.
fn left_by_0_2_0() -> Sandbox {
    let sandbox = Sandbox::with_config("# Mine\nmodel: b\n");
    for (path, text) in [(WORK, "model: b\r\n"), (NEW, "model: b\n"), ("one.yaml", "x: 1\n"), ("two.yaml", "y: 2\n")] {
        sandbox.write(path, text);
    }
    // On Windows this starts with `\\?\`, as the paths that 0.2.0 stored do.
    let home = sandbox.path("").canonicalize().unwrap();
    let moved = |line: &str| match line.split('"').find_map(|text| text.strip_prefix("/home/me/")) {
        Some(below) => line.replace(&format!("\"/home/me/{below}\""), &json!(home.join(below)).to_string()),
        None => line.to_owned(),
    };
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/fixtures/format-1")).unwrap() {
        let entry = entry.unwrap();
        let record: String = fs::read_to_string(entry.path()).unwrap().split_inclusive('\n').map(moved).collect();
        sandbox.write(sandbox.path("state").join(entry.file_name()), record);
    }
    sandbox
}

#[test]
fn the_backups_of_0_2_0_are_listed_and_undone_beside_new_ones() {
    let sandbox = left_by_0_2_0();
    sandbox.run(&["history"]).exits(0).says("undo 3 (set timezone)").says("config.yaml (undone)").says("two.yaml");
    sandbox.run(&["undo", "4"]).exits(0);
    assert_eq!(sandbox.read(CONFIG), "# Mine\nmodel: b\ntimezone: UTC\n");
    for id in [3, 2, 1] {
        sandbox.run(&["undo"]).exits(0).says(&format!("undid edit {id}"));
    }
    assert_eq!(configs(&sandbox), ["# Mine\nmodel: a\n", "model: a\r\n"]);
    assert_eq!(["one.yaml", "two.yaml"].map(|path| sandbox.read(path)), ["x: 1\nx: 1\n", "y: 2\ny: 2\n"]);
    assert!(!sandbox.path(NEW).exists());
}

#[test]
fn a_backup_of_0_2_0_is_not_undone_from_another_install() {
    let sandbox = left_by_0_2_0();
    sandbox.write("other/config.yaml", "");
    let undo = || sandbox.finish(sandbox.command(&["undo"]).env("HERMES_HOME", sandbox.path("other")), "");
    undo().exits(0).says("undid edit 2 (fix)");
    undo().exits(1).says("`asmeant undo 1`");
}

#[test]
fn damage_that_shows_in_a_backup_of_0_2_0_is_refused() {
    let sandbox = left_by_0_2_0();
    let record = sandbox.read("state/00000001.edit");
    for damaged in [
        record[..record.len() - 3].to_owned(),
        record.replacen("model: a", "XXXXX: a", 1),
        record.replacen("model: a", "model: [", 1),
        record.replacen("\"before\":16", "\"before\":12", 1),
    ] {
        sandbox.write("state/00000001.edit", damaged);
        sandbox.run(&["undo", "1", "--force"]).exits(1).says("00000001.edit is damaged");
    }
    assert_eq!(configs(&sandbox), ["# Mine\nmodel: b\n", "model: b\r\n"]);
}

#[test]
fn two_hundred_edits_can_be_undone_however_many_undos_lie_between() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", "a: 0\n");
    let set = |value: usize| sandbox.run(&["set", "a", &value.to_string(), "-f", "a.yaml"]).exits(0);
    for value in 1..=204 {
        set(value);
    }
    sandbox.run(&["undo"]).exits(0);
    set(205);
    // Edit 204 is among the 200, and is undone already.
    for _ in 0..199 {
        sandbox.run(&["undo"]).exits(0);
    }
    assert_eq!(sandbox.read("a.yaml"), "a: 5\n");
    sandbox.run(&["undo"]).exits(1).says("nothing to undo");
}
