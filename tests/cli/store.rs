//! Writing to real set-ups, beside other programs, and while being killed.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use crate::support::{CONFIG, Sandbox};

const WORK: &str = ".hermes/profiles/work/config.yaml";

#[test]
fn a_file_with_hard_links_is_written_in_place() {
    let sandbox = Sandbox::with_config("model: a-long-name\n");
    fs::hard_link(sandbox.path(CONFIG), sandbox.path("other")).unwrap();
    sandbox.run(&["set", "model", "b"]).exits(0).says("in place");
    assert_eq!(sandbox.read("other"), "model: b\n");
    sandbox.run(&["undo"]).exits(0);
    assert_eq!(sandbox.read("other"), "model: a-long-name\n");
}

#[test]
fn profiles_that_are_hard_links_to_one_config_share_one_edit() {
    let sandbox = Sandbox::with_config("model: a\n");
    fs::create_dir_all(sandbox.path(".hermes/profiles/work")).unwrap();
    fs::hard_link(sandbox.path(CONFIG), sandbox.path(WORK)).unwrap();
    assert_eq!(sandbox.run(&["set", "model", "b", "--all-profiles"]).exits(0).stdout.matches("+++").count(), 1);
    assert_eq!([CONFIG, WORK].map(|path| sandbox.read(path)), ["model: b\n"; 2]);
    sandbox.run(&["undo", "-p", "work"]).exits(0);
    assert_eq!([CONFIG, WORK].map(|path| sandbox.read(path)), ["model: a\n"; 2]);
}

#[test]
fn twenty_edits_at_once_keep_twenty_whatever_their_state_folders() {
    let sandbox = Sandbox::with_config("command_allowlist: []\n");
    let start = |number: usize| {
        let mut command = sandbox.command(&["add", "command_allowlist", &format!("job-{number}")]);
        command
            .env("ASMEANT_STATE_DIR", sandbox.path(format!("state-{}", number % 7)))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let runs: Vec<_> = (0..20).map(start).collect();
    assert!(runs.into_iter().all(|mut run| run.wait().unwrap().success()));
    assert_eq!(sandbox.read(CONFIG).matches("- job-").count(), 20);
}

#[test]
fn three_hundred_kills_leave_the_old_file_or_the_new() {
    let text = |turns: usize| format!("# Mine\nagent:\n  max_turns: {turns}\n");
    let sandbox = Sandbox::with_config(&text(0));
    sandbox.write(WORK, text(0));
    #[cfg(unix)]
    [CONFIG, WORK].iter().for_each(|path| crate::store_unix::set_mode(&sandbox, path, 0o600));
    let set = |turns: usize| {
        sandbox
            .command(&["set", "agent.max_turns", &turns.to_string(), "--all-profiles"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let started = Instant::now();
    set(1).wait().unwrap();
    let (mut rng, mut delay, mut old, mut kept_old) = (fastrand::Rng::with_seed(5), started.elapsed(), 1, 0);
    for turns in 2..302 {
        let mut run = set(turns);
        std::thread::sleep(delay.mul_f64(0.5 + rng.f64()));
        run.kill().and_then(|()| run.wait()).unwrap();
        assert!([CONFIG, WORK].iter().all(|path| [text(old), text(turns)].contains(&sandbox.read(path))));
        #[cfg(unix)]
        for name in sandbox.names(".hermes").iter().filter(|name| *name != "profiles") {
            assert_eq!(crate::store_unix::mode(&sandbox, format!(".hermes/{name}")), 0o600);
        }
        sandbox.run(&["history", "--format", "json", "-f", "none"]).exits(0);
        assert_eq!(sandbox.read(CONFIG), sandbox.read(WORK));
        assert_eq!(
            [sandbox.names(".hermes"), sandbox.names(".hermes/profiles/work")].concat(),
            ["config.yaml", "profiles", "config.yaml"]
        );
        // The delay follows the machine's speed, so that the kills keep falling around the write.
        if sandbox.read(CONFIG) == text(turns) {
            (old, delay) = (turns, delay.mul_f64(0.9));
        } else {
            (kept_old, delay) = (kept_old + 1, delay.mul_f64(1.1));
        }
    }
    assert!(kept_old > 0 && kept_old < 300);
}

#[test]
fn a_file_with_a_long_path_is_created_edited_and_removed() {
    let sandbox = Sandbox::new();
    // Windows's older calls stop at 260 characters.
    let home = format!("{0}/{0}/{0}", "long".repeat(25));
    fs::create_dir_all(sandbox.path(&home)).unwrap();
    let run = |args| sandbox.finish(sandbox.command(args).env("HERMES_HOME", sandbox.path(&home)), "").exits(0);
    run(&["set", "model", "a"]);
    run(&["set", "model", "b"]);
    assert_eq!(sandbox.read(format!("{home}/config.yaml")), "model: b\n");
    run(&["history"]).says(&format!(" ~/{home}/config.yaml\n"));
    run(&["undo"]);
    run(&["undo"]);
    assert_eq!(sandbox.names(&home), [""; 0]);
}

#[cfg(windows)]
#[test]
fn an_edit_waits_a_while_for_a_program_that_has_the_file_open() {
    use std::os::windows::fs::OpenOptionsExt;
    let sandbox = Sandbox::with_config("model: a\n");
    // As Python opens a file: others may read and write it, but not replace it.
    let reader = fs::File::options().read(true).share_mode(1 | 2).open(sandbox.path(CONFIG)).unwrap();
    sandbox.run(&["set", "model", "b"]).exits(2).says("another program may have it open");
    assert_eq!((sandbox.read(CONFIG).as_str(), sandbox.names(".hermes").len()), ("model: a\n", 1));

    let mut edit = sandbox.command(&["set", "model", "b"]).stdout(Stdio::null()).spawn().unwrap();
    // The temporary file shows that the edit is about to replace the config.
    while sandbox.names(".hermes").len() == 1 && edit.try_wait().unwrap().is_none() {}
    std::thread::sleep(std::time::Duration::from_millis(300));
    drop(reader);
    assert!(edit.wait().unwrap().success());
    assert_eq!(sandbox.read(CONFIG), "model: b\n");
}
