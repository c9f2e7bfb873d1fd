#!/usr/bin/env python3
"""Records in `rules/derived` what the installed Hermes has. Run it with that Hermes's Python, and without a network."""

import argparse
import json
import logging
import os
import sys
import tempfile
from importlib import import_module

from release import AREAS, history


def isolate(folder: str) -> None:
    """Hermes writes into its home when it is imported, and takes keys and switches from the environment."""
    kept = {name: os.environ[name] for name in ("PATH", "HERMES_BUNDLED_PLUGINS") if name in os.environ}
    os.environ.clear()
    os.environ.update(kept, HOME=folder, HERMES_HOME=f"{folder}/.hermes", HERMES_MANAGED_DIR=f"{folder}/managed")
    os.environ["HERMES_DISABLE_LAZY_INSTALLS"] = "1"
    logging.disable()


def differences(old: history.Facts, new: history.Facts) -> list[str]:
    lines = []
    for name in sorted(old | new):
        if name not in old:
            lines.append(f"+ {name}: {json.dumps(new[name])}")
        elif name not in new:
            lines.append(f"- {name}")
        elif not history.is_same(old[name], new[name]):
            lines.append(f"~ {name}: {json.dumps(old[name])} -> {json.dumps(new[name])}")
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", help="the number of the installed Hermes, such as 0.22.2")
    parser.add_argument("--area", action="append", choices=AREAS, help="only these facts")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the recorded facts differ")
    args = parser.parse_args()
    is_as_recorded = True
    with tempfile.TemporaryDirectory() as folder:
        isolate(folder)
        for area in args.area or AREAS:
            by_release = history.read(area)
            facts = json.loads(json.dumps(import_module(f"release.{area}").facts()))
            if lines := differences(by_release[args.release], facts):
                is_as_recorded = False
                print(f"\n## {area}", *lines, sep="\n")
            if not args.check:
                history.record(area, args.release, facts)
    return 1 if args.check and not is_as_recorded else 0


if __name__ == "__main__":
    sys.exit(main())
