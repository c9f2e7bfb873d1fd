"""What Hermes makes of skills, beside our findings, our reader and our sizes. One process of Hermes answers for each release."""

import json
import os
import random
import re
import sqlite3
from pathlib import Path

import pytest
from conftest import BINARY, Home

FRONT, HIDDEN, TAKEN = "skill-front-matter", "hidden-skill", "taken-skill-name"
PLAIN = "description: Do the work.\n"
COLON = "description: Use when: sums differ.\n"
HERMES = PLAIN + "metadata:\n  hermes:\n    "
LONG_AGO = 1_700_000_000


def skill(name, head=PLAIN):
    return f"---\nname: {name}\n{head}---\n\nSteps.\n"


def undescribed(seen, name):
    return seen["index"][name] == ""


def unlisted(seen, name):
    return name not in seen["index"]


def works(seen, name):
    return seen["index"][name] and seen["loads"][name] and f"/{name}" in seen["commands"]


def refused(seen, name):
    return not seen["loads"][name]


# By the name of the folder: the text, the rule that reports it, and what Hermes must show.
CLAIMS = {
    "plain": (skill("plain"), None, works),
    "colon": (skill("colon", COLON), None, works),
    "windows": ("\ufeff" + skill("windows").replace("\n", "\r\n"), None, works),
    "margin": (skill("margin", PLAIN + "platforms: [\n  linux, macos,\n]\n"), None, works),
    "met": (skill("met", HERMES + "requires_toolsets: [terminal]\n"), None, works),
    "bare": ("# Steps\n", FRONT, undescribed),
    "late": ("\n" + skill("late"), FRONT, undescribed),
    "unclosed": ("---\nname: unclosed\n" + PLAIN + "---", FRONT, undescribed),
    "glued": ("---\nname:glued\ndescription:Work\n---\n", FRONT, undescribed),
    "capital": (skill("capital", "Description: Work.\n"), FRONT, undescribed),
    "2048": (skill("2048"), FRONT, lambda seen, name: name not in seen["listed"] and "/2048" not in seen["commands"]),
    "count": (skill("count", "description: 12\n"), FRONT, lambda seen, name: name not in seen["listed"]),
    "a b: c": (skill('"a b: c"'), FRONT, refused),
    "hash": (
        skill("hash", "description: Post to #sums.\n"),
        FRONT,
        lambda seen, name: seen["index"][name] == "Post to",
    ),
    "broken": (skill("broken", COLON + "platforms: [linux, macos]\n"), FRONT, unlisted),
    "folded": (skill("folded", "description: >\n  Work.\nby: a: b\n"), FRONT, lambda seen, n: seen["index"][n] == ">"),
    "astray": (skill("astray", PLAIN + "requires_tools: [absent]\n"), FRONT, works),
    "textual": (skill("textual", PLAIN + "metadata:\n  hermes: text\n"), FRONT, refused),
    "all": (skill("all", PLAIN + "platforms: [all]\n"), HIDDEN, unlisted),
    "letters": (skill("letters", HERMES + "requires_toolsets: terminal\n"), HIDDEN, unlisted),
    "bundle": (skill("bundle", HERMES + "requires_toolsets: [hermes-cli]\n"), HIDDEN, unlisted),
    "tool": (skill("tool", HERMES + "requires_toolsets: [read_file]\n"), HIDDEN, unlisted),
    "venv": (skill("venv"), HIDDEN, unlisted),
    "twin": (skill("twin"), TAKEN, refused),
    "config": (skill("config"), TAKEN, lambda seen, name: seen["loads"][name] and "/config" not in seen["commands"]),
    "long": (
        skill("long", f"description: {'x' * 61}\n"),
        "cut-description",
        lambda seen, name: seen["index"][name] == "x" * 57 + "...",
    ),
}
# Each of these stops the whole prompt, so they are tried one at a time.
FATAL = [HERMES + "requires_tools:\n", PLAIN + "platforms: true\n"]
CONFIG = "skills:\n  disabled: [work/plain]\n  external_dirs: [team, absent]\n"

PROBE = """
import json, os, re, subprocess, sys
from pathlib import Path
import model_tools
from agent import prompt_builder, skill_commands, skill_utils
from tools import skills_tool

given = json.load(sys.stdin)
tools = {"skill_view", "skills_list", "terminal", "read_file"}

def asmeant(*args):
    return json.loads(subprocess.run([given["asmeant"], *args, "--format", "json"], capture_output=True).stdout)

def index():
    prompt_builder.clear_skills_system_prompt_cache(clear_snapshot=True)
    prompt = prompt_builder.build_skills_system_prompt(tools, set(map(model_tools.get_toolset_for_tool, tools)))
    return re.search("<available_skills>.*</available_skills>", prompt, re.S)[0]

def write(name, text):
    path = Path(os.environ["HERMES_HOME"], "skills", name, "SKILL.md")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    os.utime(path, (given["time"], given["time"]))
    return path

seen = {"text": index(), "commands": list(skill_commands.scan_skill_commands()), "fatal": []}
seen["listed"] = [skill["name"] for skill in json.loads(skills_tool.skills_list())["skills"]]
seen["loads"] = {name: json.loads(skills_tool.skill_view(name)).get("success") for name in given["names"]}
seen["findings"] = asmeant("check")["diagnostics"]
for text in given["fatal"]:
    path = write("fatal", text)
    try:
        index()
    except TypeError:
        seen["fatal"] += [finding["severity"] for finding in asmeant("check", str(path))["diagnostics"]]
    path.unlink()
for number, text in enumerate(given["generated"]):
    write(f"generated/{number % 7}/g{number}", text)
seen["before"] = index()
seen["survey"] = asmeant("skills", "--apply")["profiles"][0]
seen["after"] = index()
print(json.dumps(seen))
"""


