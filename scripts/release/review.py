"""What a person has to read after a release was recorded: no script can tell what a key's reader takes."""

import json
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from . import history, lookups

TYPE_WORDS = {bool: "bool", int: "int", float: "number", str: "string", list: "list", dict: "map"}
MOST_PLACES = 3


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


@cache
def quoted_names() -> dict[str, list[str]]:
    """For each name that stands in quotes, its first place in each module."""
    places: dict[str, list[str]] = {}
    for file, text in lookups.sources().items():
        first_lines: dict[str, int] = {}
        for number, line in enumerate(text.splitlines() if not file.endswith("config_defaults.py") else [], 1):
            for name in re.findall(r"""["'](\w+)["']""", line):
                first_lines.setdefault(name, number)
        for name, number in first_lines.items():
            places.setdefault(name, []).append(f"{file}:{number}")
    return places


def readers(path: str) -> str:
    """Where the scan saw the key, or else where its last name stands in quotes."""
    places = lookups.places().get(path, [])
    if not places:
        places = quoted_names().get(path.rpartition(".")[2], [])
    more = ", ..." if len(places) > MOST_PLACES else ""
    return ", ".join(places[:MOST_PLACES]) + more or "no reader found"


def new_line(path: str, default: Any, release: str) -> str:
    attributes = f'type = "{TYPE_WORDS.get(type(default), "any")}", since = "{release}", doc = ""'
    return f"{json.dumps(path)} = {{ {attributes} }}  # {readers(path)}"


def keys_of(release: str) -> dict[str, Any]:
    """With their defaults."""
    return dict.fromkeys(history.read("lookups")[release]) | history.read("defaults")[release]


def open_quirks(release: str) -> Iterator[str]:
    """Faults that were never mended have no quirk. These are the habits that some release began and none has ended."""
    for file in sorted((history.RULES / "quirks").glob("*.toml")):
        for name, quirk in tomllib.loads(file.read_text(encoding="utf-8")).items():
            if history.holds(quirk, release):
                yield f"{name}: {quirk['doc']}"


def steps(previous: str, release: str) -> dict[str, list[str]]:
    """Lists to go through, by what to do with each line."""
    old, new = keys_of(previous), keys_of(release)
    added = [new_line(path, new[path], release) for path in sorted(new.keys() - old.keys())]
    dropped = [f"{path}  # {readers(path)}" for path in sorted(old.keys() - new.keys())]
    return {
        "New keys. Take the type and values from the reader, and add the line to rules/hermes": added,
        f'Keys that are gone. If nothing reads one, give it `until = "{release}"`, and `lost` if that matters': dropped,
        "Quirks that are taken to hold. Give `until` to one that the release's notes say has changed": [
            *open_quirks(release)
        ],
    }
