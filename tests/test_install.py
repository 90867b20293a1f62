import json
import shutil
import subprocess
import sys
import tomllib

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from memrepo.hosts.install import command_hosts, json_text
from tests.tools import snapshot, wait_for

THEIR_HOOKS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}], "PreCompact": []}}
SETTINGS = [
    None,
    "{}",
    "{\n}\n",
    '{"hooks":{},"mcpServers":{}}\n',
    json.dumps({"model": "opus", **THEIR_HOOKS, "mcpServers": {"docs": {"command": "x"}}}, indent=4),
    "\ufeff" + json.dumps({"名字": "张", **THEIR_HOOKS}, indent="\t", ensure_ascii=False).replace("\n", "\r\n"),
    json.dumps(THEIR_HOOKS),
    '{\n  "hooks": {\n    "Stop": [\n    ]\n  },\n  "mcpServers": {\n  }\n}\n',
    '{\r\n  "hooks": {\r\n  }\r\n}',
]


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    if text is not None:
        path.write_bytes(text.encode())
    return path


def there_and_back(cli, home, host, check):
    before = snapshot(home)
    assert cli("install", host).code == 0
    installed = snapshot(home)
    check()
    assert "Already installed" in cli("install", host).out
    assert snapshot(home) == installed
    assert {"name": host, "ok": True}.items() <= cli("doctor", "--json").json[-1].items()
    assert cli("uninstall", host).code == 0
    return before, snapshot(home)


@pytest.mark.parametrize("text", SETTINGS)
def test_claude_code_is_restored_byte_for_byte(cli, home, text):
    settings, servers = put(home / ".claude" / "settings.json", text), put(home / ".claude.json", text)

    def check():
        hooks = json.loads(settings.read_bytes())["hooks"]
        assert "hook claude-code" in hooks["PostToolUseFailure"][0]["hooks"][0]["command"]
        assert len(hooks["Stop"]) == 1 + ("say done" in (text or ""))
        assert "mcp" in json.loads(servers.read_bytes())["mcpServers"]["memrepo"]["args"]

    before, after = there_and_back(cli, home, "claude-code", check)
    assert after == before


@pytest.mark.parametrize(
    "text", [None, 'model = "o"', '# mine\r\n[mcp_servers.docs]\r\ncommand = "x" # why\r\n\r\n[tui]\r\n']
)
def test_codex_is_restored_byte_for_byte(cli, home, text):
    config, hooks = put(home / ".codex" / "config.toml", text), put(home / ".codex" / "hooks.json", SETTINGS[3])

    def check():
        assert "mcp" in tomllib.loads(config.read_text())["mcp_servers"]["memrepo"]["args"]
        assert "PostToolUseFailure" not in json.loads(hooks.read_bytes())["hooks"]

    before, after = there_and_back(cli, home, "codex", check)
    assert after == before


@pytest.mark.parametrize(
    "text",
    [
        "[]\n",
        "# Mine.\n[]",
        '[{"id": "a", "disabled": true}]',
        "# Mine.\n- id: a # why\n  disabled: !!js >-\n    process.env.X === '- 1'\n\n# The end.\n",
        "\ufeff---\r\n  - insert:\r\n      - {id: b, name: ./b.mjs}\r\n",
        None,
        "# Only a comment.",
    ],
)
def test_dshs_patch_file_is_as_it_was_apart_from_our_row(cli, home, text):
    patch = put(home / ".dsh" / "cordis.patch.yml", text)

    def check():
        (row,) = yaml.load(patch.read_bytes(), yaml.BaseLoader)[0]["insert"]
        assert (patch.parent / row["name"]).is_file()

    _, after = there_and_back(cli, home, "dsh", check)
    bootable = {None: "[]\n", "# Only a comment.": "# Only a comment.\n[]\n"}
    assert after == {patch: bootable.get(text, text).encode()}


AWKWARD = "Zoë O'Neil 张 $x `d’Arc"


@pytest.fixture
def on_windows(home, tmp_path, monkeypatch):
    """As far as `install` can tell, with a Python under an awkward name."""
    (folder := tmp_path / AWKWARD).symlink_to(sys.prefix)
    monkeypatch.setattr(sys, "executable", sys.executable.replace(sys.prefix, str(folder)))
    monkeypatch.setattr(command_hosts, "_ON_WINDOWS", True)


