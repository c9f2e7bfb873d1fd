#!/usr/bin/env python3
"""Prints a catalogue line for each key that the installed Hermes has and `rules/hermes` lacks.

Run it with the Python of a Hermes install and a scratch HOME. The lines are a start: the type is guessed from the
default, and the scan of the source has false hits, so each needs a look at the code that reads the key.
"""

import argparse
import ast
import json
import subprocess
from collections.abc import Iterator
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

Keys = tuple[str, ...]

LOADERS = {
    "load_config",
    "load_config_readonly",
    "load_cli_config",
    "read_raw_config",
    "_load_gateway_config",
    "_load_gateway_runtime_config",
    "_load_cfg",
}
TYPE_WORDS = {bool: "bool", int: "int", float: "number", str: "string", list: "list", dict: "map"}


class Catalogue:
    """The built-in catalogue with its templates resolved, as `asmeant schema` prints it."""

    def __init__(self, binary: Path) -> None:
        self.schema = json.loads(subprocess.run([binary, "schema"], capture_output=True, check=True).stdout)

    def resolve(self, node: dict[str, Any]) -> dict[str, Any]:
        return self.schema["definitions"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node

    def find(self, keys: Keys) -> dict[str, Any] | None:
        """The schema of a key. That is empty below a mapping that lists no keys, and None if the key is unknown."""
        node = self.schema
        for key in keys:
            named, others = node.get("properties", {}), node.get("additionalProperties")
            if key in named:
                node = self.resolve(named[key])
            elif named:
                return None
            else:
                node = self.resolve(others) if isinstance(others, dict) else {}
        return dict(node)


def defaults(section: dict[str, Any], above: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """Each key below a section of the defaults, with its value."""
    for name, value in section.items():
        yield (*above, name), value
        if isinstance(value, dict):
            yield from defaults(value, (*above, name))


def literal(node: ast.expr) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


class Scanner(ast.NodeVisitor):
    """Follows the result of a loader through one module: variables, look-ups, and functions that return a section."""

    def __init__(self) -> None:
        self.variables: dict[str, Keys] = {"CLI_CONFIG": ()}
        self.functions: dict[str, Keys] = dict.fromkeys(LOADERS, ())
        self.function = ""
        self.lines: dict[Keys, int] = {}

    def keys(self, node: ast.expr | None) -> Keys | None:
        """The place in the config that an expression stands for."""
        match node:
            case ast.Name() | ast.Attribute():
                return self.variables.get(ast.unparse(node))
            case ast.BoolOp(values=[first, *_]) | ast.IfExp(body=first):
                return self.keys(first)
            case ast.Subscript(value=base, slice=key, ctx=ast.Load()):
                return self.below(base, [key])
            case ast.Call(func=ast.Attribute(value=base, attr="get"), args=[key, *_]):
                return self.below(base, [key])
            case ast.Call(func=ast.Name(id="cfg_get"), args=[base, *path]):
                return self.below(base, path)
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
                return self.functions.get(name)
        return None

    def below(self, base: ast.expr, path: list[ast.expr]) -> Keys | None:
        above = self.keys(base)
        names = [name for name in map(literal, path) if name]
        return (*above, *names) if above is not None and len(names) == len(path) else None

    def visit(self, node: ast.AST) -> None:
        outer = self.variables, self.function
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            self.variables, self.function = dict(self.variables), node.name
        self.generic_visit(node)
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self.variables, self.function = outer
            case ast.ImportFrom(names=names):
                self.functions |= {name.asname: () for name in names if name.asname and name.name in LOADERS}
            case ast.Assign(targets=[target], value=value) | ast.AnnAssign(target=target, value=value):
                if (keys := self.keys(value)) is not None:
                    self.variables[ast.unparse(target)] = keys
                # An empty mapping is what stands in for a section that could not be read.
                elif not isinstance(value, ast.Dict):
                    self.variables.pop(ast.unparse(target), None)
            case ast.Return(value=value) if (keys := self.keys(value)) is not None:
                self.functions.setdefault(self.function, keys)
            case ast.Call() | ast.Subscript() if keys := self.keys(node):
                self.lines.setdefault(keys, node.lineno)


def scanned() -> Iterator[tuple[Keys, str]]:
    """Each key that Hermes's source looks up, with the place where it does."""
    for file in metadata.files("hermes-agent") or []:
        if file.suffix != ".py" or ".." in file.parts:
            continue
        text = file.read_text(encoding="utf-8")
        if any(name in text for name in (*LOADERS, "CLI_CONFIG")):
            tree, scanner = ast.parse(text), Scanner()
            # The second pass knows the functions that are defined below their callers.
            scanner.visit(tree)
            scanner.visit(tree)
            yield from ((keys, f"{file}:{line}") for keys, line in scanner.lines.items())


def skeleton() -> dict[Keys, str]:
    """A line for every key that is found."""
    config = import_module("hermes_cli.config")
    lines: dict[Keys, str] = {}

    def add(keys: Keys, value: Any, origin: str) -> None:
        has_default = value is not None and not isinstance(value, dict)
        default = f", default = {json.dumps(value, ensure_ascii=False)}" if has_default else ""
        attributes = f'type = "{TYPE_WORDS.get(type(value), "any")}"{default}, doc = ""'
        lines.setdefault(keys, f'"{".".join(keys)}" = {{ {attributes} }}  # {origin}')

    for keys, value in defaults(config.DEFAULT_CONFIG):
        add(keys, value, "DEFAULT_CONFIG")
    for name in config._KNOWN_ROOT_KEYS:
        add((name,), None, "_KNOWN_ROOT_KEYS")
    for name in config.TERMINAL_CONFIG_ENV_MAP:
        add(("terminal", name), None, "TERMINAL_CONFIG_ENV_MAP")
    for keys, origin in scanned():
        add(keys, None, origin)
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="asmeant, built from the catalogue to compare with")
    parser.add_argument("--all", action="store_true", help="print the keys that the catalogue has, too")
    args = parser.parse_args()
    catalogue = Catalogue(args.binary)
    for keys, line in sorted(skeleton().items()):
        if args.all or catalogue.find(keys) is None:
            print(line)


if __name__ == "__main__":
    main()
