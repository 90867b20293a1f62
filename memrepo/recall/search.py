"""Ranked search."""

from __future__ import annotations

import math
import sqlite3
from collections import Counter
from typing import NamedTuple

from memrepo.memory import LIVE, Memory
from memrepo.recall import bitsets
from memrepo.store import postings
from memrepo.store.schema import from_record
from memrepo.terms import analyse, analyse_word, terms, words


class Filters(NamedTuple):
    projects: tuple[str, ...] | None  # None for all; the user realm is ""
    statuses: tuple[str, ...] = LIVE
    types: tuple[str, ...] = ()
    since: str = ""  # ISO days, inclusive
    until: str = ""


class Match(NamedTuple):
    memory: Memory
    score: float
    matched: tuple[str, ...]  # the query's own words that hit
    coverage: float  # the share of the memory's terms, weighted by rarity, that the query holds


def rank(
    db: sqlite3.Connection, query: str, filters: Filters, limit: int, *, prune: bool = True
) -> list[Match]:
    scope = postings.everything(db)
    for name, values in (
        ("project", filters.projects),
        ("status", filters.statuses),
        ("type", filters.types or None),
    ):
        if values is not None:
            scope &= sum(postings.holders(db, postings.facet(name, value)) for value in set(values))
    if filters.since or filters.until:
        days = [postings.holders(db, name) for name in postings.DAY_FACETS]
        scope = bitsets.at_least(scope, days, postings.day_number(filters.since) or 1)
        if filters.until:
            scope ^= bitsets.at_least(scope, days, postings.day_number(filters.until) + 1)
    major, minor = analyse(query)
    sets = {term: postings.holders(db, term) & scope for term in set(major or minor)}
    idf = {term: math.log(1 + scope.bit_count() / held.bit_count()) for term, held in sets.items() if held}
    scores: Counter[int] = Counter()
    for term, weight in idf.items():
        for doc in postings.docs_of(sets[term]):
            scores[doc] += round(weight * 100)
    found = []
    for doc, score in scores.most_common(limit):
        memory = from_record(db.execute("SELECT record FROM entries WHERE doc = ?", (doc,)).fetchone()[0])
        own = set(terms(memory.text))
        matched = tuple(word for word in words(query) if own.intersection(analyse_word(word)[0]))
        found.append(Match(memory, score / 100, matched, len(own & idf.keys()) / max(len(own), 1)))
    return found


def snippet(text: str, query: str) -> str:
    return " ".join(text.split())[:200]


def reason(match: Match) -> str:
    return "matches " + ", ".join(match.matched)
