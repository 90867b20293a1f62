"""A memory repo on disk: opening it, making it, and the way in for readers and the one writer."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from memrepo.errors import StoreError
from memrepo.store import indexing, state
from memrepo.store.database import WAIT_SECONDS, Busy, Database, atomic, file_lock, is_damage
from memrepo.store.git import Git
from memrepo.store.index import Index

if TYPE_CHECKING:
    from memrepo.store.transaction import Transaction

_MAY_PRECEDE_THE_REPO = {"config.yaml", "logs", ".DS_Store", "Thumbs.db", "desktop.ini", ".git"}


class Store:
    def __init__(self, root: Path, patience: float = WAIT_SECONDS) -> None:
        self.root, self.patience = root, patience
        self.git = Git(root)
        self.local = self.git.folder / "memrepo"
        self.journal = self.local / "journal"  # a commit that may not be checked out yet
        self.purge_request = self.local / "purge"  # a purge that may not be finished
        self.learn_lock = self.local / "learn.lock"  # held while sessions are extracted or consolidated
        self.sync_lock = self.local / "sync.lock"  # held by a sync or a purge, before the write lock
        self._index = Database(self.local / "index.sqlite", patience)
        self._state = Database(self.local / "state.db", patience)

    @property
    def exists(self) -> bool:
        return bool(self.git.head())

    @contextmanager
    def read(self) -> Iterator[Index]:
        """The index at HEAD, unchanging until the block ends. A missing repo reads as an empty one."""
        self._open()
        if self.journal.exists() or self.purge_request.exists():
            with suppress(Busy), self.write(wait=0):  # if the lock is held, its holder is still at work
                pass
        db = self.current_index().db
        with atomic(db, "DEFERRED"):
            yield Index(db, indexing.indexed_head(db))

    @contextmanager
    def write(self, wait: float | None = None) -> Iterator[Transaction]:
        """The one way to change the repo, which it makes if need be. Not re-entrant."""
        from memrepo.store import setup
        from memrepo.store.transaction import Transaction, recover

        self.reserve()
        with file_lock(self.local / "write.lock", self.patience if wait is None else wait):
            recover(self)
            if not self.exists:
                setup.create(self)
            if self.purge_request.exists():
                from memrepo.store.purge import finish_purge

                finish_purge(self)
            yield Transaction(self)

    def reserve(self) -> None:
        """Make the folder for locks and local state, if the repo isn't there yet."""
        if not self._open():
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.local.mkdir(parents=True, exist_ok=True)
            self.close()  # until now they could only be in memory

    def index_connection(self) -> sqlite3.Connection:
        db, is_new = self._index.connect()
        if is_new:
            indexing.prepare(db)
        return db

    def current_index(self) -> Index:
        db = self.index_connection()
        if (head := indexing.indexed_head(db)) != self.git.head():
            indexing.catch_up(db, self.git)
            head = indexing.indexed_head(db)
        return Index(db, head)

    @property
    def state(self) -> state.State:
        db, is_new = self._state.connect()
        if is_new:
            state.prepare(db)
        return state.State(db)

    def discard_damaged(self) -> None:
        """After SQLite reported damage. The index is rebuilt; the state goes only if it is at fault."""
        self._index.discard()
        try:
            self.state.uses()
            healthy = self.state.db.execute("PRAGMA quick_check").fetchone()[0] == "ok"
        except sqlite3.DatabaseError as error:
            healthy = not is_damage(error)
        if not healthy:
            self._state.discard()

    def close(self) -> None:
        self._index.close()
        self._state.close()

    def fold_logs(self) -> None:
        self._index.fold_log()
        self._state.fold_log()

    def _open(self) -> bool:
        """Whether the root is ours. Refuses one that is somebody else's, and sets a fresh clone up."""
        if self.local.is_dir():
            return True
        if not self.root.exists():
            return False
        if not self.root.is_dir():
            raise StoreError(f"{self.root} is a file, not a memory repo; choose a folder with --root")
        names = set(os.listdir(self.root))  # noqa: PTH208
        in_git = self.git.folder.is_file() or (self.git.folder / "HEAD").exists()
        if self.local.is_dir():  # another process began to make it just now
            return True
        if self.git.folder.is_file():
            raise StoreError(f"{self.root} is a worktree or submodule, not a memory repo; choose another --root")
        if in_git:
            from memrepo.store import setup

            indexing.check_format(self.git, "HEAD")
            if os.access(self.git.folder, os.W_OK):
                setup.adopt(self)
            return True
        if names - _MAY_PRECEDE_THE_REPO:
            raise StoreError(
                f"{self.root} is not empty and is not a memory repo; choose a new or empty folder with --root"
            )
        return False
