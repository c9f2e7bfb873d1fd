"""Times asmeant beside its peers and a bare parse in one run, and prints Markdown tables. See docs/performance.md."""

import argparse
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
from bench_inputs import LARGE_SHAPES, declarations, faulty_config, many_servers, write, write_skills
from bench_lsp import change_latencies

Command = Sequence[str | Path]
Prepare = Callable[[], object] | None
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


@dataclass
class Programs:
    released: Path
    from_source: Path
    bare: Path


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


def race(commands: Sequence[Command], rounds: int, prepare: Prepare = None) -> list[Timing]:
    """The median of each command. They take turns, so that a slow moment of the machine hits all alike."""

    def prepared(measure: Callable[[Command], float], command: Command) -> float:
        if prepare:
            prepare()
        return measure(command)

    peaks = [prepared(peak_mebibytes, command) for command in commands]
    samples = [[prepared(run, command) for command in commands] for _ in range(rounds)]
    return [
        Timing(statistics.median(times), peak) for times, peak in zip(zip(*samples, strict=True), peaks, strict=True)
    ]


def nearest(configs: list[str], size: int) -> str:
    return min(configs, key=lambda text: abs(len(text.encode()) - size))


def installed(program: str | Path, folder: str = "bin") -> Path:
    """A copy, written as pip writes it. How a program got into the page cache shows in its start-up time."""
    original = Path(shutil.which(program) or sys.exit(f"{program} is not installed"))
    copy = Path(folder, original.name).resolve()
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


def against_peers(programs: Programs, configs: list[str]) -> Iterator[str]:
    yield "| Work | Peer | Released | Times as fast | From source | Times as fast | Bare parse |"
    yield "|---|---|---|---|---|---|---|"
    builds = [installed(programs.released), installed(programs.from_source, "source")]
    bare, ryl, yq, agnix = installed(programs.bare), installed("ryl"), installed("yq"), installed("agnix")
    text = nearest(configs, 15_000)
    one = write("one/profiles/a/config.yaml", text)
    drawn = random.Random(1).choices(configs, k=1000)
    many = [write(f"many/profiles/p{number}/config.yaml", text) for number, text in enumerate(drawn)]
    large = {name: write(f"{build.__name__}/config.yaml", build(5_000_000)) for name, build in LARGE_SHAPES.items()}
    for number in range(6):
        write(f"home/.hermes/profiles/p{number}/config.yaml", text)
    write_skills("home/.hermes", 600)
    # Writing these out would otherwise compete with the runs.
    os.sync()

    def duel(name: str, ours: Command, rival: Command, rounds: int, prepare: Prepare = None) -> tuple[float, str]:
        """The released binary's ratio, and the row without its last cell."""
        peer, *own = race([rival, *([build, *ours] for build in builds)], rounds, prepare)
        cells = "".join(f" {timing} | {peer.seconds / timing.seconds:.2f} |" for timing in own)
        return peer.seconds / own[0].seconds, f"| {name} | {Path(rival[0]).name}: {peer} |{cells}"

    def check(name: str, path: Path, rounds: int, files: Command = (), options: Command = ()) -> tuple[float, str]:
        rival: Command = [ryl, *RYL_CHECK, path]
        ratio, row = duel(name, ["check", *options, path], rival, rounds)
        floor, _ = race([[bare, *(files or [path])], rival], rounds)
        return ratio, f"{row} {floor} |"

    yield check("`check`, one 15 KB config", one, SHORT_RUNS)[1]
    alike = [text for text in configs if 10_000 <= len(text.encode()) <= 20_000]
    name = f"`check`, the worst of {len(alike)} configs of 10 to 20 KB"
    yield min(check(name, write("each/.hermes/config.yaml", text), 300) for text in alike)[1]
    yield check("`check --format short`, 1,000 configs", Path("many"), 20, many, ["--format", "short"])[1]
    for name, path in large.items():
        yield check(f"`check`, 5 MB of {name}", path, 20)[1]
    name = "`check`, a home of six profiles and 600 skills"
    yield duel(name, ["check", "home/.hermes"], [agnix, "home/.hermes"], 20)[1] + " |"
    ours: Command = ["set", "-f", one, "agent.max_turns", "77"]
    theirs: Command = [yq, "-i", ".agent.max_turns = 77", one]
    yield duel("`set`, one 15 KB config", ours, theirs, 300, lambda: one.write_text(text))[1] + " |"
    one.write_text(text)
    for program in (*builds, bare, ryl):
        evict(program)
    yield check("`check`, one 15 KB config, with the programs read back from disk", one, SHORT_RUNS)[1]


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
        write_skills(".hermes", count)

    def live_profiles(count: int) -> None:
        profiles(count)
        for number in range(count):
            write(f".hermes/profiles/p{number}/.env", f"TELEGRAM_BOT_TOKEN={7000000000 + number}:{'A' * 35}\n")

    def servers(size: int) -> None:
        write(".hermes/config.yaml", many_servers(size))
        write(".hermes/profiles/other/config.yaml", many_servers(size).replace("120", "90"))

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
    texts = [many_servers(size) + faulty_config(size // 1000) for size in (58_000, 580_000)]
    small, full = (statistics.median(change_latencies(binary, text, 100)) * 1000 for text in texts)
    name = "Language server, change to diagnostics, 600 KB with 580 findings"
    yield f"| {name} | {small:.2f} ms | {full:.2f} ms | {full / small:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("released", type=Path, help="asmeant, built as for a release")
    parser.add_argument("from_source", type=Path, help="asmeant, from cargo install")
    parser.add_argument("bare", type=Path, help="examples/bare_parse, built as for a release")
    parser.add_argument("configs", type=Path, help="a folder of real Hermes configs, *.yaml")
    parser.add_argument("--only", choices=["peers", "growth"])
    args = parser.parse_args()
    programs = Programs(*(path.resolve() for path in (args.released, args.from_source, args.bare)))
    configs = [path.read_text() for path in sorted(args.configs.glob("*.yaml"))]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        ENVIRONMENT.update(HOME=folder, HERMES_HOME=f"{folder}/.hermes", ASMEANT_STATE_DIR=f"{folder}/state")
        tables = {"peers": against_peers(programs, configs), "growth": growth(programs.released, configs)}
        for name in [args.only] if args.only else tables:
            print()
            for line in tables[name]:
                print(line, flush=True)


if __name__ == "__main__":
    main()