def generated(rng, number):
    descriptions = [
        *("Plain words.", "Use when: asked", '"Quoted: yes"', "'It''s so'", "a #b", "", "yes", "n", "~", "12", "1e3"),
        *(
            ">\n  Folded\n  text",
            "|-\n  Kept",
            "One\n  and two",
            "@home",
            "`ls` first",
            '"half" quoted',
            "*star*",
            "50%",
        ),
        *("核对账目。" * 13, "x" * 60, "y " * 40, "a\tb", "2026-13-45", "=", '"tab\\there"', "é\u00a0"),
    ]
    others = [
        *("", "# note", "version: 1.0", "version: 2", "by: a: b", "tags: [a, b]", "tags: [a", "\tx: 1", "loose words"),
        *("platforms: [linux, macos, windows]", "platforms: all", "platforms:\n  - linux\n  - macos", "platforms: []"),
        *("x:\n  description: Nested.", "metadata:\n  hermes:\n    requires_tools: [absent]", "description: Again."),
    ]
    name = rng.choice(["name: n{}", 'name: "n{}"', "name:   n{}  ", "name: n{} # own", "title: {}"]).format(number)
    lines = [name, f"description: {rng.choice(descriptions)}", *rng.sample(others, rng.randrange(3))]
    rng.shuffle(lines)
    opening = rng.choice(["---"] * 8 + ["\ufeff---", "--- ", "\n---", "----"])
    closing = rng.choice(["---\nSteps.\n"] * 8 + ["---  \n", "---", "----\n", "...\n\n---\n"])
    return "\n".join([opening, *lines, closing]).replace("\n", rng.choice(["\n", "\n", "\r\n"]))


def record_calls(path):
    database = sqlite3.connect(path)
    database.executescript(
        "CREATE TABLE sessions (id, source, parent_session_id, profile_name);"
        "CREATE TABLE messages (session_id, tool_call_id, tool_calls, tool_name, timestamp);"
        "INSERT INTO sessions VALUES ('one', 'cli', NULL, NULL);"
    )
    rows = [(f"call_{number}", LONG_AGO + number * 3600) for number in range(200)]
    database.executemany("INSERT INTO messages VALUES ('one', ?, NULL, 'terminal', ?)", rows)
    database.commit()
    database.close()


def lines_of(index):
    return dict(re.findall(r"^    - (a b: c|.+?)(?:: (.*))?$", index, re.MULTILINE))


@pytest.fixture(scope="module")
def seen(tmp_path_factory, judge):
    home = Home(tmp_path_factory.mktemp("skills"), judge)
    files = {f"skills/work/{name}/SKILL.md": text for name, (text, _, _) in CLAIMS.items()} | {
        "config.yaml": CONFIG,
        "skills/a/twin/SKILL.md": skill("twin", "description: Do other work.\n"),
        "skills/lower/skill.md": skill("lower"),
        "skills/flat.md": skill("flat"),
        "skills/work/DESCRIPTION.md": skill("work"),
        "skills/.usage.json": json.dumps({"plain": {"use_count": 1}, "colon": {"pinned": True}}),
        "team/shared/SKILL.md": skill("shared"),
    }
    for name, text in files.items():
        path = home.hermes_home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        os.utime(path, (LONG_AGO, LONG_AGO))
    record_calls(home.hermes_home / "state.db")
    rng = random.Random(15)
    given = {
        "asmeant": str(BINARY),
        "time": LONG_AGO,
        "names": [*CLAIMS, "shared"],
        "fatal": [skill("fatal", head) for head in FATAL],
        "generated": [generated(rng, number) for number in range(300)],
    }
    seen = home.python(PROBE, input=json.dumps(given))
    return seen | {"index": lines_of(seen["text"])}


def rules_in(seen, file):
    return [finding["rule"] for finding in seen["findings"] if Path(finding["file"]).match(file)]


@pytest.mark.parametrize("name", CLAIMS)
def test_hermes_does_what_the_finding_says(seen, name):
    _, rule, holds = CLAIMS[name]
    assert rules_in(seen, f"work/{name}/SKILL.md") == ([rule] if rule else [])
    assert holds(seen, name)


def test_files_of_other_names_are_not_listed(seen):
    assert rules_in(seen, "lower/skill.md") == rules_in(seen, "flat.md") == [HIDDEN]
    assert unlisted(seen, "lower") and unlisted(seen, "flat")


def test_a_condition_without_a_list_stops_the_prompt(seen):
    assert seen["fatal"] == ["error"] * len(FATAL)


def test_a_path_disables_nothing_and_a_missing_folder_is_passed_over(seen):
    assert rules_in(seen, "config.yaml") == ["unknown-skill"] * 2
    assert works(seen, "plain") and works(seen, "shared")


def test_generated_front_matter_is_read_as_hermes_reads_it(seen):
    ours = {row["name"]: row["description"] for row in seen["survey"]["skills"]}
    assert len(ours) > 200
    assert ours == lines_of(seen["before"])


def test_the_index_shrinks_by_what_was_predicted(seen):
    before, after = (len(seen[moment].encode()) for moment in ["before", "after"])
    assert seen["survey"]["applied"]
    assert seen["survey"]["bytes"] == pytest.approx(before, rel=0.02)
    assert seen["survey"]["saving"]["bytes"] == pytest.approx(before - after, rel=0.02)
    assert {"plain", "colon"} <= lines_of(seen["after"]).keys()
