"""Names that have a meaning to Hermes, each as `KIND NAME`. `src/catalog/own_names.rs` says what the kinds are."""

from importlib import import_module
from pathlib import Path
from typing import Any

from .toolsets import FORK_TOOLSET, load_registry


def commands() -> set[str]:
    registry = import_module("hermes_cli.commands").COMMAND_REGISTRY
    shared = [command for command in registry if not command.cli_only and not command.gateway_only]
    return {name for command in shared for name in (command.name, *command.aliases)}


def one_sided_commands() -> set[str]:
    registry = import_module("hermes_cli.commands").COMMAND_REGISTRY
    return {name for command in registry for name in (command.name, *command.aliases)} - commands()


def withheld_variables() -> set[str]:
    try:
        policy = import_module("tools.environments.local_env_policy")
    except ModuleNotFoundError:
        policy = import_module("tools.environments.local")
    return {name for name in policy._HERMES_PROVIDER_ENV_BLOCKLIST if not name.lower().startswith(FORK_TOOLSET)}


def search_only_backends() -> set[str]:
    load_registry()
    backends = import_module("agent.web_search_registry").list_providers()
    return {backend.name for backend in backends if not backend.supports_extract()}


def bundled_memory() -> set[str]:
    folder = Path(str(import_module("plugins.memory").__file__)).parent
    return {module.parent.name for module in folder.glob("*/__init__.py")}


def facts() -> dict[str, Any]:
    by_kind = {
        "command": commands(),
        "one-sided-command": one_sided_commands(),
        "withheld-variable": withheld_variables(),
        "hook-event": import_module("hermes_cli.plugins").VALID_HOOKS,
        "search-only-backend": search_only_backends(),
        "bundled-memory": bundled_memory(),
    }
    return {f"{kind} {name}": True for kind, names in by_kind.items() for name in names}
