"""Memories that no trigger brings back, but whose words closely match a prompt or a failure."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from memrepo.memory import TYPES, Memory
from memrepo.recall import lookup
from memrepo.recall.firing import SPECIFIC, weight
from memrepo.recall.relevance import Wording
from memrepo.store.index import Index

_RANKED = 12
_NEAR_THE_BEST = 0.7
_RELATED = 0.85  # of what a strong match needs
_FAILURE_NEEDS = 2.4
_FAILURE_TERMS = 8


class Match(NamedTuple):
    memory: Memory
    strong: bool
    reason: str


def prompt_matches(index: Index, realms: Sequence[str], prompt: str) -> list[Match]:
    """The best first."""
    from memrepo.recall.search import Filters, rank  # loads the stemmer, which a tool call does without

    wording = Wording(index, prompt)
    query = " ".join(wording.spellings.values())
    ranked = rank(index.db, query, Filters(tuple(realms), types=TYPES), _RANKED) if query else []
    entries = lookup.read(index, lookup.docs_at(index, [match.memory.path for match in ranked]), realms)
    return _best(wording, entries, _needed(wording.mass), "The prompt")


def failure_matches(index: Index, realms: Sequence[str], wording: Wording) -> list[Match]:
    telling = sorted(wording.weights, key=lambda term: (-wording.weights[term], term))[:_FAILURE_TERMS]
    entries = lookup.read(index, lookup.holding_most(index, telling, realms), realms)
    matches = _best(wording, entries, max(_FAILURE_NEEDS, _needed(wording.mass)), "The failure")
    return [match for match in matches if match.strong]


def _needed(mass: float) -> float:
    """The more that a step says, the more it shares with some memory by chance. Of a few words, most must agree."""
    return min(0.85 + 0.5 * math.log(max(mass, 1)), max(0.56 * mass, 0.7))


def _agreement(wording: Wording, entry: lookup.Entry) -> float:
    """`Permission denied` is no more telling for being two words."""
    stock = [trigger for trigger in entry.memory.triggers if trigger.startswith("err:") and weight(trigger) < SPECIFIC]
    return wording.agreement(entry, aside=stock)


def _best(wording: Wording, entries: list[lookup.Entry], needed: float, source: str) -> list[Match]:
    scored = sorted(((_agreement(wording, entry), entry) for entry in entries), key=lambda pair: -pair[0])
    return [
        Match(entry.memory, score >= needed, f"{source} shares its words: {', '.join(wording.shared(entry)[:5])}.")
        for score, entry in scored
        if score >= max(needed * (_RELATED if len(wording.shared(entry)) > 1 else 1), scored[0][0] * _NEAR_THE_BEST)
    ]
