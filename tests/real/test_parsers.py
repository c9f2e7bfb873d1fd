"""Agreement with the three parsers that Hermes uses, on seeded random input."""

import json
import os
import random
import warnings
from collections import defaultdict

import pytest
import ruamel.yaml
from conftest import REPOSITORY

import yaml

ROUNDS = int(os.environ.get("ASMEANT_TEST_ROUNDS", "1"))
AWKWARD = [
    *["off", "y", "N", "012", "08", "0o7", "0x1F", "1e3", "1.0e3", "1_000", "22:30", "+1", ".5", "._", "3.10", "~"],
    *[
        "null",
        "2026-01-02",
        "=",
        "<<",
        "a: b",
        "#x",
        "a #b",
        "${X}",
        "",
        " ",
        " a",
        "a:",
        "-",
        "- a",
        "--flag",
        "?",
        "a?b",
    ],
    *[
        "[a]",
        "{a}",
        "a,b",
        "*",
        "&a",
        "!a",
        "@a",
        "%a",
        "|",
        ">",
        "it's",
        '"',
        "\\",
        "C:\\new",
        "---",
        "...",
        "😀",
        "名前",
    ],
    *[
        "two\nlines",
        "a\n\nb\n",
        "a\n",
        "\na",
        "a\n\n",
        " a\nb",
        "a\n  b\n# c",
        "a\tb",
        "a\r\nb",
        "\x1b",
        "\x85",
        "\u2028",
    ],
    *["\ufeff", "\xa0", "\x7f", "a\u2029b"],
]
SCALARS = [*AWKWARD, None, True, False, 0, -7, 2**62, 0.5, 1e21, 1e-7]


def load_with_ruamel(text):
    """With the settings of later Hermes releases."""
    loader = ruamel.yaml.YAML(typ="safe", pure=True)
    loader.version = (1, 1)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return loader.load(text)


PYYAML = [lambda text: yaml.load(text, yaml.CSafeLoader), yaml.safe_load]


