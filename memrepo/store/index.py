"""Questions about HEAD, answered from the index."""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

from memrepo.errors import NotFoundError
from memrepo.memory import LIVE, STATUSES, TYPES, Memory, Status, fingerprint, headline
from memrepo.store.schema import from_record

_WORTH_SORTING = 3000


def checksum(text: str) -> int:
    return zlib.crc32(fingerprint(text).encode())


def marks(values: Sequence[object]) -> str:
    """The placeholders for `IN`."""
    return f"({','.join('?' * len(values))})"


class Index:
    """The index as of one commit."""

    def __init__(self, db: sqlite3.Connection, head: str) -> None:
        self.db = db
        self.head = head

    def select(self, clause: str, *values: object) -> Iterator[Memory]:
        """The entries that an SQL `WHERE` clause picks, read as they are consumed."""
        return (from_record(row[0]) for row in self.db.execute(f"SELECT record FROM entries WHERE {clause}", values))

    def find(self, id: str) -> Memory | None:
        """If a copied file repeats an id, the live one answers to it."""
        found = self.select("id = ?", id)
        return min(found, key=lambda memory: (STATUSES.index(memory.status), memory.path), default=None)

    def get(self, id: str) -> Memory:
        """By its id, or by four or more of its first characters."""
        id = headline(id.encode(errors="replace").decode(), 60).lower()
        if memory := self.find(id):
            return memory
        found = list(self.select("id >= ? AND id < ? LIMIT 2", id, f"{id}~")) if len(id) >= 4 else []
        if len(found) != 1:
            cause = "more than one memory's id starts with" if found else "no memory has the id"
            raise NotFoundError(f"{cause} {id!r}; `memrepo list` and `memrepo search` show ids")
        return found[0]

    def at(self, path: str) -> Memory | None:
        return next(self.select("path = ?", path), None)

    def memories(
        self,
        projects: Sequence[str] | None,
        statuses: Sequence[Status] = LIVE,
        types: Sequence[str] = TYPES,
        limit: int = -1,
        offset: int = 0,
    ) -> list[Memory]:
        """Newest first. With no `projects`, those of every realm."""
        realms = "" if projects is None else f"AND project IN {marks(projects)}"
        clause = f"status IN {marks(statuses)} AND type IN {marks(types)} {realms}"
        values = (*statuses, *types, *(projects or ()))
        # Few are quicker to sort; of many, the first ones are quicker to pick from the index that is in order.
        matching = self.db.execute(f"SELECT total(n) FROM counts WHERE {clause}", values).fetchone()[0]
        way = "entries_by_time" if matching > _WORTH_SORTING else "entries_by_status"
        order = "ORDER BY time DESC, session DESC, position DESC, id DESC LIMIT ? OFFSET ?"
        rows = self.db.execute(
            f"SELECT record FROM entries INDEXED BY {way} WHERE {clause} {order}", (*values, limit, offset)
        )
        return [from_record(row[0]) for row in rows]

    def with_text(self, text: str, session: str | None = None) -> list[Memory]:
        """Exact duplicates, in every realm and status; of one session, if it is named."""
        found = self.select("checksum = ? AND +session = coalesce(?, session)", checksum(text), session)
        return [memory for memory in found if fingerprint(memory.text) == fingerprint(text)]

    def with_key(self, project: str, key: str) -> list[Memory]:
        return [memory for memory in self.select("project = ? AND key = ? AND key != ''", project, key) if memory.live]

    def of_session(self, session: str) -> list[Memory]:
        return list(self.select("session = ? AND session != '' ORDER BY position, path", session))

    def count(self, projects: Sequence[str], statuses: Sequence[Status] = LIVE, types: Sequence[str] = TYPES) -> int:
        clause = f"project IN {marks(projects)} AND status IN {marks(statuses)} AND type IN {marks(types)}"
        return int(
            self.db.execute(f"SELECT total(n) FROM counts WHERE {clause}", (*projects, *statuses, *types)).fetchone()[0]
        )

    def has_pending(self) -> bool:
        return bool(self.db.execute("SELECT 1 FROM entries WHERE status = 'pending'").fetchone())

    def newest_doc(self) -> int:
        return self.db.execute("SELECT max(doc) FROM entries").fetchone()[0] or 0

    def blob(self, path: str) -> str:
        """The id of a tracked file's content; empty if there is no such file."""
        row = self.db.execute("SELECT blob FROM files WHERE path = ?", (path,)).fetchone()
        return row[0] if row else ""

    def files_under(self, folder: str, limit: int = -1) -> dict[str, str]:
        """Path to blob."""
        query = "SELECT path, blob FROM files WHERE path > ? AND path < ? LIMIT ?"
        return dict(self.db.execute(query, (f"{folder}/", f"{folder}0", limit)))

    def supporting_files(self, memory: Memory) -> dict[str, str]:
        """Path to blob, for all that a skill's folder holds beside its own file. Nothing else has any."""
        files = self.files_under(memory.path.rpartition("/")[0]) if memory.type == "skill" else {}
        return {path: blob for path, blob in files.items() if path != memory.path}

    def problems(self) -> dict[str, str]:
        """Committed files that can't be read, each with the cause."""
        return dict(self.db.execute("SELECT path, problem FROM files WHERE problem IS NOT NULL"))

    def identities(self) -> dict[str, dict[str, Any]]:
        return {project: json.loads(identity) for project, identity in self.db.execute("SELECT * FROM projects")}
