"""What each tool adds to a request on a bare install. `src/catalog/toolsets.rs` says what each field means."""

import json
import os
import sys
from importlib import import_module
from typing import Any
from unittest import mock

from .tool_search import Declaration, assemble, bytes_with_empty_list, search_bytes
from .toolsets import FORK_TOOLSET, load_registry

# Their checks look for a program or an optional package, so they may pass here and fail on the next machine.
NEED_SOFTWARE = ["browser", "computer_use", "feishu_doc", "feishu_drive", "tts"]
# Where it is installed, `web` needs no key.
KEYLESS_SEARCH_PACKAGE = "ddgs"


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


def is_deferred(declaration: Declaration, **settings: Any) -> bool:
    return declaration not in assemble([declaration], **settings)


def available(names: set[str], **variables: str) -> set[str]:
    """Those whose check passes on a machine with no program and no optional package."""
    sys.modules[KEYLESS_SEARCH_PACKAGE] = None  # type: ignore[assignment]
    resolve = import_module("toolsets").resolve_toolset
    # Before 0.21.3, `browser` also holds a tool of `web`.
    unsure = {tool for toolset in NEED_SOFTWARE for tool in resolve(toolset)} - set(resolve("web"))
    import_module("tools.registry").invalidate_check_fn_cache()
    with mock.patch.dict(os.environ, PATH="", **variables):
        return set(by_name(load_registry().get_definitions(names - unsure, quiet=True)))


def facts() -> dict[str, Any]:
    registry = load_registry()
    names = set(registry.get_all_tool_names()) - set(registry.get_tool_names_for_toolset(FORK_TOOLSET))
    measured, live = available(names), available(names, HERMES_INTERACTIVE="1")
    with mock.patch.dict(os.environ, PATH=""), mock.patch("tools.registry._check_fn_cached", return_value=True):
        declarations = by_name(registry.get_definitions(names, quiet=True))
    whole, empty_list = size_of_execute_code(names), bytes_with_empty_list()
    script_bytes = {name: whole - size_of_execute_code(names - {name}) for name in names}
    found = {}
    for name, declaration in declarations.items():
        can_be_deferred = is_deferred(declaration, defer=[name])
        fields = {
            "bytes": whole - sum(script_bytes.values()) if name == "execute_code" else size(declaration),
            "gated": name not in live,
            "live_only": name in live - measured,
            "deferred": is_deferred(declaration),
            "always_deferred": is_deferred(declaration, defer=[]),
            "listed_bytes": can_be_deferred and search_bytes([declaration], []) - empty_list,
            "script_bytes": script_bytes[name],
        }
        found[name] = {field: value for field, value in fields.items() if value}
    return found
