"""What each tool adds to a request on a bare install. `src/catalog/toolsets.rs` says what each field means."""

import json
import os
import sys
from importlib import import_module
from typing import Any
from unittest import mock

from .toolsets import FORK_TOOLSET, load_registry

Declaration = dict[str, Any]

# Their checks look for a program or an optional package, so they may pass here and fail on the next machine.
NEED_SOFTWARE = ["browser", "computer_use", "feishu_doc", "feishu_drive", "tts"]
CONTEXT_LENGTH = 200_000


def size(declaration: Declaration) -> int:
    [sent] = import_module("tools.schema_sanitizer").sanitize_tool_schemas([declaration])
    text = json.dumps(sent, ensure_ascii=False)
    if os.environ["HOME"] in text or sys.prefix in text:
        raise ValueError(f"the declaration of {sent['function']['name']} holds a path of this machine")
    return len(text.encode())


def by_name(declarations: list[Declaration]) -> dict[str, Declaration]:
    return {declaration["function"]["name"]: declaration for declaration in declarations}


def size_of_execute_code(others: set[str]) -> int:
    """It describes those of the other tools that a script can call."""
    scripts = import_module("tools.code_execution_tool")
    schema = scripts.build_execute_code_schema(others & scripts.SANDBOX_ALLOWED_TOOLS)
    return size({"type": "function", "function": schema})


def is_deferred(name: str, declaration: Declaration) -> bool:
    search = import_module("tools.tool_search")
    sent = search.assemble_tool_defs([declaration], context_length=CONTEXT_LENGTH, config=search.load_config())
    return name not in by_name(sent.tool_defs)


def facts() -> dict[str, Any]:
    registry, resolve = load_registry(), import_module("toolsets").resolve_toolset
    names = set(registry.get_all_tool_names()) - set(registry.get_tool_names_for_toolset(FORK_TOOLSET))
    # Before 0.21.3, `browser` also holds a tool of `web`.
    unsure = {tool for toolset in NEED_SOFTWARE for tool in resolve(toolset)} - set(resolve("web"))
    with mock.patch.dict(os.environ, PATH=""):
        sent = by_name(registry.get_definitions(names - unsure, quiet=True))
        with mock.patch("tools.registry._check_fn_cached", return_value=True):
            declarations = by_name(registry.get_definitions(names, quiet=True))
    whole = size_of_execute_code(names)
    script_bytes = {name: whole - size_of_execute_code(names - {name}) for name in names}
    found = {}
    for name in names:
        fields = {
            "bytes": whole - sum(script_bytes.values()) if name == "execute_code" else size(declarations[name]),
            "gated": name not in sent,
            "deferred": is_deferred(name, declarations[name]),
            "script_bytes": script_bytes[name],
        }
        found[name] = {field: value for field, value in fields.items() if value}
    return found
