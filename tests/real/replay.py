"""Puts the cases of `testdata/homes` before one process of Hermes, and before asmeant."""

import json
import shutil
from pathlib import Path

CASES = Path(__file__).parents[2] / "testdata" / "homes"

# Hermes fixes some paths when it is imported, so each case takes the place of the one home, and runs in a fork.
DRIVER = """
import dotenv, json, os, pathlib, shutil, traceback
home, results = pathlib.Path(os.environ["HERMES_HOME"]), {}
for case in sorted(pathlib.Path("cases").iterdir()):
    shutil.rmtree(home)
    shutil.copytree(case, home)
    result = pathlib.Path("result.json").absolute()
    if os.fork() == 0:
        try:
            dotenv.load_dotenv(home / ".env")
            found = sorted(set(symptoms()))
        except Exception:
            found = ["crash", traceback.format_exc()]
        result.write_text(json.dumps(found))
        os._exit(0)
    os.wait()
    results[case.name] = json.loads(result.read_text())
    result.unlink()
print(json.dumps(results))
"""


def replay(home, area, probe, wanted):
    """For each wanted or clean case of a live home: the rules that report it, and what the probe's `symptoms` yields."""
    rules = {}
    (home.root / "cases").mkdir()
    for case in json.loads((CASES / f"{area}.json").read_text()):
        is_wanted = case["id"] in wanted or (case["kind"] == "clean" and ".env" in case["files"])
        if not is_wanted or home.judge.release not in case.get("releases", ["0.19.0"]):
            continue
        for name, text in case["files"].items():
            path = home.hermes_home / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
            path.chmod(0o700 if text.startswith("#!") else 0o600)
        rules[case["id"]] = {finding["rule"] for finding in home.findings()}
        shutil.move(home.hermes_home, home.root / "cases" / case["id"])
        home.hermes_home.mkdir()
    symptoms = home.python(probe + DRIVER)
    return {name: (rules[name], symptoms[name]) for name in rules}


def disagreements(results, faults, excused):
    """A fault must show its symptom and get its rule. A clean case must have neither, but for an excused symptom."""

    def agrees(name, rules, symptoms):
        if name in faults:
            rule, symptom = faults[name]
            return rule in rules and symptom in symptoms
        return not rules and set(symptoms) <= {excused.get(name)}

    return {name: result for name, result in results.items() if not agrees(name, *result)}
