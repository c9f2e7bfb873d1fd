"""What the rules about keys, `auth.json` and profiles claim, shown by Hermes's own code.

One process of Hermes visits all the homes, since importing it takes seconds.
"""

import json

import pytest
from conftest import Home

MODEL = "model:\n  default: deepseek-chat\n  provider: deepseek\n"
KEY = "DEEPSEEK_API_KEY=sk-madeup-fresh\n"
HUB = "model: {default: large, provider: 'custom:hub'}\n"
HUB_ENTRY = "custom_providers:\n  - name: hub\n    base_url: https://llm.example.com/v1\n"
SERVER = (
    MODEL
    + "mcp_servers:\n  lab:\n    url: https://mcp.example.com\n    headers:\n      Authorization: Bearer ${LAB_KEY}\n"
)
BOT = KEY + "TELEGRAM_BOT_TOKEN=7000000001:AAmadeup001\nTELEGRAM_ALLOWED_USERS=700000001\n"
CLEAR_KEY = "sk-madeup#0000000000000001"
WORK = "profiles/work/"


def pool(name, key="access_token", **more):
    return json.dumps(
        {"credential_pool": {name: [{"source": "manual", "priority": 0, key: "sk-madeup-stale", **more}]}}
    )


def files(config, dotenv="", auth=None, below=""):
    texts = {"config.yaml": config, ".env": dotenv, "auth.json": auth}
    return {below + name: text for name, text in texts.items() if text is not None}


LOGIN = json.dumps({"active_provider": "nous", "providers": {"nous": {"access_token": "madeup-login"}}})
SEARCH = "SEARXNG_URL=http://127.0.0.1:8080\n"

# For each home: its files, the rule that reports it, what Hermes is asked, and its answer.
HOMES = {
    "sound": (files(MODEL, KEY), None, "key", "sk-madeup-fresh"),
    "undefined": (files(SERVER, KEY), "undefined-variable", "header", "Bearer ${LAB_KEY}"),
    "undefined-key": (files(HUB + HUB_ENTRY + "    api_key: ${LAB_KEY}\n"), "undefined-variable", "key", "${LAB_KEY}"),
    "undefined-key-env": (
        files(HUB + HUB_ENTRY + "    key_env: LAB_KEY\n"),
        "undefined-variable",
        "key",
        "no-key-required",
    ),
    "twice": (files(SERVER, KEY + 'LAB_KEY="Bearer madeup"\n'), "bad-value", "header", "Bearer Bearer madeup"),
    "misnamed": (
        files("model: {default: qwen3.5-plus, provider: alibaba}\n", "ALIBABA_API_KEY=sk-madeup-fresh\n"),
        "missing-credential",
        "key",
        None,
    ),
    "fallback": (
        files(MODEL + "fallback_providers: [{provider: xiaomi, model: mimo-v2.5-pro}]\n", KEY),
        "missing-credential",
        "has_fallback",
        False,
    ),
    "no-token": (files(MODEL + "platforms: {telegram: {enabled: true}}\n", KEY), "missing-credential", "token", None),
    "no-transcriber": (files(MODEL + "stt: {provider: groq}\n", KEY), "missing-credential", "transcriber", "none"),
    "no-extractor": (
        files(MODEL + "web: {search_backend: searxng}\n", KEY + SEARCH),
        "missing-credential",
        "extractor",
        "searxng",
    ),
    "extractor": (
        files(MODEL + "web: {search_backend: searxng}\n", KEY + SEARCH + "TAVILY_API_KEY=tvly-madeup\n"),
        None,
        "extractor",
        "tavily",
    ),
    "pooled": (files(MODEL, auth=pool("deepseek")), None, "key", "sk-madeup-stale"),
    "shadowed": (files(MODEL, KEY, pool("deepseek")), "overridden-setting", "key", "sk-madeup-stale"),
    "shadowed-entry": (
        files(HUB + HUB_ENTRY + "    key_env: LAB_KEY\n", "LAB_KEY=madeup-fresh\n", pool("custom:hub")),
        "overridden-setting",
        "key",
        "sk-madeup-stale",
    ),
    "shadowed-address": (
        files(
            MODEL + "  base_url: https://llm.example.com/v1\n",
            auth=pool("deepseek", base_url="https://old.example.com/v1"),
        ),
        "overridden-setting",
        "address",
        "https://old.example.com/v1",
    ),
    "preempted": (files("model: {default: hermes-4}\n", KEY, LOGIN), "overridden-setting", "provider", "deepseek"),
    "corrupt": (files(MODEL, auth=pool("deepseek")[:-1]), "syntax", "key", None),
    "misnamed-in-pool": (files(MODEL, auth=pool("deepseek", "api_key")), "missing-key", "key", None),
    "root-key": (files(MODEL, KEY) | files(MODEL, below=WORK), "missing-credential", "key", None),
    "root-pool": (
        files(MODEL, auth=pool("deepseek")) | files(MODEL, KEY, below=WORK),
        "overridden-setting",
        "key",
        "sk-madeup-stale",
    ),
    "root-model": (
        files(MODEL, KEY) | files("display: {compact: true}\n", KEY, below=WORK),
        "not-inherited",
        "model",
        None,
    ),
    "shared-bot": (files(MODEL, BOT) | files(MODEL, BOT, below=WORK), "profile-conflict", "gets_held_bot", False),
    # This one is judged after `fix --unsafe`.
    "moved": (files(HUB + HUB_ENTRY + f"    api_key: {CLEAR_KEY}\n"), None, "key", CLEAR_KEY),
}

