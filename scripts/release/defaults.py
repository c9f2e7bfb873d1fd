"""The leaves of `DEFAULT_CONFIG`, by dotted path."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any


def leaves(section: dict[str, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in section.items():
        # A mapping with a dot in a name holds data and not settings, and a dotted path could not name its parts.
        if isinstance(value, dict) and value and not any("." in key for key in value):
            yield from leaves(value, f"{above}{name}.")
        else:
            yield above + name, value


def facts() -> dict[str, Any]:
    return dict(leaves(import_module("hermes_cli.config").DEFAULT_CONFIG))
