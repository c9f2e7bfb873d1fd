"""What the rules for `cron/jobs.json` claim, shown by Hermes's scheduler."""

import json
import random
from datetime import datetime

from croniter import croniter
from replay import disagreements, replay

PROBE = """
import datetime, croniter, gateway.config, tools.skills_tool, tools.cronjob_tools, tools.send_message_tool
from cron import jobs, scheduler
from hermes_cli import runtime_provider
from hermes_cli.plugins import discover_plugins
try:
    from cron import scheduler_delivery as delivery, scheduler_prompt as prompts, scheduler_script as scripts
except ImportError:
    delivery = prompts = scripts = scheduler
discover_plugins()
gateway.config.load_gateway_config()

def symptoms():
    for job in jobs.get_due_jobs():
        when = datetime.datetime.fromisoformat(job["next_run_at"])
        if job["schedule"].get("expr") and not croniter.croniter.match(job["schedule"]["expr"], when):
            yield "fires off schedule"
    stored = jobs.load_jobs()
    if not stored:
        yield "no jobs"
    for job in stored:
        if not job.get("enabled", True):
            yield "disabled"
            continue
        if not job.get("next_run_at"):
            yield "unscheduled"
            continue
        yield from symptoms_of(job)
        jobs.mark_job_run(job["id"], True)
    if any(job.get("enabled", True) and not job.get("last_run_at") for job in jobs.load_jobs()):
        yield "not recorded"

def symptoms_of(job):
    if job.get("enabled") == "false":
        yield "scheduled"
    if job.get("script") and not scripts._run_job_script(job["script"])[0]:
        yield "script fails"
    if job.get("provider") and not runtime_provider._get_named_custom_provider(job["provider"]):
        yield "no provider"
    if job.get("context_from"):
        jobs.save_job_output("a1", "## Response\\n\\nEarlier words")
    try:
        prompt = prompts._build_job_prompt(job | {"script": None})
    except scheduler.CronPromptInjectionBlocked:
        yield "blocked"
        return
    if (job.get("skills") or job.get("skill")) and "Read it." not in prompt:
        yield "no skill"
    if job.get("context_from") and "Earlier words" not in prompt:
        yield "no input"
    if job.get("deliver", "local") != "local":
        connected = {platform.value for platform in gateway.config.load_gateway_config().get_connected_platforms()}
        targets = {target["platform"] for target in delivery._resolve_delivery_targets(job)}
        if not targets or targets - connected:
            yield "undelivered"
"""

CLAIMS = {
    ("syntax", "crash"): "trailing-comma cut-short",
    ("wrong-type", "crash"): "map-by-id stray-item repeat-as-number times-as-string",
    ("unknown-key", "no jobs"): "one-job-without-list list-under-another-key",
    ("quoted-boolean", "scheduled"): "quoted-false",
    ("mistimed-job", "unscheduled"): "cron-schedule-as-string no-schedule no-kind other-kind hour-24 no-such-date "
    "expression-under-another-name minutes-as-string interval-in-hours once-in-words once-in-the-past",
    ("mistimed-job", "fires off schedule"): "cron-stale-next-run",
    ("mistimed-job", "not recorded"): "repeated-id",
    ("mistimed-job", "disabled"): "resumed-by-hand",
    ("incomplete-job", "script fails"): "cron-script-prefix-doubled script-with-arguments script-outside "
    "shell-script-without-ending",
    ("incomplete-job", "no skill"): "cron-skill-missing skill-disabled skill-beside-empty-list",
    ("incomplete-job", "no input"): "input-by-name input-gone",
    ("unknown-provider", "no provider"): "provider-renamed",
    ("blocked-job", "blocked"): "prompt-keeps-quiet prompt-deletes prompt-reads-dotenv prompt-with-header prompt-posts "
    "prompt-with-zero-width skill-trips-the-scanner",
    ("undelivered-job", "undelivered"): "cron-deliver-origin-without-origin platform-misspelt platform-off "
    "no-home-channel all-without-home home-channel-in-config origin-is-off",
}
FAULTS = {name: claim for claim, names in CLAIMS.items() for name in names.split()}
# What these show is meant, or comes of something that the test does not set up.
EXCUSED = {
    "no-jobs": "no jobs",
    "paused": "disabled",
    "done": "disabled",
    "paused-by-state-holds": "disabled",
    "triggered-by-hand": "fires off schedule",
    "run-stored-in-utc": "fires off schedule",
    "script-seen-from-a-container": "script fails",
    "platform-of-a-plugin": "undelivered",
}
COLUMNS = "0 1 5 7 12 24 31 60 */2 */0 1-5 5-1 3-3 2/3 1,7 1-6/2 0-7 mon jan sat-sun ? 1- x"


def test_the_scheduler_fails_the_jobs_that_are_reported_and_no_others(judged_home):
    results = replay(judged_home, "jobs", PROBE, FAULTS)
    assert len(results) > 40
    assert disagreements(results, FAULTS, EXCUSED) == {}


def test_expressions_are_read_as_croniter_reads_them(home):
    chance = random.Random(15)
    forms = ["*"] * 12 + COLUMNS.split()
    jobs, expected = [], {}
    for number in range(1500):
        expression = " ".join(chance.choices(forms, k=5))
        time = datetime(
            2027, chance.randint(1, 12), chance.randint(1, 28), chance.choice([0, 1, 5]), chance.choice([0, 1])
        )
        if not croniter.is_valid(expression):
            expected[number] = "error"
        elif not croniter.match(expression, time):
            expected[number] = "warning"
        schedule = {"kind": "cron", "expr": expression}
        jobs.append(json.dumps({"prompt": "Go.", "schedule": schedule, "next_run_at": time.isoformat()}))
    path = home.hermes_home / "cron" / "jobs.json"
    path.parent.mkdir()
    path.write_text("[" + ",\n".join(jobs) + "]")
    found = {finding["line"] - 1: finding["severity"] for finding in home.findings(path)}
    assert [jobs[number] for number in range(len(jobs)) if found.get(number) != expected.get(number)] == []
