"""Defaults, aliases, short forms, empty values, the overlay and variables, against `load_config`."""

# `load_config` leaves these as they are written, and each is compared with the reader that resolves it.
RESOLVED_ELSEWHERE = [
    "streaming",
    "session_reset",
    "quick_commands",
    "group_sessions_per_user",
    "max_concurrent_sessions",
    "write_sessions_json",
    "platforms",
    "telegram",
    "discord",
    "slack",
    "mattermost",
    "webhook",
    "api_server",
]


def generate(draft):
    draft.maybe(0.15, "model", "bare-model", "", None)
    for path in ("model.default", "model.model", "model.name"):
        draft.maybe(0.3, path, f"from-{path}", "${MODEL_NAME}", "", None)
    for path in ("model.context_length", "context_length"):
        draft.maybe(0.2, path, 64000, 128000, 0, None)
    for path in ("agent.max_turns", "max_turns"):
        draft.maybe(0.3, path, 10, 20, 0, None)
    draft.maybe(0.1, "display", None, {})
    draft.maybe(0.3, "display.skin", "mono", "${SKIN}-${UNSET}", "", None)
    draft.maybe(0.2, "display.platforms.telegram.streaming", True, False, None)
    draft.maybe(0.1, "compression", None, "off", [])
    draft.maybe(0.3, "compression.threshold", 0.6, 0.8, None)
    draft.maybe(0.2, "approvals.deny", ["sudo*"], ["${PATTERN}", "rm*"], [], None)
    draft.maybe(0.1, "checkpoints", True, False)
    draft.maybe(0.2, "checkpoints.enabled", True, False)
    draft.maybe(0.2, "tool_loop_guardrails.warn_after.exact_failure", 4, 5)
    draft.maybe(0.2, "tool_loop_guardrails.exact_failure_warn_after", 6, 7)
    for prefix in ("", "gateway."):
        draft.maybe(0.25, f"{prefix}streaming", {"enabled": True}, {"edit_interval": 2.0}, {}, None, True)
        draft.maybe(0.25, f"{prefix}session_reset", {"mode": "idle"}, {"at_hour": 7}, {}, None)
        draft.maybe(
            0.2, f"{prefix}quick_commands", {f"{prefix[:1]}up": {"type": "exec", "command": "uptime"}}, {}, None
        )
        draft.maybe(0.2, f"{prefix}group_sessions_per_user", True, False)
        draft.maybe(0.2, f"{prefix}max_concurrent_sessions", 2, 3, None)
        draft.maybe(0.2, f"{prefix}write_sessions_json", True, False)
    for name in ("MODEL_NAME", "SKIN", "PATTERN"):
        draft.variable(0.5, name, "one", "two", "")


def observe():
    from agent.tool_guardrails import ToolCallGuardrailConfig
    from gateway.config import load_gateway_config
    from hermes_cli.config import load_config

    config = load_config()
    guardrails = ToolCallGuardrailConfig.from_mapping(config.pop("tool_loop_guardrails"))
    for name in RESOLVED_ELSEWHERE:
        config.pop(name, None)
        config["gateway"].pop(name, None)
    # It leaves some second names in place, and the model has each value under its main name only.
    for name in ("provider", "base_url", "api_base"):
        config.pop(name, None)
    if isinstance(config["model"], dict):
        if config["model"].get("api") and not config["model"].get("api_key"):
            config["model"]["api_key"] = config["model"]["api"]
        for name in ("api", "api_base", "model", "name"):
            config["model"].pop(name, None)
    # An alias that `load_config` did not rename, such as one in the overlay, stays behind where nothing reads it.
    for name in ("max_turns", "context_length"):
        config.pop(name, None)
    gateway = load_gateway_config()
    # Later releases reset no session.
    policy = getattr(gateway, "default_reset_policy", None)
    resets = {"session_reset.mode": policy.mode, "session_reset.at_hour": policy.at_hour} if policy else {}
    return {
        "leaves": config,
        "readers": {
            "tool_loop_guardrails.warn_after.exact_failure": guardrails.exact_failure_warn_after,
            "streaming.enabled": gateway.streaming.enabled,
            "streaming.edit_interval": gateway.streaming.edit_interval,
            **resets,
            "quick_commands": gateway.quick_commands,
            "group_sessions_per_user": gateway.group_sessions_per_user,
            "max_concurrent_sessions": gateway.max_concurrent_sessions,
            "gateway.write_sessions_json": gateway.write_sessions_json,
        },
    }


def differences(ours, theirs):
    for path, own, value in missing(ours["all"], theirs["leaves"], ""):
        # Hermes has defaults that nothing reads, and the model leaves those out.
        if not any(f"{path}.".startswith(f"{unread}.") for unread in ours["unread"]):
            yield f"{path} is {str(own)[:60]}, not {str(value)[:60]}"
    for path, value in theirs["readers"].items():
        if (ours["single"][path] or None) != (value or None):
            yield f"{path} is {ours['single'][path]!r}, not {value!r}"


def missing(ours, theirs, path):
    """The model also has the defaults that readers supply, so it may have more keys than `load_config`."""
    if isinstance(theirs, dict) and theirs and isinstance(ours, dict | None):
        for name, value in theirs.items():
            yield from missing((ours or {}).get(name), value, f"{path}.{name}")
    elif ours != theirs and not (theirs == {} and isinstance(ours, dict)):
        yield path[1:], ours, theirs
