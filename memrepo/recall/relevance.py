"""How closely a memory's words agree with a step's."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from memrepo.memory import TYPES, Memory
from memrepo.recall.search import Filters, rank
from memrepo.store import postings
from memrepo.store.index import Index
from memrepo.terms import terms

_MEMORY_CHARS = 1200

# Words that any request or any failure may hold.
_FILLER = frozenset(
    terms(
        "please can could would help want need let lets make add use get fix check look see show tell try run work"
        " thing something way new now one like know think sure thanks ok okay yes go ahead change update write code"
        " file error fail failure exit line always never instead first still keep src py ts js"
        " 帮我 一下 请问 可以 怎么 什么 为什么 如何 这个 那个 我们 需要 看看 现在 一个 是不是 有没有 时候 问题 使用 不要 代码 文件"
    )
)

STRONG, RELATED, UNRELATED = 2, 1, 0


@lru_cache(maxsize=4096)
def _own_terms(text: str) -> frozenset[str]:
    return frozenset(terms(text[:_MEMORY_CHARS])) - _FILLER


class Wording:
    def __init__(self, index: Index, text: str) -> None:
        self.index = index
        self.terms = frozenset(terms(text)) - _FILLER

    def shared_beyond(self, memory: Memory, triggers: Sequence[str]) -> int:
        """How many further signs the shared words amount to, those of the triggers aside."""
        shared = (self.terms & _own_terms(memory.text)) - _own_terms(" ".join(triggers))
        return len(shared) // 2

    def grade(self, memory: Memory) -> int:
        own = _own_terms(memory.text)
        counts, total = postings.frequencies(self.index.db, own | self.terms)
        weight = {term: math.log(1 + (total + 50) / counts.get(term, 1)) for term in own | self.terms}
        shared = own & self.terms
        mass = sum(weight[term] for term in shared)
        share = mass / (min(sum(weight[t] for t in own), sum(weight[t] for t in self.terms)) or 1)
        return UNRELATED if len(shared) < 2 else STRONG if share > 0.4 else RELATED if share > 0.25 else UNRELATED


class PromptMatch(NamedTuple):
    memory: Memory
    grade: int
    reason: str


def prompt_matches(index: Index, realms: Sequence[str], prompt: str) -> list[PromptMatch]:
    prompt = prompt[:6000]
    wording = Wording(index, prompt)
    return [
        PromptMatch(match.memory, grade, f"The prompt shares its words: {', '.join(match.matched[:5])}.")
        for match in rank(index.db, prompt, Filters(tuple(realms), types=TYPES), 20)
        if match.memory.injectable and (grade := wording.grade(match.memory))
    ]
