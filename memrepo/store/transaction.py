"""The one write: objects first, then the ref, then the working tree. A kill at any point is recovered."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from memrepo.errors import ConflictError, StoreError
from memrepo.memory import USER, Memory, clean, new_id
from memrepo.rendering import render
from memrepo.store import fast_import, history, indexing, layout, views, worktree
from memrepo.store.database import atomic
from memrepo.store.frontmatter import render_file
from memrepo.store.git import AUTHOR_EMAIL, AUTHOR_NAME, FileChange, blob_id, native

if TYPE_CHECKING:
    from memrepo.store.repository import Store

_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "REVERT_HEAD": "revert",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
}
_CROWDED = 500
_MAX_PACKS = 40
_LOCK_PATIENCE = 3.0
_STALE_LOCK_AGE = 600.0


class Transaction:
    """Changes gathered under the write lock. Nothing is stored until `commit`."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.index = store.current_index()
        self.state = store.state
        self._files: dict[str, bytes | None] = {}
        self._ids: set[str] = set()
        self._sizes: dict[str, int] = {}

    def new_id(self, wanted: str = "") -> str:
        id = wanted or new_id()
        while id in self._ids or self.index.find(id):
            id = new_id()
        self._ids.add(id)
        return id

    def put(self, memory: Memory) -> Memory:
        """Store a memory where its status and project say, moving it from `memory.path` if it had one."""
        path = layout.path_of(memory) if memory.path else self._first_path(memory)
        if path != memory.path and self._taken(path):
            path = self._free_path(memory, path)
        if memory.path and memory.path != path:
            self._files[memory.path] = None
            self._move_supporting_files(memory, path)
        self._files[path] = render_file(memory)
        return memory._replace(path=path)

    def put_or_retire(self, memory: Memory) -> Memory:
        """A skill whose name is taken is kept, as retired."""
        try:
            return self.put(memory)
        except ConflictError:
            return self.put(memory._replace(status="retired", reason="another skill has its name"))

    def write(self, path: str, content: bytes | None) -> None:
        """Store any other file; None deletes it."""
        self._files[path] = content

    def is_edited(self, memory: Memory) -> bool:
        """Whether a person has changed its file and not committed yet."""
        return worktree.blob_on_disk(self.store.root, memory.path) != self.index.blob(memory.path)

    def commit(
        self,
        operation: str,
        subject: str,
        sections: Mapping[str, Sequence[Memory]] | None = None,
        trailers: Mapping[str, object] | None = None,
        *,
        merging: str = "",
        if_empty: bool = False,
    ) -> str:
        """Commit what was gathered; empty if nothing changed. `sections` say what changed, by heading."""
        files = {path: content for path, content in self._files.items() if _blob(content) != self.index.blob(path)}
        self._files = {}
        if not (files or merging or if_empty):
            return ""
        require_idle(self.store)
        changes = [FileChange(path, self.index.blob(path), _blob(content)) for path, content in files.items()]
        spare_edits(self.store, changes)
        trailers = {**(trailers or {}), history.CHANGE: os.urandom(6).hex()}
        message = render_message(operation, subject, sections or {}, trailers)
        old, db = self.index.head, self.index.db
        with atomic(db):
            if indexing.indexed_head(db) != old:
                raise ConflictError("a git command moved HEAD during this write, so nothing was stored; try again")
            indexing.apply(db, ((path, new, files[path] or b"") for path, _, new in changes))
            changes += self._refresh_views(files)
            now = int(time.time())
            new = _write_objects(self.store, old, merging, files, message, now)
            if merging:
                history.follow(db, self.store.git, old, new)
            else:
                history.record(db, new, now, AUTHOR_NAME, message, [(path, not old) for path, old, _ in changes])
            indexing.set_head(db, new)
            advance(self.store, old, new, message.partition("\n")[0])
        self.index.head = new
        worktree.check_out(self.store, changes, files)
        self.store.journal.unlink()
        _pack(self.store)
        return new

    def _refresh_views(self, files: dict[str, bytes | None]) -> list[FileChange]:
        db, changes = self.index.db, []
        for (project,) in db.execute("SELECT project FROM stale_views").fetchall():
            exists = project == USER or self.index.blob(layout.realm_path(project, layout.IDENTITY_FILE))
            rendered = views.render_views(self.index, project) if exists else {}
            for path in (layout.realm_path(project, name) for name in layout.VIEWS):
                change = FileChange(path, self.index.blob(path), _blob(rendered.get(path)))
                if change.old != change.new and path not in files:
                    files[path] = rendered.get(path)
                    changes.append(change)
        indexing.apply(db, ((path, new, b"") for path, _, new in changes))
        db.execute("DELETE FROM stale_views")
        return changes

    def _first_path(self, memory: Memory) -> str:
        """Git rewrites a whole folder's listing for each change in it, so a crowded month gets subfolders."""
        folder, _, name = layout.path_of(memory).rpartition("/")
        if folder not in self._sizes:
            self._sizes[folder] = len(self.index.files_under(folder, _CROWDED))
        self._sizes[folder] += 1
        return f"{folder}/{memory.id[:2]}/{name}" if self._sizes[folder] > _CROWDED else f"{folder}/{name}"

    def _taken(self, path: str) -> bool:
        return self._files[path] is not None if path in self._files else bool(self.index.blob(path))

    def _free_path(self, memory: Memory, path: str) -> str:
        """Files named by hand, and skills, can meet one of the same name where they move to."""
        if memory.type != "skill":
            return f"{path[:-3]}-{memory.id}.md"
        if memory.status not in ("retired", "removed"):
            raise ConflictError(f"there is already a skill at {path}; remove that one first")
        return f"{path.rpartition('/')[0]}-{memory.id}/{layout.SKILL_FILE}"

    def _move_supporting_files(self, memory: Memory, path: str) -> None:
        source, target = memory.path.rpartition("/")[0], path.rpartition("/")[0]
        supporting = self.index.supporting_files(memory)
        for name, content in zip(supporting, self.store.git.blobs(supporting.values()), strict=True):
            self._files[name] = None
            self._files[target + name.removeprefix(source)] = content


