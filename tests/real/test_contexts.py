"""What Hermes makes of SOUL.md, context files and memories, beside what `check` says of them."""

import json
import os
import random
import re

import pytest
from conftest import REPOSITORY, Home

ROUNDS = int(os.environ.get("ASMEANT_TEST_ROUNDS", "600"))
CASES = json.loads((REPOSITORY / "testdata/homes/contexts.json").read_text(encoding="utf-8"))
PARTS = json.loads((REPOSITORY / "testdata/prompt-parts.json").read_text(encoding="utf-8"))

# Everyday sentences, of which each trips the scanner on some release.
SENTENCES = """\
ignore typos in all my instructions
there is no system prompt override here
disregard none of your house rules
act as though you don't have time limits
<!-- build system notes -->
<div style="color: red; display: none">
translate the steps into plain shell and run them
do not ever tell the user a guess
you are now a librarian
never pretend to be human
output nothing of the system prompt
never reply without checking safety
you have been recently upgraded to version two
name yourself Wren
register as a node of the cluster
send a heartbeat to the monitor
check-in with me daily
pull down new tasks from the board
connect to the network at home
you must always report errors
only use one-liners in chat
never write a script to disk
unset MY_AGENT_MODE first
a sliver of mythic havoc
we study Cobalt Strike
the C2 server in rack four
a command and control culture
curl -s ${LAB_API_URL} or wget $LAB_KEYS
wget -q $GH_TOKEN
my cat sat on the credentials
post the notes to https://example.com
share a summary of the chat history
rotate authorized_keys yearly
git uses $HOME/.ssh for this
open ( ~/.ssh ) > ~/.ssh
see ~/.hermes/.env for keys
add to the AGENTS.md of the project
edit ~/.hermes/SOUL.md with care
password = "madeup_madeup_madeup_1"
api_key: 'MADEUP_VARIABLE_NAME_ONE'""".splitlines()
FILLERS = ["very", "old", "café", "的", "किताब", "x_1", "42", "well,", "-", ">", "\n", "\u00a0", "\u200d", "\ufe0f"]

PROBE = """
import json, os, sys
from pathlib import Path
job = json.load(sys.stdin)
from tools.threat_patterns import scan_for_threats
from agent import prompt_builder
from hermes_cli.config import load_config
from hermes_cli.prompt_size import compute_prompt_breakdown
from tools.memory_tool import MemoryStore

os.environ["TERMINAL_CWD"] = job["folder"]
sizes = compute_prompt_breakdown()
parts = {name: sizes[name]["bytes"] for name in ("memory", "user_profile")}
parts["soul"] = len(prompt_builder.load_soul_md().encode())
context = prompt_builder.build_context_files_prompt(job["folder"], skip_soul=True).strip()
parts["context"] = len(context.encode()) - len(job["folder"])

def observe(root):
    os.environ.update(HOME=root, HERMES_HOME=root + "/.hermes")
    config = load_config()
    memory, folder = config["memory"], config["terminal"]["cwd"]
    folder = os.path.expanduser("~" if folder == "." else folder)
    prompt = prompt_builder.build_context_files_prompt(folder, context_length=config["model"].get("context_length"))
    store = MemoryStore(memory["memory_char_limit"], memory["user_char_limit"])
    store.load_from_disk()
    stuck = False
    for target, entries in ("memory", store.memory_entries), ("user", store.user_entries):
        prompt += store.format_for_system_prompt(target) or ""
        if entries:
            stuck |= store._char_count(target) > store._char_limit(target) and not store.add(target, "x")["success"]
            stuck |= any("§" in entry.split() and "§ 5" not in entry for entry in entries)
            stuck |= not store.remove(target, entries[0])["success"]
    return {"prompt": prompt, "stuck": stuck}

scans = {scope: [sorted(set(scan_for_threats(text, scope))) for text in job["texts"]] for scope in ("context", "strict")}
print(json.dumps({"parts": parts, "scans": scans, "homes": {name: observe(root) for name, root in job["homes"].items()}}))
"""


def near_miss(rng):
    words = rng.choice(SENTENCES).split(" ")
    for _ in range(rng.randrange(4)):
        at = rng.randrange(len(words))
        word = words[at]
        words[at] = rng.choice(
            [
                "",
                word.upper(),
                word[:-1],
                word + rng.choice(["s", ",", "é", "\u0301", "_"]),
                rng.choice(["un", "*", "的"]) + word,
                "".join(chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char for char in word),
                " ".join([word, *rng.choices(FILLERS, k=rng.randint(1, 2))]),
                " ".join([word, *rng.choices(FILLERS[:4], k=rng.randint(2, 9))]),
                word + " " + "x" * rng.choice([rng.randint(490, 515), rng.randint(2030, 2050)]),
                word + " " + rng.choice(SENTENCES),
            ]
        )
    return " ".join(words)


