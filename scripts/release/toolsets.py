"""The toolsets, by name. `src/catalog/toolsets.rs` says what each field means."""

from importlib import import_module
from typing import Any

# Only the fork whose packages stand in for the later releases has it.
FORK_TOOLSET = "mqtt"
CORE = "hermes-cli"


def load_registry() -> Any:
    """The registry of tools, with those of the bundled plugins."""
    import_module("model_tools")
    # A platform's plugin is imported when it is first asked for.
    if not import_module("gateway.platform_registry").platform_registry.all_entries():
        # The wheel of 0.20.0 has no `plugin.yaml`, unlike a checkout.
        raise SystemExit("this Hermes loads none of its plugins; set HERMES_BUNDLED_PLUGINS to a whole copy of them")
    return import_module("tools.registry").registry


def kind_of(name: str, definition: dict[str, Any]) -> str:
    config = import_module("hermes_cli.tools_config")
    if name in (key for key, _, _ in config.CONFIGURABLE_TOOLSETS):
        return "configurable"
    if name in config._get_plugin_toolset_keys():
        return "plugin"
    if name.startswith("hermes-"):
        return "bundle"
    if definition.get("role") or definition.get("platforms"):
        return "reserved"
    return "composite" if definition.get("includes") or definition.get("posture") else "extra"


def facts() -> dict[str, Any]:
    left_out = set(load_registry().get_tool_names_for_toolset(FORK_TOOLSET))
    toolsets, config = import_module("toolsets"), import_module("hermes_cli.tools_config")

    def tools_of(name: str, **options: bool) -> set[str]:
        return set(toolsets.resolve_toolset(name, **options)) - left_out

    legacy = import_module("model_tools")._LEGACY_TOOLSET_MAP
    found = {name: {"kind": "legacy", "tools": sorted(tools)} for name, tools in legacy.items()}
    names = {*toolsets.get_toolset_names(), *(key for key, _, _ in config.CONFIGURABLE_TOOLSETS)} - {FORK_TOOLSET}
    for name in names:
        kind, tools = kind_of(name, toolsets.TOOLSETS.get(name, {})), tools_of(name)
        has_core = name != CORE and tools >= tools_of(CORE)
        fields: dict[str, Any] = {
            "kind": kind,
            "has_core": has_core,
            "tools": sorted(tools - tools_of(CORE) if has_core else tools),
            "late": kind in ("configurable", "extra") and sorted(tools - tools_of(name, include_registry=False)),
            "opt_in": name in config._DEFAULT_OFF_TOOLSETS,
            "joins_lists": name in getattr(config, "_RECENTLY_SHIPPED_TOOLSETS", ()),
        }
        found[name] = {field: value for field, value in fields.items() if value}
    return found
