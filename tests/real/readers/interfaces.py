"""The command line, the dashboard and the server behind the desktop app."""

from importlib import import_module
from unittest.mock import MagicMock, patch

from .probe import TEXT, Probe, call_to

SERVER = "tui_gateway.server"


def turn_summary(cli):
    shell = MagicMock()
    with patch.object(cli, "CLI_CONFIG", cli.load_cli_config()):
        cli.HermesCLI._init_display_options(shell, verbose=None, compact=None)
    return shell._turn_summary_enabled


def ping_interval(web):
    web.app.state.auth_required = True
    call = call_to(import_module("uvicorn"), "Config", lambda: web._build_uvicorn_server("dashboard.example", 9119))
    return call["ws_ping_interval"]


def signing_identity(desktop):
    with patch("sys.platform", "darwin"):
        return desktop._desktop_macos_local_signing_identity()


def probe_timeout(doctor):
    return call_to(doctor, "_keyed_probe", lambda: doctor.run_live_checks([]))


def updates_in_place(update):
    commands = MagicMock()
    commands._assess_parked_branch_switch.return_value = True, "unmerged:1"
    with patch.object(update, "_m", lambda: commands), patch.object(update, "_git_run") as git:
        git.return_value.returncode = 0
        return update._apply_parked_branch_guard([], "main", "mine", switch_branch=False, _windows_gateway_resume=None)


PROBES = {
    "agent.build_wait_timeout": Probe(SERVER, "_agent_build_wait_cap", (100, 200)),
    "dashboard.startup_orphan_sweep": Probe(SERVER, "_session_orphan_reaper_enabled"),
    "dashboard.ws_orphan_reap_grace_s": Probe(SERVER, "_resolve_ws_orphan_reap_grace", (5, 10)),
    "dashboard.ws_ping_interval": Probe("hermes_cli.web_server", ping_interval, (5, 10)),
    "desktop.auto_continue.enabled": Probe(SERVER, "_auto_continue_config"),
    "desktop.auto_continue.max_attempts": Probe(SERVER, "_auto_continue_config", (1, 3)),
    "desktop.macos_signing_identity": Probe("hermes_cli.main_desktop", signing_identity, TEXT),
    "desktop.repo_scan_enabled": Probe(SERVER, "_repo_discovery_policy"),
    "display.turn_summary": Probe("cli", turn_summary),
    "doctor.live_probe_timeout": Probe("hermes_cli.doctor_live", probe_timeout, (5, 20)),
    "onboarding.run": Probe("hermes_cli.onboarding_run", "_explicit_run"),
    "session.terminal_continue": Probe("hermes_cli.terminal_breadcrumbs", "is_enabled"),
    "updates.parked_branch_strategy": Probe("hermes_cli.update_cmd", updates_in_place, ("switch", "update_in_place")),
}
