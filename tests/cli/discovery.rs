//! Which files a check takes, and as what it reads them.

use crate::support::{CONFIG, Sandbox};

const WRONG_TYPE: &str = "agent:\n  max_turns: many\n_config_version: 33\n";
const DUPLICATE: &str = "a: 1\na: 2\n";
const SKILL: &str = "---\nname: notes\ndescription: Keep notes.\n---\nWrite it down.\n";

#[test]
fn a_copy_of_a_config_is_one_where_it_parses() {
    let sandbox = Sandbox::new();
    for name in ["config.yaml.example", "config.yaml.tmpl", "config.linux.yaml"] {
        sandbox.write(format!("r/{name}"), WRONG_TYPE);
    }
    sandbox.write("r/config.yaml.template", format!("{WRONG_TYPE}model: {{{{ .model }}}}\n"));
    sandbox.write("r/config.yaml.sample", format!("{{% if chat %}}\n{WRONG_TYPE}"));
    sandbox.write("r/config.yaml.dist", DUPLICATE);
    sandbox.write("r/config.yaml.bak", WRONG_TYPE);
    sandbox.run(&["check", "r"]).exits(1).says("Checked 3 Hermes configs: 3 errors.");
}

#[test]
fn a_file_that_the_settings_name_is_found_whatever_its_extension() {
    let sandbox = Sandbox::new();
    sandbox.write("r/asmeant.toml", "hermes = [\"agent.conf\", \"fleet/\", \"bots/*\"]\n");
    for name in ["agent.conf", "fleet/a.yaml", "fleet/notes.txt", "bots/README"] {
        sandbox.write(format!("r/{name}"), "agent:\n  max_turns: many\n");
    }
    sandbox.run(&["check", "r"]).exits(1).says("Checked 2 Hermes configs: 2 errors.");
}

#[test]
fn the_settings_can_name_the_overlay_of_a_repository() {
    let sandbox = Sandbox::new();
    sandbox.write("r/profiles/a/config.yaml", "model: {default: big, provider: 'custom:hub'}\n_config_version: 33\n");
    sandbox.write("r/etc/config.yaml", "custom_providers:\n  - {name: hub, base_url: 'http://localhost:8000/v1'}\n");
    sandbox.run(&["check", "r", "--strict"]).exits(1).says("unknown-provider");
    sandbox.write("r/asmeant.toml", "overlay = \"etc/config.yaml\"\n");
    sandbox.run(&["check", "r", "--strict"]).exits(0);
    sandbox.write("r/asmeant.toml", "overlay = \"etc/none.yaml\"\n");
    sandbox.run(&["check", "r"]).exits(1).says("error[settings]");
}

#[test]
fn a_home_inside_the_install_is_checked_though_it_is_no_profile() {
    let sandbox = Sandbox::new();
    let usual = if cfg!(windows) { "AppData/Local/hermes" } else { ".hermes" };
    sandbox.write(format!("{usual}/config.yaml"), "model: small\n");
    sandbox.write(format!("{usual}/alt/config.yaml"), "agent:\n  max_turns: many\n");
    let mut command = sandbox.command(&["check"]);
    sandbox.finish(command.env("HERMES_HOME", sandbox.path(usual).join("alt")), "").exits(1).says("2 Hermes configs");
}

#[test]
fn a_walk_leaves_out_snapshots_and_what_a_skill_ships() {
    let sandbox = Sandbox::with_config("model: small\n");
    sandbox.write(".hermes/state-snapshots/1/config.yaml", WRONG_TYPE);
    sandbox.write(".hermes/skills/notes/SKILL.md", SKILL);
    sandbox.write(".hermes/skills/notes/assets/chart.yaml", DUPLICATE);
    sandbox.run(&["check", ".hermes"]).exits(0);
    sandbox.write("other/state-snapshots/a.yaml", DUPLICATE);
    sandbox.run(&["check", "other"]).exits(1);
}

#[test]
fn a_walk_takes_only_the_documents_of_a_home() {
    let sandbox = Sandbox::new();
    sandbox.write("r/bot/config.yaml", "_config_version: 33\n");
    for name in ["bot/SOUL.md", "bot/memories/USER.md", "web/.env", "web/auth.json", "web/AGENTS.md"] {
        sandbox.write(format!("r/{name}"), "Be kind.\n");
    }
    sandbox.run(&["check", "r"]).exits(0).says("Checked 1 Hermes config and 2 other Hermes files");
}

#[test]
fn a_document_is_never_read_as_yaml() {
    let sandbox = Sandbox::with_config("model: small\n");
    sandbox.write("x.env", "NOTES_DIR=a: b\nOTHER=[\n");
    sandbox.write("notes/SKILL.md", SKILL);
    sandbox.run(&["check", "--as", "hermes", "x.env", "notes/SKILL.md", CONFIG]).exits(0).says("2 other Hermes files");
    sandbox.run(&["set", "a", "b", "-f", "x.env"]).exits(2).says("is not YAML");
}

#[test]
#[cfg(unix)]
fn a_linked_profile_is_checked_once_and_no_other_link_is_followed() {
    let sandbox = Sandbox::with_config("model: small\n");
    for folder in ["outside", "unrelated", "team/inside"] {
        sandbox.write(format!("{folder}/config.yaml"), "a: 1\na: 2\n");
    }
    sandbox.write("team/profiles/plain/config.yaml", "model: small\n");
    for (target, link) in
        [("outside", "profiles/far"), ("team/inside", "profiles/near"), ("unrelated", "other"), ("", "profiles/up")]
    {
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(format!("team/{link}"))).unwrap();
    }
    sandbox.write("config.yaml", "a: 1\na: 2\n");
    let output = sandbox.run(&["check", "team", "--format", "short"]).exits(1).stdout;
    let files =
        Vec::from_iter(output.lines().filter(|line| line.contains("duplicate-key")).map(|line| line.split(':').next()));
    assert_eq!(files, [Some("team/inside/config.yaml"), Some("team/profiles/far/config.yaml")]);
}

#[test]
fn a_folder_with_a_name_that_no_profile_can_have_gets_a_note() {
    let sandbox = Sandbox::with_config("model: small\n");
    sandbox.write(".hermes/profiles/My Bot/config.yaml", "a: 1\na: 2\n");
    sandbox.write(".hermes/profiles/Old Notes/todo.txt", "");
    let run = sandbox.run(&["check"]).exits(0).says("My Bot");
    assert_eq!(run.text().matches("left out").count(), 1);
    assert!(!sandbox.run(&["check", "-p", "default"]).text().contains("My Bot"));
}
