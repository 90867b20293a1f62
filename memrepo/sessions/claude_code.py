"""The reader for Claude Code's transcripts."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from memrepo.sessions.lines import Row, blocks_at, content_of, object_at, read_rows, text_at, texts_at, time_at
from memrepo.sessions.own_tools import is_own_tool
from memrepo.sessions.transcript import Event, Transcript
from memrepo.sessions.typed import placed, typed

HOST = "claude-code"

_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation")  # rows that may name no session
_SHELLS = ("Bash", "PowerShell")
_EDITORS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
# The command didn't run to its end, so it neither passed nor failed.
_NO_OUTCOME = (
    *("The user doesn't want", "[Request interrupted", "Claude requested permissions", "Permission to use"),
    *("<tool_use_error>", "Command running in background", "This command requires approval", "Permission for this"),
)


def home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()


def default_folders() -> list[Path]:
    return [home() / "projects"]


def open_log(path: Path, first: Row) -> Transcript | None:
    if "sessionId" not in first and first.get("type") not in _BOOKKEEPING:
        return None
    turn = next((row for row in read_rows(path) if row.get("type") in ("user", "assistant")), first)
    name = path.name.partition(".")[0]
    session, parent = text_at(turn, "sessionId") or name, ""
    is_subagent = turn.get("isSidechain") is True and ("agentId" in turn or name.startswith("agent-"))
    if is_subagent:
        session = f"{session}-{text_at(turn, 'agentId') or name}"
    elif name != session and any(row.get("sessionId") == name for row in read_rows(path, skip=lambda t: name not in t)):
        session, parent = name, session  # a fork, which opens with its parent's rows
    started = time_at(turn, "timestamp") or path.stat().st_mtime
    events = partial(_events, path, started, session if parent else "", is_subagent)
    return Transcript(HOST, session, text_at(turn, "cwd"), started, is_subagent, path, events)


def _events(path: Path, time: float, only: str, is_subagent: bool) -> Iterator[Event]:
    calls: dict[str, Row] = {}
    position, copied = 0, 0 if is_subagent else _copied_rows(path)
    for number, row in enumerate(read_rows(path)):
        # Version 1 mixes subagents' rows into the main file.
        if bool(row.get("isSidechain")) != is_subagent or "forkedFrom" in row or only not in ("", row.get("sessionId")):
            continue
        time = time_at(row, "timestamp") or time
        for event in _of_row(row, calls):
            position += 1  # also in a copy, so that no position depends on where that is found to end
            if number >= copied:
                yield placed(event, position, time, is_subagent=is_subagent)


def _copied_rows(path: Path) -> int:
    """How many rows `--fork-session` copied from the parent.

    It gives them the fork's session id, and the `promptId` of its first prompt. A turn's opening row keeps its true
    prompt in `turnPromptId`. So replies that come before that prompt, or under another's turn, are the parent's.
    """
    first, end, is_copy = "", 0, False
    for number, row in enumerate(read_rows(path), 1):
        prompt, turn = text_at(row, "promptId"), text_at(row, "turnPromptId")
        first = first or prompt
        if turn and turn == first:
            return end
        if prompt not in ("", first) or row.get("type") == "api-request":  # a request is never copied
            break
        is_copy = is_copy or bool(turn and prompt)
        is_result = any(block.get("type") == "tool_result" for block in blocks_at(object_at(row, "message"), "content"))
        if row.get("type") == "assistant" or (end and (turn or is_result)):
            end = number
    return end if is_copy else 0


def _of_row(row: Row, calls: dict[str, Row]) -> Iterator[Event]:
    kind, message, attachment = row.get("type"), object_at(row, "message"), object_at(row, "attachment")
    blocks = blocks_at(message, "content")
    if kind == "attachment" and (attachment.get("type"), attachment.get("commandMode")) == ("queued_command", "prompt"):
        yield from _said(attachment, texts_at(attachment, "prompt"))
    elif kind == "assistant" and not row.get("isApiErrorMessage") and message.get("model") != "<synthetic>":
        calls.update((text_at(block, "id"), block) for block in blocks if block.get("type") == "tool_use")
        if text := content_of(message).strip():
            yield Event(0, 0, "assistant", text)
    elif kind == "user":
        results = [block for block in blocks if block.get("type") == "tool_result"]
        for result in results:
            call = calls.pop(text_at(result, "tool_use_id"), None)
            if call and not is_own_tool(text_at(call, "name")):
                yield (event := _call(text_at(call, "name"), object_at(call, "input"), result))
                # An MCP server words its own errors, so it could word this too.
                is_refusal = (
                    event.failed and event.text.startswith(_NO_OUTCOME[0]) and not event.tool.startswith("mcp_")
                )
                if is_refusal and (
                    reason := typed(event.text.partition("the user said:\n")[2].partition("\n\nNote: ")[0])
                ):
                    yield Event(0, 0, "user", reason)
        yield from () if results else _said(row, texts_at(message, "content"))


def _said(row: Row, texts: list[str]) -> Iterator[Event]:
    if row.get("isMeta") or row.get("isCompactSummary") or object_at(row, "origin").get("kind", "human") != "human":
        return
    if text := "\n".join(filter(None, map(typed, texts))):
        yield Event(0, 0, "user", text)


def _call(tool: str, arguments: Row, result: Row) -> Event:
    text, failed = content_of(result), result.get("is_error") is True
    ran = tool in _SHELLS and not text.startswith(_NO_OUTCOME) and not arguments.get("run_in_background")
    path = text_at(arguments, "file_path") or text_at(arguments, "notebook_path")
    edited = (path,) if path and tool in _EDITORS and not failed else ()
    return Event(0, 0, "call", text, tool, arguments, text_at(arguments, "command") if ran else "", edited, failed)
