"""A recap as it may be shown: without the sentences that repeat what was forgotten since."""

from __future__ import annotations

from memrepo.language.compare import overlap
from memrepo.language.prose import sentences
from memrepo.memory import TYPES, USER, Memory, fold
from memrepo.recall.search import Filters, rank
from memrepo.store.index import Index

_GAP = "[forgotten]"


def without_forgotten(index: Index, recap: Memory) -> Memory:
    """Computed from HEAD each time, so a removal needs no edit of the recap, and a restore brings it back."""
    realms = (USER, recap.project)
    if not index.count(realms, ("retired", "removed")):
        return recap
    similar = rank(index.db, f"{recap.title}\n{recap.text}", Filters(realms, ("retired", "removed"), TYPES), 20)
    candidates = [*index.of_session(recap.session), *(match.memory for match in similar)]
    gone = [memory for memory in candidates if memory.type in TYPES and _is_forgotten(index, memory)]

    def repeats(sentence: str) -> bool:
        for memory in gone:
            # Its own session's recap is likely to say it in other words.
            enough = 0.5 if memory.session == recap.session else 0.75
            for said in filter(None, (memory.text, memory.quote)):
                if fold(said) in fold(sentence) or max(overlap(said, sentence), overlap(sentence, said)) >= enough:
                    return True
        return False

    def masked(text: str) -> str:
        for start, end in reversed(sentences(text)):
            if repeats(text[start:end]):
                text = f"{text[:start]}{_GAP}{text[end:]}"
        return text

    return recap._replace(title=masked(recap.title), text=masked(recap.text)) if gone else recap


def _is_forgotten(index: Index, memory: Memory) -> bool:
    """Not so for a duplicate, whose words live on in the memory that absorbed it."""
    if memory.status != "retired":
        return memory.status == "removed"
    successor = index.find(memory.replaced_by) if memory.replaced_by else None
    return not (successor and successor.live and (memory.id in successor.merged or successor.text == memory.text))
