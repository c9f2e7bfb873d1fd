"""The catalogue against the real Hermes: its defaults, its providers and its own files."""

import importlib.util
import json
import sys
import tomllib
from importlib import metadata

import pytest
from conftest import BINARY, REPOSITORY

import yaml

SCRIPT = REPOSITORY / "scripts/catalog_skeleton.py"


@pytest.fixture
def skeleton():
    spec = importlib.util.spec_from_file_location("catalog_skeleton", SCRIPT)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def defaults(home):
    return home.python("import json; from hermes_cli.config import DEFAULT_CONFIG; print(json.dumps(DEFAULT_CONFIG))")


def test_every_default_key_is_catalogued_with_its_default(skeleton, defaults):
    catalogue = skeleton.Catalogue(BINARY)
    keys = dict(skeleton.defaults(defaults))
    assert len(keys) > 500
    faults = {}
    for path, value in keys.items():
        schema = catalogue.find(path)
        if not schema:
            faults[".".join(path)] = "missing"
        # The schema gives no default for a key that nothing reads. The next test covers those.
        elif not isinstance(value, dict) and not schema.get("deprecated"):
            stated = schema.get("default")
            if stated != value or isinstance(stated, bool) != isinstance(value, bool):
                faults[".".join(path)] = f"{stated!r} in place of {value!r}"
    assert faults == {}


def test_the_default_config_has_no_finding(home, defaults):
    home.config.write_text(yaml.safe_dump(defaults, sort_keys=False))
    assert home.findings(home.config) == []


def test_every_built_in_provider_is_known(home):
    names = home.python(
        "import json, providers; from hermes_cli.auth import PROVIDER_REGISTRY;"
        "plugins = [name for profile in providers.list_providers() for name in (profile.name, *profile.aliases)];"
        "print(json.dumps(sorted({*PROVIDER_REGISTRY, *plugins})))"
    )
    assert len(names) > 30
    fallbacks = [{"provider": name, "model": "demo"} for name in [*names, "no-such-provider"]]
    home.config.write_text(yaml.safe_dump({"fallback_providers": fallbacks}))
    assert [found["key"] for found in home.findings(home.config)] == [f"fallback_providers[{len(names)}].provider"]


def rules(name):
    return tomllib.loads((REPOSITORY / f"rules/{name}.toml").read_text())


def test_each_vendor_takes_its_key_from_the_listed_variables(home):
    actual = home.python(
        "import json; from hermes_cli.auth import PROVIDER_REGISTRY;"
        "print(json.dumps({name: entry.api_key_env_vars for name, entry in PROVIDER_REGISTRY.items()}))"
    )
    # OpenRouter is resolved apart from the registry.
    listed = {name: set(vendor["variables"]) for name, vendor in rules("vendors").items() if name != "openrouter"}
    assert len(listed) > 20
    assert listed == {name: set(actual[name]) for name in listed}


def test_each_vendor_has_the_listed_address_and_second_names(home):
    vendors = rules("vendors")
    names = {alias: name for name, vendor in vendors.items() for alias in vendor.get("aliases", [])}
    registry, resolved = home.python(
        "import json; from hermes_cli.auth import PROVIDER_REGISTRY, resolve_provider;"
        "addresses = {name: [it.inference_base_url, it.base_url_env_var] for name, it in PROVIDER_REGISTRY.items()};"
        f"print(json.dumps([addresses, {{name: resolve_provider(name) for name in {list(names)}}}]))"
    )
    assert resolved == names
    del vendors["openrouter"]
    for name, vendor in vendors.items():
        assert [vendor.get("address", ""), vendor.get("address_variable", "")] == registry[name], name


def test_the_variables_reported_in_env_passthrough_are_those_that_hermes_withholds(home):
    of_vendors = [name for vendor in rules("vendors").values() for name in vendor["variables"]]
    names = sorted({*rules("reserved")["variables"], *of_vendors, "MY_OWN_TOKEN"})
    home.config.write_text(yaml.safe_dump({"terminal": {"env_passthrough": names}}))
    passed = home.python(
        "import json; from tools.env_passthrough import get_all_passthrough; print(json.dumps([*get_all_passthrough()]))"
    )
    reported = {names[found["line"] - 3] for found in home.findings(home.config)}
    assert "MY_OWN_TOKEN" in passed and reported == set(names) - set(passed)


def test_the_reserved_commands_are_built_in(home):
    built_in = home.python(
        "import json; from hermes_cli.commands import GATEWAY_KNOWN_COMMANDS as names; print(json.dumps([*names]))"
    )
    assert set(rules("reserved")["commands"]) <= set(built_in)


def test_the_bundled_plugin_manifests_have_no_finding(home):
    manifests = [file for file in metadata.files("hermes-agent") if file.name == "plugin.yaml"]
    assert len(manifests) > 50
    for file in manifests:
        copy = home.hermes_home / file
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(file.read_binary())
    # A fault that only the manifest's catalogue can find shows that they are read with it.
    faulty = home.hermes_home / "plugins/faulty/plugin.yaml"
    faulty.parent.mkdir()
    faulty.write_text("name: faulty\nprovides_tools: '[\"demo\"]'\n")
    report = json.loads(home.asmeant("check", "--format", "json", home.hermes_home / "plugins", status=1).stdout)
    assert report["files"] == len(manifests) + 1
    assert [found["file"].split("/")[-2] for found in report["diagnostics"]] == ["faulty"]


def test_the_skeleton_script_finds_keys_beyond_the_defaults(home):
    lines = home.run(sys.executable, SCRIPT, BINARY, "--all", offline=True).stdout.splitlines()
    assert '"agent.max_turns" = { type = "int", default = 90, doc = "" }  # DEFAULT_CONFIG' in lines
    assert any(line.startswith('"skills.creation_nudge_interval"') and ".py:" in line for line in lines)
