//! The docs tell the truth: their commands print what they show, and their links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Sandbox;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

fn read(relative: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(relative)).unwrap()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_commands_in_the_readme_print_what_it_shows() {
    let sandbox = Sandbox::new();
    sandbox.write("testdata/broken/config.yaml", read("testdata/broken/config.yaml"));
    let examples = Path::new(ROOT).join("testdata/hermes");
    for path in files_below(&examples) {
        for copy in ["testdata/hermes", ".hermes"] {
            sandbox.write(Path::new(copy).join(path.strip_prefix(&examples).unwrap()), fs::read(&path).unwrap());
        }
    }
    let transcript = format!("\n{}", blocks(&read("README.md"), "console").concat());
    let steps: Vec<_> =
        transcript.split("\n$ ").skip(1).map(|step| step.split_once('\n').unwrap_or((step, ""))).collect();
    assert!(steps.len() >= 4);
    for (command, shown) in steps {
        let arguments = command.strip_prefix("cargo run -q -- ").or(command.strip_prefix("asmeant ")).unwrap();
        assert_eq!(
            sandbox.run(&arguments.split(' ').collect::<Vec<_>>()).text().trim_end(),
            shown.trim_end(),
            "{command}"
        );
    }
}

#[test]
fn the_rule_reference_is_made_from_the_rules() {
    let made = Sandbox::new().run(&["explain", "--all"]).exits(0).stdout;
    assert!(made == read("docs/rules.md"), "run `cargo run -- explain --all > docs/rules.md`");
}

#[test]
fn the_example_settings_and_catalogue_load() {
    let sandbox = Sandbox::with_config("notes:\n  sort: size\n");
    sandbox.write("asmeant.toml", blocks(&read("docs/settings.md"), "toml")[0]);
    for name in ["notes-plugin.toml", "crawler.toml"] {
        sandbox.write(name, blocks(&read("docs/catalogues.md"), "toml")[0]);
    }
    sandbox.write("schemas/service.json", "{}");
    sandbox.write("etc/hermes/config.yaml", "");
    sandbox.run(&["check"]).exits(1).says("`notes.sort` takes date or title");
}

#[test]
fn the_example_policies_load_and_can_fail() {
    let sandbox = Sandbox::with_config("approvals: {mode: 'off'}\nplatform_toolsets: {telegram: [terminal]}\n");
    sandbox.write("asmeant.toml", blocks(&read("docs/policy.md"), "toml").concat());
    let report = sandbox.run(&["check", "--format", "short"]).exits(1).stdout;
    assert!(report.lines().count() >= 3 && report.lines().all(|line| line.contains("error[policy]")), "{report}");
}

#[test]
fn every_link_to_a_file_leads_to_one() {
    for page in files_below(&Path::new(ROOT).join("docs")).into_iter().chain([Path::new(ROOT).join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(page.with_file_name(target).exists(), "{target} in {}", page.display());
        }
    }
}
