"""What each platform's adapter gets, and which are enabled, against `load_gateway_config` and what it exports."""

import importlib.util
import os

FLAGS = (True, False, True, False, None)
LISTS = (["1"], ["2", "3"], "4,5", [], "", None)
SHARED = {
    "enabled": (True, False, "yes", "no", None),
    "typing_indicator": FLAGS,
    "user_allowed_commands": LISTS,
    "channel_prompts": ({"1": "one"}, {"2": "two"}, {}, None),
    "channel_overrides": ({"1": {"model": "one"}}, {"2": {"model": "two"}}, {}),
}
CHATS = {**SHARED, "token": ("made-up-1", "made-up-2", "changeme", "", None), "require_mention": FLAGS}
REPLY_MODES = ("off", "all", "first", None)
KEYS = {
    "telegram": {
        **CHATS,
        "allow_from": LISTS,
        "allowed_chats": LISTS,
        "guest_mode": FLAGS,
        "ignored_threads": LISTS,
        "reactions": FLAGS,
        "rich_messages": FLAGS,
        "reply_to_mode": REPLY_MODES,
    },
    "discord": {
        **CHATS,
        "allow_from": LISTS,
        "approval_mentions": FLAGS,
        "auto_thread": FLAGS,
        "history_backfill": FLAGS,
        "websocket_max_latency_seconds": (10, 20, None),
        "reply_to_mode": REPLY_MODES,
    },
    "slack": {**CHATS, "strict_mention": FLAGS, "allowed_channels": LISTS, "reactions": FLAGS, "rich_blocks": FLAGS},
    "mattermost": {**CHATS, "allowed_channels": LISTS, "free_response_channels": LISTS},
    "webhook": {**SHARED, "port": (8001, 8002), "routes": ({"a": {"secret": "made-up"}}, {"b": {"prompt": "p"}}, {})},
    "api_server": {**SHARED, "port": (8003, 8004), "key": ("made-up-3", "made-up-4", "", None)},
}
# At first these adapters read `PLATFORM_KEY` alone, and those read it if `extra` has no value.
ONLY_VARIABLE = {
    "telegram": ["reactions"],
    "discord": ["allow_from", "approval_mentions", "auto_thread"],
    "slack": ["reactions"],
    "mattermost": ["require_mention", "free_response_channels"],
}
THEN_VARIABLE = {
    "telegram": ["require_mention", "allowed_chats", "guest_mode", "ignored_threads"],
    "discord": ["require_mention", "history_backfill"],
    "slack": ["require_mention", "strict_mention", "allowed_channels"],
    "mattermost": ["allowed_channels"],
}
FIELDS = {"token": None, "typing_indicator": True, "reply_to_mode": "first"}
CREDENTIALS = [
    "IRC_SERVER IRC_CHANNEL",
    "LINE_CHANNEL_ACCESS_TOKEN LINE_CHANNEL_SECRET",
    "MATRIX_ACCESS_TOKEN",
    "MATRIX_PASSWORD",
    "NTFY_TOPIC",
    "PHOTON_PROJECT_ID PHOTON_PROJECT_SECRET",
    "GATEWAY_RELAY_URL",
    "SIGNAL_HTTP_URL SIGNAL_ACCOUNT",
    "SIMPLEX_WS_URL",
    "TEAMS_CLIENT_ID TEAMS_CLIENT_SECRET TEAMS_TENANT_ID",
    "BLUEBUBBLES_SERVER_URL BLUEBUBBLES_PASSWORD",
    "DINGTALK_CLIENT_ID DINGTALK_CLIENT_SECRET",
    "EMAIL_ADDRESS EMAIL_PASSWORD EMAIL_IMAP_HOST EMAIL_SMTP_HOST",
    "FEISHU_APP_ID FEISHU_APP_SECRET",
    "QQ_APP_ID",
    "QQ_CLIENT_SECRET",
    "TWILIO_ACCOUNT_SID",
    "WECOM_BOT_ID WECOM_SECRET",
    "WECOM_CALLBACK_CORP_ID WECOM_CALLBACK_CORP_SECRET",
    "WEIXIN_ACCOUNT_ID",
    "WEIXIN_TOKEN",
    "WHATSAPP_CLOUD_PHONE_NUMBER_ID WHATSAPP_CLOUD_ACCESS_TOKEN",
    "YUANBAO_APP_ID YUANBAO_APP_SECRET",
    "YUANBAO_APP_KEY YUANBAO_APP_SECRET",
]
ONLY_SWITCHED = ["irc", "matrix", "signal", "whatsapp", "feishu", "qqbot", "weixin", "relay", "msgraph_webhook"]


def variable_of(platform, key):
    return "DISCORD_ALLOWED_USERS" if (platform, key) == ("discord", "allow_from") else f"{platform}_{key}".upper()


