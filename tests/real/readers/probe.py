"""What a probe is, and the ways in which it gets at a reader. None of them restates what the reader does."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

SWITCH = (False, True)
TEXT = ("first", "second")
WORD = "plenty"


@dataclass
class Probe:
    # Imported before any config is written, and handed to `read`.
    module: str
    # Returns what the reader made of the key. A string names a function of the module that takes no arguments.
    read: str | Callable
    # Two good values that the reader tells apart.
    controls: tuple = SWITCH
    # The settings without which the reader does not get to the key, by dotted path.
    beside: dict = field(default_factory=dict)

    @property
    def fault(self):
        return "false" if self.controls is SWITCH else WORD

    def run(self):
        module = import_module(self.module)
        return getattr(module, self.read)() if isinstance(self.read, str) else self.read(module)


def config():
    return import_module("hermes_cli.config").load_config()


class Called(BaseException):
    """Not an Exception, so that it gets past the reader's own handlers."""


def call_to(owner, name, run):
    """The arguments, by position and by name, with which `run` first calls a function, or None. It stops there."""

    def stop(*args, **kwargs):
        raise Called(dict(enumerate(args)) | kwargs)

    try:
        with patch.object(owner, name, stop):
            run()
    except Called as called:
        return called.args[0]
    return None


def inline(module, key, **names):
    """Evaluates the one assignment or condition of a module that names a key, for a reader that cannot be called."""
    tree = ast.parse(Path(find_spec(module).origin).read_text())
    assigned = [node.value for node in ast.walk(tree) if isinstance(node, ast.Assign)]
    tested = [node.test for node in ast.walk(tree) if isinstance(node, ast.If)]
    (expression,) = [
        expression
        for expression in assigned + tested
        if any(isinstance(node, ast.Constant) and node.value == key for node in ast.walk(expression))
    ]
    return eval(compile(ast.Expression(expression), module, "eval"), names)
