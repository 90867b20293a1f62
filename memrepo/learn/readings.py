"""How far each session was read. Commits say so; local state adds what made no commit, and failures."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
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


def pass_over(state: State, log: Path) -> None:
    """The scheduler found it not worth reading as it stands. By hand, it is still read."""
    state.set(f"passed {log_name(log)}", stamp_of(log))


def awaited(state: State, logs: Sequence[Path], max_age_days: float) -> list[Path]:
    """Of unread logs, those that the scheduler will come to. Newest first."""
    oldest = (time.time() - max_age_days * 86400) * 1e9 if max_age_days else 0
    found = []
    for log in logs:
        with suppress(OSError):
            stamp = stamp_of(log)
            if (changed := int(stamp.split()[1])) >= oldest and state.get(f"passed {log_name(log)}") != stamp:
                found.append((changed, log))
    return [log for _, log in sorted(found, reverse=True)]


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


def read_by_rules(state: State, logs: Sequence[Path]) -> list[Path]:
    """Those that a model has yet to see, and hasn't failed on."""
    names = {name for (name,) in state.db.execute("SELECT log FROM readings WHERE by_rules AND NOT failures")}
    return [log for log in logs if log_name(log) in names]
