"""`audit` on the declarations of the real Hermes."""

import json

EXPORT = """
import json, model_tools
from tools.registry import registry
for entry in registry._tools.values():
    entry.check_fn = None
tools = registry.get_definitions(set(registry._tools)) + model_tools.get_tool_definitions(None, None, True, True)
print(json.dumps(list({tool["function"]["name"]: tool for tool in tools}.values())))
"""


def test_the_declarations_of_hermes(home):
    tools = home.python(EXPORT)

    def audit(**style):
        (home.root / "tools.json").write_text(json.dumps(tools, **style), encoding="utf-8")
        return json.loads(home.asmeant("audit", "tools.json", "--format", "json").stdout)

    report = audit(indent="\t", ensure_ascii=False)
    assert [tool["name"] for tool in report["tools"]] == [tool["function"]["name"] for tool in tools]
    assert len(tools) == 79

    found = {}
    for finding in report["diagnostics"]:
        found.setdefault(finding["rule"], set()).add(finding["key"])
    long, defaults = found.pop("long-description"), found.pop("default-in-prose")
    assert {"delegate_task", "session_search", "execute_code"} <= long
    assert {"terminal.timeout", "computer_use.button", "yb_send_dm.media_files.is_voice"} <= defaults
    # These defaults are worked out, or hold for one action only.
    assert not defaults & {"terminal.workdir", "kanban_show.task_id", "skill_manage.file_path", "process.offset"}
    assert found == {
        "call-example": {"session_search"},
        "enum-in-prose": {"cronjob.action"},
        "required-with-default": {"patch.mode"},
    }

    minified = audit(separators=(",", ":"))
    assert minified["tools"] == report["tools"]
    assert [it["message"] for it in minified["diagnostics"]] == [it["message"] for it in report["diagnostics"]]
    text = (home.root / "tools.json").read_text(encoding="utf-8")
    marked = {it["key"]: text[it["column"] - 1 : it["end_column"] - 1] for it in minified["diagnostics"]}
    assert marked["terminal.timeout"] == "default: 180"


def test_lean_changes_only_words_defaults_and_values(judged_home):
    def skeleton(value):
        if isinstance(value, list):
            return [skeleton(item) for item in value]
        if not isinstance(value, dict):
            return value
        # A mapping under one of these names is a parameter that is called so.
        words = ("description", "default", "enum")
        return {key: skeleton(item) for key, item in value.items() if key not in words or isinstance(item, dict)}

    tools = judged_home.python(EXPORT)
    (judged_home.root / "tools.json").write_text(json.dumps(tools), encoding="utf-8")
    done = judged_home.asmeant("audit", "tools.json", "--lean")
    assert skeleton(json.loads(done.stdout)) == skeleton(tools)
    assert int(done.stderr.splitlines()[-1].split()[1]) > 0
    assert "Defaults to 'running', which" in done.stdout
    # The description lists some schedules, which are not all.
    assert '["30m"' not in done.stdout
