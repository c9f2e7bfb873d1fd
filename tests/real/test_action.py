"""The shell steps of action.yml, run as GitHub's runner would run them."""

import re
import shutil
import subprocess
from urllib.parse import unquote

import pytest
from conftest import BINARY, REPOSITORY

import yaml

ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_text())
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"] if "run" in step}
DEFAULTS = {name: spec["default"] for name, spec in ACTION["inputs"].items()}

SOUND = "_config_version: 33\nagent:\n  max_turns: 60\n"
DUPLICATE = SOUND + "  max_turns: 90\n"
UNKNOWN_KEY = SOUND + "  made_up_by_a_plugin: 1\n"


class Job:
    """A job with an empty workspace, in which the binary under test lies where the action builds and restores its own."""

    def __init__(self, root):
        self.root = root
        self.workspace = root / "work space"
        self.source = root / "the action"
        self.temp = root / "runner temp"
        self.output = root / "output"
        self.built = self.temp / "asmeant/bin/asmeant"
        for folder in [self.workspace, self.source, self.built.parent]:
            folder.mkdir(parents=True)
        self.built.symlink_to(BINARY)

    def write(self, files, folder=None):
        for name, text in files.items():
            path = (folder or self.workspace) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)

    def run(self, step_id, inputs=None, status=0, search_path="/usr/bin:/bin"):
        step, inputs = STEPS[step_id], inputs or {}
        assert step["shell"] == "bash" and inputs.keys() <= DEFAULTS.keys()
        context = {f"inputs.{name}": value for name, value in (DEFAULTS | inputs).items()}
        context["github.action_path"] = self.source
        env = {name: context[re.fullmatch(r"\$\{\{ (\S+) \}\}", value)[1]] for name, value in step["env"].items()}
        env |= {"PATH": search_path, "HOME": self.root, "GITHUB_OUTPUT": self.output}
        env |= {"RUNNER_TEMP": self.temp, "RUNNER_OS": "Linux", "RUNNER_ARCH": "X64"}
        script = self.root / "step.sh"
        script.write_text(step["run"])
        self.output.write_text("")
        command = [shutil.which("bash"), "--noprofile", "--norc", "-eo", "pipefail", script]
        done = subprocess.run(command, cwd=self.workspace, env=env, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def annotations(self, inputs=None, status=1):
        """The severity, file, line and rule of each."""
        pattern = r"^::(\w+) file=([^,]*),line=(\d+),.*?title=asmeant \((.*?)\)::"
        found = re.findall(pattern, self.run("check", inputs, status).stdout, re.MULTILINE)
        return sorted((severity, unquote(file), int(line), rule) for severity, file, line, rule in found)


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


def duplicate_in(file):
    return ("error", file, 4, "duplicate-key")


def test_no_expression_is_pasted_into_a_script():
    assert [name for name, step in STEPS.items() if "${{" in step["run"]] == []


@pytest.mark.parametrize("inputs", [{}, {"paths": ""}, {"paths": " \n\n"}])
def test_the_whole_repository_is_checked_by_default(job, inputs):
    job.write({"my bots/a, b/config.yaml": DUPLICATE, "sound/config.yaml": SOUND})
    assert job.annotations(inputs) == [duplicate_in("my bots/a, b/config.yaml")]


def test_a_sound_repository_passes(job):
    job.write({"my bots/config.yaml": SOUND})
    assert job.annotations(status=0) == []


def test_each_line_is_one_path_and_no_code(job):
    chosen = ["my bots/config.yaml", "--strict/config.yaml", "$(touch ran); '\"*/config.yaml"]
    job.write(dict.fromkeys([*chosen, "my/config.yaml", "bots/config.yaml"], DUPLICATE))
    paths = f"my bots\n\n  --strict  \n{chosen[2]}\n"
    assert job.annotations({"paths": paths}) == sorted(map(duplicate_in, chosen))
    assert not (job.workspace / "ran").exists()


@pytest.mark.parametrize("checkout", [".", "my repo"])
@pytest.mark.parametrize(
    "path", [".", "./my bots/", "{root}", "{root}/my bots/config.yaml", "other/../my bots", "my bots//config.yaml"]
)
def test_annotations_start_from_the_root_of_the_repository(job, checkout, path):
    root = job.workspace / checkout
    job.write({"my bots/config.yaml": DUPLICATE, "other/config.yaml": SOUND}, root)
    inputs = {"checkout": checkout, "paths": path.format(root=root)}
    assert job.annotations(inputs) == [duplicate_in("my bots/config.yaml")]


def test_strict_fails_on_a_warning_and_quiet_hides_it(job):
    job.write({"config.yaml": UNKNOWN_KEY})
    warning = ("warning", "config.yaml", 4, "unknown-key")
    assert job.annotations(status=0) == [warning]
    assert job.annotations({"strict": "true"}) == [warning]
    assert job.annotations({"quiet": "true"}, status=0) == []
    assert "::error::The input 'strict' takes true or false" in job.run("check", {"strict": "yes"}, status=2).stdout


def test_the_release_is_passed_on(job):
    job.write({"config.yaml": SOUND})
    for release in ["0.19.0", "0.22.2"]:
        done = job.run("check", {"hermes-version": release})
        assert release in done.stdout + done.stderr


def test_a_path_that_is_not_there_fails_the_step(job):
    job.write({"config.yaml": SOUND})
    assert "no such/config.yaml" in job.run("check", {"paths": "no such/config.yaml"}, status=2).stderr


def test_an_installed_binary_is_used(job):
    job.write({"config.yaml": DUPLICATE})
    installed = job.built.rename(job.temp / "my asmeant")
    assert job.annotations({"binary": str(installed)}) == [duplicate_in("config.yaml")]


def test_the_cache_key_follows_the_source_and_not_its_builds(job):
    def key_with(files):
        job.write(files, job.source)
        job.run("source")
        return re.fullmatch(r"key=(asmeant-Linux-X64-[0-9a-f]{40})\n", job.output.read_text())[1]

    first = key_with({"Cargo.toml": "a", "rules/some keys.toml": "b"})
    assert key_with({"target/debug/asmeant": "c"}) == first
    assert key_with({"rules/some keys.toml": "c"}) != first


def test_a_runner_without_rust_is_told_what_to_do(job):
    assert "::error::Building asmeant needs Rust" in job.run("build", status=2, search_path=str(job.temp)).stdout
