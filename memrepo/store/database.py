"""SQLite as the store uses it: connections that notice a deleted file, and locks across processes."""

from __future__ import annotations

import _thread
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from memrepo.errors import StoreError

WAIT_SECONDS = 120.0
_LONG_LOG_BYTES = 200_000


class Busy(StoreError):
    """Another process holds the lock."""


def is_busy(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


def is_damage(error: sqlite3.Error) -> bool:
    """Whether the file is at fault, and not the disk or another process."""
    code = getattr(error, "sqlite_errorcode", 0)
    damaged = code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    return (
        damaged
        or code == sqlite3.SQLITE_IOERR_SHORT_READ
        or str(error).startswith(("no such table", "Could not decode"))
    )


class _Connection(sqlite3.Connection):
    def __del__(self) -> None:
        with suppress(sqlite3.ProgrammingError):  # it never opened
            self.close()  # callers of MemoryRepo have nothing to close


class Database(_thread._local):  # `threading.local`, without that module's time to load
    """One connection a thread to a file that anyone may delete at any time."""

    def __init__(self, path: Path, patience: float) -> None:
        self.path, self._patience = path, patience
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None

    def connect(self) -> tuple[sqlite3.Connection, bool]:
        """The connection, and whether it is new. Where the file can't be made, it is in memory."""
        if self._connection and (self._connection.in_transaction or self._inode == self._current_inode()):
            return self._connection, False
        self.close()
        try:
            self._connection = self._open(str(self.path))
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
                raise
            self._connection = self._open(":memory:")
        self._inode = self._current_inode()
        return self._connection, True

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def fold_log(self) -> None:
        """For a process that exits without closing, which saves a sync. Its log would otherwise never stop growing."""
        with suppress(OSError):
            if Path(f"{self.path}-wal").stat().st_size > _LONG_LOG_BYTES:
                self.close()

    def discard(self) -> None:
        self.close()
        for suffix in ("-wal", "-shm", ""):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def _open(self, name: str) -> sqlite3.Connection:
        db = sqlite3.connect(
            name, timeout=self._patience, isolation_level=None, check_same_thread=False, factory=_Connection
        )
        try:
            self._set_up(db, name)
        except sqlite3.Error:
            db.close()  # a damaged file is about to be deleted, and Windows deletes no open one
            raise
        return db

    @staticmethod
    def _set_up(db: sqlite3.Connection, name: str) -> None:
        if db.execute("PRAGMA journal_mode").fetchone()[0] == "delete":
            with file_lock(Path(f"{name}.lock")):  # this switch fails at once, not waits, if two race for it
                db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA cache_size = -16000")
        db.execute("PRAGMA journal_size_limit = 8000000")

    def _current_inode(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except (FileNotFoundError, NotADirectoryError):
            return None


@contextmanager
def atomic(db: sqlite3.Connection, mode: str = "IMMEDIATE") -> Iterator[None]:
    """One SQLite transaction, or part of the one that is open. DEFERRED gives reads one snapshot."""
    if db.in_transaction:
        yield
        return
    db.execute(f"BEGIN {mode}")
    with db:
        yield


def is_held(lock: Path) -> bool:
    try:
        if lock.exists():
            with file_lock(lock, 0):
                pass
    except Busy:
        return True
    return False


def create_tables(db: sqlite3.Connection, script: str) -> None:
    """Like `executescript`, but within the open transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""


@contextmanager
def file_lock(path: Path, wait: float = WAIT_SECONDS) -> Iterator[None]:
    """Excludes other processes and threads on every system, and dies with its holder."""
    with closing(sqlite3.connect(path, timeout=wait, isolation_level=None)) as db:
        try:
            db.execute("PRAGMA journal_mode = OFF")
            db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if is_busy(error):
                raise Busy(f"another memrepo process holds {path}; try again when it has finished") from None
            raise
        yield
