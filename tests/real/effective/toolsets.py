"""The tools and MCP servers of each platform, against `_get_platform_tools` and `get_tool_definitions`."""

PLATFORMS = ["cli", "telegram", "discord", "webhook"]
NAMES = [
    "web",
    "file",
    "terminal",
    "browser",
    "todo",
    "tts",
    "debugging",
    "hermes-cli",
    "notes",
    "no_mcp",
    "${TOOLSET}",
]


def generate(draft):
    def names():
        return draft.rng.sample(NAMES, draft.rng.randrange(4))

    for platform in PLATFORMS:
        draft.maybe(0.3, f"platform_toolsets.{platform}", names(), names(), names(), "web", None)
    draft.maybe(0.4, "agent.disabled_toolsets", names(), names(), names(), '["tts"]', None)
    for server in ("notes", "wiki"):
        draft.maybe(0.3, f"mcp_servers.{server}.command", "true")
        draft.maybe(0.15, f"mcp_servers.{server}.enabled", True, False, "no")
    draft.variable(0.5, "TOOLSET", "memory", "clarify")


def observe():
    from hermes_cli.config import load_config
    from hermes_cli.tools_config import _get_platform_tools, enabled_mcp_server_names
    from model_tools import get_tool_definitions
    from tools.registry import registry

    # A tool counts whether or not this machine has what it needs.
    for tool in registry._tools.values():
        tool.check_fn = None
    config, selected = load_config(), {}
    for platform in PLATFORMS:
        names = sorted(_get_platform_tools(config, platform))
        tools = get_tool_definitions(names, config["agent"]["disabled_toolsets"], True, True)
        servers = [name for name in enabled_mcp_server_names(config) if name in names]
        selected[platform] = {"tools": [tool["function"]["name"] for tool in tools], "servers": servers}
    return selected


def differences(ours, theirs):
    for platform in PLATFORMS:
        for kind in ("tools", "servers"):
            if odd := set(ours[platform][kind]) ^ set(theirs[platform][kind]):
                yield f"the {kind} of {platform} differ in {sorted(odd)}"
