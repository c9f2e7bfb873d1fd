"""Asks Hermes about each home in a folder, and writes the answers to a file. Run it without a network."""

import importlib.machinery
import importlib.util
import json
import logging
import multiprocessing
import os
import sys
from pathlib import Path
from unittest.mock import MagicMock

from . import AREAS

# Imported once, since that takes seconds.
MODULES = ["model_tools", "cron.scheduler", "gateway.config", "hermes_cli.runtime_provider", "hermes_cli.tools_config"]


def observe(job):
    folder, name = job
    os.environ.update(HERMES_HOME=str(folder / "home"), HERMES_MANAGED_DIR=str(folder / "managed"))
    try:
        importlib.import_module("hermes_cli.env_loader").load_hermes_dotenv()
        return {"value": AREAS[name].observe()}
    except Exception as error:  # noqa: BLE001
        return {"raised": repr(error)}


def main():
    logging.disable()
    for module in MODULES:
        importlib.import_module(module)
    # Some releases register Slack only where this optional library can be imported.
    if not importlib.util.find_spec("aiohttp"):
        sys.modules["aiohttp"] = MagicMock(__spec__=importlib.machinery.ModuleSpec("aiohttp", None))
    # The registry imports each adapter when it is first asked for.
    importlib.import_module("gateway.platform_registry").platform_registry.all_entries()
    folders, names = sorted(Path(sys.argv[1]).iterdir()), sys.argv[3:]
    # Hermes caches its config and copies parts of it to the environment, so no process answers twice.
    with multiprocessing.get_context("fork").Pool(maxtasksperchild=1) as pool:
        answers = iter(pool.map(observe, [(folder, name) for folder in folders for name in names], chunksize=1))
    Path(sys.argv[2]).write_text(json.dumps([{name: next(answers) for name in names} for _ in folders]))


if __name__ == "__main__":
    main()
