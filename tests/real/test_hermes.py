"""The main job, with Hermes 0.19.0 as the judge of what is read."""

import shutil

import pytest
from conftest import REPOSITORY

EXAMPLES = REPOSITORY / "testdata/hermes"
UNUSED = ["browser", "tts", "clarify", "session_search", "delegation"]
ALL_TOOLS, PRUNED = 38_588, 24_784


@pytest.mark.parametrize("example", ["config.yaml", "profiles/coder/config.yaml"], ids=["duplicate", "stringified"])
def test_set_makes_hermes_drop_the_toolsets(home, example):
    shutil.copy(EXAMPLES / example, home.config)
    comments = [line[line.index("#") :] for line in home.config.read_text().splitlines() if "#" in line]
    assert home.tool_bytes() == ALL_TOOLS
    home.asmeant("check", status=1)

    home.asmeant("set", "agent.disabled_toolsets", *UNUSED)

    home.asmeant("check", "--strict", env=home.env | {"OPENROUTER_API_KEY": "made-up"})
    assert comments and all(comment in home.config.read_text() for comment in comments)
    assert home.tool_bytes() == PRUNED


def test_plain_fix_repairs_all_six_profiles(home):
    shutil.copytree(EXAMPLES, home.hermes_home, dirs_exist_ok=True)
    profiles = ["default", *(path.name for path in (EXAMPLES / "profiles").iterdir())]
    assert len({found["file"] for found in home.findings()}) == len(profiles) == 6

    home.asmeant("fix", "--strict")

    # One description holds the path of the profile, so the size varies by a few bytes.
    assert [home.tool_bytes("--profile", name) for name in profiles] == pytest.approx([PRUNED] * 6, abs=30)


def test_what_hermes_config_set_writes_is_caught_and_repaired(home):
    home.hermes("config", "set", "agent.disabled_toolsets", '["tts","clarify"]')
    home.hermes("config", "set", "plugins.disabled.0", "demo")
    home.hermes("config", "set", "agent.reasoning_overrides.gpt-5.5", "high")
    assert {found["rule"] for found in home.findings()} == {"stringified-collection", "indexed-list", "path-debris"}

    home.asmeant("fix", "--unsafe", "--strict")

    read = home.python("import json; from hermes_cli.config import load_config; print(json.dumps(load_config()))")
    assert read["agent"]["disabled_toolsets"] == ["tts", "clarify"]
    assert read["agent"]["reasoning_overrides"] == {"gpt-5.5": "high"}
    assert read["plugins"]["disabled"] == ["demo"]
