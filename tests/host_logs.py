"""Rows as Claude Code and Codex write them."""

import json
from datetime import UTC, datetime

import zstandard


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    content = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()
    path.write_bytes(zstandard.compress(content) if path.suffix == ".zst" else content)
    return path


def now():
    return datetime.now(UTC).isoformat().replace("+00:00", "Z")


def claude_log(path, cwd, *rows, session=None):
    common = {"sessionId": session or path.stem, "cwd": str(cwd), "timestamp": now(), "isSidechain": False}
    flat = [each for row in rows for each in (row if isinstance(row, list) else [row])]
    return write_rows(path, [{"type": "file-history-snapshot"}, *({**common, **row} for row in flat)])


def said(content, **fields):
    return {"type": "user", "message": {"role": "user", "content": content}, **fields}


def used(name, arguments, output, error=False):
    call = {"type": "tool_use", "id": "t1", "name": name, "input": arguments}
    result = {"type": "tool_result", "tool_use_id": "t1", "content": output, "is_error": error}
    return [{"type": "assistant", "message": {"content": [call]}}, said([result])]


def codex_log(path, cwd, *rows, **meta):
    rows = [("session_meta", {"id": "thread-1", "cwd": str(cwd), "source": "cli", **meta}), *rows]
    return write_rows(path, [{"timestamp": now(), "type": kind, "payload": payload} for kind, payload in rows])


def event(kind, **fields):
    return "event_msg", {"type": kind, **fields}


def item(kind, **fields):
    return event("item_completed", item={"type": kind, **fields})
