"""The reader for Codex's rollouts. Turns come from `event_msg` rows, in either layout: they lack the injected text."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from memrepo.errors import LogError
from memrepo.sessions.lines import Row, blocks_at, object_at, parse_arguments, read_rows, text_at, time_at
from memrepo.sessions.transcript import Event, Transcript
from memrepo.sessions.typed import placed, typed

HOST = "codex"

_BURST_SECONDS = 1.0
_SHELLS = ("exec_command", "shell", "shell_command", "local_shell")
_SCRIPT_FLAGS = ("-c", "-lc", "-command", "/c")
_REWIND = re.compile(r"_[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?=\.jsonl)")
_EXIT = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,9})$", re.MULTILINE)


def home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()


def default_folders() -> list[Path]:
    return [home() / "sessions", home() / "archived_sessions"]


def open_log(path: Path, first: Row) -> Transcript | None:
    if first.get("type") != "session_meta":
        return None
    meta = object_at(first, "payload")
    if not (session := text_at(meta, "id")):
        raise LogError(f"{path} has no session id in its first line. Restore it from a backup.")
    if rewind := _REWIND.search(path.name):  # the thread goes on in this file, whose positions start anew
        session += rewind[0]
    started = time_at(meta, "timestamp") or time_at(first, "timestamp") or path.stat().st_mtime
    events = partial(_events, path, meta, started)
    return Transcript(HOST, session, text_at(meta, "cwd"), started, _is_subagent(meta), path, events)


def _is_subagent(meta: Row) -> bool:
    return "subagent" in object_at(meta, "source")


def _events(path: Path, meta: Row, time: float) -> Iterator[Event]:
    own_from = meta.get("subagent_history_start_ordinal")  # before it is a copy of the parent's history
    commands: dict[str, str] = {}  # by call, until its output comes
    told: set[str] = set()  # a call's end is logged twice, in either order
    position, last = 0, (Event(0, 0, "user", ""), False)
    for number, row in enumerate(read_rows(path) if own_from is not None else _without_copy(path, meta, time)):
        ordinal = row["ordinal"] if isinstance(row.get("ordinal"), int) else number
        if isinstance(own_from, int) and ordinal < own_from:
            continue
        payload, time = object_at(row, "payload"), time_at(row, "timestamp") or time
        item = object_at(payload, "item") if payload.get("type") == "item_completed" else payload
        event = _told(item) if row.get("type") == "event_msg" else _from_the_models_view(item, commands)
        call = text_at(item, "call_id") or text_at(item, "id")
        if not event or (event.kind == "call" and call in told) or last == (event, item is payload):
            continue
        told.update([call] if call else ())
        last = event, item is not payload  # a release between the layouts writes a message in both
        position += 1
        yield placed(event, position, time, is_subagent=_is_subagent(meta))


def _without_copy(path: Path, meta: Row, started: float) -> Iterator[Row]:
    """A fork opens with its parent's rows, header included, written in one burst. Its own start with a later turn."""
    headers, last = 0, started
    for row in read_rows(path):
        time, turn_started = time_at(row, "timestamp") or last, object_at(row, "payload").get("started_at")
        headers += row.get("type") == "session_meta"
        if time > last + _BURST_SECONDS or (isinstance(turn_started, int) and turn_started >= int(started)):
            meta = {}
        last = max(last, time)
        if not (meta.get("forked_from_id") and headers > 1):
            yield row


def _told(item: Row) -> Event | None:
    kind = item.get("type")
    texts = [text_at(item, "message"), *(text_at(block, "text") for block in blocks_at(item, "content"))]
    if kind in ("user_message", "UserMessage") and (text := "\n".join(filter(None, map(typed, texts)))):
        return Event(0, 0, "user", text)
    if kind in ("agent_message", "AgentMessage") and (text := "\n".join(texts).strip()):
        return Event(0, 0, "assistant", text)
    output = text_at(item, "aggregated_output") or text_at(item, "stdout") + text_at(item, "stderr")
    if item.get("status") == "declined":
        return None
    if kind in ("exec_command_end", "CommandExecution") and isinstance(item.get("exit_code"), int):
        return _ran(_command_line(item.get("command")), output, item["exit_code"])
    if kind in ("patch_apply_end", "FileChange"):
        files, failed = (
            tuple(object_at(item, "changes")),
            item.get("success") is False or item.get("status") == "failed",
        )
        return Event(0, 0, "call", output, "apply_patch", {"paths": list(files)}, "", () if failed else files, failed)
    return None


def _from_the_models_view(item: Row, commands: dict[str, str]) -> Event | None:
    """Some releases log a command's end only there."""
    if item.get("type") == "function_call" and item.get("name") in _SHELLS:
        arguments = parse_arguments(text_at(item, "arguments"))
        commands[text_at(item, "call_id")] = _command_line(arguments.get("cmd") or arguments.get("command"))
    elif item.get("type") == "function_call_output" and (command := commands.pop(text_at(item, "call_id"), "")):
        text = text_at(item, "output")
        wrapped = parse_arguments(text) if text.startswith("{") else {}
        if isinstance(code := object_at(wrapped, "metadata").get("exit_code"), int):
            return _ran(command, text_at(wrapped, "output"), code)
        header, _, output = text.partition("Output:\n")
        if ended := _EXIT.search(header[:500]):
            return _ran(command, output, int(ended[1]))
    return None


def _ran(command: str, output: str, exit_code: int) -> Event:
    return Event(0, 0, "call", output, "bash", {"command": command}, command, (), exit_code != 0)


def _command_line(command: object) -> str:
    """Without the shell that Codex wraps it in."""
    words = [text_at({"": word}, "") for word in (command if isinstance(command, list) else [command])]
    is_script = len(words) == 1 or (len(words) > 2 and words[-2].lower() in _SCRIPT_FLAGS)
    return words[-1] if is_script else shlex.join(words)
