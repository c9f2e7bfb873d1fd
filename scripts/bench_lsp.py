"""Times the language server from a change to its diagnostics.

Usage: python scripts/bench_lsp.py target/release/asmeant CONFIG
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import IO, Any


def change_latencies(binary: Path, text: str, changes: int) -> list[float]:
    """Seconds from each didChange to its publishDiagnostics, with `text` open as a Hermes config.

    Each change types one character into a comment above the text, and the server checks the whole file again.
    """
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            [binary.resolve(), "lsp"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"HOME": home, "HERMES_HOME": home},
        ) as server,
    ):
        assert server.stdin and server.stdout
        uri = (Path(home) / "config.yaml").as_uri()
        _send(server.stdin, id=1, method="initialize", params={"processId": None, "rootUri": None, "capabilities": {}})
        _send(server.stdin, method="initialized", params={})
        document = {"uri": uri, "languageId": "yaml", "version": 0, "text": "# \n" + text.removeprefix("\ufeff")}
        _send(server.stdin, method="textDocument/didOpen", params={"textDocument": document})
        _await_diagnostics(server.stdout, 0)

        place = {"line": 0, "character": 2}
        typed = [{"range": {"start": place, "end": place}, "text": "x"}]
        latencies = []
        for version in range(1, changes + 1):
            params = {"textDocument": {"uri": uri, "version": version}, "contentChanges": typed}
            start = time.perf_counter()
            _send(server.stdin, method="textDocument/didChange", params=params)
            latencies.append(_await_diagnostics(server.stdout, version) - start)

        _send(server.stdin, id=2, method="shutdown")
        _send(server.stdin, method="exit")
        server.communicate()
    return latencies


def _send(stream: IO[bytes], **message: Any) -> None:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    stream.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    stream.flush()


def _await_diagnostics(stream: IO[bytes], version: int) -> float:
    """The time at which the diagnostics of a version have arrived in full."""
    while header := stream.readline():
        stream.readline()
        body = stream.read(int(header.removeprefix(b"Content-Length:")))
        arrived = time.perf_counter()
        message = json.loads(body)
        if message.get("method") == "textDocument/publishDiagnostics" and message["params"].get("version") == version:
            return arrived
    raise RuntimeError("the server ended before it sent the diagnostics")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the language server from a change to its diagnostics.")
    parser.add_argument("binary", type=Path)
    parser.add_argument("config", type=Path)
    args = parser.parse_args()
    content = args.config.read_bytes()
    latencies = [seconds * 1000 for seconds in change_latencies(args.binary, content.decode(), 500)]
    median, slow = statistics.median(latencies), statistics.quantiles(latencies, n=20)[-1]
    print(f"{len(content)} bytes: median {median:.2f} ms, 95th percentile {slow:.2f} ms")


if __name__ == "__main__":
    main()
