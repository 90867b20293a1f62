"""What holds purged text outside history: uncommitted files, run logs, caches and git's own leftovers."""

from __future__ import annotations

import json
import shutil
import sqlite3
from collections.abc import Collection
from typing import TYPE_CHECKING

from memrepo.memory import GAP
from memrepo.store import indexing, worktree
from memrepo.store.database import atomic
from memrepo.store.git import native
from memrepo.store.purge.scan import scrub_path
from memrepo.store.purge.target import Target

if TYPE_CHECKING:
    from memrepo.store.repository import Store

_LEFTOVERS = (
    *("*_EDITMSG", "*_MSG", "ORIG_HEAD", "FETCH_HEAD", "AUTO_MERGE", "fast_import_crash_*", "gc.log", "gc.pid"),
    *("logs", "lost-found", "rr-cache"),
    *("memrepo/draft", "memrepo/log-*", "memrepo/settings.json", "memrepo/pre-commit"),
)


def scrub_uncommitted(store: Store, target: Target) -> None:
    for path in worktree.uncommitted(store):
        file = store.root / native(path)
        if file.is_symlink() or not file.is_file():
            continue
        if target.owns(path):
            file.unlink()
            continue
        content = file.read_bytes()
        if (scrubbed := target.scrub_file(path, content)) != content:
            (draft := store.local / "draft").write_bytes(scrubbed)
            draft.replace(file)
        if target.string and not (renamed := store.root / native(scrub_path(path, target))).exists():
            renamed.parent.mkdir(parents=True, exist_ok=True)
            file.rename(renamed)


def scrub_logs(store: Store, target: Target, sessions: Collection[str]) -> None:
    """A model's output may hold it in any wording, so a run that had to do with it keeps only its figures."""
    for log in (store.root / "logs").glob("*.json"):
        text = log.read_text(encoding="utf-8", errors="replace")
        try:
            entry = json.loads(text)
            said = "\n".join([text, *entry["outputs"]])
        except (ValueError, LookupError, TypeError):
            entry, said = None, text
        if not (target.is_in(said) or any(name in text for name in (*target.ids, *sessions))):
            continue
        if entry is None:
            log.unlink()
        else:
            entry.update(outputs=[GAP], notes=[], error=target.scrub(entry.get("error", "")))
            log.write_text(json.dumps(entry, ensure_ascii=False, indent=1), encoding="utf-8")


def empty_index(store: Store) -> None:
    """In place, since other processes may have it open. It is rebuilt by whoever next reads."""
    db = store.index_connection()
    with atomic(db):
        indexing.reset(db)
    _wipe_free_pages(db)


def scrub_state(store: Store, target: Target) -> None:
    db = store.state.db
    db.create_function("scrub", 1, target.scrub)
    with atomic(db):
        db.execute("UPDATE readings SET error = scrub(error)")
        db.execute("UPDATE facts SET value = scrub(value) WHERE name GLOB 'failure *'")
        db.execute("DELETE FROM facts WHERE name GLOB 'checkout *'")
    _wipe_free_pages(db)


def reset_git_files(store: Store) -> None:
    """Reflogs, the staging area and messages in waiting all name or hold what was."""
    for pattern in _LEFTOVERS:
        for path in store.git.folder.glob(pattern):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    store.git.renew_index()


def ignored_holders(store: Store, target: Target) -> list[str]:
    """Files that aren't ours to change, such as settings and an editor's backups."""
    listed = store.git.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard").decode(errors="replace")
    files = (store.root / native(path) for path in listed.split("\0") if path and not path.startswith("logs/"))
    return [str(f) for f in files if f.is_file() and target.is_in(f.read_text(encoding="utf-8", errors="replace"))]


def _wipe_free_pages(db: sqlite3.Connection) -> None:
    db.execute("VACUUM")
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
