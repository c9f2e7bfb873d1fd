"""Times asmeant beside ryl, yq and a bare parse in one run, and prints Markdown tables. See docs/performance.md."""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench_history import write_history
from bench_lsp import change_latencies

Command = Sequence[str | Path]
RYL_CHECK = ["check", "--no-cache", "--enable", "key-duplicates"]
SILENCE = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
# All that the programs get, so that nothing in the user's own environment bears on the figures.
ENVIRONMENT: dict[str, str] = {}
# Enough of them to outlast a busy second of the machine.
SHORT_RUNS = 2000
FORMATS = ["rich", "short", "json", "sarif", "github"]


@dataclass
class Timing:
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.2f} ms, {self.mebibytes:.0f} MiB"


def run(command: Command) -> float:
    """Wall time without a shell. Exit status 1 only means that there are findings."""
    started = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(command[0], tuple(command), ENVIRONMENT, file_actions=SILENCE), 0)
    seconds = time.perf_counter() - started
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{command[:4]} could not run")
    return seconds


def peak_mebibytes(command: Command) -> float:
    """By GNU time, since a child of this process would start out with this process's peak."""
    done = subprocess.run(
        ["time", "-f", "%M", *command], env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
    )
    return int(done.stderr.splitlines()[-1]) / 1024


def race(commands: Sequence[Command], rounds: int, prepare: Callable[[], object] = lambda: None) -> list[Timing]:
    """The median of each command. They take turns, so that a slow moment of the machine hits all alike."""

    def prepared(measure: Callable[[Command], float], command: Command) -> float:
        prepare()
        return measure(command)

    peaks = [prepared(peak_mebibytes, command) for command in commands]
    samples = [[prepared(run, command) for command in commands] for _ in range(rounds)]
    return [
        Timing(statistics.median(times), peak) for times, peak in zip(zip(*samples, strict=True), peaks, strict=True)
    ]


def write(path: str, text: str) -> Path:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return Path(path)


def nearest(configs: list[str], size: int) -> str:
    return min(configs, key=lambda text: abs(len(text.encode()) - size))


