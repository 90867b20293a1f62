"""Keeping the index in step with HEAD, by applying the files that changed."""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence

from memrepo.errors import InputError, StoreError
from memrepo.memory import Memory
from memrepo.store import history, layout, postings, schema, usage
from memrepo.store.database import atomic, create_tables
from memrepo.store.git import Git
from memrepo.store.index import checksum
from memrepo.store.views import tier

_SCHEMA = schema.SCHEMA + postings.SCHEMA
_VERSION = zlib.crc32(f"{_SCHEMA}{Memory._fields}".encode()) >> 1

File = tuple[str, str, bytes]  # path, blob (empty when the file is gone), content
Rows = Sequence[tuple[int, Memory]]


def prepare(db: sqlite3.Connection) -> None:
    """Make the tables, replacing those of any other release."""
    if db.execute("PRAGMA user_version").fetchone()[0] != _VERSION:
        with atomic(db):
            if db.execute("PRAGMA user_version").fetchone()[0] != _VERSION:
                reset(db)


def reset(db: sqlite3.Connection) -> None:
    tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%' ORDER BY rootpage"
    for (name,) in db.execute(tables).fetchall():
        db.execute(f'DROP TABLE IF EXISTS "{name}"')
    create_tables(db, _SCHEMA)
    db.execute(f"PRAGMA user_version = {_VERSION}")


def indexed_head(db: sqlite3.Connection) -> str:
    row = db.execute("SELECT value FROM meta WHERE name = 'head'").fetchone()
    return row[0] if row else ""


def set_head(db: sqlite3.Connection, head: str) -> None:
    db.execute("REPLACE INTO meta VALUES ('head', ?)", (head,))
    db.execute("DELETE FROM derived")


def catch_up(db: sqlite3.Connection, git: Git) -> None:
    with atomic(db):
        old, new = indexed_head(db), git.head()  # read again: a writer may have held the lock until now
        if old == new:
            return
        if old and not (new and git.commit_of(old)):
            reset(db)
            old = ""
        if not new:
            return
        check_format(git, new)
        changes = git.changes(old, new)
        contents = git.blobs(change.new for change in changes if change.new)
        apply(db, ((path, blob, next(contents) if blob else b"") for path, _, blob in changes))
        history.follow(db, git, old, new)
        set_head(db, new)


def check_format(git: Git, commit: str, remote: str = "") -> None:
    version = layout.format_of(git.run("cat-file", "blob", f"{commit}:{layout.FORMAT_FILE}", check=False))
    if version is None:
        where, other = remote or git.root, "an empty remote" if remote else "another folder with --root"
        raise StoreError(
            f"{where} is a git repository but not a memory repo (HEAD has no {layout.FORMAT_FILE} "
            f"with a `format`); choose {other}, or restore that file"
        )
    if version > layout.FORMAT:
        raise StoreError(
            f"{remote or git.root} has format version {version}, newer than the {layout.FORMAT} that this "
            "memrepo reads; upgrade memrepo"
        )


def apply(db: sqlite3.Connection, files: Iterable[File]) -> None:
    dropped: list[tuple[int, Memory]] = []
    added: list[tuple[int, Memory]] = []
    realms = set()
    for path, blob, content in files:
        project, name = layout.split_realm(path)
        realms.add(project)
        if db.execute("DELETE FROM files WHERE path = ?", (path,)).rowcount:
            dropped += _drop(db, path)
            db.execute("DELETE FROM usage WHERE file = ?", (path,))
            if name == layout.IDENTITY_FILE:
                db.execute("DELETE FROM projects WHERE project = ?", (project,))
        if blob:
            problem = None
            try:
                added += _add(db, path, content)
            except InputError as error:
                problem = str(error)
            db.execute("INSERT INTO files VALUES (?, ?, ?)", (path, blob, problem))
    _update_triggers(db, dropped, added)
    _update_counts(db, dropped, added)
    if dropped or added:
        postings.update(db, dropped, added)
    db.executemany("INSERT OR IGNORE INTO stale_views VALUES (?)", [(project,) for project in realms])


def _drop(db: sqlite3.Connection, path: str) -> Rows:
    rows = db.execute("SELECT doc, record FROM entries WHERE path = ?", (path,)).fetchall()
    db.execute("DELETE FROM entries WHERE path = ?", (path,))
    return [(doc, schema.from_record(record)) for doc, record in rows]


def _add(db: sqlite3.Connection, path: str, content: bytes) -> Rows:
    from memrepo.store.frontmatter import parse_file
    from memrepo.store.identity import parse_identity

    project, name = layout.split_realm(path)
    if project and name == layout.IDENTITY_FILE:
        db.execute("INSERT INTO projects VALUES (?, ?)", (project, json.dumps(parse_identity(content)._asdict())))
    if path.startswith(f"{layout.USAGE_FOLDER}/"):
        rows = [(path, id, *use) for id, use in usage.parse(content).items()]
        db.executemany("INSERT INTO usage VALUES (?, ?, ?, ?, ?)", rows)
    place = layout.locate(path)
    if not place:
        return []
    memory = parse_file(path, place, content)
    cursor = db.execute(
        "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            *(path, memory.id, memory.project, memory.status, memory.type, memory.trust, tier(memory)),
            *(memory.time, memory.session, memory.position, memory.key, memory.topic, bool(memory.triggers)),
            *(checksum(memory.text), schema.to_record(memory)),
        ),
    )
    return [(cursor.lastrowid or 0, memory)]


def _update_triggers(db: sqlite3.Connection, dropped: Rows, added: Rows) -> None:
    def rows(entries: Rows) -> list[tuple[str, str, str, float, int]]:
        return [
            (trigger, memory.project, memory.type, memory.time, doc)
            for doc, memory in entries
            if memory.injectable
            for trigger in memory.triggers
        ]

    db.executemany("DELETE FROM triggers WHERE (trigger, project, type, time, doc) = (?, ?, ?, ?, ?)", rows(dropped))
    db.executemany("INSERT OR IGNORE INTO triggers VALUES (?, ?, ?, ?, ?)", sorted(rows(added)))


def _update_counts(db: sqlite3.Connection, dropped: Rows, added: Rows) -> None:
    def groups(entries: Rows) -> Counter[tuple[object, ...]]:
        return Counter((m.project, m.status, m.type, m.trust, m.topic, bool(m.triggers)) for _, m in entries)

    difference = groups(added)
    difference.subtract(groups(dropped))
    upsert = "INSERT INTO counts VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET n = n + excluded.n"
    db.executemany(upsert, [(*group, n) for group, n in difference.items()])
    if dropped:
        db.execute("DELETE FROM counts WHERE n = 0")
