"""The steps of a consolidation: those that a model answers with, and those that rules can see."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from memrepo.language.compare import replaces, same_claim
from memrepo.learn.check import Rejected
from memrepo.learn.labels import normal_key, with_labels
from memrepo.learn.plan import DUPLICATE, Plan
from memrepo.memory import TYPES, Memory, fingerprint, headline
from memrepo.store.index import Index

if TYPE_CHECKING:
    from memrepo.learn.replies import Operation


def apply_operation(plan: Plan, index: Index, handles: Mapping[str, Memory], operation: Operation) -> None:
    """Raises Rejected for a step that isn't allowed."""
    kind = operation.op.lower()
    members = resolve(plan, handles, [operation.id, *operation.ids])
    if kind == "drop":
        for member in members:
            plan.retire(member, f"dropped: {headline(operation.reason, 200) or 'not worth keeping'}")
        return
    target = members[0]
    if kind == "merge":
        target = plan.merge(members, operation.text)
    elif kind == "supersede" and len(members) > 1:
        if not target.live:
            raise Rejected(f"{target.id} is already retired")
        for other in members[1:]:
            plan.supersede(target, other, headline(operation.reason, 200) or "a later statement")
    elif kind not in ("keep", "set"):
        raise Rejected("it is not one of the operations, with the handles that it needs")
    target = plan.current(target)
    labelled = with_labels(target, operation.topic, operation.triggers, operation.keywords)
    if key := headline(normal_key(operation.key), 60):
        if any(holder.path not in plan.before for holder in index.with_key(target.project, key)):
            raise Rejected(f"the key {key} belongs to a memory that the model was not shown")
        labelled = labelled._replace(key=key)
    if labelled != target and target.live and target.type in TYPES:
        plan.update(labelled)


def resolve(plan: Plan, handles: Mapping[str, Memory], names: Sequence[str]) -> list[Memory]:
    names = [name.lower() for name in names if name]
    if unknown := [name for name in names if name not in handles]:
        raise Rejected(f"{headline(unknown[0], 20)} is not among the handles that were shown")
    if not names:
        raise Rejected("it names no handle")
    return [plan.current(handles[name]) for name in dict.fromkeys(names)]


def apply_certain_rules(plan: Plan) -> None:
    """Exact duplicates and equal keys, which need no judgement."""
    _merge_where(plan, lambda one, other: fingerprint(one) == fingerprint(other))
    for newer, older in _pairs(plan):
        if newer.key and newer.key == older.key:
            with suppress(Rejected):
                plan.supersede(newer, older, f"the same key, {newer.key}")


def apply_wording_rules(plan: Plan, retired: Sequence[Memory]) -> None:
    """Rewordings and explicit replacements. Where these can't tell, both memories stay."""
    _merge_where(plan, same_claim)
    for newer, older in _pairs(plan):
        if replaces(newer.text, older.text):
            with suppress(Rejected):
                plan.supersede(newer, older, "it says what to use instead")
    # A session that is read late may say what was replaced by a memory that has itself been replaced.
    superseded = [memory for memory in retired if memory.replaced_by and not memory.reason.startswith(DUPLICATE)]
    for memory in plan.live():
        for newer in superseded if memory.status == "pending" else ():
            if newer.order > memory.order and newer.trust == memory.trust and replaces(newer.text, memory.text):
                with suppress(Rejected):
                    plan.retire(memory, f"superseded by {newer.id}: it says what to use instead", newer.id)


def _merge_where(plan: Plan, same: Callable[[str, str], bool]) -> None:
    for newer, older in _pairs(plan):
        if same(newer.text, older.text):
            with suppress(Rejected):
                plan.merge([older, newer])


def _pairs(plan: Plan) -> Iterator[tuple[Memory, Memory]]:
    """Newer and older, as they stand when their turn comes, of which at least one is part of this batch."""
    ordered = plan.live()
    touched = {memory.path for memory in ordered if memory.status == "pending" or memory != plan.before[memory.path]}
    for at, newer in enumerate(ordered):
        for older in ordered[:at]:
            if newer.path in touched or older.path in touched:
                pair = plan.current(newer), plan.current(older)
                if pair[0].live and pair[1].live:
                    yield pair
