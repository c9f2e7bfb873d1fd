"""Each way to install, outside the checkout. What is built from source is the last commit, without optimisation."""

import os
import shutil
import sys
import tarfile
from pathlib import Path

import pytest
from conftest import REPOSITORY

DUPLICATE = "agent:\n  disabled_toolsets: [tts]\n  disabled_toolsets: []\n"
OTHER_YAML = {
    ".github/workflows/ci.yml": "on: [push]\njobs:\n  a:\n    if: ${{ !cancelled() }}\n    steps: [{run: make}]\n",
    "compose.yaml": "x-base: &base\n  restart: no\nservices:\n  a:\n    <<: *base\n    ports: [22:22]\n    env: !reset []\n",
    "manifests.yaml": "---\nkind: Service\n---\nkind: Deployment\n---\n",
    "ml/config.yaml": "model:\n  layers: 12\nlogging:\n  level: 20\nagent: ppo\n",
    "chart/templates/a.yaml": "{{- if .Values.on }}\nkind: {{ .Values.kind }}\n{{- end }}\n",
    "asmeant.toml": 'exclude = ["chart/templates/"]\n',
}


@pytest.fixture
def building(home):
    """Options to run a build with: the user's own Rust and package settings, and this checkout's build cache."""
    builds = {"CARGO_TARGET_DIR": str(REPOSITORY / "target"), "MATURIN_PEP517_ARGS": "--profile dev"}
    own = {name: home.env[name] for name in ["HERMES_HOME", "ASMEANT_STATE_DIR"]}
    return {"env": os.environ | builds | own | {"PRE_COMMIT_HOME": str(home.root / "hooks")}, "timeout": 900}


def assert_does_the_main_job(home, binary):
    shutil.copytree(REPOSITORY / "testdata/hermes", home.hermes_home, dirs_exist_ok=True)
    assert "6 Hermes configs" in home.run(binary, "check", status=1).stdout
    home.run(binary, "set", "agent.disabled_toolsets", "tts", "clarify")
    home.run(binary, "fix", "--strict")
    assert home.run(binary, "get", "agent.disabled_toolsets").stdout == "[tts, clarify]\n"


def test_the_wheel_in_a_fresh_environment(home):
    home.run(sys.executable, "-m", "venv", "venv")
    home.run("venv/bin/pip", "install", "--no-index", os.environ["ASMEANT_WHEEL"])
    assert_does_the_main_job(home, "venv/bin/asmeant")


def test_the_crate_archive(home, building):
    home.run("cargo", "package", "--locked", "--no-verify", "--allow-dirty", cwd=REPOSITORY, **building)
    archive = max((REPOSITORY / "target/package").glob("asmeant-*.crate"), key=os.path.getmtime)
    with tarfile.open(archive) as crate:
        crate.extractall(home.root)
    home.run("cargo", "install", "--debug", "--locked", "--root", "cargo", "--path", archive.stem, **building)
    assert_does_the_main_job(home, "cargo/bin/asmeant")


def test_cargo_install_from_git(home, building):
    home.run(
        "cargo",
        "install",
        "--debug",
        "--locked",
        "--root",
        "cargo",
        "--git",
        REPOSITORY.as_uri(),
        "asmeant",
        **building,
    )
    assert_does_the_main_job(home, "cargo/bin/asmeant")


def test_pre_commit_blocks_a_duplicate_key_and_its_fix_hook_repairs_it(home, building):
    repo = home.root / "repo"
    commit_id = home.run("git", "rev-parse", "HEAD", cwd=REPOSITORY, **building).stdout.strip()

    def commit(hook, files, status):
        hooks = f"repos:\n- repo: {REPOSITORY.as_uri()}\n  rev: {commit_id}\n  hooks:\n  - id: {hook}\n"
        for name, text in (files | {".pre-commit-config.yaml": hooks}).items():
            Path(repo, name).parent.mkdir(parents=True, exist_ok=True)
            Path(repo, name).write_text(text)
        home.run("git", "add", "-A", cwd=repo)
        author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        return home.run("git", *author, "commit", "-m", "test", cwd=repo, status=status, **building).stderr

    home.run("git", "init", "repo")
    home.run("pre-commit", "install", cwd=repo, **building)
    assert "Passed" in commit("asmeant", OTHER_YAML, status=0)
    assert "duplicate-key" in commit("asmeant", {"bot/config.yaml": DUPLICATE}, status=1)
    assert "files were modified" in commit("asmeant-fix", {}, status=1)
    assert (repo / "bot/config.yaml").read_text() == "agent:\n  disabled_toolsets: [tts]\n"
    assert "Passed" in commit("asmeant", {}, status=0)
    assert "Skipped" in commit("asmeant", {"bot/skills/a/assets/chart.yaml": DUPLICATE}, status=0)
    assert "syntax" in commit("asmeant", {"bot/cron/jobs.json": '{"jobs": [,]}'}, status=1)