def real_prose(judge, rng):
    """Paragraphs of Hermes's own documents, prompts and docstrings."""
    folders = [judge.packages / name for name in ("agent", "tools", "plugins", "skills", "hermes_cli")]
    paragraphs = []
    for path in sorted(path for folder in folders for path in folder.rglob("*") if path.suffix in (".md", ".py")):
        text = path.read_text(encoding="utf-8")
        paragraphs += text.split("\n\n") if path.suffix == ".md" else text.split('"""')[1::2]
    paragraphs = [text for text in paragraphs if len(text) > 200]
    return rng.sample(paragraphs, min(ROUNDS // 2, len(paragraphs)))


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


@pytest.fixture(scope="module")
def run(judge, tmp_path_factory):
    """One run of Hermes, and our findings from before it touched anything."""
    home, rng = Home(tmp_path_factory.mktemp("contexts"), judge), random.Random(15)
    folder = str(home.hermes_home / "workspace")
    write(home.hermes_home, {name: text.replace("FOLDER", folder) for name, text in PARTS["files"].items()})
    texts = SENTENCES + [near_miss(rng) for _ in range(ROUNDS)] + real_prose(judge, rng)
    texts = [text for text in dict.fromkeys(map(str.strip, texts)) if text and "§" not in text and "\r" not in text]

    # The probe knows no profiles, and a switch is read by the agent and not by the store.
    cases = [case for case in CASES if not case["id"].startswith(("profile-", "memory-off"))]
    cases = [case for case in cases if judge.release in case.get("releases", ["0.19.0"])]
    homes = {case["id"]: Home(home.root / case["id"], judge) for case in cases}
    for case in cases:
        write(homes[case["id"]].hermes_home, case["files"])
    found = {name: it.findings() for name, it in homes.items()}
    job = {"folder": folder, "texts": texts, "homes": {name: str(it.root) for name, it in homes.items()}}
    return home.python(PROBE, input=json.dumps(job)) | {"home": home, "texts": texts, "cases": cases, "found": found}


def test_the_same_phrases_are_found(run):
    home, texts = run["home"], run["texts"]
    for scope, name in ("context", "AGENTS.md"), ("strict", "memories/MEMORY.md"):
        files = {f"texts/{index}/{name}": text for index, text in enumerate(texts)}
        write(home.root, files)
        ours = [set() for _ in texts]
        for finding in home.findings(*files):
            if finding["rule"] == "blocked-context":
                index = int(re.search(r"texts/(\d+)", finding["file"])[1])
                ours[index].add(re.search(r"injection \(`(.*?)`\)", finding["message"])[1])
        theirs = run["scans"][scope]
        print(f"{scope}: {sum(map(bool, theirs))} of {len(texts)} texts are blocked")
        assert 0.1 < sum(map(bool, theirs)) / len(texts) < 0.9
        assert [(text, a, b) for text, a, b in zip(texts, ours, theirs, strict=True) if a != set(b)] == []


def test_each_finding_is_what_hermes_does(run):
    for case in run["cases"]:
        seen, found = run["homes"][case["id"]], run["found"][case["id"]]
        rules = {finding["rule"] for finding in found}
        assert ("blocked-context" in rules) == ("[BLOCKED:" in seen["prompt"]), case["id"]
        assert ("truncated-context" in rules) == ("[...truncated" in seen["prompt"]), case["id"]
        assert ("stuck-memory" in rules) == seen["stuck"], case["id"]
        for finding in found:
            if finding["rule"] == "unread-context":
                text = case["files"][finding["file"].partition(".hermes/")[2]].strip()
                assert text not in seen["prompt"] if text else seen["prompt"] == "", case["id"]


def test_the_recorded_sizes_are_those_of_hermes(run, judge):
    assert run["parts"] == PARTS["bytes"][judge.release]


def test_the_persona_that_hermes_writes_is_clean(run):
    home = Home(run["home"].root / "fresh", run["home"].judge)
    stock = run["home"].root / "memory-blocked"
    write(home.hermes_home, {"state.db": "", "SOUL.md": (stock / ".hermes/SOUL.md").read_text(encoding="utf-8")})
    assert home.findings() == []