def generate(draft):
    for platform, keys in KEYS.items():
        for holder in ("", "gateway.platforms.", "platforms.", "gateway."):
            block = holder + platform
            draft.maybe(0.1, block, None, {})
            if draft.chance(0.2 if holder == "gateway." else 0.45):
                for key, values in keys.items():
                    draft.maybe(0.25, f"{block}.{key}", *values)
                    draft.maybe(0.2, f"{block}.extra.{key}", *values)
        for key in ONLY_VARIABLE.get(platform, []) + THEN_VARIABLE.get(platform, []):
            draft.variable(0.15, variable_of(platform, key), "from-dotenv", "")
    draft.maybe(0.05, "platforms", None)
    draft.maybe(0.15, "require_mention", True, False)
    for name in ("TELEGRAM_BOT_TOKEN", "DISCORD_BOT_TOKEN", "SLACK_BOT_TOKEN", "MATTERMOST_TOKEN", "API_SERVER_KEY"):
        draft.variable(0.3, name, "made-up-5", "made-up-and-long-enough", "dummy", "")
    for name in ("WEBHOOK", "API_SERVER", "WHATSAPP", "MSGRAPH_WEBHOOK"):
        draft.variable(0.2, f"{name}_ENABLED", "true", "false")
    for name in ("WEBHOOK_PORT", "API_SERVER_PORT"):
        draft.variable(0.2, name, "9000")
    for name in ("TELEGRAM_REPLY_TO_MODE", "DISCORD_REPLY_TO_MODE"):
        draft.variable(0.1, name, "off", "all")
    for names in CREDENTIALS:
        if draft.chance(0.05):
            draft.dotenv.update(dict.fromkeys(names.split(), "made-up"))
    for platform in ONLY_SWITCHED:
        draft.maybe(0.15, f"platforms.{platform}.enabled", True, False)


def observe():
    from gateway.config import Platform, PlatformConfig, load_gateway_config
    from gateway.platform_registry import platform_registry
    from hermes_cli.plugins import discover_plugins

    # A platform counts whether or not this machine has its libraries. Later releases register it anew for each home.
    discover_plugins()
    for entry in platform_registry.all_entries():
        entry.check_fn = lambda: True
    configs, values = load_gateway_config().platforms, {}
    for platform, keys in KEYS.items():
        config = configs.get(Platform(platform), PlatformConfig())
        # A listener without any settings does not run, so it has no port.
        skipped = ["enabled"] if Platform(platform) in configs else ["enabled", "port"]
        values[platform] = {key: read(platform, config, key) for key in keys if key not in skipped}
    return {"enabled": [platform.value for platform, config in configs.items() if config.enabled], "values": values}


def read(platform, config, key):
    """As the adapter does."""
    if key in FIELDS:
        return getattr(config, key)
    if key == "channel_overrides":
        return config.to_dict().get(key)
    value, variable = config.extra.get(key), os.getenv(variable_of(platform, key))
    if key in ONLY_VARIABLE.get(platform, []) + THEN_VARIABLE.get(platform, []):
        if reads_variable_then_extra(platform, key):
            return variable or value
        return variable if value is None or key in ONLY_VARIABLE.get(platform, []) else value
    # `APIServerAdapter.__init__`
    if (platform, key) == ("api_server", "key"):
        return config.extra.get(key, variable)
    return variable if value is None and (platform, key) == ("api_server", "port") else value


def reads_variable_then_extra(platform, key):
    """Later releases have one helper for that, and Discord's lists had one of their own before."""
    if (platform, key) == ("slack", "require_mention"):
        return False
    if importlib.util.find_spec("gateway.platforms._shared"):
        return hasattr(importlib.import_module("gateway.platforms._shared"), "extra_or_secret")
    adapter = importlib.import_module("plugins.platforms.discord.adapter").DiscordAdapter
    return (platform, key) == ("discord", "allow_from") and hasattr(adapter, "_gate_raw")


def as_text(value, default=None):
    """A variable holds a value as text, so both sides are compared in that form."""
    if isinstance(value, dict):
        return value or ""
    text = ",".join(value) if isinstance(value, list) else str(value).lower()
    if text == "none":
        return "" if default is None else as_text(default)
    return text


def differences(ours, theirs):
    if odd := set(ours["enabled"]) ^ set(theirs["enabled"]):
        yield f"{sorted(odd)} should be {'on' if odd <= set(theirs['enabled']) else 'off'}"
    for platform, values in theirs["values"].items():
        for key, value in values.items():
            for place, own in ours["values"][platform][key].items():
                if as_text(own, FIELDS.get(key)) != as_text(value, FIELDS.get(key)):
                    yield f"{place} is {own!r}, not {value!r}"
