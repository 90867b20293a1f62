"""How far each session was read. Commits say so; local state adds what made no commit, and failures."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from memrepo.store.state import State


class Reading(NamedTuple):
    session: str  # or the log's path, if it has no readable header
    log: str = ""
    stamp: str = ""  # of the log, when it was last read to its end or failed
    through: int = 0
    committed: int = 0  # how far commits went then; if they go less far now, history was reset
    by_rules: bool = False
    failures: int = 0
    error: str = ""

    def is_parked(self, retry_limit: int) -> bool:
        return self.failures >= retry_limit

    def resume_after(self, committed: int) -> int:
        return max(self.through, committed) if committed >= self.committed else committed


def stamp_of(log: Path) -> str:
    status = log.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def log_name(log: Path) -> str:
    return str(log).encode(errors="backslashreplace").decode()


def all_readings(state: State) -> list[Reading]:
    return [Reading(*row) for row in state.db.execute("SELECT * FROM readings")]


def reading_of(state: State, session: str) -> Reading | None:
    row = state.db.execute("SELECT * FROM readings WHERE session = ?", (session,)).fetchone()
    return Reading(*row) if row else None


def failed_readings(state: State) -> list[Reading]:
    return [Reading(*row) for row in state.db.execute("SELECT * FROM readings WHERE error != ''")]


def save(state: State, reading: Reading) -> None:
    state.db.execute("DELETE FROM readings WHERE session = ?", (reading.log,))  # it was unreadable before
    state.db.execute("REPLACE INTO readings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", reading)
