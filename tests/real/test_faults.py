"""Writes under real failures: system calls that fail or kill (strace), a full disk, a bind mount, little memory."""

import os
import re
import resource
import stat
import struct
import subprocess
import time
from collections import Counter

import pytest
from conftest import BINARY

OLD, NEW = "# Mine\nmodel: old-and-longer\n", "# Mine\nmodel: new\n"
SET = [BINARY, "set", "model", "new", "--all-profiles"]
WRITE_CALLS = "mkdir,openat,flock,write,fsync,fchmod,ftruncate,rename,renameat,renameat2"


@pytest.fixture
def configs(home):
    """Three profiles, of which one has a hard link and so is written in place."""
    paths = [home.config, *(home.hermes_home / f"profiles/{name}/config.yaml" for name in ["linked", "work"])]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(OLD)
        path.chmod(0o600)
    (home.root / "link").hardlink_to(paths[1])
    return paths


def traced(home, *options):
    # On one core the run has one thread, and so makes its calls in the same order each time.
    core = ["taskset", "-c", min(os.sched_getaffinity(0))]
    return home.run(*core, "strace", "-o", "trace", "-y", "-e", f"trace={WRITE_CALLS}", *options, *SET, status=None)


def write_steps(home, configs):
    """Each system call of a whole write, as its name and how many of that name it makes so far."""
    # The first run of all creates the state folder, and so makes other calls.
    home.asmeant("history")
    assert traced(home).returncode == 0
    home.asmeant("undo")
    counts, steps = Counter(), []
    for line in (home.root / "trace").read_text().splitlines():
        if call := re.match(r"\w+", line):
            counts[call[0]] += 1
            if re.search(r"/state|\.hermes", line) and not re.match(r"write\([12]<", line):
                steps.append((call[0], counts[call[0]]))
    assert sum(name == "fsync" for name, _ in steps) >= 2 + 2 * len(configs)
    return steps


def leftovers(home):
    return list(home.hermes_home.rglob(".asmeant-*"))


def test_a_failure_at_any_step_leaves_every_file_as_it_was(home, configs):
    failed = 0
    for name, number in write_steps(home, configs):
        done = traced(home, "-e", f"inject={name}:error=EIO:when={number}")
        assert done.returncode in (0, 1, 2), (name, number, done.stderr)
        assert [path.read_text() for path in configs] == [OLD if done.returncode else NEW] * 3, (name, number)
        assert leftovers(home) == []
        failed += done.returncode != 0
        if done.returncode == 0:
            home.asmeant("undo")
    assert failed >= 25


def test_a_kill_at_any_step_is_put_right_by_the_next_run(home, configs):
    mixed = 0
    for name, number in write_steps(home, configs):
        assert traced(home, "-e", f"inject={name}:signal=KILL:when={number}").returncode != 0
        mixed += len({path.read_text() for path in configs}) > 1
        assert all(stat.S_IMODE(path.stat().st_mode) == 0o600 for path in leftovers(home))
        home.asmeant("history")
        texts = {path.read_text() for path in configs}
        assert texts in ({OLD}, {NEW}) and leftovers(home) == [], (name, number)
        if texts == {NEW}:
            home.asmeant("undo")
    assert mixed > 0


# The third sync is that of the temporary file. Its mode is set after the last look at the real file, before the rename.
@pytest.mark.parametrize("step", ["fsync:when=3", "fchmod:when=1"])
def test_a_change_by_another_program_before_the_rename_is_kept(home, step):
    home.config.write_text(OLD)
    # The run stops at that step until it is told to go on.
    command = ["strace", "-o", "trace", "-e", f"inject={step}:signal=STOP", *map(str, SET)]
    with subprocess.Popen(command, env=home.env, cwd=home.root, stdout=subprocess.DEVNULL) as run:
        while "stopped by SIGSTOP" not in ((home.root / "trace").read_text() if (home.root / "trace").exists() else ""):
            assert run.poll() is None
            time.sleep(0.01)
        home.config.write_text(OLD + "timezone: UTC\n")
        home.run("pkill", "-CONT", "-P", run.pid)
    assert run.returncode == 0
    assert home.config.read_text() == NEW + "timezone: UTC\n"


def test_a_file_system_without_exchange_gets_a_plain_rename(home, configs):
    assert traced(home, "-e", "inject=renameat2:error=EINVAL").returncode == 0
    assert [path.read_text() for path in configs] == [NEW] * 3 and leftovers(home) == []


def test_a_sync_that_is_not_supported_is_followed_by_an_ordinary_one(home, configs):
    # As on macOS with SMB, where each F_FULLFSYNC fails and the fsync after it works.
    assert traced(home, "-e", "inject=fsync:error=EOPNOTSUPP:when=1+2").returncode == 0
    assert [path.read_text() for path in configs] == [NEW] * 3


def test_deep_folders_take_a_fixed_number_of_system_calls_each(home):
    depth = 200
    for level in range(depth):
        folder = home.root.joinpath("deep", *["d"] * level)
        folder.mkdir()
        (folder / "config.yaml").write_text("a: 1\n")
    home.run("strace", "-f", "-o", "trace", "-e", "trace=%file", BINARY, "check", "deep")
    assert depth < (home.root / "trace").read_text().count("deep") < 20 * depth


def test_a_file_does_not_gain_the_default_access_list_of_its_folder(home):
    home.config.write_text(OLD)
    # As the kernel stores `u::rw-,u:65534:r--,g::---,m::r--,o::---`.
    entries = [(1, 6, -1), (2, 4, 65534), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    access_list = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    os.setxattr(home.hermes_home, "system.posix_acl_default", access_list)
    home.run(*SET)
    assert home.config.read_text() == NEW and "system.posix_acl_access" not in os.listxattr(home.config)


def in_own_mounts(home, script):
    return home.run("unshare", "--mount", "sh", "-ec", script)


def test_a_bind_mounted_file_is_written_in_place(home):
    (home.root / "outside.yaml").write_text(OLD)
    home.config.touch()
    done = in_own_mounts(home, "mount --bind outside.yaml .hermes/config.yaml; asmeant set model new")
    assert "in place" in done.stderr
    assert (home.root / "outside.yaml").read_text() == NEW and leftovers(home) == []


def test_a_full_disk_loses_nothing(home):
    (home.root / "old.yaml").write_text(OLD)
    fill = (
        "mount -t tmpfs -o size=16k none .hermes; cp old.yaml .hermes/config.yaml; cat /dev/zero >.hermes/rest || true"
    )
    done = in_own_mounts(home, f"{fill}; ! asmeant set model new; cat .hermes/config.yaml; ls -A .hermes")
    assert "No space left" in done.stderr.splitlines()[-1]
    assert done.stdout == OLD + "config.yaml\nrest\n"


BOMB = "a0: &a0 x\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
HOSTILE = {
    "aliases expand": lambda: BOMB,
    "256 levels": lambda: "a: " + "[" * 100_000 + "]" * 100_000,
    "64 MiB": lambda: "# filler \n" * (7 << 20),
}


@pytest.mark.parametrize("reason", HOSTILE)
@pytest.mark.parametrize("command", [["check"], ["fix"], ["set", "model", "new"]], ids=" ".join)
def test_hostile_input_is_refused_within_one_gibibyte(home, command, reason):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (3, 3))

    home.config.write_text(HOSTILE[reason]())
    assert reason in home.asmeant(*command, status=2, preexec_fn=limit).stderr
