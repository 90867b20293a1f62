"""Fetch, merge, push. The write lock is never held while the remote is waited for."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from memrepo.errors import StoreError, SyncError
from memrepo.memory import Memory
from memrepo.redaction import find_secrets, redact
from memrepo.store import indexing
from memrepo.store.database import file_lock
from memrepo.store.repository import Store
from memrepo.store.sync import merge, purges
from memrepo.store.sync.joining import join_projects
from memrepo.store.sync.remote import Remote
from memrepo.store.transaction import Transaction, move_head, require_idle, spare_edits

Settle = Callable[[Transaction, merge.Merged], object]

_ATTEMPTS = 5  # another machine may push between our fetch and our push
_SYNCED = "synced"  # in local state: the remote's tip when HEAD last held all of it


class Synced(NamedTuple):
    remote: str
    received: int  # commits
    sent: int
    for_review: list[Memory]
    purges: list[str]  # those that were carried over, either way
    warnings: list[str]
    head: str


def sync(store: Store, address: str | None, settle: Settle) -> Synced:
    """`settle` is given what a merge brought, to commit whatever that outdates."""
    with store.read():
        remote = Remote(store.git, address)
    with store.write():
        require_idle(store)
    result = Synced(remote.shown, 0, 0, [], [], [], "")
    with file_lock(store.sync_lock, store.patience):
        remote.look()
        for attempts_left in reversed(range(_ATTEMPTS)):
            seen = remote.tip
            try:
                return _push(store, remote, result := _receive(store, remote, settle, result))
            except SyncError:
                remote.look()
                if remote.tip == seen or not attempts_left:
                    raise
    raise AssertionError


def _receive(store: Store, remote: Remote, settle: Settle, result: Synced) -> Synced:
    git, state, unpurged = store.git, store.state, f"before purge {remote.tracking}"
    # After a purge here, the remote's old history isn't fetched again unless it has grown.
    is_held = remote.tip and remote.tip == state.get(unpurged) and git.commit_of(remote.tracking)
    if remote.tip and not is_held:
        if remote.tip != git.commit_of(remote.tracking):
            remote.fetch()
        if not git.commit_of(remote.tip):
            raise SyncError(f"{remote.shown} was rewritten during the fetch; sync again")
        try:
            indexing.check_format(git, remote.tip, remote.shown)
        except StoreError as error:
            raise SyncError(str(error)) from None
    with store.write():
        require_idle(store)
        if remote.is_new:
            state.set(_SYNCED, "")
            remote.remember()
        elif not state.get(_SYNCED):
            state.set(_SYNCED, git.commit_of(remote.tracking))
        if not remote.tip:
            return result
        if not is_held:
            _track(store, remote, remote.tip)
        carried, warnings = purges.exchange(store, remote.tracking)
        theirs, last = git.commit_of(remote.tracking), state.get(_SYNCED)
        was_rewritten = bool(last and not carried and git.commit_of(last) and _base(store, last, theirs) != last)
        received = _count(store, git.head(), theirs)
        newest = store.current_index().newest_doc()
        merged = _merge(store, theirs, settle, may_delete=not was_rewritten) if received else merge.Merged([], [])
        warnings += _redact_arrivals(Transaction(store), newest) if received else []
        state.set(_SYNCED, theirs)
    if was_rewritten:
        merged.warnings.append("the remote's history was rewritten; what it had lost is kept here, and sent again")
    return result._replace(
        received=result.received + received,
        for_review=result.for_review + merged.for_review,
        purges=list(dict.fromkeys(result.purges + carried)),
        warnings=result.warnings + warnings + merged.warnings,
    )


def _merge(store: Store, theirs: str, settle: Settle, *, may_delete: bool) -> merge.Merged:
    tx, git = Transaction(store), store.git
    ours = tx.index.head
    base = _base(store, ours, theirs)
    is_blank = [row[0] for row in tx.index.db.execute("SELECT operation FROM commits LIMIT 2")] == ["init"]
    if ((base == ours and may_delete) or is_blank) and not merge.unwelcome(git, ours, theirs):
        spare_edits(store, git.changes(ours, theirs))
        move_head(store, ours, theirs, "sync")
        return merge.Merged([], [])
    merged = merge.merge(tx, base, theirs, may_delete=may_delete)
    sections = {"Received": merged.arrived, "For review": merged.for_review}
    tx.commit("sync", "merge another machine's memory", sections, merging=theirs)
    join_projects(tx)
    settle(tx, merged)
    return merged


def _redact_arrivals(tx: Transaction, after: int) -> list[str]:
    """A clone with no hooks can push a secret."""
    changed = [
        tx.put(memory._replace(text=redact(memory.text), quote=redact(memory.quote)))
        for memory in list(tx.index.select("doc > ?", after))
        if (find_secrets(memory.text) or find_secrets(memory.quote)) and not tx.is_edited(memory)
    ]
    tx.commit("sync", "redact what arrived", {"Redacted": changed})
    return [f"{memory.id} arrived with a secret, which is still in history; use `memrepo purge`" for memory in changed]


def _push(store: Store, remote: Remote, result: Synced) -> Synced:
    head, sent = store.git.head(), 0
    if head != remote.tip:
        sent = _count(store, store.git.commit_of(remote.tracking) if remote.tip else "", head)
        remote.push(head)
        with store.write():
            _track(store, remote, head)
            store.state.set(_SYNCED, head)
    store.state.set_failure("sync", "")
    return result._replace(sent=sent, head=head)


def _track(store: Store, remote: Remote, commit: str) -> None:
    (store.git.folder / f"{remote.tracking}.lock").unlink(missing_ok=True)  # from a sync that was killed
    store.state.set(f"before purge {remote.tracking}", "")
    store.git.run("update-ref", remote.tracking, commit)


def _base(store: Store, one: str, other: str) -> str:
    return store.git.text("merge-base", one, other, check=False)


def _count(store: Store, old: str, new: str) -> int:
    return int(store.git.text("rev-list", "--count", f"{old}..{new}" if old else new, "--"))
