"""What the rules for plugins and hooks claim, shown by Hermes's loaders."""

from replay import disagreements, replay

PROBE = """
import os, pathlib, sys
os.environ["HERMES_BUNDLED_PLUGINS"] = os.path.abspath("no-plugins")
sys.stdin = open(os.devnull)
from agent import shell_hooks
from gateway.hooks import HookRegistry
from hermes_cli import config, plugins
from plugins import memory

def symptoms():
    settings = config.load_config()
    if list(home.glob("plugins/**/*.py")) or list(home.glob("plugins/**/plugin.yaml")):
        plugins.discover_plugins(force=True)
        chosen = settings["memory"].get("provider")
        if chosen and not memory.find_provider_dir(chosen):
            yield "not found"
        if not chosen and not plugins.get_plugin_manager()._hooks.get("on_session_end"):
            yield "adds no hook"
        elif settings.get("plugins", {}).get("disabled"):
            yield "still loaded"
    if (home / "hooks" / "greet").exists():
        registry = HookRegistry()
        registry.discover_and_load()
        if not registry._resolve_handlers("agent:start"):
            yield "not called"
    if settings.get("hooks"):
        registered = shell_hooks.register_from_config(settings)
        if not registered:
            yield "skipped"
        if any(shell_hooks._spawn(hook, "{}")["returncode"] != 0 for hook in registered):
            yield "fails"
"""

CLAIMS = {
    ("inactive-plugin", "adds no hook"): "plugin-not-enabled plugin-enabled-by-folder-name plugin-coerced-to-exclusive "
    "folder-name near-name disabled-under-other-name no-manifest single-file no-code no-register async-register "
    "misspelt-event",
    ("inactive-plugin", "still loaded"): "disabled-by-folder-name",
    ("inactive-plugin", "not found"): "memory-provider-too-deep",
    ("inactive-hook", "not called"): "no-handler no-handle manifest-misnamed",
    ("inactive-hook", "skipped"): "hook-not-allowlisted command-changed approved-for-another-event",
    ("inactive-hook", "fails"): "script-missing script-not-executable script-with-crlf tilde-after-interpreter "
    "relative-script",
    ("syntax", "skipped"): "consent-unreadable consent-with-bom",
    ("wrong-type", "skipped"): "consent-as-bare-list consent-without-event",
}
FAULTS = {name: claim for claim, names in CLAIMS.items() for name in names.split()}
# These have no hook to add, or no terminal to be asked at.
HOOKLESS = ["disabled", "spare-memory-provider", "engine", "model-provider", "model-provider-outside-is-found"]
EXCUSED = dict.fromkeys(HOOKLESS, "adds no hook") | {"the-cli-asks": "skipped"}


def test_the_loaders_pass_over_what_is_reported_and_nothing_else(judged_home):
    results = replay(judged_home, "plugins", PROBE, FAULTS)
    assert len(results) > 30
    assert disagreements(results, FAULTS, EXCUSED) == {}
