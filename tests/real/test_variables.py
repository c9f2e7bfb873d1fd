"""What Hermes makes of a `.env`: on generated files, and on the cases of `testdata/homes/variables.json`.

`tests/cli/dotenv.rs` holds our reader against the same record of generated files. `INSTA_UPDATE=always` rewrites it.
"""

import json
import os
import random

import pytest
from conftest import REPOSITORY, Home

FILES = int(os.environ.get("ASMEANT_TEST_DOTENVS", "300"))
CASES = {case["id"]: case for case in json.loads((REPOSITORY / "testdata/homes/variables.json").read_text())}

NAMES = ["A", "B", "C", "LAB_KEY", "EXA_API_KEY", "GLM_API_KEY", "'A'", "export", "é"]
PIECES = [
    *["x", "y1", " ", "\t", "#", " # c", "=", "'", '"', "\\", "\\n", '\\"', "\\'", "\\\\", "é", "\u00a0", "\x1c", "\0"],
    *["${A}", "${B:-b}", "${A:b}", "${", "}", "$A", '{"a": [1]}', "https://h/?q", "EXA_API_KEY=", "GLM_API_KEY=", "\n"],
]

# Each probe has a process of its own, since Hermes keeps what it has read of one home.
OBSERVER = """
import json, os, sys
import agent.credential_pool, gateway.config, gateway.session
from hermes_cli.env_loader import load_hermes_dotenv
from importlib import import_module as module, reload

# This loads the plugins once for all probes.
gateway.config.load_gateway_config()

def platform(name):
    return gateway.config.load_gateway_config().platforms.get(gateway.config.Platform(name))

def admits(user):
    source = gateway.session.SessionSource(gateway.config.Platform.TELEGRAM, chat_id="1", user_id=user)
    runner = module("gateway.authz_mixin").GatewayAuthorizationMixin()
    runner.adapters, runner.config, runner.pairing_store = {}, gateway.config.GatewayConfig(), None
    return runner._is_user_authorized(source)

def sent_key():
    return agent.credential_pool.load_pool("openrouter").entries()[0].access_token

def runtime():
    return module("hermes_cli.runtime_provider").resolve_runtime_provider()

def variables(folder):
    inherited = set(os.environ)
    load_hermes_dotenv(hermes_home=folder)
    return {name: os.environ.pop(name) for name in set(os.environ) - inherited}

folders, probes = json.load(sys.stdin)
env, answers = os.environ.get, []
for folder, probe in probes:
    if not os.fork():
        os.environ["HERMES_HOME"] = folder
        try:
            load_hermes_dotenv()
            answer = eval(probe)
        except Exception as error:
            answer = f"raised {error!r}"
        with open(f"{folder}/answer", "w") as file:
            json.dump(answer, file)
        os._exit(0)
    os.wait()
    answers.append(json.load(open(f"{folder}/answer")))
print(json.dumps([[variables(folder) for folder in folders], answers], sort_keys=True))
"""

# A case, its rule, and what is true in Hermes exactly where the rule reports it.
CLAIMS = {
    "env-duplicate-key": ("duplicate-key", "'stale' in sent_key()"),
    "env-bom": ("misread-line", "env('TELEGRAM_BOT_TOKEN') is None"),
    "glued": ("misread-line", "env('EXA_API_KEY') is None"),
    "open-quote-takes-lines": ("misread-line", "env('HERMES_API_TIMEOUT') is None"),
    "comment-as-the-value": ("misread-line", "env('TAVILY_API_KEY').startswith('#')"),
    "comment-after-the-providers-key": ("misread-line", "'#' in sent_key()"),
    "reference-in-the-providers-key": ("misread-line", "sent_key() == '${LAB_KEY}'"),
    "env-two-keys-pasted": ("bad-value", "env('DEEPSEEK_API_KEY').count('sk-') == 2"),
    "env-telegram-username": ("bad-value", "not admits('700000001')"),
    "ids-as-json": ("bad-value", "not admits('700000001')"),
    "env-timeout-not-a-number": ("bad-value", "module('utils').env_float('HERMES_AGENT_TIMEOUT', 7.0) == 7.0"),
    "other-ending": ("unread-variable", "platform('telegram') is None"),
    "no-such-switch": ("unread-variable", "platform('telegram').enabled"),
    "env-webhook-secret-without-flag": ("unread-variable", "'secret' not in platform('webhook').extra"),
    "env-overrides-discord-setting": ("overridden-setting", "platform('discord').reply_to_mode == 'off'"),
    "env-api-server-false-with-key": ("overridden-setting", "platform('api_server').enabled"),
    "overrides-the-address": ("overridden-setting", "'old' in runtime()['base_url']"),
    "whatsapp-turned-off": ("overridden-setting", "not platform('whatsapp').enabled"),
    "yolo-against-manual": ("lifted-safeguard", "reload(module('tools.approval'))._YOLO_MODE_FROZEN"),
    "open-beside-a-list": ("lifted-safeguard", "admits('42')"),
}


