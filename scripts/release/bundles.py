"""The platforms, each with the toolset that it has without a list of its own."""

from importlib import import_module
from typing import Any

from .toolsets import load_registry


def facts() -> dict[str, Any]:
    load_registry()
    found: dict[str, dict[str, Any]] = {}
    for name, platform in import_module("hermes_cli.tools_config").PLATFORMS.items():
        found[name] = {"bundle": platform["default_toolset"]}
    # The registry lacks an adapter whose packages are not installed, and one plugin may bring two platforms.
    registered = import_module("gateway.platform_registry").platform_registry.all_entries()
    manifests = import_module("hermes_cli.plugins").get_bundled_plugins_dir().glob("platforms/*/plugin.yaml")
    for name in {entry.name for entry in registered} | {manifest.parent.name for manifest in manifests}:
        found.setdefault(name, {})["is_plugin"] = True
    return found
