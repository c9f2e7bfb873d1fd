"""What `diff --to` says of published configs, against what the two releases load."""

import json
import shutil

import pytest
from conftest import JUDGES, OLDEST, REPOSITORY, Home

CONFIGS = sorted((REPOSITORY.parent / "shared/real-configs").glob("*.yaml"))
LOAD = """
import json, os, pathlib, sys
from hermes_cli import config
loaded = {}
for file in sorted(pathlib.Path("homes").glob("*/config.yaml")):
    os.environ["HERMES_HOME"] = str(file.parent.resolve())
    loaded[file.parent.name] = config.load_config()
print(json.dumps([config.DEFAULT_CONFIG, loaded], default=str))
"""
ABSENT = object()


def at(data, key):
    for name in key.split("."):
        data = data.get(name, ABSENT) if isinstance(data, dict) else ABSENT
    return data


def leaves(section, above=""):
    for name, value in section.items():
        if isinstance(value, dict) and value:
            yield from leaves(value, f"{above}{name}.")
        else:
            yield above + name


def same(one, other):
    """Whatever is empty means that nothing is set."""
    return one == other or all(value in (None, "", [], {}) for value in (one, other))


@pytest.mark.skipif(not CONFIGS, reason="there are no published configs beside the repository")
@pytest.mark.parametrize("later", [judge for judge in JUDGES if judge.since("0.20.0")], ids=lambda judge: judge.release)
def test_an_upgrade_changes_just_the_values_that_are_listed(tmp_path, later):
    homes = [Home(tmp_path / judge.release, judge) for judge in (OLDEST, later)]
    for home in homes:
        for file in CONFIGS:
            (home.root / "homes" / file.stem).mkdir(parents=True)
            shutil.copy(file, home.root / "homes" / file.stem / "config.yaml")
    (old_defaults, old), (new_defaults, new) = (home.python(LOAD) for home in homes)
    in_both = [key for key in leaves(old_defaults) if at(new_defaults, key) is not ABSENT and key != "_config_version"]
    wrong, compared, listed = [], 0, 0
    for file in CONFIGS:
        done = homes[0].asmeant("diff", "--to", later.release, "--as", "hermes", "--format", "json", file, status=None)
        changes = [change for it in json.loads(done.stdout).get("comparisons", []) for change in it["changes"]]
        is_refused = done.returncode != 0 or any("refuses the whole" in (it["note"] or "") for it in changes)
        # A release that cannot load a file has just its defaults.
        if is_refused != same(new[file.stem].get("model"), new_defaults["model"]) and old[file.stem].get("model"):
            wrong.append((file.stem, "refused", is_refused))
        if is_refused:
            continue
        by_key = {change["key"]: change for change in changes}
        for key in in_both:
            before, after, change = at(old[file.stem], key), at(new[file.stem], key), by_key.get(key)
            compared += 1
            # Whether a key is read, and how, does not show in what is loaded.
            if ABSENT in (before, after) or (change and change["note"] not in (None, "the default")):
                continue
            listed += bool(change)
            if same(before, after) == bool(change) or (change and not same(change["new"], after)):
                wrong.append((file.stem, key, before, after, change))
    print(f"{compared} values compared, {listed} listed")
    assert listed > 100
    assert wrong == []
