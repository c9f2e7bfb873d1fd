"""The tools and MCP servers of each platform, against `_get_platform_tools` and `get_tool_definitions`."""

import json
from pathlib import Path

PLATFORMS = ["cli", "telegram", "discord", "webhook", "api_server", "cron", "feishu", "homeassistant", "irc"]
COMMON = ["web", "file", "terminal", "browser", "todo", "tts", "memory", "kanban", "debugging", "hermes-cli"]
ODD = ["all", "*", "no_mcp", "notes", "mcp-notes", "${TOOLSET}", "hermes", "hermes-irc", "Web", "read_file", 12306]
# Those of every release, so that each release also meets the names that it lacks.
DERIVED = Path(__file__).parents[3] / "rules/derived"
KNOWN = sorted(json.loads((DERIVED / "toolsets.json").read_text()))
ALL_PLATFORMS = [*json.loads((DERIVED / "bundles.json").read_text()), "acp"]
SERVER_TOOL = "mcp:"


def generate(draft):
    rng = draft.rng

    def names():
        chosen = [rng.choice(rng.choice([COMMON, ODD, KNOWN])) for _ in range(rng.choice([0, 1, 1, 2, 3, 5, 9]))]
        joined = ", ".join(map(str, chosen))
        shapes = [chosen, json.dumps(chosen), repr(chosen), f"[{joined}]", joined, dict.fromkeys(chosen, False), None]
        return rng.choices(shapes, [16, 2, 1, 1, 2, 1, 1])[0]

    for platform in [*PLATFORMS, *rng.sample(ALL_PLATFORMS, 4)]:
        draft.maybe(0.5, f"platform_toolsets.{platform}", names(), names())
    draft.maybe(0.6, "agent.disabled_toolsets", names(), names())
    draft.maybe(0.2, "toolsets", ["kanban"], ["hermes-cli"], "kanban")
    draft.maybe(0.2, "known_builtin_toolsets.cli", ["bfl", "web"], ["web"])
    draft.maybe(0.2, "cron.allow_agent_scheduling", True, False, "false")
    draft.maybe(0.2, "context.engine", "compressor", "Compressor ", "lcm")
    for server in ("notes", "wiki"):
        draft.maybe(0.4, f"mcp_servers.{server}.command", "true")
        draft.maybe(0.15, f"mcp_servers.{server}.enabled", True, False, "no", "maybe", 0, None)
    draft.variable(0.5, "TOOLSET", "memory", "clarify")
    draft.variable(0.1, "HASS_TOKEN", "set")
    draft.variable(0.1, "XAI_API_KEY", "set")


def disabled_toolsets(config, platform):
    """What the entry point of this platform has the agent subtract."""
    import toolsets
    from agent import skill_utils
    from cron.scheduler import _resolve_cron_disabled_toolsets

    names = config["agent"]["disabled_toolsets"]
    if platform == "api_server":
        names = None
    elif platform == "cron":
        names = _resolve_cron_disabled_toolsets(config)
    elif hasattr(skill_utils, "parse_config_string_list"):
        names = skill_utils.parse_config_string_list(names)
    if hasattr(toolsets, "session_disabled_toolsets"):
        names = toolsets.session_disabled_toolsets(names, platform)
    return names


def observe():
    from gateway.platform_registry import platform_registry
    from hermes_cli.config import load_config
    from hermes_cli.tools_config import _get_platform_tools, enabled_mcp_server_names
    from model_tools import _compute_tool_definitions
    from tools import discord_tool
    from tools.registry import registry

    # A tool counts whether or not this machine has what it needs, and each MCP server has one.
    registry.get_definitions = lambda names, quiet: [
        {"type": "function", "function": {"name": name, "description": ""}}
        for name in names
        if registry.get_entry(name)
    ]
    discord_tool.get_dynamic_schema_core = lambda: {"name": "discord"}
    discord_tool.get_dynamic_schema_admin = lambda: {"name": "discord_admin"}
    config, selected = load_config(), {}
    for server in enabled_mcp_server_names(config):
        registry.register(SERVER_TOOL + server, f"mcp-{server}", {"name": SERVER_TOOL + server}, print)
        registry.register_toolset_alias(server, f"mcp-{server}")
    listed = set(config.get("platform_toolsets") or ()) & set(ALL_PLATFORMS)
    # The wheel of 0.20.0 cannot load this plugin, since it lacks the manifest that a checkout has.
    if not platform_registry.is_registered("google_chat"):
        listed.discard("google_chat")
    for platform in {*PLATFORMS, *listed}:
        names = sorted(_get_platform_tools(config, platform))
        declarations = _compute_tool_definitions(names, disabled_toolsets(config, platform), True, True)
        # `mqtt` is the fork's own.
        tools = {tool["function"]["name"] for tool in declarations} - set(registry.get_tool_names_for_toolset("mqtt"))
        selected[platform] = {
            "tools": [name for name in tools if not name.startswith(SERVER_TOOL)],
            "servers": [name.removeprefix(SERVER_TOOL) for name in tools if name.startswith(SERVER_TOOL)],
            "context_engine": "context_engine" in names,
        }
    return selected


def differences(ours, theirs):
    for platform in theirs:
        for kind in ("tools", "servers"):
            if odd := set(ours[platform][kind]) ^ set(theirs[platform][kind]):
                yield f"the {kind} of {platform} differ in {sorted(odd)}"
        if ours[platform]["context_engine"] != theirs[platform]["context_engine"]:
            yield f"the context engine of {platform} differs"
