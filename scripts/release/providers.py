"""The built-in providers: their names, keys and addresses, and what each makes of `model.base_url` and `model.api_mode`.

`src/catalog/vendors.rs` explains the facts of a provider.
"""

import ast
import inspect
import os
import re
from importlib import import_module
from pathlib import Path
from typing import Any
from unittest.mock import patch

ELSEWHERE_HOST = "https://llm.example.com"
ELSEWHERE = f"{ELSEWHERE_HOST}/v1"
ANTHROPIC_ELSEWHERE = f"{ELSEWHERE_HOST}/anthropic"
IN_VARIABLE = "https://mirror.example.com/v1"
# OpenRouter is resolved apart from the registry.
OPENROUTER = (["OPENROUTER_API_KEY", "OPENAI_API_KEY"], "https://openrouter.ai/api/v1", "OPENROUTER_BASE_URL")


def ids_by_name(auth: Any) -> dict[str, str]:
    """Older releases keep their aliases inside a function, so each key of each mapping in the module is tried."""
    mappings = [node for node in ast.walk(ast.parse(inspect.getsource(auth))) if isinstance(node, ast.Dict)]
    names = {str(key.value) for mapping in mappings for key in mapping.keys if isinstance(key, ast.Constant)}
    for profile in import_module("providers").list_providers():
        names |= {profile.name, *profile.aliases}
    ids = {}
    for name in sorted({*names, *auth.PROVIDER_REGISTRY} - {"auto"}):
        if re.fullmatch(r"[a-z][a-z0-9._-]*", name):
            try:
                ids[name] = auth.resolve_provider(name)
            except auth.AuthError:
                continue
    return ids


def route(variables: dict[str, str], **model: str) -> dict[str, Any]:
    """What Hermes resolves for this `model` section."""
    runtime = import_module("hermes_cli.runtime_provider")
    try:
        with (
            patch.dict(os.environ, variables),
            patch.object(runtime, "_get_model_config", return_value={"default": "demo", **model}),
        ):
            return dict(runtime.resolve_runtime_provider())
    except import_module("hermes_cli.auth").AuthError:
        return {"base_url": "", "api_mode": ""}
    finally:
        # The credential pool remembers the address.
        Path(os.environ["HERMES_HOME"], "auth.json").unlink(missing_ok=True)


def address_habits(names: list[str], key: dict[str, str], address_variable: str) -> dict[str, Any]:
    """The first of the names is the id."""

    def follows(name: str, url: str, variables: dict[str, str]) -> bool:
        return bool(route(key | variables, provider=name, base_url=url)["base_url"].startswith(ELSEWHERE_HOST))

    if not follows(names[0], ELSEWHERE, {}):
        base_url = "if-anthropic" if follows(names[0], ANTHROPIC_ELSEWHERE, {}) else "ignored"
    elif address_variable and follows(names[0], ELSEWHERE, {address_variable: IN_VARIABLE}):
        base_url = "first"
    else:
        base_url = "after-variable"
    full_aliases = [name for name in names[1:] if follows(name, ANTHROPIC_ELSEWHERE, {})]
    return {"base_url": base_url, "full_aliases": full_aliases}


def protocol_habits(name: str, key: dict[str, str]) -> dict[str, Any]:
    def api_mode(url: str, written: str = "") -> str:
        return str(route(key, provider=name, base_url=url, api_mode=written)["api_mode"])

    return {
        "api_mode": api_mode(""),
        "api_mode_elsewhere": api_mode(ELSEWHERE),
        "ignores_api_mode": api_mode(ELSEWHERE, "anthropic_messages") == api_mode(ELSEWHERE, "chat_completions"),
    }


def describe(auth: Any, names: list[str]) -> dict[str, Any]:
    variables, address, address_variable = OPENROUTER if names[0] == "openrouter" else ([], "", "")
    if entry := auth.PROVIDER_REGISTRY.get(names[0]):
        address = entry.inference_base_url
        if entry.auth_type == "api_key":
            variables, address_variable = list(entry.api_key_env_vars), entry.base_url_env_var
    found = {"aliases": names[1:], "address": address, "address_variable": address_variable, "variables": variables}
    normalise = import_module("agent.auxiliary_client")._normalize_aux_provider
    found["main_only_aliases"] = [
        name for name in names[1:] if normalise(name) not in {names[0], *auth.PROVIDER_REGISTRY}
    ]
    if variables:
        key = {variables[0]: "sk-or-made-up"}
        found |= address_habits(names, key, address_variable) | protocol_habits(names[0], key)
    return {name: value for name, value in found.items() if value}


def detected(auth: Any) -> list[str]:
    """The providers that `auto` takes for their key, in the order in which it looks."""
    found = ["openrouter"]
    for name, entry in auth.PROVIDER_REGISTRY.items():
        if name == entry.id and entry.auth_type == "api_key" and entry.api_key_env_vars:
            with patch.dict(os.environ, {entry.api_key_env_vars[0]: "made-up"}):
                try:
                    auth.resolve_provider("auto")
                except auth.AuthError:
                    continue
            found.append(name)
    return found


def facts() -> dict[str, Any]:
    auth = import_module("hermes_cli.auth")
    # Some providers ask a server where to go.
    with (
        patch("socket.getaddrinfo", side_effect=OSError),
        patch("socket.socket.connect", side_effect=OSError),
        patch("hermes_cli.auth.detect_zai_endpoint", return_value=None),
        patch("agent.bedrock_adapter.has_aws_credentials", return_value=False),
        patch("time.sleep"),
    ):
        ids = ids_by_name(auth)
        found: dict[str, Any] = {"detected": detected(auth)}
        for own in sorted(set(ids.values())):
            found[f"provider.{own}"] = describe(auth, [own, *(name for name in ids if ids[name] == own != name)])
    guess = import_module("hermes_cli.runtime_provider")._detect_api_mode_for_url
    for entry in auth.PROVIDER_REGISTRY.values():
        host = re.match(r"https://([^/]+)", entry.inference_base_url or "")
        if host and (api_mode := guess(host[0])):
            found[f"api_mode_of_host.{host[1]}"] = api_mode
    return found
