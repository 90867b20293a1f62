"""Claude Code and Codex: our hooks and our MCP server, beside the user's own."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from memrepo.hosts.install import json_text
from memrepo.hosts.install.files import Edits, command_for
from memrepo.rendering import ASSETS
from memrepo.sessions import claude_code, codex

_SERVER = "memrepo"
_OUR_COMMAND = re.compile(r"\bmemrepo(?:\.exe)?['\"]? hook (?:claude-code|codex)\b")
_NEW_FILE = "{\n}\n"
_ON_WINDOWS = os.name == "nt"


def edits(host: str, root: Path | None) -> Edits:
    """With no `root`, they take ours out."""
    server = command_for(root, "mcp") if root else None
    hooks = partial(_with_hooks, host, command_for(root, "hook", host) if root else None)
    if host == codex.HOST:
        return {codex.home() / "hooks.json": hooks, codex.home() / "config.toml": partial(_with_toml_server, server)}
    servers = (claude_code.home() if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"
    return {claude_code.home() / "settings.json": hooks, servers: partial(_with_json_server, server)}


def _with_hooks(host: str, command: list[str] | None, text: str) -> str:
    wanted: dict[str, Any] = {}
    if command:
        definitions = (ASSETS / "hooks" / f"{host}.json").read_text(encoding="utf-8")
        fields = json.dumps(_invocation(host, command))[1:-1]
        wanted = json.loads(definitions.replace('"command": "@COMMAND@"', fields))["hooks"]
    while found := next(
        ((e, g, h) for e, g, h in _our_hooks(text) if _hooks(text)[e][g] not in wanted.get(e, ())), None
    ):
        event, group, hook = found
        is_alone = len(_hooks(text)[event][group]["hooks"]) == 1
        text = _without(text, ["hooks", event, group] if is_alone else ["hooks", event, group, "hooks", hook])
    if wanted and "hooks" not in _parsed(text):
        return _with(text, [], "hooks", wanted)
    for event, groups in wanted.items():
        if event not in _hooks(text):
            text = _with(text, ["hooks"], event, groups)
        elif groups[0] not in _hooks(text)[event]:
            text = _with(text, ["hooks", event], None, groups[0])
    return text


def _invocation(host: str, command: list[str]) -> dict[str, object]:
    if not _ON_WINDOWS:
        return {"command": shlex.join(command)}
    if host == claude_code.HOST:  # its shell may be Git Bash or PowerShell; with `args` it uses none
        return {"command": command[0], "args": command[1:]}
    return {"command": " ".join(["&", *map(_for_powershell, command)])}


def _for_powershell(word: str) -> str:
    """It takes curly quotes for straight ones."""
    return word if re.fullmatch("[A-Za-z-]+", word) else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def _with_json_server(command: list[str] | None, text: str) -> str:
    """What the user has added to our entry stays."""
    present = _object(_object(_parsed(text), "mcpServers"), _SERVER)
    wanted = {"type": "stdio", **present, "command": command[0], "args": command[1:]} if command else {}
    if present and present != wanted:
        text = _without(text, ["mcpServers", _SERVER])
    if not wanted or present == wanted:
        return text
    if "mcpServers" in _parsed(text):
        return _with(text, ["mcpServers"], _SERVER, wanted)
    return _with(text, [], "mcpServers", {_SERVER: wanted})


def _with_toml_server(command: list[str] | None, text: str) -> str:
    import tomlkit

    mark, newline = "\ufeff" * text.startswith("\ufeff"), "\r\n" if "\r\n" in text else "\n"
    document: Any = tomlkit.parse(text := text.removeprefix(mark))
    wanted = {"command": command[0], "args": command[1:]} if command else {}
    present = _object(_object(document.unwrap(), "mcp_servers"), _SERVER)
    is_inline = isinstance(document.get("mcp_servers"), tomlkit.items.InlineTable)
    if wanted and not (present or is_inline):
        tomlkit.parse(text := text + _toml_block(wanted, newline))
        return mark + text
    if not wanted and (block := _toml_block(present, newline)) in text and present.keys() == {"command", "args"}:
        return mark + text.replace(block, "")
    if not present and wanted:
        document["mcp_servers"][_SERVER] = wanted
    elif present and not wanted:
        del document["mcp_servers"][_SERVER]
    elif not wanted.items() <= present.items():
        document["mcp_servers"][_SERVER].update(wanted)
    return mark + tomlkit.dumps(document)


def _toml_block(server: dict[str, Any], newline: str) -> str:
    import tomlkit

    return f"\n{tomlkit.dumps({'mcp_servers': {_SERVER: server}})}".replace("\n", newline)


def _our_hooks(text: str) -> list[tuple[str, int, int]]:
    return [
        (event, group, hook)
        for event, groups in _hooks(text).items()
        for group, definition in enumerate(groups)
        for hook, handler in enumerate(definition.get("hooks", ()))
        if isinstance(handler, dict) and _OUR_COMMAND.search(_command_line(handler))
    ]


def _command_line(handler: dict[str, Any]) -> str:
    arguments = handler.get("args")
    return " ".join(map(str, [handler.get("command"), *(arguments if isinstance(arguments, list) else ())]))


def _hooks(text: str) -> dict[str, Any]:
    hooks = _object(_parsed(text), "hooks")
    for event, groups in hooks.items():
        if not isinstance(groups, list) or not all(
            isinstance(g, dict) and isinstance(g.get("hooks", []), list) for g in groups
        ):
            raise ValueError(f"hooks.{event} is not a list of hook definitions")
    return hooks


def _with(text: str, path: Sequence[json_text.Step], name: str | None, value: object) -> str:
    return json_text.append(text if text.strip("\ufeff \t\r\n") else _NEW_FILE, path, name, value)


def _without(text: str, path: list[json_text.Step]) -> str:
    """An object or list that this would empty goes too, unless it was there before."""
    while path[1:] and json_text.was_made_for_one(text, path[:-1]):
        path = path[:-1]
    return json_text.remove(text, path)


def _parsed(text: str) -> dict[str, Any]:
    return _object({"the file": json.loads(text.removeprefix("\ufeff").strip() or "{}")}, "the file")


def _object(values: dict[str, Any], name: str) -> dict[str, Any]:
    if not isinstance(value := values.get(name, {}), dict):
        raise ValueError(f"{name} is not an object")
    return value
