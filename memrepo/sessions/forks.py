"""Which session a fork was made from. Neither host's hook event says."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path

from memrepo.errors import LogError
from memrepo.sessions.lines import object_at, parse_arguments, read_rows, text_at, time_at

_TAIL_BYTES = 2**20
_SLACK = 5.0  # seconds, for the host's rounding and the hook's start


def parent_of(log: Path, idle: float | None) -> str:
    """Empty if it isn't known. `idle` is the seconds since the parent's last reply, which only Claude Code sends."""
    with suppress(LogError, OSError):
        if idle is not None:
            return _replied_at(time.time() - idle, log)
        return text_at(object_at(next(read_rows(log), {}), "payload"), "forked_from_id")
    return ""


def _replied_at(moment: float, log: Path) -> str:
    """Of the project's other sessions. The fork's own log isn't written yet, and won't name its parent."""
    others = (path for path in log.parent.glob("*.jsonl") if path != log and path.stat().st_mtime > moment - _SLACK)
    gap, session = min(((abs(_last_reply(path) - moment), path.stem) for path in others), default=(0, ""))
    return session if gap < _SLACK else ""


def _last_reply(log: Path) -> float:
    with log.open("rb") as file:
        file.seek(max(log.stat().st_size - _TAIL_BYTES, 0))
        lines = file.read().split(b"\n")
    rows = (parse_arguments(line.decode(errors="replace")) for line in reversed(lines) if b'"assistant"' in line)
    return next((time_at(row, "timestamp") or 0 for row in rows if row.get("type") == "assistant"), 0)