PROBE = """
import json, os, subprocess, sys
from hermes_cli import auth, runtime_provider
from hermes_cli.env_loader import load_hermes_dotenv

def key():
    try:
        return runtime_provider.resolve_runtime_provider().get("api_key") or None
    except auth.AuthError:
        return None

def address():
    return runtime_provider.resolve_runtime_provider()["base_url"]

def provider():
    return auth.resolve_provider("auto")

def model():
    return runtime_provider._get_model_config().get("default") or None

def has_fallback():
    from agent.auxiliary_client import resolve_provider_client
    return resolve_provider_client("xiaomi", "mimo-v2.5-pro")[0] is not None

def header():
    try:
        from tools.mcp_tool_config import _load_mcp_config
    except ImportError:
        from tools.mcp_tool import _load_mcp_config
    return _load_mcp_config()["lab"]["headers"]["Authorization"]

def token():
    from gateway.config import Platform, load_gateway_config
    return load_gateway_config().platforms[Platform.TELEGRAM].token or None

def transcriber():
    from tools import transcription_tools
    return transcription_tools._get_provider(transcription_tools._load_stt_config())

def extractor():
    from tools import web_tools
    return web_tools._get_extract_backend()

def gets_held_bot():
    from gateway import status
    # A child that passes for the default profile's gateway takes the lock first.
    hold = "import sys; from gateway import status; status.acquire_scoped_lock(*sys.argv[1:3]); print(flush=True); input()"
    bot = ["telegram-bot-token", token()]
    status._looks_like_gateway_process = lambda pid: True
    with subprocess.Popen([sys.executable, "-c", hold, *bot], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        acquired = status.acquire_scoped_lock(*bot)[0]
        holder.communicate(b"\\n")
    return acquired

inherited, answers = dict(os.environ), {}
for name, (home, question) in json.load(sys.stdin).items():
    os.environ.clear()
    os.environ.update(inherited, HERMES_HOME=home)
    load_hermes_dotenv(hermes_home=home)
    answers[name] = globals()[question]()
print(json.dumps(answers))
"""


@pytest.fixture(scope="module")
def verdicts(judge, tmp_path_factory):
    """For each home, the rules that we report and Hermes's answer."""
    rules, questions = {}, {}
    for name, (texts, _, question, _) in HOMES.items():
        home = Home(tmp_path_factory.mktemp(name), judge)
        for path, text in texts.items():
            (home.hermes_home / path).parent.mkdir(parents=True, exist_ok=True)
            (home.hermes_home / path).write_text(text)
        if name == "moved":
            home.asmeant("fix", "--unsafe")
            assert CLEAR_KEY not in home.config.read_text()
        # A misnamed key is reported on its own line of `.env` too.
        rules[name] = [finding["rule"] for finding in home.findings() if finding["rule"] != "unread-variable"]
        asked = home.hermes_home / WORK if (home.hermes_home / WORK).exists() else home.hermes_home
        questions[name] = (str(asked), question)
    answers = Home(tmp_path_factory.mktemp("probe"), judge).python(PROBE, input=json.dumps(questions))
    return {name: (rules[name], answers[name]) for name in HOMES}


@pytest.mark.parametrize("name", HOMES)
def test_hermes_does_what_the_finding_says(verdicts, name):
    _, rule, _, answer = HOMES[name]
    assert verdicts[name] == ([rule] if rule else [], answer)
