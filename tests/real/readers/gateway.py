"""The gateway, its platforms, scheduled work and monitoring."""

import asyncio
from importlib import import_module
from types import SimpleNamespace
from unittest.mock import MagicMock, patch

from .probe import Probe, call_to, config, inline

HEALTH = "agent.monitoring.gateway_health_export"
EXPORTING = {
    "monitoring.gateway_health_export.enabled": True,
    "monitoring.export.otlp.enabled": True,
    "monitoring.export.otlp.endpoint": "http://localhost:4318",
}


def adapter(platform, read, *controls):
    def build(module):
        settings = import_module("gateway.config")
        block = settings.load_gateway_config().platforms[settings.Platform(platform)]
        return read(getattr(module, f"{platform.title()}Adapter")(block))

    return Probe(f"plugins.platforms.{platform}.adapter", build, *controls)


def hygiene(name):
    def read(run):
        settings = MagicMock(timeout_seconds=1, total_ceiling_seconds=1, **{name: None})
        run.GatewayRunner._hmwa_hygiene_read_config(settings, run._load_gateway_config())
        return getattr(settings, name)

    return Probe("gateway.run", read, (20, 40))


def stall_timeout(run):
    run._bridge_config_to_env(run._load_gateway_config())
    return run.GatewayRunner._session_stall_timeout_seconds(SimpleNamespace())


def cache_bounds(run):
    return import_module("gateway.agent_cache_pressure").resolve_agent_cache_bounds(run._load_gateway_config())


def wecom_streams(run):
    display = import_module("gateway.display_config")
    return display.resolve_display_setting(run._load_gateway_config(), "wecom", "streaming")


def startup_watchdog(command):
    watchdog = import_module("hermes_startup_watchdog")
    is_armed = call_to(watchdog, "arm_startup_watchdog", command._apply_startup_watchdog_config) is not None
    return is_armed, watchdog.resolve_startup_watchdog_timeout()


def notifier_starts(run):
    watcher = run.GatewayRunner._kanban_notifier_watcher(MagicMock())
    return call_to(asyncio, "sleep", lambda: asyncio.run(watcher)) is not None


def metrics_start(health):
    with patch.object(health.otlp_exporter, "_require_sdk"):
        return (
            call_to(health, "_start_metric_provider", lambda: health.start_gateway_health_export(config())) is not None
        )


def log_interval(health):
    return inline(HEALTH, "logs_export_interval_seconds", gh=health._gateway_health_config(config()))


PROBES = {
    "agent.agent_cache.max_size": Probe("gateway.run", cache_bounds, (10, 20)),
    "agent.session_stall_timeout": Probe("gateway.run", stall_timeout, (100, 200)),
    "bot_mode.envelope_ttl_seconds": Probe("tools.bot_relay", "_envelope_ttl_seconds", (100, 200)),
    "compression.hygiene_failure_cooldown_seconds": hygiene("failure_cooldown_seconds"),
    "compression.hygiene_max_turn_hold_seconds": hygiene("max_turn_hold_seconds"),
    "compression.progress_notices": Probe("gateway.run", "_gateway_compression_progress_notices_enabled"),
    "cron.allow_agent_scheduling": Probe("cron.scheduler", lambda cron: cron._resolve_cron_disabled_toolsets(config())),
    "cron.delivery.notify": Probe(
        "cron.scheduler_delivery", lambda delivery: delivery._cron_delivery_notify_enabled(config())
    ),
    "cron.failure_repeat_alert_hours": Probe("cron.scheduler", "_failure_repeat_alert_hours", (1, 2)),
    "cron.preflight": Probe("cron.scheduler", lambda cron: cron._cron_preflight_enabled(config())),
    "cron.script_timeout_seconds": Probe("cron.scheduler_script", "_get_script_timeout", (100, 200)),
    "discord.missed_message_backfill.max_attempts": adapter(
        "discord", lambda discord: discord._missed_message_backfill_max_attempts(), (2, 5)
    ),
    "discord.voice_channel_inactivity_timeout_seconds": adapter(
        "discord", lambda discord: discord._voice_timeout_seconds, (100, 200)
    ),
    "discord.voice_playback_timeout_seconds": adapter(
        "discord", lambda discord: discord._playback_timeout_seconds, (100, 200)
    ),
    "discord.websocket_event_max_silence_seconds": adapter(
        "discord", lambda discord: discord._event_max_silence_seconds, (100, 200)
    ),
    "display.platforms.wecom.streaming": Probe("gateway.run", wecom_streams),
    "gateway.bot_loop_guard.enabled": Probe("gateway.bot_loop_guard", "load_settings"),
    "gateway.loop_watchdog_probe_timeout_s": Probe(
        "gateway.config", lambda settings: settings.load_gateway_config().loop_watchdog_probe_timeout_s, (5, 20)
    ),
    "gateway.multiplex_profiles": Probe(
        "gateway.config", lambda settings: settings.load_gateway_config().multiplex_profiles
    ),
    "gateway.startup_watchdog": Probe("hermes_cli.gateway", startup_watchdog),
    "gateway.startup_watchdog_timeout_seconds": Probe("hermes_cli.gateway", startup_watchdog, (100, 200)),
    "gateway.trust_env": Probe("gateway.platforms.base", "gateway_trust_env"),
    "kanban.notify_in_gateway": Probe("gateway.run", notifier_starts),
    "kanban.review_dispatch": Probe("hermes_cli.kanban_db_dispatch", "review_dispatch_enabled"),
    "monitoring.gateway_health_export.logs_export_interval_seconds": Probe(HEALTH, log_interval, (10, 20), EXPORTING),
    "monitoring.gateway_health_export.metrics_enabled": Probe(
        HEALTH, metrics_start, beside=EXPORTING | {"monitoring.gateway_health_export.diagnostic_events_enabled": False}
    ),
    "telegram.extra.allow_cjk_rich_messages": adapter("telegram", lambda telegram: telegram._allow_cjk_rich_messages),
}
