"""The files in `rules/derived`. Each gives, for the name of a fact, its values with the releases for which they hold:

"approvals.timeout": [{"until": "0.20.0", "value": 60}, {"since": "0.20.0", "value": 300}]
"""

import json
import re
import tomllib
from itertools import takewhile
from pathlib import Path
from typing import Any

RULES = Path(__file__).resolve().parents[2] / "rules"

Facts = dict[str, Any]


def order(release: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", release)))


def release_lines() -> list[dict[str, Any]]:
    """Oldest first."""
    return list(tomllib.loads((RULES / "releases.toml").read_text())["releases"])


def known_releases() -> list[str]:
    return [line["version"] for line in release_lines()]


def list_release(release: str, config_version: int) -> bool:
    """Gives a release that was run its line in `releases.toml`, unless it has it. Returns whether it did."""
    path = RULES / "releases.toml"
    own = {"version": release, "config_version": config_version}
    if own in release_lines():
        return False
    lines = [line for line in release_lines() if line["version"] != release] + [own]
    lines.sort(key=lambda line: order(line["version"]))
    tables = [", ".join(f"{name} = {json.dumps(value)}" for name, value in line.items()) for line in lines]
    comment = path.read_text().partition("releases = [")[0]
    path.write_text(comment + "releases = [\n" + "".join(f"    {{ {table} }},\n" for table in tables) + "]\n")
    return True


def only_read_after(release: str) -> list[str]:
    """The releases between this one and the next that was run."""
    later = release_lines()[known_releases().index(release) + 1 :]
    return [line["version"] for line in takewhile(lambda line: line.get("only_read"), later)]


def is_same(one: Any, other: Any) -> bool:
    """Unlike `==`, this tells 1 from true."""
    return json.dumps(one) == json.dumps(other)


def holds(span: dict[str, Any], release: str) -> bool:
    has_begun = "since" not in span or order(span["since"]) <= order(release)
    return has_begun and ("until" not in span or order(release) < order(span["until"]))


def read(area: str) -> dict[str, Facts]:
    """The facts of each known release."""
    path = RULES / f"derived/{area}.json"
    history = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    spans = [(name, span) for name, spans in history.items() for span in spans]
    return {
        release: {name: span["value"] for name, span in spans if holds(span, release)} for release in known_releases()
    }


def spans_of(name: str, by_release: dict[str, Facts]) -> list[dict[str, Any]]:
    spans: list[dict[str, Any]] = []
    running = None
    for index, (release, facts) in enumerate(by_release.items()):
        if running and name in facts and is_same(facts[name], running["value"]):
            continue
        if running:
            running["until"] = release
            running = None
        if name in facts:
            running = {"value": facts[name]} | ({"since": release} if index else {})
            spans.append(running)
    return [dict(sorted(span.items())) for span in spans]


def write(area: str, by_release: dict[str, Facts]) -> None:
    """One fact a line, so that a diff shows what a release changed."""
    names = sorted({name for facts in by_release.values() for name in facts})
    lines = [f"{json.dumps(name)}: {json.dumps(spans_of(name, by_release), ensure_ascii=False)}" for name in names]
    (RULES / f"derived/{area}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def record(area: str, release: str, facts: Facts) -> None:
    """Sets the facts of one release. Those that were only read after it follow, but for what is stated of them."""
    by_release = read(area)
    before = by_release[release]
    for later in only_read_after(release):
        stated = by_release[later]
        own = {name: value for name, value in stated.items() if name not in before or before[name] != value}
        kept = {name: value for name, value in facts.items() if name in stated or name not in before}
        by_release[later] = kept | own
    write(area, by_release | {release: facts})
