"""The catalogue against each release of Hermes that judges: its defaults, its keys and its own files."""

import json
import random
import shutil
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import OLDEST, REPOSITORY, Home
from effective.providers import recorded

import yaml


@pytest.fixture(scope="session")
def defaults(judge, tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("defaults"), judge)
    return home.python("import json; from hermes_cli.config import DEFAULT_CONFIG; print(json.dumps(DEFAULT_CONFIG))")


def leaves(section, above=()):
    for name, value in section.items():
        if isinstance(value, dict) and value:
            yield from leaves(value, (*above, name))
        else:
            yield (*above, name), value


def nested(path, value):
    return {path[0]: nested(path[1:], value)} if path else value


def test_the_derived_facts_are_those_of_the_release(judged_home, judge):
    judged_home.run(judge.python, REPOSITORY / "scripts/add_release.py", judge.release, "--check", offline=True)


def test_get_gives_each_default(judged_home, defaults):
    def get(path):
        key = ".".join(name.replace(".", "\\.") for name in path)
        return judged_home.asmeant("get", key, "--format", "json", "--show-secrets", status=None).stdout.strip()

    judged_home.config.write_text("")
    # JSON tells 1 from true, which Python's equality does not.
    expected = {path: json.dumps(value, sort_keys=True) for path, value in leaves(defaults)}
    with ThreadPoolExecutor(2) as pool:
        printed = dict(zip(expected, pool.map(get, expected), strict=True))
    got = {path: text and json.dumps(json.loads(text), sort_keys=True) for path, text in printed.items()}
    print(len(expected), "defaults")
    assert len(expected) > 500
    assert {path: (got[path], expected[path]) for path in expected if got[path] != expected[path]} == {}


def test_the_default_config_has_no_finding_however_the_release_is_chosen(judged_home, judge, defaults):
    judged_home.config.write_text(yaml.safe_dump(defaults, sort_keys=False))
    elsewhere = shutil.copy(judged_home.config, judged_home.root)

    def check(*args):
        report = json.loads(judged_home.asmeant("check", "--format", "json", *args, status=None).stdout)
        assert report["diagnostics"] == []
        (choice,) = report["releases"]
        return choice["reason"], choice["oldest"], choice["newest"]

    assert check() == ("variable", judge.release, judge.release)
    del judged_home.env["ASMEANT_HERMES_VERSION"]
    assert check() == ("installed", judge.release, judge.release)
    assert check(elsewhere)[0] == "stamp"


def test_the_defaults_of_a_newer_hermes_are_read_from_its_source(judged_home, judge, defaults):
    """The release's own file, with its defaults moved to a section that the catalogue cannot know."""
    source = next(judge.packages.glob("hermes_cli/config_defaults.py"), judge.packages / "hermes_cli/config.py")
    newer = judged_home.hermes_home / "hermes-agent/hermes_cli/config_defaults.py"
    newer.parent.mkdir(parents=True)
    text = source.read_text().replace(f'"_config_version": {defaults["_config_version"]},', '"_config_version": 900,')
    newer.write_text(text + '\nDEFAULT_CONFIG = {"mirror": DEFAULT_CONFIG}\n')
    judged_home.config.write_text("")
    del judged_home.env["ASMEANT_HERMES_VERSION"]
    mirror = json.loads(judged_home.asmeant("get", "mirror", "--format", "json", "--show-secrets").stdout)

    def stated(config):
        return {path: json.dumps(value) for path, value in leaves(config) if value is not None}

    assert stated(mirror) == stated(defaults | {"_config_version": 900})


def changed(default):
    """A value that someone means, since a stray one that is empty changes nothing."""
    if isinstance(default, bool):
        return False
    return default or {list: ["demo"], dict: {"demo": 1}, int: 1, float: 0.5}.get(type(default), "demo")


def test_each_key_in_a_wrong_section_is_found(judged_home, defaults):
    """Each key goes into a random section in which Hermes has no key of its name."""
    rng = random.Random(14)
    looked_up = json.loads((REPOSITORY / "rules/derived/lookups.json").read_text())
    sections = ["agent", "display", "terminal", "logging", "memory", "security", "compression", "cron", "browser"]
    planted = {}
    for number, (path, value) in enumerate(leaves(defaults)):
        name = path[-1]
        wrong = [it for it in sections if name not in defaults[it] and f"{it}.{name}" not in looked_up]
        # Any mapping under `memory` may be the settings of a memory plugin.
        wrong = [it for it in wrong if it != "memory" or not isinstance(value, dict)]
        if path != ("_config_version",):
            planted[f"wrong/{number}.yaml"] = path, (rng.choice(wrong), name), changed(value)
    (judged_home.root / "wrong").mkdir()
    for file, (_, place, value) in planted.items():
        (judged_home.root / file).write_text(yaml.safe_dump(nested(place, value)))
    found = {finding["file"] for finding in judged_home.findings("--as", "hermes", "wrong") if finding["line"] == 2}
    print(len(planted), "keys in a wrong section")
    assert [planted[file] for file in planted.keys() - found] == []


def test_the_variables_reported_in_env_passthrough_are_those_that_hermes_withholds(home):
    of_vendors = [name for facts in recorded(home.judge.release).values() for name in facts.get("variables", [])]
    others = ["TELEGRAM_BOT_TOKEN", "TAVILY_API_KEY", "AUXILIARY_VISION_API_KEY", "MY_OWN_TOKEN"]
    names = sorted({*of_vendors, *others})
    home.config.write_text(yaml.safe_dump({"terminal": {"env_passthrough": names}}))
    passed = home.python(
        "import json; from tools.env_passthrough import get_all_passthrough; print(json.dumps([*get_all_passthrough()]))"
    )
    reported = {names[found["line"] - 3] for found in home.findings(home.config)}
    assert "MY_OWN_TOKEN" in passed and reported == set(names) - set(passed)


def test_the_bundled_plugin_manifests_have_no_finding(judged_home, judge):
    manifests = list((judge.packages / "plugins").rglob("plugin.yaml"))
    assert len(manifests) > 50
    for file in manifests:
        copy = judged_home.hermes_home / file.relative_to(judge.packages)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    # A fault that only the manifest's catalogue can find shows that they are read with it.
    faulty = judged_home.hermes_home / "plugins/faulty/plugin.yaml"
    faulty.parent.mkdir()
    faulty.write_text("name: faulty\nprovides_tools: '[\"demo\"]'\n")
    report = json.loads(judged_home.asmeant("check", "--format", "json", faulty.parents[1], status=1).stdout)
    assert report["files"] == len(manifests) + 1
    assert [found["file"].split("/")[-2] for found in report["diagnostics"]] == ["faulty"]


def test_adding_a_release_records_it_and_prints_what_to_review(home):
    """The oldest release stands in for a new one, which brings back what the others dropped."""
    for folder in ["rules", "scripts"]:
        shutil.copytree(REPOSITORY / folder, home.root / folder)
    script = [OLDEST.python, "scripts/add_release.py", "99.0.0", "--area", "defaults"]
    lines = home.run(*script, offline=True).stdout.splitlines()
    assert "~ approvals.timeout: 300 -> 60" in lines
    new_key = '"security.tirith_enabled" = { type = "bool", since = "99.0.0", doc = "" }  # '
    assert any(line.startswith(new_key) and ".py:" in line for line in lines)
    assert any(line.startswith("web.keyless_fallback  # no reader found") for line in lines)
    releases = tomllib.loads((home.root / "rules/releases.toml").read_text())["releases"]
    assert releases[-1] == {"version": "99.0.0", "config_version": 33}
    home.run(*script, "--check", offline=True)
