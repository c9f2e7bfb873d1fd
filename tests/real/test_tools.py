"""`asmeant tools` against the real Hermes: its toolsets and sizes, and the measured saving."""

import json
from concurrent.futures import ThreadPoolExecutor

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

WRITE_HISTORIES = """
import json, pathlib, sys, time
from hermes_state import SessionDB

for index, (tools, calls) in enumerate(json.load(sys.stdin)):
    database = SessionDB(pathlib.Path(f"history-{index}.db").absolute())
    for day in range(10):
        session, now = f"day-{day}", time.time() - (10 - day) * 86400
        database.create_session(session, "cli")
        for number in range(calls // 10):
            call, name, at = f"call_{number}", tools[number % len(tools)], now + number
            request = {"id": call, "type": "function", "function": {"name": name, "arguments": "{}"}}
            database.append_message(session, "assistant", tool_calls=[request], timestamp=at)
            database.append_message(session, "tool", content="ok", tool_name=name, tool_call_id=call, timestamp=at)
        database.archive_and_compact(session, database.get_messages_as_conversation(session)[-6:])
    database.close()
print("null")
"""

MOCK_PORT = 8099
MOCK_MODEL = f"""model:
  provider: custom
  default: mock
  base_url: http://127.0.0.1:{MOCK_PORT}/v1
  api_key: none
  context_length: 200000
"""


def write_histories(home, histories):
    """`histories` has, for each folder, the tools that were called there and the number of calls."""
    home.python(WRITE_HISTORIES, input=json.dumps(list(histories.values())))
    # Under pytest, later releases take a database only at a path outside `~/.hermes`.
    for index, folder in enumerate(histories):
        for file in home.root.glob(f"history-{index}.db*"):
            file.rename(folder / file.name.replace(f"history-{index}", "state"))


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
    write_histories(home, {home.hermes_home: (["terminal", "patch", "execute_code", "memory", "web_search"], 240)})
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


def test_one_command_prunes_six_profiles(judged_home):
    home, histories = judged_home, {}
    for name, tools, calls in [
        ("default", ["terminal", "patch"], 280),
        ("code", ["terminal", "read_file"], 200),
        ("mail", ["terminal"], 100),
        ("news", ["read_file"], 100),
        ("shop", ["terminal"], 40),
        ("trips", ["memory"], 40),
    ]:
        folder = home.hermes_home if name == "default" else home.hermes_home / "profiles" / name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "config.yaml").write_text(NO_SOFTWARE)
        histories[folder] = (tools, calls)
    write_histories(home, histories)
    # The six have the same config.
    before = home.tool_bytes()

    profiles = survey(home, "--all-profiles", "--pool", "--apply")

    assert [(profile["applied"], profile["history"]["calls"]) for profile in profiles] == [(True, 760)] * 6
    with ThreadPoolExecutor(2) as pool:
        reports = pool.map(lambda profile: home.hermes("-p", profile["name"], "prompt-size", "--json"), profiles)
    for profile, report in zip(profiles, reports, strict=True):
        measured, predicted = json.loads(report.stdout), profile["fixed_prompt"]["after"]
        assert not {"terminal", "file", "memory"} & set(profile["recommended"])
        assert measured["tools"]["json_bytes"] < before / 2
        assert measured["tools"]["count"] == predicted["tools"]
        assert measured["tools"]["json_bytes"] == pytest.approx(predicted["schema_bytes"], rel=0.02)


def sent_tools(home):
    """The array of declarations, byte for byte as `hermes chat -q` sends it."""
    chat = [home.judge.programs / "hermes", "chat", "-q", "Hello."]
    done = home.run(home.judge.python, REPOSITORY / "tests/real/mock_model.py", MOCK_PORT, *chat, offline=True)
    # Another request may ask for the session's title.
    [body] = [body for body in json.loads(done.stdout) if "tools" in json.loads(body)]
    start = body.index("[", body.index('"tools":'))
    _, end = json.JSONDecoder().raw_decode(body, start)
    return body[start:end]


@pytest.mark.parametrize(
    "config", [NO_SOFTWARE, "platform_toolsets:\n  cli: [terminal, file, memory]\n"], ids=["default", "pruned"]
)
def test_the_prediction_is_what_a_chat_sends_to_its_model(judged_home, config):
    judged_home.config.write_text(MOCK_MODEL + config)
    [cli] = survey(judged_home)[0]["platforms"]

    sent = sent_tools(judged_home)

    assert cli["one_shot_request_bytes"] == pytest.approx(len(sent.encode()), rel=0.02)
    as_hermes_counts = json.dumps(json.loads(sent), ensure_ascii=False)
    assert cli["one_shot_bytes"] == pytest.approx(len(as_hermes_counts.encode()), rel=0.02)


def test_the_prediction_follows_what_scripts_can_call(home):
    home.config.write_text("agent:\n  disabled_toolsets: [file, terminal]\n")
    measured = survey(home, "--measure")[0]["platforms"][0]["measured"]
    assert abs(measured["predicted_schema_bytes"] - measured["schema_bytes"]) <= 0.002 * measured["schema_bytes"]
