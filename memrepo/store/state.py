"""What only this machine knows and HEAD can't give back. It holds ids and counts, never a memory's text."""

import sqlite3
import time
from collections.abc import Iterable
from typing import NamedTuple

from memrepo.store.database import atomic, create_tables

VERSION = 1
SCHEMA = """
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS uses (
    id TEXT PRIMARY KEY, count INTEGER NOT NULL, last_used REAL NOT NULL, last_recalled REAL NOT NULL
) WITHOUT ROWID;

-- How far each session was read where no commit says so, and how its last reading ended.
CREATE TABLE IF NOT EXISTS readings (
    session TEXT PRIMARY KEY, log TEXT NOT NULL, stamp TEXT NOT NULL, through INTEGER NOT NULL,
    committed INTEGER NOT NULL, by_rules INTEGER NOT NULL, failures INTEGER NOT NULL, error TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS runs (
    time REAL NOT NULL, phase TEXT NOT NULL, model TEXT NOT NULL, outcome TEXT NOT NULL, tokens INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS runs_by_time ON runs (time);

-- Running sessions: their recent signals, and what each was given.
CREATE TABLE IF NOT EXISTS sessions (session TEXT PRIMARY KEY, time REAL NOT NULL, record TEXT NOT NULL);
"""


class Use(NamedTuple):
    uses: int = 0
    last_used: float = 0.0
    last_recalled: float = 0.0


def prepare(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA user_version").fetchone()[0] < VERSION:
        with atomic(db):
            create_tables(db, SCHEMA)
            db.execute(f"PRAGMA user_version = {VERSION}")


class State:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def get(self, name: str) -> str:
        row = self.db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return row[0] if row else ""

    def set(self, name: str, value: str) -> None:
        self.db.execute("REPLACE INTO facts VALUES (?, ?)", (name, value))

    def unset(self, name: str) -> None:
        self.db.execute("DELETE FROM facts WHERE name = ?", (name,))

    def named(self, kind: str) -> dict[str, str]:
        """The facts whose names start with this word, by the rest of the name."""
        query = "SELECT substr(name, ?), value FROM facts WHERE name > ? AND name < ?"
        return dict(self.db.execute(query, (len(kind) + 2, f"{kind} ", f"{kind}!")))

    def set_failure(self, job: str, error: str) -> None:
        """How a job last failed, to be told until it works again. An empty error says that it did."""
        if error:
            self.set(f"failure {job}", error)
        elif self.get(f"failure {job}"):
            self.unset(f"failure {job}")

    def failures(self) -> dict[str, str]:
        return self.named("failure")

    def tokens_since(self, time: float) -> int:
        return int(self.db.execute("SELECT total(tokens) FROM runs WHERE time >= ?", (time,)).fetchone()[0])

    def machine(self) -> str:
        """From the host's name, so that a new clone agrees; then kept, since a host's name may change."""
        if not (machine := self.get("machine")):
            import hashlib
            import socket

            machine = hashlib.sha256(socket.gethostname().encode()).hexdigest()[:8]
            self.set("machine", machine)
        return machine

    def record_use(self, ids: Iterable[str]) -> None:
        """A search hit, a read, or `used`."""
        self._touch(
            "VALUES (?, 1, ?, 0) ON CONFLICT DO UPDATE SET count = count + 1, last_used = excluded.last_used",
            ids,
        )

    def record_recall(self, ids: Iterable[str]) -> None:
        """Not a use, but it postpones retirement."""
        self._touch("VALUES (?, 0, 0, ?) ON CONFLICT DO UPDATE SET last_recalled = excluded.last_recalled", ids)

    def carry_over(self, uses: dict[str, Use]) -> None:
        """From the store that the memories were imported from."""
        with atomic(self.db):
            self.db.executemany("REPLACE INTO uses VALUES (?, ?, ?, ?)", [(id, *use) for id, use in uses.items()])

    def uses(self) -> dict[str, Use]:
        return {id: Use(*rest) for id, *rest in self.db.execute("SELECT * FROM uses")}

    def use(self, id: str) -> Use:
        row = self.db.execute("SELECT count, last_used, last_recalled FROM uses WHERE id = ?", (id,)).fetchone()
        return Use(*row) if row else Use()

    def _touch(self, clause: str, ids: Iterable[str]) -> None:
        now = time.time()
        if rows := [(id, now) for id in ids]:
            with atomic(self.db):
                self.db.executemany(f"INSERT INTO uses {clause}", rows)
