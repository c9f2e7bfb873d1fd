#!/usr/bin/env python3
"""Adds the installed Hermes to `rules`, and prints what is left to review.

Run it with that Hermes's Python, and without a network.
"""

import argparse
import json
import logging
import os
import sys
import tempfile
from importlib import import_module

from release import AREAS, history, review


def isolate(folder: str) -> None:
    """Hermes writes into its home when it is imported, and takes keys and switches from the environment."""
    kept = {name: os.environ[name] for name in ("PATH", "HERMES_BUNDLED_PLUGINS") if name in os.environ}
    os.environ.clear()
    os.environ.update(kept, HOME=folder, HERMES_HOME=f"{folder}/.hermes", HERMES_MANAGED_DIR=f"{folder}/managed")
    os.environ["HERMES_DISABLE_LAZY_INSTALLS"] = "1"
    logging.disable()


def show(title: str, lines: list[str]) -> None:
    if lines:
        print(f"\n## {title}", *lines, sep="\n")


def derive(area: str) -> history.Facts:
    return dict(json.loads(json.dumps(import_module(f"release.{area}").facts())))


def check(release: str, areas: list[str]) -> bool:
    is_as_recorded = True
    for area in areas:
        lines = review.differences(history.read(area)[release], derive(area))
        show(area, lines)
        is_as_recorded &= not lines
    return is_as_recorded


def add(release: str, areas: list[str]) -> None:
    # All is derived before anything is written, so that a failure leaves no half of a release.
    derived = {area: derive(area) for area in areas}
    is_new = history.list_release(release, import_module("hermes_cli.config").DEFAULT_CONFIG["_config_version"])
    for area, facts in derived.items():
        show(f"Recorded in rules/derived/{area}.json", review.differences(history.read(area)[release], facts))
        history.record(area, release, facts)
    earlier = [known for known in history.known_releases() if history.order(known) < history.order(release)]
    if is_new and earlier:
        for title, lines in review.steps(earlier[-1], release).items():
            show(title, lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", help="the number of the installed Hermes, such as 0.22.2")
    parser.add_argument("--area", action="append", choices=AREAS, help="only these facts")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the recorded facts differ")
    args = parser.parse_args()
    if len(history.order(args.release)) != 3:
        parser.error("a release has three numbers, such as 0.22.2")
    if args.check and args.release not in history.known_releases():
        parser.error(f"{args.release} is not in rules/releases.toml")
    with tempfile.TemporaryDirectory() as folder:
        isolate(folder)
        if args.check:
            return 0 if check(args.release, args.area or AREAS) else 1
        add(args.release, args.area or AREAS)
    return 0


if __name__ == "__main__":
    sys.exit(main())
