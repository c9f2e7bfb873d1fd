"""The variables that Hermes's code names, each with what that code shows of its value.

A value is a list of words, which `src/catalog/variables.rs` explains. In a name, `*` stands for a part that the code fills in.
"""

import re
from collections import defaultdict
from importlib import import_module
from pathlib import Path
from typing import Any

from .toolsets import FORK_TOOLSET

PACKAGES = ["acp_adapter", "agent", "cron", "gateway", "hermes_cli", "plugins", "providers", "tools", "tui_gateway"]
MODULES = ["cli.py", "hermes_*.py", "mcp_serve.py", "model_tools.py", "run_agent.py", "toolsets.py", "utils.py"]

NAME = r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+"
QUOTED = re.compile(rf"""["']({NAME})["']""")
COMPOSED = re.compile(r"""f["']((?:[A-Z0-9_]|\{[^{}\n]+\})+)["']""")
CONSTANT = re.compile(rf"\n({NAME}) *[:=]")
IN_MANIFEST = re.compile(rf"- +(?:name: +)?({NAME})\b")
# The calls that are open where a name stands, as in `int(os.getenv(`.
CALLS = re.compile(r"(?:[\w.]+[(\[]\s*)+$")
COMPARED = re.compile(r"""(?:, *["']\w*["'])?\)(?:\.\w+\(\))* +(?:not )?in +[({](["'](?:1|true|0|false)["'][^)}]*)""")
FORMS = {"number": "float", "whole": r"(?<![a-z])int(?![a-z])", "switch": "bool|truthy|env_var_enabled|flag"}


def words_at(text: str, found: re.Match[str]) -> set[str]:
    calls = CALLS.search(text[max(found.start() - 80, 0) : found.start()])
    if not calls or not re.search("env|secret", calls[0].lower()):
        return set()
    if compared := COMPARED.match(text, found.end()):
        taken = set(re.findall(r"\w+", compared[1]))
        lacking = {
            f"lacks_{word}" for like, word in [("true", "on"), ("false", "off")] if like in taken and word not in taken
        }
        return {"read", "switch"} | lacking
    # `bool(os.getenv(..))` asks only whether there is a value.
    readers = re.sub(r"\bbool\(", "", calls[0])
    return {"read"} | {form for form, pattern in FORMS.items() if re.search(pattern, readers)}


def scan(root: Path) -> dict[str, set[str]]:
    words: dict[str, set[str]] = defaultdict(set)
    constants: set[str] = set()
    patterns = MODULES + [f"{package}/**/*.py" for package in PACKAGES]
    for path in (path for pattern in patterns for path in root.glob(pattern)):
        text = path.read_text(encoding="utf-8", errors="replace")
        constants.update(CONSTANT.findall(text))
        for found in QUOTED.finditer(text):
            words[found[1]] |= words_at(text, found)
        for composed in COMPOSED.findall(text):
            name = re.sub(r"(\{[^}]+\})+", "*", composed)
            if name.count("*") == 1 and re.search("_[A-Z]{2}|[A-Z]{2}_", name):
                words[name] |= set()
    for manifest in root.glob("plugins/**/plugin.yaml"):
        for name in IN_MANIFEST.findall(manifest.read_text(encoding="utf-8")):
            words[name].add("read")
    return {name: found for name, found in words.items() if found or name not in constants}


def facts() -> dict[str, Any]:
    config = import_module("hermes_cli.config")
    words = defaultdict(set, scan(Path(str(config.__file__)).parents[1]))
    for name, entry in config.OPTIONAL_ENV_VARS.items():
        words[name] |= {"read", "listed"} | ({"secret"} if entry.get("password") else set())
    for name in config._EXTRA_ENV_KEYS:
        words[name].add("listed")
    return {name: sorted(found) for name, found in words.items() if FORK_TOOLSET not in name.lower()}
