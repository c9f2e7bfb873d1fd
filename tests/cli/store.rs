//! Writing to real set-ups, beside other runs, and while being killed.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::support::{CONFIG, Sandbox};

const NOBODY: u32 = 65534;
const WORK: &str = ".hermes/profiles/work/config.yaml";

fn mode(sandbox: &Sandbox, path: impl AsRef<std::path::Path>) -> u32 {
    sandbox.path(path).metadata().unwrap().mode() & 0o7777
}

fn set_mode(sandbox: &Sandbox, path: &str, mode: u32) {
    fs::set_permissions(sandbox.path(path), Permissions::from_mode(mode)).unwrap();
}

fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let mut names: Vec<_> = sandbox
        .path(folder)
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

fn is_root(sandbox: &Sandbox) -> bool {
    sandbox.path(".hermes").metadata().unwrap().uid() == 0
}

#[test]
fn links_mode_and_owner_stay_and_backups_are_private() {
    let sandbox = Sandbox::new();
    sandbox.write("dotfiles/hermes.yaml", "toolsets: []\n");
    fs::create_dir_all(sandbox.path(".hermes/profiles/work")).unwrap();
    for link in [CONFIG, WORK] {
        symlink(sandbox.path("dotfiles/hermes.yaml"), sandbox.path(link)).unwrap();
    }
    set_mode(&sandbox, CONFIG, 0o640);
    chown(sandbox.path(CONFIG), is_root(&sandbox).then_some(NOBODY), None).unwrap();
    let owner = sandbox.path(CONFIG).metadata().unwrap().uid();
    assert_eq!(sandbox.run(&["add", "toolsets", "kanban", "--all-profiles"]).exits(0).stdout.matches("+++").count(), 1);
    assert_eq!(sandbox.read("dotfiles/hermes.yaml"), "toolsets:\n  - kanban\n");
    assert!(sandbox.path(CONFIG).is_symlink() && sandbox.path(WORK).is_symlink());
    assert_eq!((mode(&sandbox, CONFIG), sandbox.path(CONFIG).metadata().unwrap().uid()), (0o640, owner));
    assert_eq!(
        (names(&sandbox, "dotfiles").len(), mode(&sandbox, "state"), mode(&sandbox, "state/00000001.edit")),
        (1, 0o700, 0o600)
    );
    sandbox.run(&["check", "dotfiles"]).says("1 Hermes config");
}

#[test]
fn a_new_config_is_private() {
    let sandbox = Sandbox::new();
    sandbox.run(&["set", "model", "a"]).exits(0);
    assert_eq!((sandbox.read(CONFIG).as_str(), mode(&sandbox, CONFIG)), ("model: a\n", 0o600));
}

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
fn what_cannot_be_written_is_refused_with_the_reason() {
    for (path, reason) in
        [(CONFIG, "config.yaml is read-only"), (".hermes", ".hermes is read-only"), ("state", "ASMEANT_STATE_DIR")]
    {
        let sandbox = Sandbox::with_config("model: a\n");
        fs::create_dir(sandbox.path("state")).unwrap();
        let template = sandbox.command(&[]);
        // Root is stopped by no permission, and another user may not be able to reach the build folder.
        assert!(
            Command::new("cp").arg(template.get_program()).arg(sandbox.path("asmeant")).status().unwrap().success()
        );
        let mut command = Command::new(sandbox.path("asmeant"));
        command.args(["set", "model", "b"]).envs(template.get_envs().map(|(name, value)| (name, value.unwrap())));
        if is_root(&sandbox) {
            command.uid(NOBODY).gid(NOBODY).current_dir(sandbox.path(""));
            ["", ".hermes", CONFIG, "state"]
                .iter()
                .for_each(|path| chown(sandbox.path(path), Some(NOBODY), None).unwrap());
        }
        set_mode(&sandbox, path, 0o500);
        sandbox.finish(&mut command, "").exits(1).says(reason);
        set_mode(&sandbox, path, 0o700);
        assert_eq!((sandbox.read(CONFIG).as_str(), names(&sandbox, ".hermes").len()), ("model: a\n", 1));
    }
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
    [CONFIG, WORK].iter().for_each(|path| set_mode(&sandbox, path, 0o600));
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
        assert!(
            names(&sandbox, ".hermes")
                .iter()
                .all(|name| name == "profiles" || mode(&sandbox, format!(".hermes/{name}")) == 0o600)
        );
        sandbox.run(&["history", "--format", "json", "-f", "none"]).exits(0);
        assert_eq!(sandbox.read(CONFIG), sandbox.read(WORK));
        assert_eq!(
            [names(&sandbox, ".hermes"), names(&sandbox, ".hermes/profiles/work")].concat(),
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
