"""Forgetting is a move: to .retired/ by age or supersession, to .tombstones/ by request, and back."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from memrepo.memory import LIVE, TRUST_RANK, TYPES, Memory, Status, date_of
from memrepo.store import layout, usage
from memrepo.store.index import Index
from memrepo.store.state import State
from memrepo.store.transaction import Transaction

_RESTS_ON = "it rests on {}, which is gone"
_SAME_KEY = "superseded by {0.id}: the same key, {0.key}"


def move_out(
    tx: Transaction, memories: Sequence[Memory], status: Status, reason: str, successor: str = ""
) -> list[Memory]:
    """The memories as moved, then the skills that went with them."""
    moved = [tx.put(memory._replace(status=status, reason=reason, replaced_by=successor)) for memory in memories]
    return moved + retire_dependent_skills(tx, moved, sparing=moved)


def with_copies(index: Index, memory: Memory) -> list[Memory]:
    """Its copy from another session would keep a removed text in every prompt."""
    twins = index.with_text(memory.text) if memory.live and memory.type in TYPES else []
    copies = (twin for twin in twins if twin.project == memory.project and twin.path != memory.path)
    return [memory, *(copy for copy in copies if copy.live and not copy.pinned)]


def retire_dependent_skills(tx: Transaction, gone: Sequence[Memory], sparing: Sequence[Memory]) -> list[Memory]:
    """A skill repeats the memories that it rests on, so it can't outlive one."""
    ids, spared = {memory.id for memory in gone}, {memory.id for memory in sparing}
    return [
        tx.put(skill._replace(status="retired", reason=_RESTS_ON.format(min(lost))))
        for skill in tx.index.memories(list({memory.project for memory in gone}), (*LIVE, "review"), ["skill"])
        if (lost := ids.intersection(skill.merged)) and skill.id not in spared and not skill.pinned
    ]


def propose_retiring(tx: Transaction, memories: Sequence[Memory], reason: str) -> Memory:
    """A proposal that waits in review. It names the memories, and copies no text that a removal would miss."""
    lines = [f"Retire {len(memories)}:", *(f"- {memory.id}: {memory.reason}" for memory in memories)]
    proposal = Memory(tx.new_id(), "\n".join(lines), "proposal", memories[0].project, "review", date_of(time.time()))
    return tx.put(proposal._replace(trust="inferred", reason=reason, retires=tuple(memory.id for memory in memories)))


def bring_back(tx: Transaction, memory: Memory) -> list[Memory]:
    """The memory where it was, then the skills that left with it. What was retired while pending is settled."""
    skills = [
        skill
        for skill in tx.index.memories([memory.project], ["retired"], ["skill"])
        if skill.reason == _RESTS_ON.format(memory.id)
    ]
    return [tx.put(each._replace(status=_home(each), reason="", replaced_by="")) for each in (memory, *skills)]


def _home(memory: Memory) -> Status:
    home = place.home if (place := layout.locate(memory.path)) else "active"
    return "active" if home == "pending" and memory.status == "retired" else home


def supersede_by_key(tx: Transaction, memory: Memory, sparing: Sequence[Memory] = ()) -> list[Memory]:
    """Retire the live memories that have this one's key."""
    spared = {memory.id, *(other.id for other in sparing)}
    holders = tx.index.with_key(memory.project, memory.key)
    outdated = [other for other in holders if other.id not in spared and _may_supersede(memory, other)]
    return move_out(tx, outdated, "retired", _SAME_KEY.format(memory), memory.id) if outdated else []


def settle_keys(tx: Transaction, arriving: Sequence[Memory]) -> list[Memory]:
    """Many new memories, with each retired that a later one's key supersedes. Stored ones are retired too."""
    by_key = defaultdict(list)
    for memory in arriving:
        if memory.key and memory.live:
            by_key[memory.project, memory.key].append(memory)
    retired = {}
    for (project, key), group in by_key.items():
        *older, latest = sorted([*tx.index.with_key(project, key), *group], key=lambda memory: memory.order)
        for other in filter(partial(_may_supersede, latest), older):
            reason = _SAME_KEY.format(latest)
            if other.path:
                move_out(tx, [other], "retired", reason, latest.id)
            else:
                retired[other.id] = other._replace(status="retired", reason=reason, replaced_by=latest.id)
    return [retired.get(memory.id, memory) for memory in arriving]


def _may_supersede(memory: Memory, other: Memory) -> bool:
    return not other.pinned and TRUST_RANK[other.trust] <= TRUST_RANK[memory.trust]


def compact(tx: Transaction, max_unused_days: float) -> tuple[list[Memory], str]:
    """What was retired, and the commit."""
    usage.fold_in(tx)
    retired = [tx.put(fact) for fact in aged_out(tx.index, tx.state, max_unused_days) if not tx.is_edited(fact)]
    subject = f"retire {len(retired)} unused" if retired else "record use counts"
    return retired, tx.commit("compact", subject, {"Retired": retired})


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
