"""Writes a large Hermes history for timing `asmeant tools`: `python bench_history.py state.db 1000000`."""

import json
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

# The columns that `tools` reads, in the order in which Hermes 0.19.0 has them, and the index that it relies on.
SCHEMA = """
CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT NOT NULL, started_at REAL NOT NULL);
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, role TEXT NOT NULL, content TEXT,
    tool_call_id TEXT, tool_calls TEXT, tool_name TEXT, timestamp REAL NOT NULL
);
CREATE INDEX idx_messages_session ON messages(session_id, timestamp);
"""
TOOLS = ["terminal", "read_file", "patch", "terminal", "web_search", "search_files", "memory", "skill_view", "todo"]
MESSAGES_A_SESSION = 200
START = 1_767_225_600.0
PERIOD = 180 * 86_400

Row = tuple[str, str, str | None, str | None, str | None, str | None, float]


def rows(messages: int) -> Iterator[Row]:
    """Turns of ten messages: a question, four calls with their results, and an answer."""
    for number in range(messages):
        session, time = f"s{number // MESSAGES_A_SESSION:08}", START + PERIOD * number / messages
        step, call = number % 10, (number - 1) // 2
        tool, call_id = TOOLS[call % len(TOOLS)], f"call_{call:024x}"
        if step in (0, 9):
            yield session, "assistant" if step else "user", "Some words of a turn. " * 8, None, None, None, time
        elif step % 2:
            function = {"name": tool, "arguments": json.dumps({"path": f"src/module_{call}.py", "limit": 200})}
            request = {"id": call_id, "call_id": call_id, "type": "function", "function": function}
            yield session, "assistant", None, None, json.dumps([request]), None, time
        else:
            yield session, "tool", "A line of a result.\n" * 25, call_id, None, tool, time


def write_history(path: Path, messages: int) -> None:
    """Creates the database at `path`, which must not exist, with this many messages over 180 days."""
    with closing(sqlite3.connect(path)) as database:
        database.executescript(SCHEMA)
        with database:
            database.executemany("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", rows(messages))
            database.execute("INSERT INTO sessions SELECT session_id, 'cli', min(timestamp) FROM messages GROUP BY 1")
        database.execute("PRAGMA journal_mode = WAL")


if __name__ == "__main__":
    write_history(Path(sys.argv[1]), int(sys.argv[2]))
