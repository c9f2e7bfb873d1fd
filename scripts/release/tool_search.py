"""The three tools that Hermes sends in place of the deferred ones. `src/catalog/toolsets.rs` says what each field means."""

import json
from importlib import import_module
from typing import Any
from unittest import mock

from .toolsets import load_registry

Declaration = dict[str, Any]

CONTEXT_LENGTH = 200_000
SEPARATOR_BYTES = 2
CONNECTIONS = "manage_connections"


def declaration_of(name: str) -> Declaration:
    registry = load_registry()
    with mock.patch("tools.registry._check_fn_cached", return_value=True):
        [declaration] = registry.get_definitions({name}, quiet=True)
    return dict(declaration)


def assemble(declarations: list[Declaration], **settings: Any) -> list[Declaration]:
    """What a request holds for these tools, with these settings in `tools.tool_search`."""
    search = import_module("tools.tool_search")
    config = search.ToolSearchConfig.from_raw(settings)
    return list(search.assemble_tool_defs(declarations, context_length=CONTEXT_LENGTH, config=config).tool_defs)


def search_bytes(deferred: list[Declaration], others: list[Declaration], **settings: Any) -> int:
    """The size of the three tools when just `deferred` are."""
    names = {declaration["function"]["name"] for declaration in deferred}
    with mock.patch("tools.tool_search.is_deferrable_tool_name", lambda name, *_: name in names):
        added = [sent for sent in assemble(deferred + others, **settings) if sent not in deferred + others]
    return sum(len(json.dumps(sent, ensure_ascii=False).encode()) + SEPARATOR_BYTES for sent in added)


def bytes_with_empty_list() -> int:
    """No request has that, so it is what two lists of one tool have in common."""
    one, other = declaration_of("clarify"), declaration_of("memory")
    return search_bytes([one], []) + search_bytes([other], []) - search_bytes([one, other], [])


def facts() -> dict[str, Any]:
    sample = [declaration_of("clarify")]
    bare = search_bytes(sample, [], listing="off")
    # 0.19.0 defers tools only once they fill a share of the context.
    if not bare:
        return {}
    connections = [declaration_of(CONNECTIONS)] if load_registry().get_entry(CONNECTIONS) else []
    fields = {
        "bytes": bare,
        "list_bytes": bytes_with_empty_list() - bare,
        "connections_bytes": search_bytes(sample, connections) - search_bytes(sample, []),
    }
    return {"tool_search": fields}
