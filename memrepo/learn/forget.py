"""Forgetting is a move: to .retired/ by age or supersession, to .tombstones/ by request, and back."""

from __future__ import annotations

import time
from collections.abc import Sequence

from memrepo.memory import TRUST_RANK, Memory, Status
from memrepo.store import layout, usage
from memrepo.store.index import Index
from memrepo.store.state import State
from memrepo.store.transaction import Transaction


def move_out(
    tx: Transaction, memories: Sequence[Memory], status: Status, reason: str, successor: str = ""
) -> list[Memory]:
    """The memories as moved, then the skills that went with them."""
    moved = [tx.put(memory._replace(status=status, reason=reason, replaced_by=successor)) for memory in memories]
    return moved + retire_dependent_skills(tx, moved, sparing=moved)


def retire_dependent_skills(tx: Transaction, gone: Sequence[Memory], sparing: Sequence[Memory]) -> list[Memory]:
    """A skill repeats the memories that it rests on, so it can't outlive one."""
    ids, spared = {memory.id for memory in gone}, {memory.id for memory in sparing}
    return [
        tx.put(skill._replace(status="retired", reason=f"it rests on {min(lost)}, which is gone"))
        for skill in tx.index.memories(list({memory.project for memory in gone}), types=["skill"])
        if (lost := ids.intersection(skill.merged)) and skill.id not in spared and not skill.pinned
    ]


def bring_back(tx: Transaction, memory: Memory) -> Memory:
    """To where it was, except that a person's restoring it settles what was pending."""
    place = layout.locate(memory.path)
    status: Status = "review" if place and place.home == "review" else "active"
    return tx.put(memory._replace(status=status, reason="", replaced_by=""))


def displaced_by_key(index: Index, memory: Memory) -> list[Memory]:
    """The live memories that this one's key supersedes."""
    return [
        other
        for other in index.with_key(memory.project, memory.key)
        if other.id != memory.id and not other.pinned and TRUST_RANK[other.trust] <= TRUST_RANK[memory.trust]
    ]


def aged_out(index: Index, state: State, max_unused_days: float) -> list[Memory]:
    """Only facts that extraction found by itself leave by age. Each comes with its reason."""
    if not max_unused_days:
        return []
    now = time.time()
    facts = index.select("status IN ('active', 'pending') AND type = 'fact' AND trust IN ('observed', 'inferred')")
    return [
        fact._replace(status="retired", reason=f"unused for {days:.0f} days (max_unused_days is {max_unused_days:g})")
        for fact in facts
        if not fact.pinned and (days := usage.idle_days(index, state, fact, now)) > max_unused_days
    ]
