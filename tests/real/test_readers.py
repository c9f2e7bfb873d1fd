"""A quoted `false` or a wrong word at a key that is new since 0.19.0 is an error exactly where Hermes misreads it.

The keys are drawn from Hermes's own defaults, and each is judged by a run of its reader: see `readers`.
"""

import json
import random
from dataclasses import dataclass

import pytest
from conftest import JUDGES, REPOSITORY, Home
from readers import PROBES, UNREAD
from readers.probe import SWITCH, TEXT, WORD

RELEASE = "0.22.2"
SEED = 0
SAMPLE = 100
FORK_KEYS = {"agent.minimum_tool_context_length"}
DEFAULTS = "import json; from release.defaults import facts; print(json.dumps(facts()))"


@dataclass
class Trial:
    """One value at one key: what the reader made of it, and the errors that `check` gave there."""

    key: str
    value: object
    reading: dict
    errors: list


def population(oldest, judged):
    """The scalars among the defaults that the oldest release lacks."""
    old, new = (home.python(DEFAULTS, cwd=REPOSITORY / "scripts") for home in (oldest, judged))
    return sorted(key for key in new.keys() - old.keys() - FORK_KEYS if not isinstance(new[key], list | dict))


def draw(keys):
    """The sample, and the keys for free text that came up on the way. No word is wrong for those."""
    random.Random(SEED).shuffle(keys)
    drawn = []
    for key in (key for key in keys if key not in UNREAD):
        assert key in PROBES, f"{key} was drawn and has no probe"
        drawn.append(key)
        if sum(PROBES[key].controls is not TEXT for key in drawn) == SAMPLE:
            return drawn
    pytest.fail("too few keys")


def config_text(key, value):
    tree = {}
    for path, leaf in ({key: value} | PROBES[key].beside).items():
        *parents, name = path.split(".")
        section = tree
        for parent in parents:
            section = section.setdefault(parent, {})
        section[name] = leaf
    return block(tree)


def block(section, indent=""):
    return "".join(
        f"{indent}{name}:\n{block(value, indent + '  ')}"
        if isinstance(value, dict)
        else f"{indent}{name}: {json.dumps(value)}\n"
        for name, value in section.items()
    )


def errors_at(home, key, text):
    home.config.write_text(text)
    # The key is written first, so each part of its path has taken one line.
    line = key.count(".") + 1
    return [found["message"] for found in home.findings() if found["severity"] == "error" and found["line"] == line]


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    """For each drawn key, and any other that has a probe: the trials of its two controls, and that of its fault."""
    judge = next((judge for judge in JUDGES if judge.release == RELEASE), None)
    if judge is None:
        pytest.skip(f"the probes are written for Hermes {RELEASE}, which ASMEANT_TEST_HERMES does not name")
    home, checked = (Home(tmp_path_factory.mktemp(name), judge) for name in ("read", "checked"))
    drawn = draw(population(Home(tmp_path_factory.mktemp("oldest")), home))
    keys = drawn + [key for key in PROBES if key not in drawn]
    planted = [(key, value) for key in keys for value in (*PROBES[key].controls, PROBES[key].fault)]
    given, readings = home.root / "trials.json", home.root / "readings.json"
    given.write_text(json.dumps([(key, config_text(key, value)) for key, value in planted]))
    observer = [judge.python, "-B", "-m", "readers.observe", given, readings]
    home.run(*observer, offline=True, cwd=REPOSITORY / "tests/real", timeout=1500)
    by_key = {key: [] for key in keys}
    for (key, value), reading in zip(planted, json.loads(readings.read_text()), strict=True):
        by_key[key].append(Trial(key, value, reading, errors_at(checked, key, config_text(key, value))))
    return by_key.values()


def is_misread(fault, first_control):
    if PROBES[fault.key].controls is SWITCH:
        return fault.reading != first_control.reading
    # A reader that does not pass the word on has raised, or has put something else in its place.
    return WORD not in fault.reading.get("value", "")


def assert_none(trials):
    assert not trials, "\n".join(map(str, trials))


def test_each_probe_tells_its_controls_apart(trials):
    assert_none(
        [
            (first, second)
            for first, second, _ in trials
            if first.reading == second.reading or "raised" in first.reading | second.reading
        ]
    )


def test_a_good_value_is_no_error(trials):
    assert_none([control for *controls, _ in trials for control in controls if control.errors])


def test_a_fault_is_an_error_exactly_where_it_is_misread(trials):
    assert_none([fault for first, _, fault in trials if is_misread(fault, first) != bool(fault.errors)])
