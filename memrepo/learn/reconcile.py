"""What two machines learned apart may repeat or contradict itself. A sync settles that as it merges."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from memrepo.errors import MemrepoError
from memrepo.learn import forget
from memrepo.memory import TRUST_RANK, TYPES, Memory
from memrepo.store import history
from memrepo.store import sync as syncing
from memrepo.store.index import Index
from memrepo.store.repository import Store
from memrepo.store.transaction import Transaction


def sync(store: Store, remote: str | None) -> syncing.Synced:
    return syncing.sync(store, remote, _settle)


def sync_in_background(store: Store) -> None:
    try:
        sync(store, None)
    except MemrepoError as error:
        store.state.set_failure("sync", str(error))


def _settle(tx: Transaction, arrived: Sequence[Memory]) -> None:
    theirs = {memory.id: memory.status for memory in arrived}
    moved: dict[str, Memory] = {}
    for memory in filter(None, map(tx.index.find, sorted(theirs))):
        if memory.id in moved or memory.type not in TYPES:
            continue
        if ring := _ring(tx.index, memory):
            if moved.keys().isdisjoint(member.id for member in ring):
                latest = max(ring, key=lambda member: member.order)
                moved[latest.id] = tx.put(latest._replace(status="active", reason="", replaced_by=""))
        elif outlived := _outlived_removal(tx.index, memory, theirs):
            gone = [each for each in outlived if each.id not in moved and not tx.is_edited(each)]
            moved.update((m.id, m) for m in forget.move_out(tx, gone, "removed", "another machine removed its copy"))
        elif memory.status == "active":
            for other in [*tx.index.with_key(memory.project, memory.key), *tx.index.with_text(memory.text)]:
                is_rival = other.status == "active" and other.project == memory.project and other.type in TYPES
                if is_rival and other.id not in theirs and moved.keys().isdisjoint((memory.id, other.id)):
                    moved.update((each.id, each) for each in _retire_one(tx, memory, other))
    tx.commit("sync", "settle what both machines learned", {"Settled": list(moved.values())})


def _outlived_removal(index: Index, memory: Memory, theirs: Mapping[str, str]) -> list[Memory]:
    """One side's live copy of what the other removed. One that was said again afterwards stays."""
    twins = [m for m in index.with_text(memory.text) if m.project == memory.project and theirs.get(m.id) != m.status]
    return [
        copy
        for twin in twins
        for copy, removed in ((memory, twin), (twin, memory))
        if copy.live
        and not copy.pinned
        and removed.status == "removed"
        and copy.time <= history.arrival(index, removed)
    ]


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
