"""Storing what was read from another tool's store, as one commit. A second import adds only what is new."""

from __future__ import annotations

import hashlib
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from memrepo.errors import InputError
from memrepo.importers.claude_code import read_claude_code
from memrepo.importers.folders import read_codex, read_dsh_memory
from memrepo.importers.jsonl import Imported
from memrepo.importers.layer import read_layer
from memrepo.importers.placing import true_folder
from memrepo.importers.source import Item, Source
from memrepo.learn import stated
from memrepo.memory import USER, Memory, fingerprint, new_id
from memrepo.store import history, layout, projects, usage
from memrepo.store.index import Index
from memrepo.store.purge import PURGED
from memrepo.store.repository import Store
from memrepo.store.transaction import Transaction

_SECRET = "import secret"
_UNPLACED = "its project is not known; approve it with `--realm project --cwd FOLDER`, or as it is for every project"


def import_store(store: Store, kind: str, path: Path, cwd: str | None, dry_run: bool) -> Imported:
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        raise InputError(f"{path} doesn't exist; give the path of the {kind} store")
    readers: dict[str, Callable[[Path], Source]] = {
        "dsh-memory": read_dsh_memory,
        "dsh-memory-layer": read_layer,
        "codex": read_codex,
        "claude-code": lambda root: read_claude_code(root, cwd),
    }
    source, commit = readers[kind](path.resolve()), ""
    if source.items and not dry_run:
        store.reserve()
    with store.read() as index:
        store.state.set(_SECRET, secret := store.state.get(_SECRET) or os.urandom(16).hex())
        folders = {f: f and true_folder(index, f) for f in dict.fromkeys(item.folder for item in source.items)}
        items = [_placed(_keyed(secret, item), folders[item.folder]) for item in source.items]
        known = {f: projects.project_of(index, store.state, f) or f"(new) {f}" for f in folders.values() if f}
        news, sessions = _news(index, items, known), _new_sessions(index, source)
    if (news or sessions) and not dry_run:
        with store.write() as tx:
            for folder in sorted({item.folder for item in news if item.folder}, key=lambda f: (f == f.lower(), f)):
                known[folder] = projects.ensure_project(tx, folder, in_any_case=folder == folder.lower())
            news = _news(tx.index, items, known)
            stored = _store(tx, news)
            subject = f"{len(stored)} entries from {kind}"
            commit = tx.commit(
                "import", subject, {"Imported": stored}, {history.EXTRACTED: sessions}, if_empty=bool(sessions)
            )
    memories = [item.memory for item in news]
    return Imported(
        len(news),
        len(items) - len(news),
        dict(Counter(m.project or ("unplaced" if m.status == "review" else "user") for m in memories)),
        commit,
        dry_run,
        dict(Counter(memory.status for memory in memories)),
        dict(Counter(memory.type for memory in memories)),
        len(sessions),
        source.warnings,
    )


def _keyed(secret: str, item: Item) -> Item:
    """The same id each time, so that it is known again after an edit, a move or a purge.

    An id outlives a purge, so one that comes from the text is salted with a `secret` that never leaves this machine.
    """
    memory = item.memory
    key = item.key or "\n".join([secret, item.folder or "", memory.session, memory.topic, memory.title, memory.text])
    memory = memory._replace(id=new_id(hashlib.sha256(key.encode(errors="replace")).digest()))
    return item._replace(memory=memory)


def _placed(item: Item, folder: str | None) -> Item:
    waits = folder is None and item.memory.live
    memory = item.memory._replace(status="review", reason=_UNPLACED) if waits else item.memory
    return item._replace(memory=memory, folder=folder)


def _news(index: Index, items: list[Item], project_of: dict[str, str]) -> list[Item]:
    news: dict[tuple[object, ...], Item] = {}
    for item in items:
        memory = item.memory._replace(project=project_of[item.folder] if item.folder else USER)
        if index.find(memory.id) or history.has_trailer(index, PURGED, memory.id):
            continue
        same = (
            other for other in index.with_text(memory.text) if other.project == memory.project or item.folder is None
        )
        if not any(other.trust == "imported" or other.live == memory.live for other in same):
            twin = memory.project, fingerprint(memory.text), memory.live, memory.pinned, memory.title, memory.topic
            news.setdefault(twin, item._replace(memory=memory))
    return list(news.values())


def _new_sessions(index: Index, source: Source) -> list[str]:
    marks = {stated.storable(session[:200]): mark for session, mark in source.extracted.items()}
    return [
        f"{session} {int(time)} {'-' if row is None else row}"
        for session, (time, row) in marks.items()
        if time and session and int(time) > history.extracted_elsewhere(index, session)[0]
    ]


def _store(tx: Transaction, items: list[Item]) -> list[Memory]:
    if used := {item.memory.id: item.use for item in items if any(item.use)}:
        tx.state.carry_over(used)
        usage.fold_in(tx)
    stored, names = [], set()
    for item in items:
        memory = item.memory._replace(id=tx.new_id(item.memory.id))
        if memory.type == "skill" and (tx.index.blob(path := layout.path_of(memory)) or path in names):
            memory = memory._replace(title=f"{memory.title}-{memory.id}")
        stored.append(memory := tx.put(memory))
        names.add(memory.path)
        for name, content in item.files.items():
            tx.write(f"{memory.path.rpartition('/')[0]}/{name}", content)
    return stored