def random_value(rng, depth):
    kind = rng.randrange(4 if depth else 2)
    if kind < 2:
        return rng.choice(SCALARS)
    if kind == 2:
        return [random_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return {rng.choice(AWKWARD): random_value(rng, depth - 1) for _ in range(rng.randrange(4))}


def random_document(rng):
    data = {name: {"old": [1, "two"], "text": "one\ntwo\n"} for name in "abc"} | {"list": ["x"]}
    text = yaml.safe_dump(data, default_flow_style=rng.choice([False, False, None, True]), indent=rng.choice([2, 4]))
    return data, ("# Title\n" + text).replace("\n", rng.choice(["\n", "\r\n"]))


def test_every_loader_reads_back_what_set_was_given(home):
    rng, path = random.Random(1), home.root / "any.yaml"
    values = [*SCALARS, *([text] for text in AWKWARD), *(random_value(rng, 3) for _ in range(250 * ROUNDS))]
    for value in values:
        data, text = random_document(rng)
        path.write_bytes(text.encode())
        section, key = rng.choice([("a", "old"), ("b", "new"), ("c", "text"), ("new", "key"), ("list", 0), ("list", 1)])
        home.asmeant("set", "-f", path, "--type", "json", "--", f"{section}.{key}", json.dumps(value))
        if section == "list":
            data["list"][key : key + 1] = [value]
        else:
            data.setdefault(section, {})[key] = value
        written = path.read_bytes().decode()
        # JSON tells 1 from 1.0 and from true, which Python's equality does not.
        for load in [*PYYAML, load_with_ruamel]:
            assert json.dumps(load(written), sort_keys=True) == json.dumps(data, sort_keys=True), written


def slip(rng, text):
    """One everyday mistake."""
    lines = text.splitlines(keepends=True)
    index = rng.randrange(len(lines))
    line = lines[index]
    at = rng.randrange(len(line))
    typed = rng.choice([*"\t\t'\":-#[]{},?*&!|>@%=` \\", ": ", " #", "- ", "\xa0", "${X}"])
    lines[index] = rng.choice(
        [
            " " + line,
            "  " + line,
            line.removeprefix(" "),
            line.lstrip(" "),
            "\t" + line.lstrip(" "),
            line.replace("  ", "\t", 1),
            line.replace(": ", ":\t", 1),
            line.replace(": ", ":", 1),
            line.replace(": ", ": " + typed, 1),
            line.replace(":", "", 1),
            line.replace("- ", "", 1),
            line.replace("- ", "-", 1),
            line.replace("'", "", 1).replace('"', "", 1),
            line.rstrip("\n") + typed + "\n",
            line[:at] + typed + line[at:],
            line[:at] + line[at + 1 :],
            line + rng.choice(["\t\n", "---\n", "...\n", "  \t# note\n"]),
            line.rstrip("\n"),
            "",
        ]
    )
    return "".join(lines)


STYLES = """\
x-shared: &shared
  timeout: 30
auxiliary:
  vision:
    <<: *shared
    model: "vendor/demo"  # sees
mcp_servers:
  notes: {command: npx, args: [-y, "notes@1", 'a b']}
  wiki:
    url: https://example.com/mcp?a=b
    args: [
      one,
      two
      ]
agent:
  system_prompt: >-
    Be brief.

      Really.
  environment_hint: a long
    plain text
custom_providers:
- name: lab
  base_url: 'https://llm.example.com/v1'
  models:
    - id: a
"""


def refuses(load, text):
    try:
        load(text)
    except (yaml.YAMLError, ValueError):
        return True
    return False


def write_slips(home, valid, count):
    rng = random.Random(2)
    texts = {f"slips/{number}.yaml": slip(rng, rng.choice(valid)) for number in range(count * ROUNDS)}
    (home.root / "slips").mkdir()
    for name, text in texts.items():
        (home.root / name).write_text(text)
    return texts


EXAMPLES = [path.read_text() for path in sorted((REPOSITORY / "testdata/hermes").rglob("*.yaml"))]


def test_whatever_pyyaml_refuses_is_an_error(home):
    valid = [STYLES] * 6 + EXAMPLES
    assert not any(refuses(load, text) for load in PYYAML for text in valid)
    texts = write_slips(home, valid, 4000)
    errors = defaultdict(list)
    for found in home.findings("--as", "hermes", "slips"):
        if found["rule"] == "syntax":
            errors[found["file"]].append(found["message"])

    refused = {name for name, text in texts.items() if any(refuses(load, text) for load in PYYAML)}
    assert len(refused) > len(texts) / 4
    assert [texts[name] for name in refused - errors.keys()] == []
    # The other way round: where PyYAML loads the file, we must not say that Hermes cannot.
    for name in errors.keys() - refused:
        is_mapping = isinstance(yaml.safe_load(texts[name]), dict)
        # PyYAML loads an alias inside its own anchor, but Hermes then recurses without end.
        is_excused = all(", so Hermes" not in message or "holds it" in message for message in errors[name])
        assert not is_mapping or is_excused, (texts[name], errors[name])
    for name in refused:
        assert not any("tolerates" in message for message in errors[name]), (texts[name], errors[name])


@pytest.fixture
def ruamel_home(judged_home, judge):
    if not (judge.packages / "hermes_yaml.py").exists():
        pytest.skip("this release parses with PyYAML")
    return judged_home


REFUSED_BY_HERMES = """
import json, pathlib, warnings, hermes_yaml
warnings.simplefilter("ignore")
def loads(file):
    try:
        return isinstance(hermes_yaml.safe_load(file.read_text()), dict)
    except Exception:
        return False
print(json.dumps([str(file) for file in pathlib.Path("slips").iterdir() if not loads(file)]))
"""


def test_hermes_is_said_to_refuse_a_file_only_if_its_ruamel_does(ruamel_home):
    texts = write_slips(ruamel_home, [STYLES] * 9 + EXAMPLES, 2000)
    refused = set(ruamel_home.python(REFUSED_BY_HERMES))
    errors = [found for found in ruamel_home.findings("--as", "hermes", "slips") if found["severity"] == "error"]
    assert len(texts) / 4 < len(refused) < len(texts) * 3 / 4
    assert [texts[name] for name in refused - {found["file"] for found in errors}] == []
    for found in errors:
        says_refused = any(words in found["message"] for words in ["Hermes refuses", "Hermes cannot", "gateway"])
        if says_refused and found["rule"] in ("syntax", "duplicate-key") and "holds it" not in found["message"]:
            assert found["file"] in refused, (found["message"], texts[found["file"]])


def test_an_argument_is_reported_exactly_if_the_parser_makes_no_text_of_it(judged_home):
    words = [word for word in AWKWARD if word.isascii() and word.replace(".", "").replace("_", "").isalnum()]
    words += ["n", "Y", "12e45", "1E3", "1e+3", "0o17", "0b1", "1:2", "190:20:30", "1.5e3", "-.5", "e3", "1e", "no"]
    items = "".join(f"      - {word}\n" for word in words if word not in ("._", "null"))
    judged_home.config.write_text(f"mcp_servers:\n  demo:\n    command: demo\n    args:\n{items}")
    is_text = judged_home.python(
        "import json; from hermes_cli.config import load_config;"
        "print(json.dumps([isinstance(item, str) for item in load_config()['mcp_servers']['demo']['args']]))"
    )
    reported = {found["line"] - 5 for found in judged_home.findings() if found["severity"] == "error"}
    lines = items.splitlines()
    assert 3 < is_text.count(True) < len(lines) - 3
    assert [line for index, line in enumerate(lines) if is_text[index] == (index in reported)] == []
