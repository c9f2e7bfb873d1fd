"""What asmeant says of providers, against each Hermes that judges. Every key is made up."""

import pytest

import yaml

MAIN = {"default": "large", "provider": "custom", "base_url": "https://main.example/v1", "context_length": 200000}
OTHER = "https://other.example/v1"
# No lookup leaves the process: Z.AI's asks a server, and that of AWS asks the machine's metadata service.
OFFLINE = """
import json, agent.bedrock_adapter, hermes_cli.auth
agent.bedrock_adapter.has_aws_credentials = lambda *args, **options: False
hermes_cli.auth.detect_zai_endpoint = lambda *args, **options: None
"""
FAIL_OVER = """
from hermes_cli.config import load_config
from run_agent import AIAgent
config = load_config()
model = config["model"]
agent = AIAgent(model=model["default"], provider="custom", base_url=model["base_url"], api_key="main-key", quiet_mode=True,
    fallback_model=config["fallback_providers"], enabled_toolsets=[], skip_memory=True, skip_context_files=True)
agent._try_activate_fallback()
print(json.dumps({"base_url": agent.base_url.rstrip("/"), "api_mode": agent.api_mode}))
"""


def test_every_built_in_provider_is_known(judged_home):
    names = judged_home.python(
        "import json, providers; from hermes_cli.auth import PROVIDER_REGISTRY;"
        "plugins = [name for profile in providers.list_providers() for name in (profile.name, *profile.aliases)];"
        "print(json.dumps(sorted({*PROVIDER_REGISTRY, *plugins})))"
    )
    assert len(names) > 30
    aliases = {f"alias{index}": {"provider": name, "model": "demo"} for index, name in enumerate(names)}
    aliases["unknown"] = {"provider": "no-such-provider", "model": "demo"}
    judged_home.config.write_text(yaml.safe_dump({"model_aliases": aliases}))
    assert [found["key"] for found in judged_home.findings(judged_home.config)] == ["model_aliases.unknown.provider"]


@pytest.mark.parametrize(
    "fallback",
    [
        {"provider": "custom", "model": "small"},
        {"provider": "custom", "model": "large"},
        {"provider": "ollama", "model": "small"},
        {"provider": "openrouter", "model": "small"},
        {"provider": "custom", "model": "small", "api_mode": "codex_responses"},
        {"provider": "custom", "model": "small", "transport": "codex_responses"},
    ],
    ids=lambda fallback: "-".join(fallback.values()),
)
def test_a_fallback_is_reported_where_hermes_does_not_follow_it(judged_home, fallback):
    config = {"model": MAIN, "fallback_providers": [fallback | {"base_url": OTHER}]}
    judged_home.config.write_text(yaml.safe_dump(config))
    (judged_home.hermes_home / ".env").write_text("OPENROUTER_API_KEY=sk-or-made-up\n")
    meant = {"base_url": OTHER, "api_mode": fallback.get("api_mode") or fallback.get("transport", "chat_completions")}
    is_followed = judged_home.python(OFFLINE + FAIL_OVER) == meant
    assert (judged_home.findings(judged_home.config) == []) == is_followed
