"""What a running session was given and has shown. Only ids and hashes are kept: a signal may hold a secret."""

from __future__ import annotations

import json
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from memrepo.store.database import atomic
from memrepo.store.index import Index
from memrepo.store.state import State

RECENT_CALLS = 12
_KEPT_SECONDS = 30 * 86400


class Session:
    def __init__(self, name: str = "") -> None:
        self.salt = zlib.crc32(name.encode(errors="replace"))
        self.head = ""  # the commit that `held` was last checked against
        self.newest = 0  # the index's highest doc at that commit
        self.held: dict[str, int] = {}  # all that it was given, with the checksum of the text
        self.summary: list[str] = []
        self.recalled: list[str] = []  # since the last compaction
        self.owed: list[str] = []  # retractions that it hasn't had yet
        self.calls: list[list[int]] = []  # the signals of each recent call
        self.spent: list[int] = []  # crowded triggers and fallbacks that have had their turn

    def mark(self, name: str) -> int:
        return zlib.crc32(name.encode(errors="replace"), self.salt)

    def has_spent(self, name: str) -> bool:
        return self.mark(name) in self.spent

    def spend(self, names: Iterable[str]) -> None:
        self.spent = sorted({*self.spent, *map(self.mark, names)})

    def note_call(self, signals: Iterable[str]) -> None:
        self.calls = [*self.calls, [self.mark(signal) for signal in signals]][-RECENT_CALLS:]

    def hold(self, index: Index, ids: Sequence[str]) -> None:
        self.held.update(_checksums(index, ids))

    def follow(self, index: Index) -> None:
        """Owe a retraction for whatever it holds that HEAD no longer says."""
        if self.head == index.head:
            return
        current = _checksums(index, list(self.held))
        gone = [id for id, checksum in self.held.items() if current.get(id) != checksum]
        self.held = {id: checksum for id, checksum in self.held.items() if id not in gone}
        self.recalled = [id for id in self.recalled if id in self.held]
        self.summary = [id for id in self.summary if id in self.held]
        self.owed += [id for id in gone if id not in self.owed]
        self.head = index.head
        self.newest = index.newest_doc()


@contextmanager
def opened(state: State, name: str) -> Iterator[Session]:
    """Its record, saved when the block ends. Parallel hooks wait their turn."""
    session = Session(name)
    key = name.encode(errors="replace").decode()
    with atomic(state.db):
        if row := state.db.execute("SELECT record FROM sessions WHERE session = ?", (key,)).fetchone():
            vars(session).update(json.loads(row[0]))
        else:
            state.db.execute("DELETE FROM sessions WHERE time < ?", (time.time() - _KEPT_SECONDS,))
        yield session
        record = json.dumps(vars(session), separators=(",", ":"))
        state.db.execute("REPLACE INTO sessions VALUES (?, ?, ?)", (key, time.time(), record))


def start_session(state: State, session: str, index: Index, given: Sequence[str]) -> None:
    """Note the ids in the summary that it was given. A resumed session keeps what it had."""
    with opened(state, session) as record:
        record.follow(index)
        record.hold(index, given)
        record.summary = list(dict.fromkeys([*record.summary, *given]))


def session_compacted(state: State, session: str) -> None:
    """What was recalled may be given again. It may also live on in the host's digest, so it is still held."""
    with opened(state, session) as record:
        record.recalled, record.spent = [], []


def session_forked(state: State, session: str, parent: str) -> None:
    """The host replays the parent's context, so the fork holds what the parent was given."""
    query = "INSERT OR IGNORE INTO sessions SELECT ?, ?, record FROM sessions WHERE session = ?"
    state.db.execute(query, (session, time.time(), parent))


def _checksums(index: Index, ids: Sequence[str]) -> dict[str, int]:
    """Of those that are injectable."""
    query = "SELECT entries.id, checksum FROM json_each(?) CROSS JOIN entries ON entries.id = value WHERE +tier >= 0"
    return dict(index.db.execute(query, (json.dumps(list(ids)),))) if ids else {}
