"""A recap as it may be shown: without the sentences that repeat what was forgotten since."""

from __future__ import annotations

from memrepo.memory import TYPES, USER, Memory
from memrepo.store.index import Index

_GAP = "[forgotten]"
_GONE = ("retired", "removed")


def without_forgotten(index: Index, entry: Memory) -> Memory:
    """Computed from HEAD each time, so a removal needs no edit of the recap, and a restore brings it back."""
    realms = (USER, entry.project)
    if entry.type != "recap" or not index.count(realms, ("retired", "removed")):
        return entry
    from memrepo.recall.search import Filters, rank

    similar = rank(index.db, f"{entry.title}\n{entry.text}", Filters(realms, _GONE, TYPES), 20)
    candidates = [*index.of_session(entry.session), *(match.memory for match in similar)]
    gone = [memory for memory in candidates if memory.type in TYPES and _is_forgotten(index, memory)]
    if not gone:
        return entry
    from memrepo.store.masking import mask

    title, text = (mask(part, entry.session, gone, _GAP) for part in (entry.title, entry.text))
    return entry._replace(title=title, text=text)


def searchable(index: Index, entry: Memory, query: str) -> Memory | None:
    """The entry as a hit shows it; None if the query matched only what is forgotten."""
    from memrepo.recall.query import query_terms, shorten

    shown = without_forgotten(index, entry)
    if shown == entry:
        return entry
    asked = set(query_terms(shorten(query)))
    before, after = (asked.intersection(query_terms(f"{e.title}\n{e.text}".replace(_GAP, " "))) for e in (entry, shown))
    return shown if 2 * len(after) > len(before) else None


def _is_forgotten(index: Index, memory: Memory) -> bool:
    """Not so for a duplicate, whose words live on in the memory that absorbed it."""
    if memory.status != "retired":
        return memory.status == "removed"
    successor = index.find(memory.replaced_by) if memory.replaced_by else None
    return not (successor and successor.live and (memory.id in successor.merged or successor.text == memory.text))
