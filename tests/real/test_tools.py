"""`asmeant tools` against the real Hermes: its toolsets and sizes, and the measured saving."""

import json

import pytest
from conftest import REPOSITORY

import yaml

# Every check passes, so that only the choice of tools is compared.
RESOLVE = """
import json, sys, model_tools
from hermes_cli.config import load_config
from hermes_cli.tools_config import _get_platform_tools

sys.modules["tools.registry"]._check_fn_cached = lambda check: True
config = load_config()
names, disabled = _get_platform_tools(config, "cli"), config["agent"]["disabled_toolsets"]
print(json.dumps([tool["function"]["name"] for tool in model_tools._compute_tool_definitions(names, disabled, True, True)]))
"""

CHAT_BYTES = """
import json, os
from hermes_cli.prompt_size import compute_prompt_breakdown

os.environ["HERMES_INTERACTIVE"] = "1"
print(compute_prompt_breakdown("cli")["tools"]["json_bytes"])
"""

# Whether these are sent depends on what this machine has installed.
NO_SOFTWARE = "agent:\n  disabled_toolsets: [browser, computer_use, tts]\n"

WRITE_HISTORY = """
import json, pathlib, sys, time
from hermes_state import SessionDB

tools, database = json.load(sys.stdin), SessionDB(pathlib.Path("history.db").absolute())
for day in range(10):
    session, now = f"day-{day}", time.time() - (10 - day) * 86400
    database.create_session(session, "cli")
    for number in range(24):
        call, name = f"call_{number}", tools[number % len(tools)]
        request = {"id": call, "type": "function", "function": {"name": name, "arguments": "{}"}}
        database.append_message(session, "assistant", tool_calls=[request], timestamp=now + number)
        database.append_message(session, "tool", content="ok", tool_name=name, tool_call_id=call, timestamp=now + number)
    database.archive_and_compact(session, database.get_messages_as_conversation(session)[-6:])
database.close()
print("null")
"""


def survey(home, *args):
    return json.loads(home.asmeant("tools", "--format", "json", *args, offline=True).stdout)["profiles"]


def test_the_recorded_toolsets_and_sizes_are_those_of_hermes(judged_home):
    script, judge = REPOSITORY / "scripts/add_release.py", judged_home.judge
    areas = [f"--area={area}" for area in ("toolsets", "tools", "tool_search", "bundles")]
    judged_home.run(judge.python, "-B", script, judge.release, "--check", *areas, offline=True)


@pytest.mark.parametrize(
    "config",
    [
        "",
        "tools:\n  tool_search: false\n",
        "tools:\n  tool_search: {defer: [clarify, memory], listing: 'off'}\n",
        "platform_toolsets:\n  cli: [code_execution, session_search, todo]\n",
    ],
    ids=["default", "no-search", "own-deferral", "few"],
)
def test_the_prediction_is_what_hermes_measures(judged_home, config):
    judged_home.config.write_text(config + NO_SOFTWARE)
    measured = survey(judged_home, "--measure")[0]["platforms"][0]["measured"]
    # Some descriptions name the tools beside them.
    assert abs(measured["schema_bytes"] - measured["predicted_schema_bytes"]) <= 100


def test_the_table_has_the_tools_and_the_size_of_a_chat(judged_home):
    judged_home.config.write_text(NO_SOFTWARE)
    [cli] = survey(judged_home)[0]["platforms"]
    assert {tool for row in cli["toolsets"] for tool in row["tools"]} == set(judged_home.python(RESOLVE))
    assert abs(cli["bytes"] - judged_home.python(CHAT_BYTES)) <= 100


def test_apply_disables_what_was_never_called_and_hermes_confirms_it(judged_home):
    home = judged_home
    home.config.write_text("# Kept as it is.\nagent:\n  max_turns: 40\n")
    home.python(WRITE_HISTORY, input=json.dumps(["terminal", "patch", "execute_code", "memory", "web_search"]))
    # Under pytest, later releases take a database only at a path outside `~/.hermes`.
    for file in home.root.glob("history.db*"):
        file.rename(home.hermes_home / file.name.replace("history", "state"))
    # The measurement must be of the chosen profile, whichever is active.
    (home.hermes_home / "profiles/other").mkdir(parents=True)
    (home.hermes_home / "active_profile").write_text("other\n")

    [profile] = survey(home, "-p", "default", "--apply", "--measure")

    assert profile["history"]["calls"] == 240
    disabled = set(yaml.safe_load(home.config.read_text())["agent"]["disabled_toolsets"])
    assert disabled >= {"delegation", "session_search", "skills", "clarify", "todo"}
    assert not disabled & {"terminal", "file", "code_execution", "memory", "web"}
    assert ("browser" in disabled) == home.judge.since("0.21.3")
    real = home.python(RESOLVE)
    assert "web_search" in real
    assert not any(tool.startswith("browser_") for tool in real)

    [cli] = profile["platforms"]
    before, after = cli["measured"]["schema_bytes"], cli["measured_after"]["schema_bytes"]
    assert after == home.tool_bytes("-p", "default") < before
    # A chat sends `cronjob` too, which `prompt-size` leaves out.
    [live] = [row["bytes"] for row in cli["toolsets"] if row["name"] == "cronjob"]
    for predicted, measured in [(cli["bytes"], before), (cli["saving"]["bytes"], before - after)]:
        assert abs(predicted - live - measured) <= 0.02 * measured
    assert abs(cli["measured_after"]["predicted_schema_bytes"] - after) <= 0.02 * after


def test_the_prediction_follows_what_scripts_can_call(home):
    home.config.write_text("agent:\n  disabled_toolsets: [file, terminal]\n")
    measured = survey(home, "--measure")[0]["platforms"][0]["measured"]
    assert abs(measured["predicted_schema_bytes"] - measured["schema_bytes"]) <= 0.002 * measured["schema_bytes"]
