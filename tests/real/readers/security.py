"""Approvals, logins, secrets and the egress proxy."""

import os
from types import SimpleNamespace
from unittest.mock import MagicMock, patch

from .probe import TEXT, Probe, call_to, config, inline

APPROVALS = "tools.approval_context"
PROXY = "hermes_cli.proxy_cli"
PROXYING = {"proxy.enabled": True}
BITWARDEN = {"secrets.bitwarden.enabled": True, "secrets.bitwarden.project_id": "some-project"}


def proxy_start(proxy):
    return call_to(proxy.ip, "start_proxy", lambda: proxy.cmd_start(SimpleNamespace()))


def proxy_port(proxy):
    def set_up():
        proxy._setup_write_config(MagicMock(), SimpleNamespace(tunnel_port=None), [], None, None)

    return call_to(proxy.ip, "build_proxy_config", set_up)["tunnel_port"]


def encrypts_cache(bitwarden):
    source, settings = bitwarden.BitwardenSource(), config()["secrets"]["bitwarden"]
    with patch.object(bitwarden, "find_bws"), patch.dict(os.environ, BWS_ACCESS_TOKEN="made-up"):
        call = call_to(bitwarden, "fetch_bitwarden_secrets", lambda: source.fetch(settings, None))
    return call["encrypted_cache_enabled"]


def accepts_training(_):
    key = "allow_data_training_tiers_noninteractive"
    return inline("hermes_cli.main", key, is_interactive=False, security_cfg=config()["security"])


PROBES = {
    "approvals.denial_breaker_threshold": Probe("tools.approval", "_get_denial_breaker_threshold", (2, 5)),
    "auth.adopt_external_logins": Probe("agent.credential_sources", "adopt_external_logins_enabled"),
    "auth.codex_login_flow": Probe(
        "hermes_cli.auth_codex_browser", lambda auth: auth._codex_login_flow(None), ("device_code", "browser")
    ),
    "nous.guest": Probe("hermes_cli.anon_auth", "guest_allowed"),
    "proxy.allow_env_fallback": Probe(PROXY, proxy_start, beside=PROXYING | {"proxy.credential_source": "bitwarden"}),
    "proxy.auto_install": Probe(PROXY, proxy_start, beside=PROXYING),
    "proxy.credential_source": Probe(PROXY, proxy_start, ("env", "bitwarden"), PROXYING),
    "proxy.tunnel_port": Probe(PROXY, proxy_port, (9000, 9002), PROXYING),
    "secrets.bitwarden.encrypted_cache.enabled": Probe(
        "agent.secret_sources.bitwarden", encrypts_cache, beside=BITWARDEN
    ),
    "security.allow_data_training_tiers_noninteractive": Probe("hermes_cli.config", accepts_training),
    "security.approval.transport": Probe(APPROVALS, "_get_approval_transport_config", TEXT),
    "security.approval.transport_fallback": Probe(APPROVALS, "_get_approval_transport_config", ("deny", "builtin")),
    "vault.bitwarden.binary_path": Probe(
        "agent.vault_backends.bitwarden",
        lambda vault: vault.BitwardenLoginBackend(config()["vault"]["bitwarden"])._bw(),
        TEXT,
    ),
}