def start_hook(path):
    return json.loads(path.read_bytes())["hooks"]["SessionStart"][0]["hooks"][0]


def test_on_windows_claude_codes_hook_needs_no_shell(cli, repo, home, on_windows):
    def check():
        hook = start_hook(home / ".claude" / "settings.json")
        assert (hook["command"], hook["args"][-3:]) == (sys.executable, ["claude-code", "--root", str(repo.root)])

    before, after = there_and_back(cli, home, "claude-code", check)
    assert after == before


def test_on_windows_codexs_hook_is_powershell(cli, repo, home, tmp_path, on_windows):
    def check():
        line = start_hook(home / ".codex" / "hooks.json")["command"]
        assert line.startswith(f"& '{tmp_path}/Zoë O''Neil 张 $x `d’’Arc/")
        assert line.endswith(f"' -EP -m memrepo hook codex --root '{repo.root}'")

    before, after = there_and_back(cli, home, "codex", check)
    assert after == before


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell")
def test_powershell_runs_codexs_hook(cli, home, tmp_path, on_windows):
    root = tmp_path / f"{AWKWARD} memory"
    cli("install", "codex", "--root", root), cli("add", "Always answer briefly.", "--root", root)
    command = ["pwsh", "-NoProfile", "-Command", start_hook(home / ".codex" / "hooks.json")["command"]]
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": "Always answer briefly?"}).encode()
    assert b"briefly." in wait_for(lambda: subprocess.run(command, input=event, capture_output=True, check=True).stdout)


def test_our_row_is_found_after_the_user_reformatted_it(cli, home):
    theirs = "    # Theirs.\n    - id: other\n"
    patch = put(home / ".dsh" / "cordis.patch.yml", f"- insert:\n    - id: memrepo\n      name: x\n{theirs}")
    cli("uninstall", "dsh")
    assert patch.read_text() == f"- insert:\n{theirs}"


@pytest.mark.parametrize(
    ("host", "name", "text"),
    [
        ("claude-code", ".claude.json", "{oops"),
        ("claude-code", ".claude/settings.json", '{"hooks": {"Stop": 3}}'),
        ("codex", ".codex/config.toml", "a = = 1"),
        ("dsh", ".dsh/cordis.patch.yml", "[]\n- id: a\n"),
    ],
)
def test_a_broken_settings_file_is_named_and_nothing_changes(cli, home, host, name, text):
    path = put(home / name, text)
    result = cli("install", host)
    assert (result.code, str(path) in result.err) == (1, True)
    assert snapshot(home) == {path: text.encode()}


def test_doctor_notices_a_host_that_uses_another_repo(cli, tmp_path):
    cli("install", "codex", "--root", tmp_path / "other")
    assert "memrepo install codex" in cli("doctor").out
    cli("install", "codex")
    assert cli("doctor").code == 0


def test_the_users_own_options_for_our_server_survive_a_reinstall(cli, home, tmp_path):
    config = put(home / ".codex" / "config.toml", 'mcp_servers = { docs = { command = "x" } }\n')
    cli("install", "codex")
    config.write_text(config.read_text().replace("args =", "enabled = false, args ="))
    cli("install", "codex", "--root", tmp_path / "other")
    ours = tomllib.loads(config.read_text())["mcp_servers"]["memrepo"]
    assert (ours["enabled"], ours["args"][-1]) == (False, (tmp_path / "other").as_posix())
    cli("uninstall", "codex")
    assert tomllib.loads(config.read_text()) == {"mcp_servers": {"docs": {"command": "x"}}}


def test_a_linked_settings_file_stays_a_link(cli, home):
    (link := put(home / ".claude" / "settings.json", None)).symlink_to(real := put(home / "dotfiles" / "s.json", "{}"))
    cli("install", "claude-code")
    assert link.is_symlink()
    assert "memrepo" in real.read_text()


VALUES = st.recursive(
    st.none() | st.text(max_size=5), lambda v: st.lists(v) | st.dictionaries(st.text(max_size=3), v), max_leaves=8
)


@given(st.dictionaries(st.text(max_size=3), VALUES), VALUES, st.sampled_from([None, 0, 2, "\t"]))
def test_removing_is_the_reverse_of_appending(document, value, indent):
    text = json.dumps(document, indent=indent)
    grown = json_text.append(text, [], "ours", value)
    assert json.loads(grown) == {**document, "ours": value}
    assert json_text.remove(grown, ["ours"]) == text
