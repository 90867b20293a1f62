"""Reversing one commit. It goes by memory and by field, so later moves and labels are not in the way."""

from __future__ import annotations

from typing import NoReturn

from memrepo.errors import ConflictError, InputError
from memrepo.memory import LIVE, Memory, fingerprint
from memrepo.store import changes, history, layout
from memrepo.store.changes import Change
from memrepo.store.git import FileChange
from memrepo.store.transaction import Transaction

_FINAL = {"init": "it made the repo", "purge": "what a purge destroyed is gone"}


def undo(tx: Transaction, id: str) -> str:
    git = tx.store.git
    commit = next(iter(history.commits(tx.index, "id = ?", id)), None)
    if not commit:
        raise InputError(f"{id[:10]} is not in HEAD's history; `memrepo log` lists what is")
    if commit.operation in _FINAL:
        raise InputError(f"{id[:10]} can't be undone: {_FINAL[commit.operation]}; choose another commit")
    done = changes.between(git, git.commit_of(f"{id}^"), id)
    files = {file.path: file for file in done.files if not _is_derived(file.path)}
    exact: list[FileChange] = []
    results: list[tuple[Change, Memory | None]] = []
    for change in done.memories:
        if survivor := _removed_survivor(tx, change):
            _refuse(tx, id, survivor.id, memory=survivor)
        own = [files.pop(path) for path in {side.path for side in (change.before, change.after) if side} & files.keys()]
        is_untouched = all(tx.index.blob(file.path) == file.new for file in own)
        if is_untouched and (change.after or not tx.index.find(change.memory.id)):
            exact += own
            results.append((change, change.before))
        else:
            results += _reverse(tx, id, change)
    for file in files.values():
        if tx.index.blob(file.path) not in (file.old, file.new) or _holds_up_a_project(tx, file, done.files):
            _refuse(tx, id, file.path, [layout.realm_path(layout.split_realm(file.path)[0], ""), file.path])
        exact.append(file)
    contents = git.blobs(file.old for file in exact if file.old)
    for file in exact:
        tx.write(file.path, next(contents) if file.old else None)
    deleted = [change.memory for change, result in results if not result]
    back = [result for _, result in results if result] + _revive(tx, deleted, done)
    new = tx.commit("undo", commit.subject, {"Back as before": back, "Taken out": deleted}, {history.UNDOES: id})
    if not new:
        raise InputError(f"{id[:10]} is already undone, or changed no memory; `memrepo log` shows what happened since")
    return new


def _is_derived(path: str) -> bool:
    return layout.split_realm(path)[1] in layout.VIEWS or path.startswith(f"{layout.USAGE_FOLDER}/")


def _removed_survivor(tx: Transaction, change: Change) -> Memory | None:
    """What this was merged into, if that was removed since. Unmerging would bring its words back."""
    survivor = tx.index.find(change.memory.replaced_by) if change.before and change.before.live else None
    if not survivor or survivor.status != "removed":
        return None
    is_copy = change.memory.id in survivor.merged or fingerprint(change.memory.text) == fingerprint(survivor.text)
    return survivor if is_copy else None


def _holds_up_a_project(tx: Transaction, file: FileChange, undone: list[FileChange]) -> bool:
    """Whether deleting it would leave a project's memories with nothing to identify them."""
    project, name = layout.split_realm(file.path)
    if not project or name != layout.IDENTITY_FILE or file.old:
        return False
    others = tx.index.files_under(f"projects/{project}").keys() - {other.path for other in undone}
    return any(map(layout.locate, others))


def _reverse(tx: Transaction, commit: str, change: Change) -> list[tuple[Change, Memory | None]]:
    """For a memory that has changed again since."""
    before, after, now = change.before, change.after, tx.index.find(change.memory.id)
    if not after or (not now and not before) or (now and not before and now.status == "removed"):
        return []
    if not now:
        _refuse(tx, commit, after.id, memory=after)
    if not before:
        if (now.text, now.pinned) != (after.text, after.pinned):
            _refuse(tx, commit, now.id, memory=now)
        for path in (now.path, *tx.index.supporting_files(now)):
            tx.write(path, None)
        return [(change, None)]
    restored = {}
    for name, (old, new) in change.fields.items():
        current = getattr(now, name)
        if current == new or (name == "status" and (current, new) == ("active", "pending")):
            restored[name] = old
        elif current != old and name != "date" and not (name == "status" and old in LIVE and new in LIVE):
            _refuse(tx, commit, now.id, memory=now)
    return [(change, tx.put(now._replace(**restored)))] if restored else []


def _revive(tx: Transaction, deleted: list[Memory], done: changes.Changes) -> list[Memory]:
    """What later commits retired in favour of a memory that is now taken out."""
    gone, handled = {memory.id for memory in deleted}, {change.memory.id for change in done.memories}
    retired = tx.index.select("status = 'retired'") if gone else []
    revived = []
    for memory in retired:
        if memory.replaced_by in gone and memory.id not in handled:
            successor = tx.index.find(memory.replaced_by)
            if successor and successor.replaced_by and successor.replaced_by not in gone:
                reason = memory.reason.replace(successor.id, successor.replaced_by)
                tx.put(memory._replace(replaced_by=successor.replaced_by, reason=reason))
            else:
                revived.append(tx.put(memory._replace(status="active", reason="", replaced_by="")))
    return revived


def _refuse(
    tx: Transaction, commit: str, what: str, paths: list[str] | None = None, memory: Memory | None = None
) -> NoReturn:
    if memory:
        later = next((f"{c.id[:10]} {c.subject}" for c in history.search(tx.index, memories=[memory], limit=1)), "")
    else:
        later = tx.store.git.text("log", "-1", "--format=%h %s", f"{commit}..HEAD", "--", *filter(None, paths or ()))
    raise ConflictError(f"can't undo {commit[:10]}: {what} was changed again by {later}; undo that first")
