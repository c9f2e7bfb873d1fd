"""Agreement with the three parsers that Hermes uses, on seeded random input."""

import json
import os
import random
import warnings
from collections import defaultdict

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


def test_whatever_pyyaml_refuses_is_an_error(home):
    rng = random.Random(2)
    valid = [STYLES] * 6 + [path.read_text() for path in sorted((REPOSITORY / "testdata/hermes").rglob("*.yaml"))]
    assert not any(refuses(load, text) for load in PYYAML for text in valid)
    texts = {f"slips/{number}.yaml": slip(rng, rng.choice(valid)) for number in range(4000 * ROUNDS)}
    (home.root / "slips").mkdir()
    for name, text in texts.items():
        (home.root / name).write_text(text)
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
