"""What two machines learned apart may repeat or contradict itself. A sync settles that as it merges."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from memrepo.errors import MemrepoError
from memrepo.language.compare import overlap, same_claim
from memrepo.learn import forget
from memrepo.memory import LIVE, TRUST_RANK, TYPES, Memory, fingerprint
from memrepo.recall.search import Filters, rank
from memrepo.store import history
from memrepo.store import sync as syncing
from memrepo.store.changes import Change
from memrepo.store.index import Index
from memrepo.store.repository import Store
from memrepo.store.sync.merge import Merged
from memrepo.store.transaction import Transaction

_COMPARED = 10
_LITTLE_MORE = 0.75  # a merged memory that says much more than the removed one stays


def sync(store: Store, remote: str | None) -> syncing.Synced:
    return syncing.sync(store, remote, _settle)


def sync_in_background(store: Store) -> None:
    try:
        sync(store, None)
    except MemrepoError as error:
        store.state.set_failure("sync", str(error))


def _settle(tx: Transaction, merged: Merged) -> None:
    theirs = {memory.id for memory in merged.arrived}
    outlived = {
        copy.id: copy
        for removing, other in ((merged.theirs, merged.ours), (merged.ours, merged.theirs))
        for copy in _outlived_removals(tx.index, removing, other)
        if not tx.is_edited(copy)
    }
    moved = {m.id: m for m in forget.move_out(tx, [*outlived.values()], "removed", "another machine removed its copy")}
    for memory in filter(None, map(tx.index.find, sorted(theirs))):
        if memory.id in moved or memory.type not in TYPES:
            continue
        if ring := _ring(tx.index, memory):
            if moved.keys().isdisjoint(member.id for member in ring):
                latest = max(ring, key=lambda member: member.order)
                moved[latest.id] = tx.put(latest._replace(status="active", reason="", replaced_by=""))
        elif memory.status == "active":
            for other in [*tx.index.with_key(memory.project, memory.key), *tx.index.with_text(memory.text)]:
                is_rival = other.status == "active" and other.project == memory.project and other.type in TYPES
                if is_rival and other.id not in theirs and moved.keys().isdisjoint((memory.id, other.id)):
                    moved.update((each.id, each) for each in _retire_one(tx, memory, other))
    tx.commit("sync", "settle what both machines learned", {"Settled": list(moved.values())})


def _outlived_removals(index: Index, removing: Sequence[Change], other: Sequence[Change]) -> Iterator[Memory]:
    """What one side learned or merged that says what the other removed. One that was said again afterwards stays."""
    changed = {change.memory.id: change for change in other}
    for change in removing:
        removed = index.find(change.memory.id) if change.memory.status == "removed" else None
        if not removed or removed.status != "removed" or removed.type not in TYPES:
            continue
        similar = rank(index.db, removed.text, Filters((removed.project,), LIVE, TYPES), _COMPARED)
        for copy in (*index.with_text(removed.text), *(match.memory for match in similar)):
            if copy.id not in changed or not copy.live or copy.pinned or copy.project != removed.project:
                continue
            before = changed[copy.id].before
            has_absorbed = removed.id in copy.merged and not (before and removed.id in before.merged)
            is_merger = has_absorbed and overlap(copy.text, removed.text) >= _LITTLE_MORE
            repeats = fingerprint(copy.text) == fingerprint(removed.text) or (
                not before and same_claim(copy.text, removed.text)
            )
            if (is_merger or repeats) and copy.time <= history.arrival(index, removed):
                yield copy


def _retire_one(tx: Transaction, *rivals: Memory) -> list[Memory]:
    """The same two give the same winner on every machine."""
    old, new = sorted(rivals, key=lambda memory: (TRUST_RANK[memory.trust], memory.order, memory.id))
    if old.pinned or tx.is_edited(old):
        return []
    cause = f"the same key, {old.key}" if old.key and old.key == new.key else "another machine has the same text"
    return forget.move_out(tx, [old], "retired", f"superseded by {new.id}: {cause}", new.id)


def _ring(index: Index, memory: Memory) -> list[Memory]:
    """Memories that the two sides retired in favour of each other, which would leave none of them."""
    chain: list[Memory] = []
    member: Memory | None = memory
    while member and member.status == "retired" and member not in chain:
        chain.append(member)
        member = index.find(member.replaced_by)
    return chain if chain and member == memory else []
