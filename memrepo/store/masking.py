"""Taking out of a text the sentences that repeat a memory."""

from __future__ import annotations

from collections.abc import Sequence

from memrepo.language.compare import overlap
from memrepo.language.prose import sentences
from memrepo.memory import Memory, fold


def mask(text: str, session: str, memories: Sequence[Memory], gap: str) -> str:
    """`session` is the one that the text tells of."""
    for start, end in reversed(sentences(text)):
        if any(_repeats(text[start:end], memory, bool(session) and session == memory.session) for memory in memories):
            text = f"{text[:start]}{gap}{text[end:]}"
    return text


def _repeats(sentence: str, memory: Memory, is_own_session: bool) -> bool:
    enough = 0.5 if is_own_session else 0.75  # its own session's recap is likely to say it in other words
    return any(
        fold(said) in fold(sentence)
        or overlap(said, sentence) >= enough
        or ((is_own_session or 3 * len(sentence) > len(said)) and overlap(sentence, said) >= enough)
        for said in (memory.text, memory.quote)
        if said
    )
