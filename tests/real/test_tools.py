"""`asmeant tools` against the real Hermes: its catalogue, its choice of tools, and the measured saving."""

import json
import random
import tomllib

from conftest import REPOSITORY

import yaml

CATALOGUE = tomllib.loads((REPOSITORY / "rules/toolsets.toml").read_text())

FACTS = """
import json, model_tools, toolsets
from gateway.platform_registry import platform_registry
from hermes_cli import tools_config
from tools.code_execution_tool import SANDBOX_ALLOWED_TOOLS, build_execute_code_schema
from tools.registry import registry
from tools.schema_sanitizer import sanitize_tool_schemas

def sizes(tools):
    return {tool["function"]["name"]: len(json.dumps(tool, ensure_ascii=False).encode()) for tool in tools}

def script_size(enabled):
    schema = {"type": "function", "function": build_execute_code_schema(enabled & SANDBOX_ALLOWED_TOOLS)}
    return sizes(sanitize_tool_schemas([schema]))["execute_code"]

facts = {
    "toolsets": {name: toolsets.resolve_toolset(name) for name in toolsets.get_toolset_names()}
    | {name: sorted(tools) for name, tools in model_tools._LEGACY_TOOLSET_MAP.items()},
    "configurable": sorted(name for name, _, _ in tools_config.CONFIGURABLE_TOOLSETS),
    "opt_in": sorted(tools_config._DEFAULT_OFF_TOOLSETS),
    "platforms": {name: platform["default_toolset"] for name, platform in tools_config.PLATFORMS.items()},
    "plugin_platforms": sorted(entry.name for entry in platform_registry.all_entries()),
    "ungated": sorted(sizes(model_tools._compute_tool_definitions(None, None, True, True))),
}
for entry in registry._tools.values():
    entry.check_fn = None
facts["bytes"] = sizes(sanitize_tool_schemas(registry.get_definitions(set(registry._tools), quiet=True)))
others = set(facts["bytes"]) - {"execute_code"}
facts["script_bytes"] = {name: script_size(others) - script_size(others - {name}) for name in others}
print(json.dumps(facts))
"""

