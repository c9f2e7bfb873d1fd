"""Tests against real programs. `.ci/run` installs those, and names the binary under test in ASMEANT."""

import atexit
import functools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("ASMEANT", REPOSITORY / "target/debug/asmeant")).resolve()
PROGRAMS = Path(sys.executable).parent


class Hermes:
    """A virtual environment with a release of Hermes in it."""

    def __init__(self, folder):
        self.programs = Path(folder).absolute() / "bin"
        self.python = self.programs / "python"
        (package,) = Path(folder).glob("lib/python*/site-packages/hermes_agent*.dist-info")
        self.packages = package.absolute().parent
        self.release = re.search(r"-(\d+\.\d+\.\d+)", package.name)[1]

    def since(self, release):
        return [*map(int, self.release.split("."))] >= [*map(int, release.split("."))]


OLDEST = Hermes(PROGRAMS.parent)
# The virtual environments of the releases that judge the catalogue and the model.
JUDGES = [Hermes(folder) for folder in os.environ.get("ASMEANT_TEST_HERMES", str(PROGRAMS.parent)).split(os.pathsep)]


@functools.cache
def path_without_browsers():
    """The folders of PATH. Hermes sends its browser tools if it finds one there, and the sizes would differ."""
    browsers = {"chrome", "chromium", "chromium-browser", "google-chrome"}
    folders = []
    for folder in map(Path, os.get_exec_path()):
        if any((folder / browser).exists() for browser in browsers):
            programs = [program for program in folder.iterdir() if program.name not in browsers]
            folder = Path(tempfile.mkdtemp())
            atexit.register(shutil.rmtree, folder)
            for program in programs:
                (folder / program.name).symlink_to(program)
        folders.append(str(folder))
    return folders


class Home:
    """A scratch home with a Hermes install. Hermes always runs without a network."""

    def __init__(self, root, judge=OLDEST):
        self.root = root
        self.judge = judge
        self.hermes_home = root / ".hermes"
        self.hermes_home.mkdir(parents=True)
        self.config = self.hermes_home / "config.yaml"
        self.env = {
            "PATH": os.pathsep.join([str(BINARY.parent), str(judge.programs), str(PROGRAMS), *path_without_browsers()]),
            "HOME": str(root),
            "HERMES_HOME": str(self.hermes_home),
            "HERMES_DISABLE_LAZY_INSTALLS": "1",
            "ASMEANT_STATE_DIR": str(root / "state"),
            "ASMEANT_HERMES_VERSION": judge.release,
            "LANG": "C.UTF-8",
        }
        # For a wheel that lacks its plugins' manifests, as that of 0.20.0 does.
        if plugins := os.environ.get("ASMEANT_TEST_PLUGINS"):
            self.env["HERMES_BUNDLED_PLUGINS"] = plugins

    def run(self, *command, status=0, offline=False, **options):
        """Runs a program in this home, and asserts its exit status unless that is None."""
        command = [*(["unshare", "-n"] if offline else []), *map(str, command)]
        options = {"cwd": self.root, "env": self.env, "timeout": 300} | options
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def asmeant(self, *args, **options):
        return self.run(BINARY, *args, **options)

    def findings(self, *args):
        return json.loads(self.asmeant("check", "--format", "json", *args, status=None).stdout)["diagnostics"]

    def hermes(self, *args):
        return self.run(self.judge.programs / "hermes", *args, offline=True)

    def python(self, code, **options):
        """Runs code that may import Hermes, and returns the JSON on the last line that it prints."""
        return json.loads(self.run(self.judge.python, "-c", code, offline=True, **options).stdout.splitlines()[-1])

    def tool_bytes(self, *profile):
        return json.loads(self.hermes(*profile, "prompt-size", "--json").stdout)["tools"]["json_bytes"]


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


@pytest.fixture(scope="session", params=JUDGES, ids=lambda judge: judge.release)
def judge(request):
    return request.param


@pytest.fixture
def judged_home(tmp_path, judge):
    """A home for each release that judges."""
    return Home(tmp_path, judge)
