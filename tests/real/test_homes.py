"""Whole homes: one that Hermes has just made, and what a check opens."""

import json
import shutil

from conftest import BINARY

FIRST_RUN = """
from hermes_cli import config
from tools import skills_sync
from cron import jobs
config.ensure_hermes_home()
config.save_config(config.load_config() | {"model": {"default": "demo/large", "provider": "openrouter"}})
config.save_env_value("OPENROUTER_API_KEY", "sk-or-v1-" + "0123456789abcdef" * 4)
skills_sync.sync_skills(quiet=True)
jobs.create_job("Write the morning report.", "0 8 * * 1-5", name="report", deliver="local")
print("null")
"""
SKILL = "---\nname: {}\ndescription: Keep notes.\n---\nWrite it down.\n"


def test_a_home_that_hermes_made_has_no_finding_and_nor_has_a_part_of_it(judged_home):
    judged_home.python(FIRST_RUN)
    judged_home.hermes("profile", "create", "work", "--clone", "--no-alias")
    del judged_home.env["ASMEANT_HERMES_VERSION"]
    report = json.loads(judged_home.asmeant("check", "--format", "json", status=None).stdout)
    assert report["diagnostics"] == []
    assert report["files"] >= 7
    private = shutil.ignore_patterns(".env", "auth.json", "state.db*", "skills")
    shutil.copytree(judged_home.hermes_home, judged_home.root / "repository", ignore=private)
    assert judged_home.findings("repository") == []


def test_checking_a_named_config_opens_no_skill_and_no_job(home):
    home.config.write_text("model: {default: demo, provider: openrouter}\nskills: {disabled: [one]}\n")
    for name, text in {
        ".env": "OPENROUTER_API_KEY=sk-or-v1-0123456789abcdef\n",
        "skills/one/SKILL.md": SKILL.format("one"),
        "skills/two/SKILL.md": SKILL.format("two"),
        "cron/jobs.json": '{"jobs": []}',
    }.items():
        (home.hermes_home / name).parent.mkdir(parents=True, exist_ok=True)
        (home.hermes_home / name).write_text(text)

    def opened(*args):
        trace = home.run("strace", "-f", "-e", "trace=open,openat", BINARY, "check", *args).stderr
        return [name for name in ("two/SKILL.md", "jobs.json") if name in trace]

    assert opened() == ["two/SKILL.md", "jobs.json"]
    assert opened(home.config) == []
