//! `history` and `undo`.

use serde_json::json;

use crate::support::{CONFIG, Sandbox};

const WORK: &str = ".hermes/profiles/work/config.yaml";
const ORIGINAL: &str = "\u{feff}# 注释\r\nmodel:   'a'  ";

#[test]
fn undo_walks_back_byte_for_byte_and_removes_a_file_that_was_made() {
    let sandbox = Sandbox::with_config(ORIGINAL);
    sandbox.write(".hermes/profiles/work/SOUL.md", "");
    sandbox.run(&["set", "model", "b", "--all-profiles"]).exits(0);
    let between = [CONFIG, WORK].map(|path| sandbox.read(path));
    sandbox.run(&["unset", "model", "--all-profiles"]).exits(0);
    sandbox.run(&["undo", "--dry-run"]).exits(0).says("+model: b");
    sandbox.run(&["undo"]).exits(0);
    assert_eq!([CONFIG, WORK].map(|path| sandbox.read(path)), between);
    sandbox.run(&["undo"]).exits(0);
    assert!(sandbox.read(CONFIG) == ORIGINAL && !sandbox.path(WORK).exists());
    sandbox.run(&["undo"]).exits(1).says("nothing to undo");
}

#[test]
fn a_profile_or_a_file_narrows_them() {
    let sandbox = Sandbox::with_config(ORIGINAL);
    sandbox.write(WORK, ORIGINAL);
    sandbox.run(&["set", "model", "b", "--all-profiles"]).exits(0);
    sandbox.run(&["set", "timezone", "UTC"]).exits(0);
    sandbox.run(&["undo", "-p", "work"]).exits(0);
    assert!(sandbox.read(WORK) == ORIGINAL && sandbox.read(CONFIG).contains("UTC"));
    let history = sandbox.run(&["history", "-f", WORK, "--format", "json"]).json();
    let summary: Vec<_> = history["edits"]
        .as_array()
        .unwrap()
        .iter()
        .map(|edit| json!([edit["id"], edit["action"], edit["files"][0]["undone"]]))
        .collect();
    assert_eq!(summary, [json!([3, "undo 1 (set model)", false]), json!([1, "set model", true])]);
    sandbox.run(&["history"]).exits(0).says("set timezone").says("work/config.yaml (undone)");
}

#[test]
fn a_file_that_has_changed_since_needs_force_and_is_backed_up_too() {
    let sandbox = Sandbox::with_config(ORIGINAL);
    sandbox.run(&["set", "model", "b"]).exits(0);
    sandbox.write(CONFIG, b"by hand: \xff");
    sandbox.run(&["undo"]).exits(1).says("has changed since");
    sandbox.run(&["undo", "--force"]).exits(0).says("`asmeant undo 2` brings back");
    assert_eq!(sandbox.read(CONFIG), ORIGINAL);
    sandbox.run(&["undo", "2"]).exits(0);
    assert_eq!(std::fs::read(sandbox.path(CONFIG)).unwrap(), b"by hand: \xff");
}

/// Records as format 1 has them, which every later release must open.
fn record(sandbox: &Sandbox, format: u32, files: &[(&str, &str, &str)]) -> String {
    let header = json!({"format": format, "time": "2027-01-02T08:00:00Z", "action": "set model", "together": true});
    files.iter().fold(format!("{header}\n"), |record, (path, before, after)| {
        let path = sandbox.path(path).canonicalize().unwrap();
        format!(
            "{record}{}\n{before}{after}",
            json!({"path": path, "before": before.len(), "after": after.len(), "undoes": null})
        )
    })
}

#[test]
fn format_1_opens_and_a_later_format_is_left_alone() {
    let sandbox = Sandbox::with_config("model: b\n");
    sandbox.write("state/00000007.edit", record(&sandbox, 1, &[(CONFIG, ORIGINAL, "model: b\n")]));
    sandbox.run(&["undo"]).exits(0).says("undid edit 7");
    assert_eq!(sandbox.read(CONFIG), ORIGINAL);
    sandbox.write("state/00000009.edit", record(&sandbox, 3, &[]));
    sandbox.run(&["undo"]).exits(2).says("upgrade");
}