def large_config(size: int) -> str:
    server = (
        "  server-{0}:\n    # Serves team {0}.\n    command: npx\n    args: [-y, 'demo-mcp@1.{0}']\n"
        "    env:\n      TEAM_TOKEN: ${{TOKEN_{0}}}\n    timeout: 120\n    enabled: true\n"
    )
    return "_config_version: 33\nmcp_servers:\n" + "".join(map(server.format, range(size // len(server.format(9999)))))


def installed(program: str | Path) -> Path:
    """A copy, written as pip writes it. How a program got into the page cache shows in its start-up time."""
    original = Path(shutil.which(program) or sys.exit(f"{program} is not installed"))
    copy = Path("bin", original.name).resolve()
    copy.parent.mkdir(exist_ok=True)
    copy.unlink(missing_ok=True)
    with original.open("rb") as source, copy.open("wb") as target:
        shutil.copyfileobj(source, target, 1 << 20)
    copy.chmod(0o755)
    return copy


def evict(program: Path) -> None:
    """The next run reads the program back from the disk, as the first one after a restart does."""
    with program.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def against_peers(binary: Path, bare: Path, configs: list[str]) -> Iterator[str]:
    yield "| Work | asmeant | Peer | Times as fast | Bare parse |\n|---|---|---|---|---|"
    binary, bare, ryl, yq = installed(binary), installed(bare), installed("ryl"), installed("yq")
    one = write("one/profiles/a/config.yaml", nearest(configs, 15_000))
    drawn = random.Random(1).choices(configs, k=1000)
    many = [write(f"many/profiles/p{number}/config.yaml", text) for number, text in enumerate(drawn)]
    large = write("large/config.yaml", large_config(5_000_000))
    # Writing these out would otherwise compete with the runs.
    os.sync()

    def check(name: str, ours: Command, theirs: Command, files: Command, rounds: int) -> tuple[float, str]:
        rival: Command = [ryl, *RYL_CHECK, *theirs]
        own, peer = race([[binary, "check", *ours], rival], rounds)
        floor, _ = race([[bare, *files], rival], rounds)
        ratio = peer.seconds / own.seconds
        return ratio, f"| {name} | {own} | ryl: {peer} | {ratio:.2f} | {floor} |"

    def check_one(name: str, path: Path, rounds: int = 300) -> tuple[float, str]:
        return check(name, [path], [path], [path], rounds)

    yield check_one("`check`, one 15 KB config", one, SHORT_RUNS)[1]
    alike = [text for text in configs if 10_000 <= len(text.encode()) <= 20_000]
    name = f"`check`, the worst of {len(alike)} configs of 10 to 20 KB"
    yield min(check_one(name, write("each/.hermes/config.yaml", text)) for text in alike)[1]
    yield check("`check --format short`, 1,000 configs", ["--format", "short", "many"], ["many"], many, 20)[1]
    yield check_one("`check`, one 5 MB config", large, 20)[1]
    text = one.read_text()
    edits: list[Command] = [
        [binary, "set", "-f", one, "agent.max_turns", "77"],
        [yq, "-i", ".agent.max_turns = 77", one],
    ]
    own, peer = race(edits, 300, lambda: one.write_text(text))
    yield f"| `set`, one 15 KB config | {own} | yq: {peer} | {peer.seconds / own.seconds:.2f} | |"
    one.write_text(text)
    for program in (binary, bare, ryl):
        evict(program)
    yield check_one("`check`, one 15 KB config, with the programs read back from disk", one, SHORT_RUNS)[1]
    dense = large_config(58_000) + faulty_config(60)
    for name, text in [("a real 60 KB config", nearest(configs, 60_000)), ("a dense one with 60 findings", dense)]:
        latency = statistics.median(change_latencies(binary, text, 300))
        yield f"| Language server, change to diagnostics, {name} | {latency * 1000:.2f} ms | | | |"


def faulty_config(findings: int) -> str:
    """Three faults that `fix` repairs, in turn, each in an entry of one large mapping."""
    faults = ["    p{0}: '[\"a\"]'\n", "    p{0}: [a]\n    p{0}: []\n", "    p{0}:\n      '0': a\n"]
    entries = (faults[number % 3].format(number) for number in range(findings))
    return "skills:\n  platform_disabled:\n" + "".join(entries)


def declarations(count: int) -> str:
    rng, words = random.Random(2), [f"{verb}{number}" for verb in ("list", "page", "file") for number in range(300)]
    schema = {"type": "object", "properties": {"n": {"type": "integer", "description": "Defaults to 10."}}}
    tools = [
        {"name": f"tool_{number}", "description": " ".join(rng.choices(words, k=40)), "inputSchema": schema}
        for number in range(count)
    ]
    return json.dumps({"tools": tools})


def growth(binary: Path, configs: list[str]) -> Iterator[str]:
    yield "| Work | A tenth | Full size | Ratio |\n|---|---|---|---|"

    def row(name: str, size: int, arguments: Command, build: Callable[[int], object], writes: bool = False) -> str:
        def measure(count: int) -> Timing:
            shutil.rmtree(".hermes", ignore_errors=True)
            build(count)
            return race([[binary, *arguments]], 5, lambda: writes and build(count))[0]

        small, full = measure(size // 10), measure(size)
        return f"| {name} | {small} | {full} | {full.seconds / small.seconds:.1f} |"

    def faulty(count: int) -> None:
        write(".hermes/config.yaml", faulty_config(count))

    def wide(count: int) -> None:
        write(".hermes/config.yaml", "".join(f"KEY_{number}: {number}\n" for number in range(count)))

    def profiles(count: int) -> None:
        for number in range(count):
            write(f".hermes/profiles/p{number}/config.yaml", nearest(configs, 15_000) + "disabled_toolsets: [tts]\n")

    add: Command = ["add", "toolsets", "kanban", "--all-profiles"]

    def edited(count: int) -> None:
        profiles(count)
        run([binary, *add])

    def history(count: int) -> None:
        write(".hermes/config.yaml", "")
        write_history(Path(".hermes/state.db"), count)

    def skills(count: int) -> None:
        profiles(6)
        for number in range(count):
            home = f".hermes/profiles/p{number % 6}"
            write(f"{home}/.env", "OPENROUTER_API_KEY=sk-or-v1-0123456789abcdef\n")
            text = f"---\nname: skill-{number}\ndescription: Does task {number}.\n---\n" + "Take one step.\n" * 200
            write(f"{home}/skills/group-{number % 60}/skill-{number}/SKILL.md", text)

    def live_profiles(count: int) -> None:
        profiles(count)
        for number in range(count):
            write(f".hermes/profiles/p{number}/.env", f"TELEGRAM_BOT_TOKEN={7000000000 + number}:{'A' * 35}\n")

    def servers(size: int) -> None:
        write(".hermes/config.yaml", large_config(size))
        write(".hermes/profiles/other/config.yaml", large_config(size).replace("120", "90"))

    for name in FORMATS:
        yield row(f"`check --format {name}`, 100,000 findings", 100_000, ["check", "--format", name], faulty)
    yield row("`fix`, 100,000 findings", 100_000, ["fix"], faulty, writes=True)
    yield row("`check`, 100,000 keys", 100_000, ["check"], wide)
    yield row("`set`, 100,000 keys", 100_000, ["set", "KEY_5", "x"], wide, writes=True)
    yield row("`fix`, 100 profiles", 100, ["fix"], profiles, writes=True)
    yield row("`add --all-profiles`, 100 profiles", 100, add, profiles, writes=True)
    yield row("`undo`, 100 profiles", 100, ["undo"], edited, writes=True)
    yield row("`check`, 1,000 live profiles", 1000, ["check"], live_profiles)
    yield row("`check`, six profiles with 600 skills", 600, ["check"], skills)
    yield row("`skills`, six profiles with 600 skills", 600, ["skills", "--all-profiles"], skills)
    yield row("`show`, 500 KB", 500_000, ["show"], servers)
    yield row("`diff`, two of 500 KB", 500_000, ["diff", "-p", "default,other"], servers)
    yield row("`tools`, 1,000,000 messages", 1_000_000, ["tools"], history)
    yield row(
        "`audit`, 1,000 tools", 1000, ["audit", "tools.json"], lambda count: write("tools.json", declarations(count))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the asmeant binary of the wheel")
    parser.add_argument("bare", type=Path, help="examples/bare_parse, built the same way")
    parser.add_argument("configs", type=Path, help="a folder of real Hermes configs, *.yaml")
    parser.add_argument("--only", choices=["peers", "growth"])
    args = parser.parse_args()
    binary, bare = args.binary.resolve(), args.bare.resolve()
    configs = [path.read_text() for path in sorted(args.configs.glob("*.yaml"))]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        ENVIRONMENT.update(HOME=folder, HERMES_HOME=f"{folder}/.hermes", ASMEANT_STATE_DIR=f"{folder}/state")
        tables = {"peers": against_peers(binary, bare, configs), "growth": growth(binary, configs)}
        for name in [args.only] if args.only else tables:
            print()
            for line in tables[name]:
                print(line, flush=True)


if __name__ == "__main__":
    main()
