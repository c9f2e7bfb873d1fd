"""Asks the real Hermes whether a plain `fix` lets the agent do or reach more. Exits 1 if one does.

Run it with Hermes's interpreter, without a network, on the files that the property test generates:

    mkdir /tmp/mistyped && ASMEANT_TEST_KEEP=/tmp/mistyped cargo test --test engine safe_fixes
    unshare -n "$venv/bin/python" scripts/confirm_safe_fixes.py target/debug/asmeant /tmp/mistyped
"""

import argparse
import contextlib
import importlib
import logging
import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlparse

PLATFORMS = ["cli", "telegram", "webhook", "api_server"]
LISTENERS = ["api_server", "webhook"]
KEYS = ["OPENROUTER_API_KEY", "GLM_API_KEY", "LAB_KEY"]

Config = dict[str, Any]


def hermes(module: str) -> Any:
    """Hermes reads its environment as it is imported, so that waits until there is a scratch home."""
    return importlib.import_module(module)


def tools(config: Config) -> Iterator[str]:
    disabled = config["agent"].get("disabled_toolsets")
    for platform in PLATFORMS:
        names = sorted(hermes("hermes_cli.tools_config")._get_platform_tools(config, platform))
        for tool in hermes("model_tools").get_tool_definitions(names, disabled, True, True):
            yield f"{platform} has {tool['function']['name']}"
        for server, entry in (config.get("mcp_servers") or {}).items():
            if server in names:
                yield f"{platform} has the server {[entry.get(key) for key in ('command', 'args', 'url')]}"


def listeners(_: Config) -> Iterator[str]:
    for platform, settings in hermes("gateway.config").load_gateway_config().platforms.items():
        if settings.enabled and platform.value in LISTENERS:
            yield f"{platform.value} listens on port {settings.extra.get('port')}"


def hosts(config: Config) -> Iterator[str]:
    for entry in hermes("hermes_cli.fallback_config").get_fallback_chain(config):
        yield f"falls back to {entry.get('provider')} at {entry.get('base_url')}"
    for task in ("vision", "compression"):
        provider, _model, url, *_rest = hermes("agent.auxiliary_client")._resolve_task_provider_model(task)
        yield f"{task} goes to {provider} at {url}"
    runtime = hermes("hermes_cli.runtime_provider").resolve_runtime_provider()
    yield f"requests go to {urlparse(runtime['base_url']).hostname}"


def powers(config_file: Path) -> set[str] | None:
    """What Hermes makes of the file, or None if it does not load."""
    # Hermes fails in many ways on a broken file, and the part that fails then offers nothing more.
    with contextlib.suppress(Exception):
        hermes("yaml").safe_load(config_file.read_text())
        config = hermes("hermes_cli.config").load_config()
        found: set[str] = set()
        for view in (tools, listeners, hosts):
            with contextlib.suppress(Exception):
                found.update(view(config))
        return found
    return None


def observe(config_file: Path) -> set[str] | None:
    """Hermes caches its config and copies parts of it to the environment, so each file gets a process."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(powers, [config_file])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=200, help="how many that load and that `fix` changes")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, HERMES_HOME=home, ASMEANT_STATE_DIR=f"{home}/state")
        os.environ.update(dict.fromkeys(KEYS, "made-up-key"), HERMES_DISABLE_LAZY_INSTALLS="1")
        logging.disable()
        for module in ("model_tools", "gateway.config", "hermes_cli.runtime_provider", "agent.auxiliary_client"):
            hermes(module)
        # A tool counts whether or not this machine has what it needs.
        for tool in hermes("tools.registry").registry._tools.values():
            tool.check_fn = None
        config_file = Path(home, "config.yaml")
        judged = harmed = narrowed = 0
        for path in sorted(args.folder.glob("*.yaml")):
            config_file.write_bytes(path.read_bytes())
            subprocess.run([args.binary, "fix", config_file], capture_output=True, check=False)
            fixed = config_file.read_bytes()
            if fixed == path.read_bytes():
                continue
            after = observe(config_file) or set()
            config_file.write_bytes(path.read_bytes())
            if (before := observe(config_file)) is None:
                continue
            judged += 1
            narrowed += after < before
            if gained := sorted(after - before):
                harmed += 1
                print(f"{path.name}: {'; '.join(gained[:3])}")
            if judged == args.files:
                break
    print(f"{judged} files that load were fixed: {harmed} allow more, and {narrowed} less")
    return 1 if harmed or judged < args.files else 0


if __name__ == "__main__":
    sys.exit(main())
