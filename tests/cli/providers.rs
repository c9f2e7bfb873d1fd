//! Providers whose parts are spread over the config, the managed overlay and `.env`.

use crate::support::Sandbox;

const LAB: &str = "providers:\n  lab:\n    base_url: https://llm.example.com/v1\n";

fn rules(sandbox: &Sandbox, environment: &[(&str, &str)]) -> Vec<String> {
    let mut command = sandbox.command(&["check", "--format", "json"]);
    command.envs(environment.iter().copied());
    let report = sandbox.finish(&mut command, "").json();
    report["diagnostics"].as_array().unwrap().iter().map(|found| found["rule"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_overlay_may_supply_the_entry_or_the_address() {
    for (config, overlay, rule) in [
        ("model:\n  provider: custom:lab\n", LAB, "unknown-provider"),
        ("model:\n  provider: lab\n", "custom_providers:\n  - {name: Lab, url: 'http://a.lan'}\n", "unknown-provider"),
        ("delegation:\n  provider: lab\n", "delegation:\n  base_url: http://a.lan\n", "unknown-provider"),
        ("model:\n  provider: custom\n", "model:\n  base_url: http://a.lan\n", "misrouted-request"),
        ("providers:\n  lab:\n    key_env: LAB_KEY\n", LAB, "missing-key"),
    ] {
        let sandbox = Sandbox::with_config(config);
        assert_eq!(rules(&sandbox, &[]), [rule], "{config}");
        sandbox.write("managed/config.yaml", overlay);
        assert_eq!(rules(&sandbox, &[]), [""; 0], "{config}");
    }
}

#[test]
fn an_entry_in_the_overlay_is_judged_with_the_config() {
    for (config, overlay, rule) in [
        ("model:\n  provider: deepseek\n", LAB.replace("lab", "deepseek"), "shadowed-provider"),
        ("model:\n  provider: lab\n  base_url: http://a.lan\n", LAB.to_owned(), "misrouted-request"),
        ("model:\n  provider: lab\n  key_env: LAB_KEY\n", LAB.to_owned(), "unsent-credential"),
    ] {
        let sandbox = Sandbox::with_config(config);
        sandbox.write("managed/config.yaml", overlay);
        assert_eq!(rules(&sandbox, &[]), [rule], "{config}");
    }
}

#[test]
fn dotenv_can_show_that_a_setting_works_and_our_own_environment_cannot() {
    let key = "sk-made-up-key";
    for (config, name, value, rule) in [
        ("provider: custom", "CUSTOM_BASE_URL", "http://a.lan", "misrouted-request"),
        ("provider: xai, base_url: 'http://a.lan'", "XAI_BASE_URL", "http://a.lan", "misrouted-request"),
        ("provider: deepseek, api_key: '${WORK_KEY}'", "DEEPSEEK_API_KEY", key, "unsent-credential"),
    ] {
        let sandbox = Sandbox::with_config(&format!("model: {{{config}}}\n"));
        sandbox.write(".hermes/.env", format!("WORK_KEY={key}\n"));
        assert_eq!(rules(&sandbox, &[(name, value)]), [rule], "{config}");
        sandbox.write(".hermes/.env", format!("WORK_KEY={key}\n{name}={value}\n"));
        assert_eq!(rules(&sandbox, &[]), [""; 0], "{config}");
    }
}

#[test]
fn a_vendors_own_variable_wins_over_key_env() {
    let sandbox = Sandbox::with_config("model: {provider: deepseek, key_env: WORK_KEY}\n_config_version: 50\n");
    sandbox.write(".hermes/.env", "WORK_KEY=sk-made-up-key\n");
    assert_eq!(rules(&sandbox, &[]), [""; 0]);
    sandbox.write(".hermes/.env", "WORK_KEY=sk-made-up-key\nDEEPSEEK_API_KEY=sk-another-key\n");
    assert_eq!(rules(&sandbox, &[]), ["unsent-credential"]);
}

#[test]
fn set_takes_the_names_that_the_release_knows() {
    for (stamp, is_known) in [(50, true), (38, false)] {
        let sandbox = Sandbox::with_config(&format!("model:\n  default: large\n_config_version: {stamp}\n"));
        sandbox.finish(&mut sandbox.command(&["set", "model.provider", "dashscope-cn"]), "");
        sandbox.finish(&mut sandbox.command(&["fix", "--unsafe"]), "");
        let provider = sandbox.finish(&mut sandbox.command(&["get", "model.provider", "--format", "json"]), "").json();
        assert!(provider == "dashscope-cn" || (!is_known && provider == "auto"), "{provider}");
    }
}
