"""The exported JSON Schema and the SARIF output, with check-jsonschema as the judge."""

import json
import os
from pathlib import Path

import pytest
from conftest import REPOSITORY

import yaml

EXAMPLES = REPOSITORY / "testdata/hermes"


@pytest.fixture
def validate(home):
    """With the schema for every known release."""
    unnamed = home.env | {"ASMEANT_HERMES_VERSION": "", "HERMES_INSTALL_DIR": str(home.root / "none")}
    (home.root / "schema.json").write_text(home.asmeant("schema", env=unnamed).stdout)
    return lambda *files, status=0: home.run("check-jsonschema", "--schemafile", "schema.json", *files, status=status)


def test_the_schema_accepts_the_defaults_of_hermes_and_every_valid_case(home, validate):
    defaults = home.python("import json, hermes_cli.config as c; print(json.dumps(c.DEFAULT_CONFIG))")
    cases = [case for path in (REPOSITORY / "testdata").glob("*cases.json") for case in json.loads(path.read_text())]
    texts = {"defaults": yaml.safe_dump(defaults)} | {
        case["id"]: case["yaml"] for case in cases if case["kind"] == "clean"
    }
    assert len(texts) > 10
    for name, text in texts.items():
        (home.root / f"{name}.yaml").write_text(text)
    home.run("check-jsonschema", "--check-metaschema", "schema.json")
    validate(*(f"{name}.yaml" for name in texts))


@pytest.mark.parametrize("profile", ["coder", "research"])
def test_the_schema_rejects_the_stringified_list(validate, profile):
    assert "$.agent.disabled_toolsets" in validate(EXAMPLES / f"profiles/{profile}/config.yaml", status=1).stdout


def test_sarif_output_is_valid(home):
    """`.ci/run` takes the schema from the serde-sarif crate."""
    schema = Path(os.environ["SARIF_SCHEMA"])
    sarif = home.asmeant("check", "--format", "sarif", EXAMPLES, status=1).stdout
    assert len(json.loads(sarif)["runs"][0]["results"]) >= 6
    (home.root / "good.json").write_text(sarif)
    (home.root / "bad.json").write_text(sarif.replace('"level":"error"', '"level":"fatal"'))
    # One pattern in that schema is no valid ECMAScript.
    judge = ["check-jsonschema", "--regex-variant", "python", "--schemafile", schema]
    home.run(*judge, "good.json")
    assert "fatal" in home.run(*judge, "bad.json", status=1).stdout