# Every check passes, and each MCP server has one tool, so that only the choice of tools is compared.
RESOLVE = """
import json, os, sys, model_tools
from cron.scheduler import _resolve_cron_disabled_toolsets
from dotenv import dotenv_values
from hermes_cli.config import load_config
from hermes_cli.tools_config import _get_platform_tools, enabled_mcp_server_names
from tools import discord_tool
from tools.registry import registry

sys.modules["tools.registry"]._check_fn_cached = lambda check: True
discord_tool.get_dynamic_schema_core = lambda: {"name": "discord"}
discord_tool.get_dynamic_schema_admin = lambda: {"name": "discord_admin"}
results = []
for home, platforms in json.load(sys.stdin):
    variables = dotenv_values(home + "/.env")
    os.environ.update(variables, HERMES_HOME=home)
    config = load_config()
    servers = enabled_mcp_server_names(config)
    for server in servers:
        registry.register("mcp:" + server, "mcp-" + server, {"name": "mcp:" + server}, print)
        registry.register_toolset_alias(server, "mcp-" + server)
    results.append({})
    for platform in platforms:
        names = _get_platform_tools(config, platform)
        disabled = {"cron": _resolve_cron_disabled_toolsets(config), "api_server": None}.get(
            platform, config["agent"]["disabled_toolsets"]
        )
        tools = [tool["function"]["name"] for tool in model_tools._compute_tool_definitions(names, disabled, True, True)]
        results[-1][platform] = sorted(tools + ["context_engine"] * ("context_engine" in names))
    for server in servers:
        registry.deregister("mcp:" + server)
    for name in variables:
        del os.environ[name]
print(json.dumps(results))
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


def tools_of(name):
    line = CATALOGUE["toolsets"][name]
    return sorted(set(line.get("tools", [])).union(*map(tools_of, line.get("includes", []))))


def test_the_catalogue_equals_hermes(home):
    real = home.python(FACTS)
    toolsets = {
        name: line for name, line in CATALOGUE["toolsets"].items() if line["kind"] not in ("retired", "unlisted")
    }
    assert {name: tools_of(name) for name in toolsets} == real["toolsets"]
    assert sorted(name for name, line in toolsets.items() if line["kind"] == "configurable") == real["configurable"]
    assert sorted(name for name, line in toolsets.items() if line.get("opt_in")) == real["opt_in"]
    assert CATALOGUE["platforms"] == real["platforms"]
    assert CATALOGUE["plugin_platforms"] == real["plugin_platforms"]

    tools = CATALOGUE["tools"]
    assert sorted(name for name, line in tools.items() if not line.get("gated")) == real["ungated"]
    script_bytes = {name: line.get("script_bytes", 0) for name, line in tools.items() if name != "execute_code"}
    assert script_bytes == real["script_bytes"]
    sizes = {name: line["bytes"] for name, line in tools.items()}
    sizes["execute_code"] += sum(script_bytes.values())
    assert sizes == real["bytes"]


def generate(rng):
    """A config with sound and unsound lists, its `.env`, and the platforms to ask about."""
    by_kind = {}
    for name, line in CATALOGUE["toolsets"].items():
        by_kind.setdefault(line["kind"], []).append(name)
    odd = ["all", "*", "no_mcp", "notes", "mcp-notes", "git", 12306, "Web", "read_file", "hermes-irc", "hermes-teams"]
    pools = [*by_kind.values(), odd, odd, by_kind["bundle"], *[by_kind["configurable"]] * 4]

    def names():
        chosen = [rng.choice(rng.choice(pools)) for _ in range(rng.choice([0, 1, 1, 2, 3, 5, 9]))]
        shapes = [chosen, json.dumps(chosen), ",".join(map(str, chosen)), dict.fromkeys(chosen, False), None]
        return rng.choices(shapes, [16, 1, 1, 1, 1])[0]

    others = sorted({*CATALOGUE["platforms"], *CATALOGUE["plugin_platforms"]} - {"cli", "discord"})
    platforms = ["cli", "discord", *rng.sample(others, 3)]
    flags = [True, False, "off", "maybe", 0, None]
    sections = {
        "platform_toolsets": {platform: names() for platform in platforms if rng.random() < 0.7},
        "agent": {"disabled_toolsets": names()},
        "mcp_servers": {name: {"command": "x", "enabled": rng.choice(flags)} for name in ["notes", "git", 12306]},
        "context": {"engine": rng.choice(["compressor", "Compressor ", "lcm"])},
    }
    text = yaml.safe_dump({key: value for key, value in sections.items() if rng.random() < 0.85} | {"timezone": "UTC"})
    if rng.random() < 0.1:
        text += yaml.safe_dump({"agent": {"disabled_toolsets": names()}})
    return text, "".join(f"{name}=set\n" for name in ["HASS_TOKEN", "XAI_API_KEY"] if rng.random() < 0.3), platforms


def in_effect(platform):
    rows = [row for row in platform["toolsets"] if row["in_effect"]]
    return sorted(
        tool for row in rows for tool in row["tools"] or [("mcp:" if row["kind"] == "mcp" else "") + row["name"]]
    )


def test_the_tools_in_effect_are_those_that_hermes_resolves(home):
    rng, cases = random.Random(7), []
    for number in range(300):
        text, variables, platforms = generate(rng)
        folder = home.hermes_home / "profiles" / f"p{number}"
        folder.mkdir(parents=True)
        (folder / "config.yaml").write_text(text)
        (folder / ".env").write_text(variables)
        cases.append((folder, platforms))
    expected = home.python(RESOLVE, input=json.dumps(cases, default=str))
    for (folder, platforms), real in zip(cases, expected, strict=True):
        run = home.asmeant("tools", "--format", "json", "-p", folder.name, "--platform", ",".join(platforms))
        ours = {
            platform["name"]: in_effect(platform) for platform in json.loads(run.stdout)["profiles"][0]["platforms"]
        }
        differences = {name: set(ours[name]) ^ set(real[name]) for name in platforms}
        assert not any(differences.values()), f"{differences} for\n{(folder / 'config.yaml').read_text()}"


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
    [real] = home.python(RESOLVE, input=json.dumps([(str(home.hermes_home), ["cli"])]))
    assert "web_search" in real["cli"]
    assert not any(tool.startswith("browser_") for tool in real["cli"])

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
