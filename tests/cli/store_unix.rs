//! Writing among what only Unix has: modes, owners, named pipes, a limit on open files, and links that anyone may make.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::{BINARY, CONFIG, Sandbox};

const NOBODY: u32 = 65534;
const WORK: &str = ".hermes/profiles/work/config.yaml";

pub fn mode(sandbox: &Sandbox, path: impl AsRef<std::path::Path>) -> u32 {
    sandbox.path(path).metadata().unwrap().mode() & 0o7777
}

pub fn set_mode(sandbox: &Sandbox, path: &str, mode: u32) {
    fs::set_permissions(sandbox.path(path), Permissions::from_mode(mode)).unwrap();
}

fn is_root(sandbox: &Sandbox) -> bool {
    sandbox.path(".hermes").metadata().unwrap().uid() == 0
}

fn give_to_nobody(sandbox: &Sandbox, paths: &[&str]) {
    for path in paths {
        chown(sandbox.path(path), Some(NOBODY), Some(NOBODY)).unwrap();
    }
}

/// `program`, with the arguments, variables and folder of `template`.
fn like(template: &Command, mut program: Command) -> Command {
    program.args(template.get_args()).current_dir(template.get_current_dir().unwrap()).env_clear();
    program.envs(template.get_envs().filter_map(|(name, value)| Some((name, value?))));
    program
}

/// A command as another user, from a copy of the binary, since that user may not reach the build folder.
fn as_nobody(sandbox: &Sandbox, args: &[&str]) -> Command {
    let copy = sandbox.path("asmeant");
    if !copy.exists() {
        assert!(Command::new("cp").arg(BINARY).arg(&copy).status().unwrap().success());
    }
    let mut command = sandbox.command_of(&copy, args);
    command.uid(NOBODY).gid(NOBODY);
    command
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
        (sandbox.names("dotfiles").len(), mode(&sandbox, "state"), mode(&sandbox, "state/00000001.edit")),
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
fn what_cannot_be_written_is_refused_with_the_reason() {
    for (path, reason) in
        [(CONFIG, "config.yaml is read-only"), (".hermes", ".hermes is read-only"), ("state", "ASMEANT_STATE_DIR")]
    {
        let sandbox = Sandbox::with_config("model: a\n");
        fs::create_dir(sandbox.path("state")).unwrap();
        let mut command = sandbox.command(&["set", "model", "b"]);
        // Root is stopped by no permission.
        if is_root(&sandbox) {
            give_to_nobody(&sandbox, &["", ".hermes", CONFIG, "state"]);
            command = as_nobody(&sandbox, &["set", "model", "b"]);
        }
        set_mode(&sandbox, path, 0o500);
        sandbox.finish(&mut command, "").exits(1).says(reason);
        set_mode(&sandbox, path, 0o700);
        assert_eq!((sandbox.read(CONFIG).as_str(), sandbox.names(".hermes").len()), ("model: a\n", 1));
    }
}

#[test]
fn root_leaves_nothing_in_a_users_home_that_the_user_cannot_use() {
    let sandbox = Sandbox::new();
    if !is_root(&sandbox) {
        return;
    }
    give_to_nobody(&sandbox, &["", ".hermes"]);
    let run = |mut command: Command| sandbox.finish(command.env_remove("ASMEANT_STATE_DIR"), "");
    let as_root = |args: &[&str]| run(sandbox.command(args));
    let as_user = |args: &[&str]| run(as_nobody(&sandbox, args));
    as_root(&["set", "model", "a"]).exits(0);
    let not_theirs = Command::new("find").arg(sandbox.path("")).args(["!", "-user", &NOBODY.to_string()]).output();
    assert_eq!(String::from_utf8(not_theirs.unwrap().stdout).unwrap(), "");
    as_user(&["set", "model", "b"]).exits(0);
    as_user(&["undo"]).exits(0);

    // The backup of root's own file is not for the user to read, and is not in their way.
    sandbox.write("private.yaml", "a: 1\n");
    set_mode(&sandbox, "private.yaml", 0o600);
    as_root(&["set", "a", "2", "-f", "private.yaml"]).exits(0);
    as_user(&["history"]).exits(0).says("00000004.edit belongs to another user");
    as_user(&["undo"]).exits(0).says("undid edit 1");
    assert!(!sandbox.path(CONFIG).exists());
}

#[test]
fn an_edit_may_have_more_profiles_than_a_process_has_open_files() {
    let sandbox = Sandbox::new();
    let configs: Vec<_> = (0..300).map(|number| format!(".hermes/profiles/p{number}/config.yaml")).collect();
    configs.iter().for_each(|path| sandbox.write(path, "model: a\n"));
    for (args, text) in [(&["set", "model", "b", "--all-profiles"][..], "model: b\n"), (&["undo"], "model: a\n")] {
        let template = sandbox.command(args);
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", r#"ulimit -n 256 && exec "$0" "$@""#]).arg(template.get_program());
        sandbox.finish(&mut like(&template, shell), "").exits(0);
        assert!(configs.iter().all(|path| sandbox.read(path) == text));
    }
}

#[test]
fn a_named_pipe_is_an_error_and_standard_input_is_not() {
    let sandbox = Sandbox::new();
    let make_pipe = |path| assert!(Command::new("mkfifo").arg(sandbox.path(path)).status().unwrap().success());
    make_pipe(CONFIG);
    for command in [&["check"][..], &["check", CONFIG], &["fix"], &["get", "model"], &["set", "model", "a"]] {
        sandbox.run(command).exits(2).says("not a regular file");
    }
    fs::remove_file(sandbox.path(CONFIG)).unwrap();
    make_pipe(".hermes/.env");
    make_pipe(".hermes/active_profile");
    sandbox.run(&["set", "terminal.backend", "docker"]).exits(0);
    sandbox.finish(&mut sandbox.command(&["check", "/dev/stdin"]), "a: 1\na: 2\n").exits(1).says("duplicate-key");
}
