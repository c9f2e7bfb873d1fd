"""The tools, plugins and skills."""

from importlib import import_module

from .probe import TEXT, Probe, call_to


def manifest(backend):
    return call_to(backend, "_EmbeddedCuaDaemon", lambda: backend.CuaDriverBackend("bounded"))["capability_manifest"]


def idle_timeout(lsp):
    return call_to(lsp.LSPService, "__init__", lsp.LSPService.create_from_config)["idle_timeout"]


def vercel_runtime(terminal):
    backends = import_module("tools.terminal_tool_backends")
    return backends._is_supported_vercel_runtime(runtime := terminal._get_env_config()["vercel_runtime"]) and runtime


PROBES = {
    "bot_desktop.idle_stop_minutes": Probe("tools.bot_desktop.runtime", "idle_stop_seconds", (10, 20)),
    "browser.backend": Probe("tools.browser_use_cli", "is_browser_use_cli_mode", ("browser-use", "off")),
    "browser.extension_control.enabled": Probe("gateway.browser_control_broker", "browser_control_enabled"),
    "browser.use_real_profile": Probe("tools.browser_tool_cloud", "_use_real_profile"),
    "code_execution.max_session_kernels": Probe("tools.code_kernel", "_lifecycle_limits", (2, 3)),
    "computer_use.autostart": Probe("hermes_cli.tools_config_cua", "_cua_autostart_opt_in"),
    "computer_use.capability_manifest": Probe("tools.computer_use.cua_backend", manifest, TEXT),
    "computer_use.capture_after_mode": Probe("tools.computer_use.tool", "_capture_after_mode", ("ax", "vision")),
    "lsp.idle_timeout": Probe("agent.lsp.manager", idle_timeout, (100, 200)),
    "plugins.auto_update_check_hours": Probe("hermes_cli.plugins_cadence", "check_interval_hours", (6, 12)),
    "plugins.clone_timeout_seconds": Probe("hermes_cli.plugins_cmd", "_clone_timeout_seconds", (100, 200)),
    "plugins.hook_callback_timeout": Probe("hermes_cli.plugins", "_resolve_hook_callback_timeout", (10, 20)),
    "skills.tier1_advisory": Probe("tools.skillevaluator_scan", "tier1_advisory_enabled"),
    "terminal.sync_back_max_bytes": Probe("tools.environments.file_sync", "_sync_back_max_bytes", (1000, 2000)),
    "terminal.vercel_runtime": Probe("tools.terminal_tool", vercel_runtime, ("node22", "node24")),
    "tools.tool_search.listing": Probe("tools.tool_search", lambda search: search.load_config().listing, ("on", "off")),
    "tools.tool_search.listing_max_tokens": Probe(
        "tools.tool_search", lambda search: search.load_config().listing_max_tokens, (1000, 2000)
    ),
    "web.cache_enabled": Probe("tools.web_result_cache", "cache_enabled"),
}
