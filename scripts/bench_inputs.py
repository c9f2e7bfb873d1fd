"""The generated inputs of the benchmark."""

import json
import random
from pathlib import Path


def write(path: str, text: str) -> Path:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return Path(path)


def repeated(head: str, entry: str, size: int) -> str:
    """A config of about `size` bytes, in which `entry` is repeated with a number of its own."""
    count = size // len(entry.format(size // len(entry)))
    return "_config_version: 33\n" + head + "".join(map(entry.format, range(count)))


def many_servers(size: int) -> str:
    server = (
        "  server-{0}:\n    # Serves team {0}.\n    command: npx\n    args: [-y, 'demo-mcp@1.{0}']\n"
        "    env:\n      TEAM_TOKEN: ${{TOKEN_{0}}}\n    timeout: 120\n    enabled: true\n"
    )
    return repeated("mcp_servers:\n", server, size)


def many_models(size: int) -> str:
    head = "custom_providers:\n- name: local\n  base_url: http://localhost:8000/v1\n  models:\n"
    return repeated(head, "    model-{0}:\n      context_length: 131072\n", size)


def long_list(size: int) -> str:
    return repeated("skills:\n  disabled:\n", "    - some-skill-{0}\n", size)


LARGE_SHAPES = {"MCP servers": many_servers, "one provider's models": many_models, "one list": long_list}


def faulty_config(findings: int) -> str:
    """Three faults that `fix` repairs, in turn, each in an entry of one large mapping."""
    faults = ["    p{0}: '[\"a\"]'\n", "    p{0}: [a]\n    p{0}: []\n", "    p{0}:\n      '0': a\n"]
    entries = (faults[number % 3].format(number) for number in range(findings))
    return "skills:\n  platform_disabled:\n" + "".join(entries)


def write_skills(install: str, count: int) -> None:
    """Spreads skills over six profiles, and gives each profile a `.env`."""
    for number in range(count):
        home = f"{install}/profiles/p{number % 6}"
        write(f"{home}/.env", "OPENROUTER_API_KEY=sk-or-v1-0123456789abcdef\n")
        text = f"---\nname: skill-{number}\ndescription: Does task {number}.\n---\n" + "Take one step.\n" * 200
        write(f"{home}/skills/group-{number % 60}/skill-{number}/SKILL.md", text)


def declarations(count: int) -> str:
    rng, words = random.Random(2), [f"{verb}{number}" for verb in ("list", "page", "file") for number in range(300)]
    schema = {"type": "object", "properties": {"n": {"type": "integer", "description": "Defaults to 10."}}}
    tools = [
        {"name": f"tool_{number}", "description": " ".join(rng.choices(words, k=40)), "inputSchema": schema}
        for number in range(count)
    ]
    return json.dumps({"tools": tools})
