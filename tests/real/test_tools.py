"""`asmeant tools` against the real Hermes: its toolsets and sizes, and the measured saving."""

import json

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

WRITE_HISTORY = """
import json, sys, time
from hermes_state import SessionDB

tools, database = json.load(sys.stdin), SessionDB()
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
    areas = ["--area", "toolsets", "--area", "tools", "--area", "bundles"]
    judged_home.run(judge.python, "-B", script, judge.release, "--check", *areas, offline=True)


def test_the_prediction_is_what_hermes_measures_but_for_tool_search(judged_home):
    judged_home.config.write_text("agent:\n  disabled_toolsets: [browser, tts]\n")
    measured = survey(judged_home, "--measure")[0]["platforms"][0]["measured"]
    search_tools = range(2000, 4000) if judged_home.judge.since("0.21.3") else range(-400, 400)
    assert measured["schema_bytes"] - measured["predicted_schema_bytes"] in search_tools


def test_apply_disables_what_was_never_called_and_hermes_confirms_it(home):
    home.config.write_text("# Kept as it is.\nagent:\n  max_turns: 40\n")
    home.python(WRITE_HISTORY, input=json.dumps(["terminal", "patch", "execute_code", "memory", "web_search"]))
    # The measurement must be of the chosen profile, whichever is active.
    (home.hermes_home / "profiles/other").mkdir(parents=True)
    (home.hermes_home / "active_profile").write_text("other\n")

    [profile] = survey(home, "-p", "default", "--apply", "--measure")

    assert profile["history"]["calls"] == 240
    disabled = set(yaml.safe_load(home.config.read_text())["agent"]["disabled_toolsets"])
    assert disabled >= {"delegation", "session_search", "skills", "clarify", "todo", "browser_tools"}
    assert not disabled & {"terminal", "file", "code_execution", "memory", "web", "browser"}
    real = home.python(RESOLVE)
    assert "web_search" in real
    assert not any(tool.startswith("browser_") for tool in real)

    [cli] = profile["platforms"]
    before, after = cli["measured"]["schema_bytes"], cli["measured_after"]["schema_bytes"]
    assert after == home.tool_bytes("-p", "default") < before
    for predicted, measured in [(cli["bytes"], before), (cli["saving"]["bytes"], before - after)]:
        assert abs(predicted - measured) <= 0.02 * measured
    assert abs(cli["measured_after"]["predicted_schema_bytes"] - after) <= 0.02 * after


def test_the_prediction_follows_what_scripts_can_call(home):
    home.config.write_text("agent:\n  disabled_toolsets: [file, terminal]\n")
    measured = survey(home, "--measure")[0]["platforms"][0]["measured"]
    assert abs(measured["predicted_schema_bytes"] - measured["schema_bytes"]) <= 0.002 * measured["schema_bytes"]
