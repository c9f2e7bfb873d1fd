"""Headless Neovim, with the set-up that docs/editors.md gives."""

import json
import re

import pytest
from conftest import REPOSITORY

PRELUDE = """
local function await(condition)
  assert(vim.wait(20000, condition, 10), "Neovim waited in vain")
end
local function lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, true)
end
local function act(kind)
  vim.lsp.buf.code_action({ context = { only = { kind } }, apply = true })
  await(function() return #vim.diagnostic.get(0) == 0 end)
end
vim.cmd.edit(vim.env.HERMES_HOME .. "/config.yaml")
await(function() return vim.bo.omnifunc ~= "" end)
"""

BEFORE_FAULT = "agent: {system_prompt: 你好😀, disabled_toolsets: "
FAULT = "'[\"tts\"]'"


def neovim(home, script):
    """Opens the config, runs a Lua script, and returns what that returns."""
    [set_up] = re.findall(r"```lua\n(.*?)```", (REPOSITORY / "docs/editors.md").read_text(), re.DOTALL)
    (home.root / "init.lua").write_text(set_up)
    (home.root / "test.lua").write_text(f"{PRELUDE}\nio.write(vim.json.encode((function() {script} end)()))")
    return json.loads(home.run("nvim", "--headless", "-n", "-u", "init.lua", "-l", "test.lua", timeout=50).stdout)


@pytest.mark.parametrize(("bom", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_diagnostic_stands_at_its_column_and_its_quick_fix_applies(home, bom, ending):
    text = f"{bom}{BEFORE_FAULT}{FAULT}}}  # 注{ending}model: large{ending}"
    home.config.write_bytes(text.encode())
    [found] = neovim(
        home,
        """
        await(function() return #vim.diagnostic.get(0) > 0 end)
        local found = vim.diagnostic.get(0)
        vim.api.nvim_win_set_cursor(0, { 1, found[1].col })
        act("quickfix")
        vim.cmd.write("fixed.yaml")
        return found
        """,
    )
    start = len(BEFORE_FAULT.encode())
    assert (found["code"], found["lnum"]) == ("stringified-collection", 0)
    assert (found["col"], found["end_col"]) == (start, start + len(FAULT))
    assert (home.root / "fixed.yaml").read_bytes() == text.replace(FAULT, "[tts]").encode()
    assert home.config.read_bytes() == text.encode()


def test_fix_all_mends_several_places(home):
    home.config.write_text('timezone: UTC\nsecurity:\n  allow_lazy_installs: "false"\ntimezone: UTC\n')
    script = """
        await(function() return #vim.diagnostic.get(0) == 2 end)
        act("source.fixAll")
        return lines()
    """
    assert neovim(home, script) == ["timezone: UTC", "security:", "  allow_lazy_installs: false"]


def test_hover_opens_a_window_with_the_default(home):
    home.config.write_text("approvals:\n  mode: manual\n")
    script = """
        vim.api.nvim_win_set_cursor(0, { 2, 3 })
        vim.lsp.buf.hover()
        await(function() return vim.b.lsp_floating_preview ~= nil end)
        return vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), 0, -1, true)
    """
    assert '- Default: "smart"' in neovim(home, script)


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("agent: {system_prompt: 你好😀, disabled_toolsets: [brow", "browser"),
        ("approvals: {mode: of", '"off"'),
        ("approv", "approvals:"),
    ],
)
def test_omni_completion_finishes_a_half_typed_line(home, typed, completed):
    home.config.write_text(f"model: large\n{typed}\n")
    script = """
        vim.o.completeopt = "menuone"
        function _G.await_menu()
          await(function() return #vim.fn.complete_info({ "items" }).items > 0 end)
        end
        vim.api.nvim_feedkeys(vim.keycode("GA<C-x><C-o><Cmd>lua await_menu()<CR><C-y><Esc>"), "ntx", false)
        return lines()
    """
    assert neovim(home, script)[1] == re.sub(r"[a-z]+$", completed, typed)
