"""The platforms, each with the toolset that it has without a list of its own."""

from importlib import import_module
from typing import Any

from .toolsets import load_registry


def facts() -> dict[str, Any]:
    load_registry()
    found: dict[str, dict[str, Any]] = {}
    for name, platform in import_module("hermes_cli.tools_config").PLATFORMS.items():
        found[name] = {"bundle": platform["default_toolset"]}
    for entry in import_module("gateway.platform_registry").platform_registry.all_entries():
        found.setdefault(entry.name, {})["is_plugin"] = True
    return found
