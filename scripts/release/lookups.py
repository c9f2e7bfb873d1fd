"""The keys that Hermes's source looks up in its config, whether or not they have a default.

The scan has false hits, and misses a section that is passed to another function. The build does not use it: what changes
from one release to the next shows where to read.
"""

import ast
from collections.abc import Iterator
from functools import cache
from importlib import import_module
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
# Where the code lies, in a checkout or among other packages.
FOLDERS = ["acp_adapter", "agent", "cron", "gateway", "hermes_cli", "plugins", "providers", "tools", "tui_gateway"]
MODULES = ["cli.py", "hermes_*.py", "model_tools.py", "run_agent.py"]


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


@cache
def sources() -> dict[str, str]:
    """The text of each module, by its path."""
    root = Path(import_module("hermes_cli").__path__[0]).parent
    patterns = [*MODULES, *(f"{folder}/**/*.py" for folder in FOLDERS)]
    files = sorted(file for pattern in patterns for file in root.glob(pattern))
    return {file.relative_to(root).as_posix(): file.read_text(encoding="utf-8") for file in files}


def scanned() -> Iterator[tuple[Keys, str]]:
    for path, text in sources().items():
        if any(name in text for name in (*LOADERS, "CLI_CONFIG")):
            tree, scanner = ast.parse(text), Scanner()
            # The second pass knows the functions that are defined below their callers.
            scanner.visit(tree)
            scanner.visit(tree)
            yield from ((keys, f"{path}:{line}") for keys, line in scanner.lines.items())


@cache
def places() -> dict[str, list[str]]:
    """Where each key is looked up, by its dotted path."""
    found: dict[str, list[str]] = {}
    for keys, place in scanned():
        found.setdefault(".".join(keys), []).append(place)
    return found


def facts() -> dict[str, Any]:
    """Those without a default, since `defaults` has the others."""
    config = import_module("hermes_cli.config")
    listed = [*config._KNOWN_ROOT_KEYS, *(f"terminal.{name}" for name in config.TERMINAL_CONFIG_ENV_MAP)]

    def has_default(path: str) -> bool:
        section = config.DEFAULT_CONFIG
        for name in path.split("."):
            if not isinstance(section, dict) or name not in section:
                return False
            section = section[name]
        return True

    return {path: True for path in [*listed, *places()] if not has_default(path)}
