"""The agent loop, compression, side tasks, memory and stored sessions."""

import os
import sqlite3
import time
from importlib import import_module
from types import SimpleNamespace
from unittest.mock import MagicMock

from .probe import TEXT, Probe, call_to, config


def compression(name, *controls):
    def read(init):
        return getattr(init._parse_compression_config(MagicMock(model="some-model"), config()), name)

    return Probe("agent.agent_init", read, *controls)


def fast_window(init):
    agent = MagicMock(service_tier="auto")
    init._apply_display_config(agent, config(), "cli")
    import_module("agent.fast_mode").begin_turn(agent, [])
    return round(agent._fast_until - time.monotonic(), -2)


def execution_guidance(prompt):
    agent = MagicMock()
    import_module("agent.agent_init")._apply_agent_section(agent, config())
    return prompt._model_gate(agent._execution_guidance, "some-model", prompt.EXECUTION_GUIDANCE_MODELS)


def waits_for_reset(cooldown):
    agent = SimpleNamespace()
    return cooldown.switch_deferred_by_reset(agent, cooldown.FailoverReason.rate_limit, time.time() + 600)


def loop_caps(init):
    agent = MagicMock()
    init._apply_display_config(agent, config(), "cli")
    return agent._tool_guardrails.config.loop_caps


def recall_limit(memory):
    manager = memory.MemoryManager()
    manager.add_provider(MagicMock())
    return manager._external_prefetch_spill_config["max_chars"]


def checkpoint_pages(wal):
    connection = sqlite3.connect(":memory:")
    wal.apply_database_pragmas(connection)
    return connection.execute("PRAGMA wal_autocheckpoint").fetchone()


def archiving(maintenance):
    database = MagicMock()
    return call_to(database, "maybe_auto_archive", lambda: maintenance._run_state_db_auto_maintenance(database))


def engine_candidates(hardware):
    return call_to(import_module("hermes_cli.local_runtime.binaries"), "_installed", hardware._configured_engine)


def local_server_starts(bootstrap):
    return call_to(bootstrap, "adopt_legacy_models", lambda: bootstrap.ensure_local_runtime(config())) is not None


def liveness(module):
    return module.resolve_turn_liveness_settings(config())


PROBES = {
    "agent.execution_guidance": Probe("agent.system_prompt", execution_guidance, ("always", "never")),
    "agent.fast_auto_seconds": Probe("agent.agent_init", fast_window, (1000, 2000)),
    "agent.stream_drain_timeout": Probe("agent.codex_runtime", "_stream_drain_timeout", (3, 4)),
    "agent.turn_liveness.poll_s": Probe("agent.turn_liveness", liveness, (5, 10)),
    "agent.turn_liveness.timeout_s": Probe("agent.turn_liveness", liveness, (100, 200)),
    "auxiliary.compression.no_progress_timeout": Probe(
        "agent.auxiliary_client", lambda client: client._get_task_no_progress_timeout("compression"), (30, 90)
    ),
    "auxiliary.openrouter_model": Probe("agent.auxiliary_client", "_aux_openrouter_settings", TEXT),
    "auxiliary.review.api_key": Probe(
        "agent.review_engine", "_load_review_credentials_cfg", TEXT, {"auxiliary.review.model": "some-model"}
    ),
    "compression.checkpoint_required": compression("checkpoint_required"),
    "compression.max_attempts": compression("max_attempts", (2, 4)),
    "compression.micro_compact_defrag_threshold_tokens": compression("micro_compact_defrag_tokens", (1000, 3000)),
    "compression.micro_compact_every_n_turns": compression("micro_compact_every_n_turns", (2, 3)),
    "compression.min_tail_user_messages": compression("min_tail_users", (2, 3)),
    "context.memory_trim.cooldown_seconds": Probe("hermes_cli.mem_trim", "_config_settings", (30, 90)),
    "context.memory_trim.log_every_n": Probe("hermes_cli.mem_trim", "_config_settings", (2, 3)),
    "context_file_read_timeout": Probe("agent.prompt_builder", "_get_context_file_read_timeout", (2, 9)),
    "database.wal_autocheckpoint": Probe("hermes_state_wal", checkpoint_pages, (100, 200)),
    "delegation.oneshot_max_children": Probe("tools.delegate_tool_config", "_get_oneshot_max_children", (1, 3)),
    "fallback.min_switch_reset_seconds": Probe("agent.fallback_cooldown", waits_for_reset, (60, 6000)),
    "local_runtime.backend": Probe("hermes_cli.local_runtime.hardware", engine_candidates, ("cpu", "cuda")),
    "local_runtime.enabled": Probe("hermes_cli.local_runtime.bootstrap", local_server_starts),
    "loops.min_interval_seconds": Probe("hermes_cli.loops", "min_interval_seconds", (10, 20)),
    "loops.self_paced_ceiling_seconds": Probe("hermes_cli.loops", "self_paced_ceiling_seconds", (300, 600)),
    "memory.prefetch_spill_enabled": Probe("agent.memory_manager", recall_limit),
    "moa.privacy_filter": Probe(
        "agent.moa_loop", lambda moa: moa._moa_privacy_mode(config()["moa"]), ("display", "full")
    ),
    "nous.anthropic_wire": Probe("hermes_cli.providers", "_nous_anthropic_wire", ("chat", "native")),
    "sessions.auto_archive_days": Probe(
        "hermes_cli.cli_auto_maintenance", archiving, (5, 7), {"sessions.auto_archive": True}
    ),
    "sessions.show_subagents": Probe(
        "hermes_cli.session_listing", lambda listing: listing.show_subagent_sessions(os.environ["HERMES_HOME"])
    ),
    "tool_loop_guardrails.loop_caps.max_web_searches": Probe("agent.agent_init", loop_caps, (10, 20)),
}