def render_message(
    operation: str, subject: str, sections: Mapping[str, Sequence[Memory]], trailers: Mapping[str, object]
) -> str:
    """A trailer whose value is a list is repeated."""
    repeated = {name: value if isinstance(value, list) else [value] for name, value in trailers.items()}
    return (
        clean(
            render(
                "commits/message.txt",
                operation=operation,
                subject=subject,
                sections=sections,
                trailers=repeated,
            )
        )
        + "\n"
    )


def require_idle(store: Store) -> None:
    """Refuse to write under a person's unfinished git command."""
    folder = store.git.folder
    for name, command in _UNFINISHED.items():
        if (folder / name).exists():
            raise StoreError(
                f"a git {command} is unfinished in {store.root}; finish it, or run `git {command} --abort` there"
            )
    if not store.git.branch():
        raise StoreError(f"HEAD is detached in {store.root}; run `git switch main` there")
    for lock in _held_locks(store):
        with suppress(FileNotFoundError):
            if time.time() - lock.stat().st_mtime < _STALE_LOCK_AGE:
                raise StoreError(f"a git command holds {lock}; let it finish or, if none is running, delete that file")
            lock.unlink()


def advance(store: Store, old: str, new: str, reason: str) -> None:
    """Move the branch. From here on, `recover` can finish the job."""
    with store.journal.open("w", encoding="ascii") as journal:
        journal.write(f"{old} {new}\n")
        journal.flush()
        os.fsync(journal.fileno())
    try:
        store.git.run("update-ref", "-m", native(reason), "HEAD", new, old)
    except StoreError:
        if store.git.head() != new:
            store.journal.unlink()
        raise


def move_head(store: Store, old: str, new: str, reason: str) -> None:
    """To a commit that is already there. It doesn't stop at an uncommitted edit, since a purge can't wait."""
    advance(store, old, new, reason)
    worktree.check_out_commit(store, old, new)
    store.journal.unlink()


def recover(store: Store) -> None:
    """Finish a write that was killed. Always forward, since its git may have outlived it and moved the ref."""
    if not store.journal.exists():
        return
    record = store.journal.read_text(encoding="ascii", errors="replace")
    if record.endswith("\n"):
        old, _, new = record[:-1].partition(" ")
        for lock in _held_locks(store):
            lock.unlink(missing_ok=True)
        if store.git.head() == old:
            store.git.run("update-ref", "-m", "recover", "HEAD", new, old, check=False)
        if store.git.head() == new:
            worktree.check_out_commit(store, old, new)
    store.journal.unlink()


def spare_edits(store: Store, changes: Sequence[FileChange]) -> None:
    if edited := worktree.in_the_way(store.root, changes):
        raise ConflictError(
            f"{edited[0]} has an edit that is not committed; keep it with `memrepo commit`, "
            "or drop it with `git restore`, then try again"
        )


def _held_locks(store: Store) -> list[Path]:
    """Git's own lock files that are still there after a wait."""
    locks = [store.git.folder / f"{name}.lock" for name in ("index", "HEAD", store.git.branch())]
    deadline = time.monotonic() + _LOCK_PATIENCE
    while (held := [lock for lock in locks if lock.exists()]) and time.monotonic() < deadline:
        time.sleep(0.02)
    return held


def _blob(content: bytes | None) -> str:
    return "" if content is None else blob_id(content)


def _write_objects(
    store: Store, parent: str, merging: str, files: Mapping[str, bytes | None], message: str, now: int
) -> str:
    author = f"{AUTHOR_NAME} <{AUTHOR_EMAIL}> {now} {time.strftime('%z')}"
    parents = [commit for commit in (parent, merging) if commit]
    return fast_import.write(store.git, [fast_import.commit(":1", author, author, message, parents, files)], ":1")


def _pack(store: Store) -> None:
    """Roll small packs together now and then; the large ones are left as they are."""
    if sum(name.endswith(".pack") for name in os.listdir(store.git.folder / "objects" / "pack")) > _MAX_PACKS:  # noqa: PTH208
        store.git.run("repack", "-d", "-q", "-n", "--geometric=2", check=False)
