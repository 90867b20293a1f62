"""How far each session was read. Commits say so; local state adds what made no commit, and failures."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from memrepo.store import history
from memrepo.store.index import Index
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


def unread(index: Index, state: State, logs: Sequence[Path], retry_limit: int, *, again: bool = False) -> list[Path]:
    """The logs that may hold something new, told without opening them."""
    committed = history.read_through(index) if logs else {}
    known = {row[1]: Reading(*row) for row in state.db.execute("SELECT * FROM readings")} if logs else {}

    def is_settled(log: Path) -> bool:
        reading = known.get(log_name(log))
        if not reading or committed.get(reading.session, 0) < reading.committed:
            return False
        if again and (reading.by_rules or reading.error):
            return False
        waits = reading.error and not reading.is_parked(retry_limit)
        return not waits and log.exists() and reading.stamp == stamp_of(log)

    return [log for log in logs if not is_settled(log)]


def reading_of(state: State, session: str) -> Reading | None:
    row = state.db.execute("SELECT * FROM readings WHERE session = ?", (session,)).fetchone()
    return Reading(*row) if row else None


def failed_readings(state: State) -> list[Reading]:
    """Not those whose log is gone: nothing can be done about them."""
    failed = (Reading(*row) for row in state.db.execute("SELECT * FROM readings WHERE error != ''"))
    return [reading for reading in failed if Path(reading.log).exists()]


def save(state: State, reading: Reading) -> None:
    state.db.execute("DELETE FROM readings WHERE session = ?", (reading.log,))  # it was unreadable before
    state.db.execute("REPLACE INTO readings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", reading)
