"""The provider with its address, key and protocol, against `resolve_runtime_provider`. Every key is made up."""

import re
import sys
from functools import cache
from pathlib import Path
from unittest.mock import patch

COMMON_VENDORS = ["anthropic", "deepseek", "kimi-coding", "lmstudio", "openrouter", "xai", "fireworks"]
ENTRY_NAMES = ["lab", "lab", "lab", "My Lab", "custom", "ollama", "kimi", "deepseek", "openai"]
ADDRESSES = [
    "https://llm.acme.example/v1",
    "https://llm.acme.example/v1/",
    "https://proxy.example/anthropic",
    "http://localhost:8000/v1",
    "https://openrouter.ai/api/v1",
    "https://api.openai.com/v1",
    "https://api.deepseek.com/v1",
    "https://ollama.com/v1",
    "https://lab.services.ai.azure.com/anthropic",
    "${LAB_URL}",
    "",
    None,
]
MODES = ["chat_completions", "anthropic_messages", "codex_responses", "Codex_Responses", "anthropic", "auto", "", None]
# Hermes adds `/v1` to the address of these, or takes it off, and the model gives the address as it is written.
ADJUST_THE_PATH = ["actual", "azure-foundry", "lmstudio", "opencode-go", "opencode-zen"]
PROTOCOL_BY_MODEL = ["azure-foundry", "opencode-go", "opencode-zen"]


@cache
def recorded(release):
    """The built-in providers of a release in `rules/derived`, by id."""
    sys.path.append(str(Path(__file__).parents[3] / "scripts"))
    from release import history

    facts = history.read("providers")[release]
    return {name.removeprefix("provider."): value for name, value in facts.items() if name.startswith("provider.")}


def generate(draft):
    rng = draft.rng
    providers = recorded(draft.judge.release)
    # Copilot trades its key for a token at GitHub.
    vendors = [name for name, facts in providers.items() if "variables" in facts and name != "copilot"]
    vendor = rng.choice(COMMON_VENDORS if draft.chance(0.6) else vendors)
    facts = providers[vendor]
    names = rng.sample(ENTRY_NAMES, 2)
    addresses = rng.sample(ADDRESSES, 4)

    def keys(place):
        return f"key-of-{place}", f"key-of-{place}", "${LAB_KEY}", "none", "", None

    def entry_values(place):
        for name, share in {"base_url": 0.8, "api": 0.2, "url": 0.15, "baseUrl": 0.15}.items():
            yield share, name, addresses
        for name, share in {"api_key": 0.4, "apiKey": 0.15}.items():
            yield share, name, keys(f"{place}-{name}")
        for name, share in {"key_env": 0.4, "api_key_env": 0.15, "keyEnv": 0.1}.items():
            yield share, name, ["LAB_KEY", "OTHER_KEY", ""]
        for name in ("api_mode", "transport", "apiMode"):
            yield 0.2, name, MODES

    def listed(index):
        values = {key: rng.choice(values) for share, key, values in entry_values(f"item{index}") if draft.chance(share)}
        return {"name": rng.choice(names), **values}

    of_entry = [names[0], f"custom:{names[0]}", f"custom:{names[1]}"]
    of_vendor = [vendor, vendor, vendor.upper(), rng.choice(facts.get("aliases", [vendor]))]
    choices = [*of_entry, *of_entry, *of_vendor, "custom", "custom", "vllm", "auto", "${PROVIDER}", "", None]
    choices += ["openai"] if draft.judge.since("0.21.4") else []
    draft.maybe(0.8, "model.provider", *choices)
    draft.maybe(0.25, "provider", *choices)
    draft.maybe(0.9, "delegation.provider", *(name for name in choices if name != "auto"))
    for path, share in {"model.base_url": 0.6, "model.api_base": 0.15, "base_url": 0.15, "api_base": 0.1}.items():
        draft.maybe(share, path, *addresses)
    draft.maybe(0.4, "model.api_key", *keys("model"))
    draft.maybe(0.1, "model.api", *keys("model-api"))
    draft.maybe(0.2, "model.key_env", "LAB_KEY", "")
    draft.maybe(0.4, "model.api_mode", *MODES)
    for index, name in enumerate(names):
        if draft.chance(0.55):
            for share, key, values in entry_values(f"entry{index}"):
                draft.maybe(share, f"providers.{name}.{key}", *values)
            draft.maybe(0.15, f"providers.{name}.name", *names)
            draft.maybe(0.15, f"providers.{name}.enabled", True, False, "no")
    draft.maybe(0.5, "custom_providers", [listed(0)], [listed(1), listed(2)], [listed(3), listed(4)], [], None)

    for name in facts["variables"]:
        draft.variable(0.8, name, f"key-in-{name}", f"key-in-{name}", f"sk-kimi-{name}", "")
    for name in ("LAB_KEY", "OTHER_KEY", "ACME_API_KEY", "OLLAMA_API_KEY", "OPENAI_API_KEY", "OPENROUTER_API_KEY"):
        draft.variable(0.4, name, f"key-in-{name}", f"sk-or-{name}", "")
    if "address_variable" in facts:
        draft.variable(0.3, facts["address_variable"], "https://mirror.example/v1", facts.get("address", ""))
    for name in ("CUSTOM_BASE_URL", "OPENROUTER_BASE_URL", "OPENAI_BASE_URL"):
        draft.variable(0.08, name, "https://relay.example/v1", "https://llm.acme.example/v1", "")
    draft.variable(0.7, "LAB_URL", "https://llm.acme.example/v1", "http://10.0.0.5/v1")
    draft.variable(0.8, "PROVIDER", vendor, "custom")
    draft.variable(0.1, "HERMES_INFERENCE_PROVIDER", vendor, "custom", "custom:lab")


def observe():
    from hermes_cli.auth import AuthError
    from hermes_cli.config import _LOAD_CONFIG_CACHE, load_config
    from hermes_cli.runtime_provider import resolve_runtime_provider

    def resolve(requested):
        # Resolving copies second spellings to their main names in the cached config, where the next call finds them.
        _LOAD_CONFIG_CACHE.clear()
        try:
            runtime = resolve_runtime_provider(requested=requested)
        except (AuthError, ValueError):
            return None
        return {name: runtime[name] for name in ("provider", "base_url", "api_key", "api_mode")}

    # Each of these would ask a server.
    with (
        patch("hermes_cli.auth.detect_zai_endpoint", return_value=None),
        patch("hermes_cli.runtime_provider._auto_detect_local_model", return_value=""),
        patch("agent.bedrock_adapter.has_aws_credentials", return_value=False),
    ):
        routes = {"model": resolve(None)}
        if requested := load_config()["delegation"]["provider"]:
            routes["delegation"] = resolve(requested)
    return routes


def differences(ours, theirs):
    for section, route in theirs.items():
        own = ours[section]
        if route is None:
            if own["api_key"] and own["base_url"]:
                yield f"{section} has a route to {own['provider']}, which Hermes refuses"
            continue
        if route["provider"] in PROTOCOL_BY_MODEL:
            route = route | {"api_mode": None}
        for name, value in comparable(route).items():
            if comparable(own)[name] != value:
                yield f"the {name} of {section} is {own[name]!r}, not {value!r}"


def comparable(route):
    ending = r"(/api)?(/v1)?/*$" if route["provider"] in ADJUST_THE_PATH else r"/*$"
    return route | {"base_url": re.sub(ending, "", route["base_url"] or "")}
