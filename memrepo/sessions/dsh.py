"""The reader for DeepSeek Harness (DSH) logs, in formats 0 to 4."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from memrepo.errors import LogError
from memrepo.sessions.lines import Row, blocks_at, content_of, object_at, parse_arguments, read_rows, text_at
from memrepo.sessions.own_tools import is_own_tool
from memrepo.sessions.transcript import Event, Transcript

HOST = "dsh"
NEWEST_FORMAT = 4

_LOG_NAME = re.compile(r"session(?:\.v(\d+))?\.jsonl(\.zstd)?", re.IGNORECASE)
_DISPATCHES = (
    "tool/ptc-dispatch",
    "tool/code-dispatch",
)  # a call from inside `run_code`; the second is older
# Most of a log's bytes are in rows that hold no event. DSH writes `type` first, so they need no parsing.
_OTHER_ROW = re.compile(
    r'\{"type": ?"(?!user/message"|assistant/message"|tool/|session/end-seed")[\w/-]+"',
)
_SHELLS = ("bash", "pwsh")
_FAILURE = re.compile(
    r"^\[(?:(?:exit code:|Command finished with exit code|shell exited: code) -?[1-9]\d*"
    r"|timed out after \d+ms|(?:shell )?killed by signal: \w+|stopped: .*)\]$"
)
_RUNNING = re.compile(r"\Astarted background job \S+\Z|^\[still running after \d+ms; ", re.MULTILINE)
_LAST_YEAR_MS = 253_402_000_000_000  # later than this is no date that Python can show


def home() -> Path:
    return Path(os.environ.get("DSH_HOME") or "~/.dsh").expanduser()


def default_folders() -> list[Path]:
    return [home() / "sessions"]


def outdated(names: list[str]) -> set[str]:
    """Of one folder's files, the logs that a migration or an unpacking left beside the current one."""
    logs = sorted((int(match[1] or 0), bool(match[2]), name) for name in names if (match := _LOG_NAME.fullmatch(name)))
    return {name for _, _, name in logs[:-1]}


def open_log(path: Path, header: Row) -> Transcript | None:
    """The session whose log starts with `header`, or None if DSH didn't write it."""
    version = header.get("version")
    if header.get("type") != "session" or not isinstance(version, int):
        return None
    if version > NEWEST_FORMAT:
        raise LogError(
            f"{path} is in DSH's log format {version}, and this memrepo reads up to {NEWEST_FORMAT}. Upgrade memrepo."
        )
    session, started = text_at(header, "id"), _seconds(header.get("createdAt"))
    if not session or started is None:
        raise LogError(f"{path} has no session id or start time in its first line. Restore it from a backup.")
    events = partial(_events, path, header, started)
    return Transcript(HOST, session, text_at(header, "cwd"), started, _is_subagent(header), path, events)


def _is_subagent(header: Row) -> bool:
    return header.get("origin") == "subagent"


def _events(path: Path, header: Row, time: float) -> Iterator[Event]:
    calls: dict[str, Row] = {}
    position = 0
    for row in _own_rows(path, header):
        time = _seconds(row.get("time")) or time
        if event := _event(row, calls, subagent=_is_subagent(header)):
            position += 1
            yield event._replace(position=position, time=time, row=seq if isinstance(seq := row.get("seq"), int) else 0)


def _own_rows(path: Path, header: Row) -> Iterator[Row]:
    """A fork starts with a copy of its parent's rows, which are left out."""
    rows = read_rows(path, skip=_OTHER_ROW.match)
    if header.get("isSeeded"):
        # A fork of a fork has several markers. With none, the copy is still being written.
        markers = sum(map(_ends_copy, read_rows(path, skip=lambda line: "session/end-seed" not in line)))
        for row in rows:
            if _ends_copy(row) and (markers := markers - 1) == 0:
                break
    copied = header.get("seedLength")  # how format 0 says it
    for row in rows:
        if not (isinstance(copied, int) and isinstance(row.get("seq"), int) and row["seq"] < copied):
            yield row


def _ends_copy(row: Row) -> bool:
    return row.get("type") == "session/end-seed" and object_at(row, "data").get("inherited") is True


def _event(row: Row, calls: dict[str, Row], *, subagent: bool) -> Event | None:
    """The row's event, not yet numbered or timed. `calls` holds the calls that wait for a result."""
    kind, data = row.get("type"), object_at(row, "data")
    if row.get("surfaceOp", "append") != "append":  # compaction's stand-in for rows that are still there
        return None
    if kind == "user/message" and object_at(data, "source").get("kind") == "user":
        text = content_of(data)
        return Event(0, 0, "task" if subagent else "user", text) if text.strip() else None
    if kind == "assistant/message":
        text = content_of(object_at(data, "message"))
        return Event(0, 0, "assistant", text) if text.strip() else None
    if kind == "tool/call":
        calls[text_at(data, "callId")] = data
    elif kind == "tool/result":
        result = _result(object_at(data, "message"))
        if call := calls.pop(text_at(result, "toolCallId"), None):
            return _call(text_at(call, "name"), parse_arguments(text_at(call, "arguments")), result)
    elif kind in _DISPATCHES:
        if is_own_tool(text_at(data, "name")):  # the script's own result may repeat what this returned
            calls.pop(text_at(data, "rootCallId"), None)
        return _call(text_at(data, "name"), object_at(data, "arguments"), data)
    return None


def _result(message: Row) -> Row:
    """Before format 4, a result was wrapped in a block of its own."""
    return next((block for block in blocks_at(message, "content") if block.get("type") == "tool-result"), message)


def _call(tool: str, arguments: Row, result: Row) -> Event | None:
    return live_call(tool, arguments, content_of(result), result.get("isError") is True)


def live_call(tool: str, arguments: Row, text: str, is_error: bool) -> Event | None:
    if is_own_tool(tool):
        return None
    # A command that is still running has no outcome, and must not be taken for one that passed.
    command = text_at(arguments, "command") if tool in _SHELLS and not _RUNNING.search(text[-400:]) else ""
    failed = is_error or (tool in _SHELLS and _shell_failed(text))
    return Event(0, 0, "call", text, tool, arguments, command, () if failed else _edited(tool, arguments), failed)


def _shell_failed(output: str) -> bool:
    """DSH's verdict ends the output. The same words further up are something that the command printed."""
    lines = output.rstrip().rsplit("\n", 2)
    if lines[-1].startswith("The persistent "):  # "… shell was reset", after the verdict
        lines.pop()
    return output.startswith("Your command timed out after") or any(map(_FAILURE.match, lines[-1:]))


def _edited(tool: str, arguments: Row) -> tuple[str, ...]:
    path = ""
    if tool in ("write", "edit"):
        path = text_at(arguments, "file_path")
    elif tool == "str_replace_editor" and arguments.get("command") != "view":
        path = text_at(arguments, "path")
    return (path,) if path else ()


def _seconds(milliseconds: Any) -> float | None:
    is_time = isinstance(milliseconds, int | float) and 0 <= milliseconds < _LAST_YEAR_MS
    return milliseconds / 1000 if is_time else None
