"""The model against Hermes itself, on random homes. Each module of `effective` is one area that both resolve."""

import json
import os
import random

import pytest
from conftest import REPOSITORY, Home
from effective import AREAS
from effective.draft import Draft

# A home takes Hermes a second or so.
HOMES = int(os.environ.get("ASMEANT_TEST_ROUNDS", "100"))
OBSERVED = os.environ.get("ASMEANT_TEST_AREAS", " ".join(AREAS)).split()
EXAMPLE = REPOSITORY / "target/debug/examples/effective"


@pytest.fixture(scope="module")
def readings(tmp_path_factory, judge):
    """For each home: its draft, what the model makes of it, and what Hermes does."""
    home = Home(tmp_path_factory.mktemp("effective"), judge)
    drafts, ours = [], []
    for seed in range(HOMES):
        draft = Draft(random.Random(seed), judge)
        for area in AREAS.values():
            area.generate(draft)
        folder = draft.write(home.root / "homes" / f"{seed:05}")
        places = {"HERMES_HOME": str(folder / "home"), "HERMES_MANAGED_DIR": str(folder / "managed")}
        drafts.append(draft)
        ours.append(json.loads(home.run(EXAMPLE, judge.release, env=home.env | places).stdout))
    observer = [judge.python, "-B", "-m", "effective.observe", home.root / "homes", home.root / "theirs.json"]
    home.run(*observer, *OBSERVED, offline=True, cwd=REPOSITORY / "tests/real", timeout=1500)
    return list(zip(drafts, ours, json.loads((home.root / "theirs.json").read_text()), strict=True))


@pytest.mark.parametrize("name", OBSERVED)
def test_the_model_gives_what_hermes_gives(readings, name):
    area, failures, compared = AREAS[name], [], 0
    for seed, (draft, ours, theirs) in enumerate(readings):
        # On a home that makes Hermes raise, there is nothing to agree with.
        if "raised" in theirs[name]:
            continue
        compared += 1
        if differences := list(area.differences(ours[name], theirs[name]["value"])):
            failures.append(f"seed {seed}: {'; '.join(differences[:5])}\n{draft}")
    assert not failures, f"{len(failures)} homes differ:\n" + "\n".join(sorted(failures, key=len)[:3])
    assert compared >= 0.9 * HOMES, {theirs[name].get("raised") for _, _, theirs in readings}