def generate(seed):
    draw = random.Random(seed)
    text = draw.choice(["", "", "", "\ufeff"])
    for _ in range(draw.randint(1, 4)):
        quote = draw.choice(["", "", "'", '"'])
        value = quote + "".join(draw.choices(PIECES, k=draw.randint(0, 3))) + draw.choice([quote] * 5 + [""])
        start, equals = draw.choice([""] * 6 + [" ", "export ", "# "]), draw.choice(["="] * 8 + [" = ", "", ": "])
        text += start + draw.choice(NAMES) + equals + value + draw.choice(["\n"] * 6 + ["\r\n", "\r", " # c\n", ""])
    encoding = draw.choice(["utf-8"] * 10 + ["utf-16", "latin-1"])
    # Hermes does not tidy a file whose very first byte is not UTF-8, which our reader leaves aside.
    return (text if encoding == "utf-8" else "\n" + text.removeprefix("\ufeff")).encode(encoding)


@pytest.fixture(scope="module")
def seen(tmp_path_factory, judge):
    """The variables of each generated file, and for each claim our rules and what Hermes does."""
    home = Home(tmp_path_factory.mktemp("variables"), judge)
    folders, probes, rules = [], [], {}
    for seed in range(FILES):
        (folder := home.root / str(seed)).mkdir()
        (folder / ".env").write_bytes(generate(seed))
        folders.append(str(folder))
    for name, (_, probe) in CLAIMS.items():
        own = Home(home.root / name, judge)
        for path, text in CASES[name]["files"].items():
            (own.hermes_home / path).write_text(text)
        rules[name] = {finding["rule"] for finding in own.findings()}
        probes.append((str(own.hermes_home), probe))
    variables, answers = home.python(OBSERVER, input=json.dumps([folders, probes]))
    return variables, rules, dict(zip(CLAIMS, answers, strict=True))


def test_the_record_of_generated_files_is_what_hermes_reads(seen, judge):
    path = REPOSITORY / f"testdata/dotenv/{judge.release}.jsonl"
    # Latin-1 has a character for each byte.
    record = [[generate(seed).decode("latin-1"), variables] for seed, variables in enumerate(seen[0])]
    if os.environ.get("INSTA_UPDATE") == "always":
        path.write_text("".join(json.dumps(line) + "\n" for line in record))
    assert [json.loads(line) for line in path.read_text().splitlines()] == record


@pytest.mark.parametrize("name", CLAIMS)
def test_a_fault_is_reported_where_hermes_has_it(seen, name):
    _, rules, answers = seen
    assert answers[name] == (CLAIMS[name][0] in rules[name])


def test_a_variable_wins_where_hermes_lets_it(judged_home):
    variables = {
        "terminal.backend": ("TERMINAL_ENV", "ssh"),
        "terminal.timeout": ("TERMINAL_TIMEOUT", "5"),
        "terminal.ssh_host": ("TERMINAL_SSH_HOST", "host"),
        "terminal.ssh_user": ("TERMINAL_SSH_USER", "user"),
        "security.redact_secrets": ("HERMES_REDACT_SECRETS", "false"),
    }
    judged_home.config.write_text('terminal:\n  timeout: 60\n  ssh_host: ""\n')
    (judged_home.hermes_home / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.values()))
    (managed := judged_home.root / "managed").mkdir()
    (managed / "config.yaml").write_text("terminal:\n  ssh_user: admin\n")
    judged_home.env["HERMES_MANAGED_DIR"] = str(managed)
    in_force = judged_home.python(
        "import json, os, cli\nfrom hermes_cli.env_loader import load_hermes_dotenv\n"
        # The agent loads the file again after the CLI has exported the config.
        "load_hermes_dotenv()\nprint(json.dumps(dict(os.environ)))"
    )
    for key, (name, value) in variables.items():
        notes = judged_home.asmeant("get", key).stderr
        assert (name in notes) == (in_force[name] == value), key
