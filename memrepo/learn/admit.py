"""Whether a checked memory is news. Rereading a session, or an agent repeating a note, adds nothing."""

from __future__ import annotations

from memrepo.language.compare import overlap, same_claim
from memrepo.memory import STATUSES, TRUST_RANK, TYPES, USER, Memory, fingerprint, fold
from memrepo.recall.search import Filters, rank
from memrepo.store import history
from memrepo.store.index import Index

_ENOUGH_SIGHTINGS = 3


def already_known(index: Index, memory: Memory, earlier: list[Memory]) -> str | None:
    """Why it isn't stored, if so. `earlier` are the entries that its session gave before this reading."""
    for other in earlier:
        if other.type in TYPES and _same_evidence(memory, other):
            return f"its evidence already gave {other.id}, which is {other.status}"
    realms = (USER, memory.project)
    statuses = ("removed",) if memory.trust == "user" else STATUSES
    similar = [match.memory for match in rank(index.db, memory.text, Filters(realms, statuses, TYPES), 5)]
    for other in similar:
        if not _says_the_same(memory, other):
            continue
        # The human may say it again after removing it; nothing else brings it back.
        if other.status == "removed" and (memory.trust != "user" or memory.time <= history.arrival(index, other)):
            return f"it repeats {other.id}, which was removed"
        if memory.trust == "inferred" or (other.live and _is_established(other, memory)):
            return f"it repeats {other.id}"
    return None


def _same_evidence(memory: Memory, other: Memory) -> bool:
    if fingerprint(memory.text) == fingerprint(other.text) and (
        memory.position == other.position or memory.trust != "user"
    ):
        return True
    if memory.trust == other.trust == "observed":  # one fix may be quoted by its failure or by its success
        if other.status == "removed":
            return memory.position == other.position or overlap(memory.text, other.text) >= 0.5
        return overlap(memory.text, other.text) >= 0.8
    if memory.trust == "inferred" and other.status == "removed" and overlap(other.text, memory.text) >= 0.5:
        return True
    one, two = fold(memory.quote), fold(other.quote)
    shared = bool(two) and (one in two or two in one or max(overlap(one, two), overlap(two, one)) >= 0.5)
    return memory.position == other.position and shared


def _says_the_same(memory: Memory, other: Memory) -> bool:
    if fingerprint(memory.text) == fingerprint(other.text) or same_claim(memory.text, other.text):
        return True
    return memory.trust == "inferred" and overlap(memory.text, other.text) >= 0.8


def _is_established(known: Memory, memory: Memory) -> bool:
    """A few sightings of a fix are kept, since a skill needs them; more only fill the repo."""
    return TRUST_RANK[known.trust] > TRUST_RANK[memory.trust] or len(known.merged) >= _ENOUGH_SIGHTINGS
