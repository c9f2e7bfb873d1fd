//! Keys that work only with a certain value of another key. The catalogue says which releases read each.

use Needs::{AnyValue, True, Word};

/// The value that a switch must have.
#[derive(Clone, Copy)]
pub enum Needs {
    True,
    Word(&'static str),
    AnyValue,
}

/// A dotted path, the path of its switch, what that needs, and what follows without it.
pub type Dependency = (&'static str, &'static str, Needs, &'static str);

/// Details of a feature.
#[rustfmt::skip]
pub const DETAILS: [Dependency; 20] = [
    ("agent.budget_warning_ratio", "agent.max_turns", AnyValue, "the model is never warned"),
    ("browser.extension_control.developer_mode", "browser.extension_control.enabled", True, "no extension takes control"),
    ("browser.real_profile_pin", "browser.use_real_profile", True, "the agent browses without your logins"),
    ("compression.codex_responses_compact_threshold", "compression.codex_responses_native", True, "the server compacts nothing"),
    ("compression.micro_compact_defrag_threshold_tokens", "compression.micro_compact", True, "no turn is folded"),
    ("compression.micro_compact_every_n_turns", "compression.micro_compact", True, "no turn is folded"),
    ("compression.proactive_prune_min_reclaim_tokens", "compression.proactive_prune_tokens", AnyValue, "nothing is pruned early"),
    ("compression.proactive_prune_min_result_chars", "compression.proactive_prune_tokens", AnyValue, "nothing is pruned early"),
    ("cron.chronos.callback_url", "cron.provider", Word("chronos"), "the built-in timer starts the jobs"),
    ("monitoring.export.otlp.endpoint", "monitoring.export.otlp.enabled", True, "nothing is exported"),
    ("monitoring.gateway_health_export.enabled", "monitoring.export.otlp.endpoint", AnyValue, "nothing is exported"),
    ("secrets.bitwarden.encrypted_cache.max_stale_seconds", "secrets.bitwarden.encrypted_cache.enabled", True, "no copy is kept"),
    ("secrets.bitwarden.project_id", "secrets.bitwarden.enabled", True, "no secret is loaded"),
    ("secrets.command.command", "secrets.command.enabled", True, "the command is not run"),
    ("secrets.onepassword.env", "secrets.onepassword.enabled", True, "no secret is loaded"),
    ("sessions.auto_archive_days", "sessions.auto_archive", True, "no session is archived"),
    ("sessions.retention_days", "sessions.auto_prune", True, "no session is deleted"),
    ("telemetry.shared_metrics.send", "telemetry.shared_metrics.enabled", True, "there is nothing to upload"),
    ("voice.gpt_live.instructions", "voice.voice_chat_mode", Word("gpt-live"), "the live model is not used"),
    ("voice.gpt_live.voice", "voice.voice_chat_mode", Word("gpt-live"), "the live model is not used"),
];

/// Keys that hold the agent back.
#[rustfmt::skip]
pub const SAFEGUARDS: [Dependency; 5] = [
    ("approvals.smart_policy", "approvals.mode", Word("smart"), "no model applies these rules"),
    ("computer_use.capability_manifest", "computer_use.permission_mode", Word("bounded"), "only runs that skip approvals are limited"),
    ("plugins.host.launcher", "plugins.isolation", Word("host"), "plugins run inside Hermes itself"),
    ("proxy.enabled", "terminal.backend", Word("docker"), "commands do not go through the proxy"),
    ("terminal.docker_network", "terminal.backend", Word("docker"), "commands still reach the network"),
];

/// Which way a number is moved to meet another.
#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    AtLeast,
    AtMost,
}

/// A dotted path, the path of the number that bounds it, and what follows beyond that.
#[rustfmt::skip]
pub const BOUNDED: [(&str, Bound, &str, &str); 6] = [
    ("agent.gateway_timeout_warning", Bound::AtMost, "agent.gateway_timeout", "a run ends without the warning"),
    ("compression.context_total_ceiling_seconds", Bound::AtLeast, "compression.context_timeout_seconds", "it is raised"),
    ("compression.hygiene_total_ceiling_seconds", Bound::AtLeast, "compression.hygiene_timeout_seconds", "it is raised"),
    ("curator.stale_after_days", Bound::AtMost, "curator.archive_after_days", "skills are archived before they are stale"),
    ("loops.self_paced_ceiling_seconds", Bound::AtLeast, "loops.self_paced_floor_seconds", "it is raised"),
    ("tools.tool_search.search_default_limit", Bound::AtMost, "tools.tool_search.max_search_limit", "it is lowered"),
];