#[test]
fn a_run_killed_between_two_files_or_inside_one_is_put_right_by_the_next() {
    for left in ["model: old\n", "model: nld\n"] {
        let sandbox = Sandbox::with_config("model: newer\n");
        sandbox.write(WORK, left);
        sandbox.write(
            "state/pending",
            record(&sandbox, 1, &[CONFIG, WORK].map(|path| (path, "model: old\n", "model: newer\n"))),
        );
        sandbox.write(".hermes/profiles/work/.asmeant-abc123.tmp", "model: newer\n");
        sandbox.run(&["check"]).says("cut short");
        sandbox.run(&["set", "timezone", "UTC"]).exits(0).says("has its old text again");
        assert_eq!([CONFIG, WORK].map(|path| sandbox.read(path)), ["model: old\ntimezone: UTC\n", "model: old\n"]);
        assert_eq!(sandbox.path(".hermes/profiles/work").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn the_history_is_pruned_to_its_bound() {
    let sandbox = Sandbox::with_config("model: a\n");
    (1..=200).for_each(|id| sandbox.write(format!("state/{id:08}.edit"), record(&sandbox, 1, &[(CONFIG, "", "")])));
    sandbox.run(&["set", "model", "b"]).exits(0);
    let history = sandbox.run(&["history", "--format", "json"]).json();
    assert!(history["edits"].as_array().unwrap().iter().map(|edit| edit["id"].as_u64().unwrap()).eq((2..=201).rev()));
}

#[test]
fn an_edit_of_another_install_is_left_alone_unless_it_named_its_files() {
    let sandbox = Sandbox::with_config("model: a\nmodel: a\n");
    sandbox.write("other/config.yaml", "model: a\n");
    let in_other = |args: &[&str]| sandbox.finish(sandbox.command(args).env("HERMES_HOME", sandbox.path("other")), "");
    in_other(&["set", "model", "b"]).exits(0);
    sandbox.run(&["fix"]).exits(0);
    sandbox.run(&["set", "model", "c"]).exits(0);
    in_other(&["undo"]).exits(0).says("undid edit 1").says("`asmeant undo 3`");
    in_other(&["undo"]).exits(1).says("`asmeant undo 3`");
    assert_eq!([CONFIG, "other/config.yaml"].map(|path| sandbox.read(path)), ["model: c\n", "model: a\n"]);
    in_other(&["undo", "3"]).exits(0);
    sandbox.run(&["set", "model", "d", "-f", CONFIG]).exits(0);
    in_other(&["undo"]).exits(0);
    assert_eq!(sandbox.read(CONFIG), "model: a\n");
}

#[test]
fn a_deleted_profile_stays_deleted_and_holds_up_nothing() {
    let sandbox = Sandbox::with_config("model: a\n");
    sandbox.write(WORK, "model: a\n");
    sandbox.run(&["set", "model", "b", "--all-profiles"]).exits(0);
    sandbox.run(&["set", "model", "c", "-p", "work"]).exits(0);
    std::fs::rename(sandbox.path(".hermes/profiles/work"), sandbox.path("away")).unwrap();
    sandbox.run(&["undo"]).exits(0).says("nothing of edit 2");
    assert_eq!(sandbox.read(CONFIG), "model: b\n");
    sandbox.run(&["undo"]).exits(0).says("work/config.yaml is not restored");
    assert!(sandbox.read(CONFIG) == "model: a\n" && !sandbox.path(".hermes/profiles/work").exists());
    sandbox.run(&["undo"]).exits(1).says("nothing to undo");

    // Once the folder is back, taking back the undo makes the backup usable again.
    std::fs::rename(sandbox.path("away"), sandbox.path(".hermes/profiles/work")).unwrap();
    sandbox.run(&["undo", "3"]).exits(0);
    assert_eq!(sandbox.read(WORK), "model: c\n");
    sandbox.run(&["undo"]).exits(0);
    assert_eq!(sandbox.read(WORK), "model: b\n");
}
