"""Runs the probe of each trial in one file on its config, and writes the readings to another. Run it offline."""

import builtins
import json
import logging
import multiprocessing
import os
import sys
from importlib import import_module
from pathlib import Path

from . import PROBES


def observe(trial):
    key, text = trial
    # One home serves all trials, since some modules keep its path from their import.
    Path(os.environ["HERMES_HOME"], "config.yaml").write_text(text)
    try:
        return {"value": repr(PROBES[key].run())}
    except Exception as error:  # noqa: BLE001
        return {"raised": repr(error)}


def main():
    logging.disable()
    # `tui_gateway` has an annotation with a name that it never imports, which only Python 3.14 leaves unevaluated.
    builtins.Path = Path
    given, readings = map(Path, sys.argv[1:])
    trials = json.loads(given.read_text())
    # Imported once, since that takes seconds. The registry imports each adapter when it is first asked for.
    for key, _ in trials:
        import_module(PROBES[key].module)
    import_module("hermes_cli.plugins").discover_plugins()
    import_module("gateway.platform_registry").platform_registry.all_entries()
    # Hermes caches its config and copies parts of it to the environment, so no process answers twice.
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        readings.write_text(json.dumps(pool.map(observe, trials, chunksize=1)))


if __name__ == "__main__":
    main()
