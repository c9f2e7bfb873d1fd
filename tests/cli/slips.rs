//! What people get wrong at first is refused, with the next step.

use crate::support::{CONFIG, Sandbox};

#[test]
fn a_command_line_in_another_style_gets_a_tip() {
    let sandbox = Sandbox::with_config("");
    sandbox.write(".hermes/profiles/work/config.yaml", "");
    for (line, tip) in [
        ("-p work get model", "put it after the command"),
        ("config set model a", "leave out 'config'"),
        ("check -f config.yaml", "name the file without an option"),
        ("add agent.disabled_toolsets=tts", "in place of '='"),
        ("set agent.max_turns = 5", "as in `set agent.max_turns 60`"),
        ("remove agent.max_turns", "'unset' removes a key"),
        ("unset agent.disabled_toolsets tts", "'remove' takes items"),
        ("undo work", "a profile with '-p'"),
        ("check work", "pass `-p work`"),
    ] {
        sandbox.run(&Vec::from_iter(line.split(' '))).exits(2).says(tip);
    }
}

#[test]
fn an_edit_that_would_not_be_read_as_meant_is_refused() {
    let sandbox = Sandbox::with_config("model: a\n");
    for (line, reason) in [
        ("set 60 agent.max_turns", "is not a key that Hermes reads"),
        ("set ANTHROPIC_API_KEY abc", "put it in the profile's .env"),
        ("set model.provider antropic", "did you mean `anthropic`?"),
        ("add platform_toolsets.telegarm web", "did you mean `telegram`?"),
    ] {
        let arguments = Vec::from_iter(line.split(' '));
        sandbox.run(&arguments).exits(1).says(reason);
        assert_eq!(sandbox.read(CONFIG), "model: a\n");
        sandbox.run(&[&arguments[..], &["--force", "--dry-run"]].concat()).exits(0);
    }
}

#[test]
fn names_and_ids_are_split_at_any_comma() {
    let sandbox = Sandbox::with_config("");
    sandbox.run(&["set", "telegram.allow_from", "123,-456"]).exits(0);
    assert_eq!(sandbox.run(&["get", "telegram.allow_from"]).stdout.replace('"', ""), "[123, -456]\n");
    sandbox.run(&["add", "agent.disabled_toolsets", "tts，clarify"]).exits(0);
    assert_eq!(sandbox.run(&["get", "agent.disabled_toolsets"]).stdout, "[tts, clarify]\n");
    sandbox.run(&["remove", "agent.disabled_toolsets", "clarfy"]).exits(0).says("did you mean `clarify`?");
}

#[test]
fn a_config_under_another_name_gets_a_note() {
    let sandbox = Sandbox::new();
    sandbox.write("work.yaml", "_config_version: 33\n");
    sandbox.run(&["check", "work.yaml"]).exits(0).says("pass `--as hermes`");
    sandbox.run(&["set", "-f", "work.yaml", "a", "b"]).exits(0).says("pass `--as hermes`");
    assert_eq!(sandbox.run(&["check", "work.yaml", "--as", "yaml"]).stderr, "");
    sandbox.write(".hermes/config.yml", "model: a\n");
    sandbox.run(&["check"]).exits(2).says("rename it to config.yaml");
    sandbox.write("dotfiles/hermes/config.yaml", "terminal:\n  backend: dokcer\n");
    sandbox.run(&["check", "dotfiles"]).exits(1).says("`asmeant fix --unsafe dotfiles` repairs 1");
}

#[cfg(unix)]
#[test]
fn closed_standard_streams_do_no_harm() {
    let sandbox = Sandbox::with_config("timezone: UTC\ntimezone: UTC\n");
    sandbox.write(".hermes/profiles/work/config.yaml", sandbox.read(CONFIG));
    let model = sandbox.command(&["fix"]);
    let mut shell = std::process::Command::new("/bin/sh");
    shell.env_clear().envs(model.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.args(["-c", r#""$0" "$@" <&- >&- 2>&-"#]).arg(model.get_program()).args(model.get_args());
    sandbox.finish(&mut shell, "").exits(0);
    assert_eq!(sandbox.read("state/lock"), "");
    sandbox.run(&["undo"]).exits(0);
    assert_eq!(sandbox.read(".hermes/profiles/work/config.yaml"), "timezone: UTC\ntimezone: UTC\n");
}
