"""Ranked search over the index, and what to show of each hit."""

from __future__ import annotations

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from memrepo.memory import Memory, fold
from memrepo.recall import ranking
from memrepo.recall.query import Query, parse, query_terms, shorten
from memrepo.recall.scope import Filters, Scope, idf
from memrepo.store import postings
from memrepo.store.postings import Passage
from memrepo.store.schema import from_record
from memrepo.terms import analyse, is_unspaced, words

__all__ = ["Filters", "Match", "rank", "reason", "snippet"]

_CANDIDATES, _MOST_CANDIDATES = 20, 120  # beyond the limit
_HOLDERS_A_CANDIDATE = 150
_SNIPPET_CHARS = 200
_SNIPPET_LEAD = 40
_REASON_WORDS = 8
_PUNCTUATION = ",;:!?\"'`()[]{}<>“”‘’«»。、「」《》【】"


class Match(NamedTuple):
    memory: Memory
    score: float
    matched: tuple[str, ...]  # the query's own words that hit
    coverage: float  # the share of the memory's terms, weighted by rarity, that the query holds


def rank(
    db: sqlite3.Connection, query: str, filters: Filters, limit: int, *, prune: bool = True, wide: bool = False
) -> list[Match]:
    """The best hits. Without `prune`, every document that holds a term is scored in full.

    `wide` scores more candidates where many match, which a search can afford and a hook can't.
    """
    # One snapshot for all the reads, which also spares each its own file lock.
    db.execute("SAVEPOINT search")
    try:
        return _rank(db, query, filters, limit, prune, wide)
    finally:
        db.execute("RELEASE search")


def _rank(db: sqlite3.Connection, query: str, filters: Filters, limit: int, prune: bool, wide: bool) -> list[Match]:
    scope = Scope(db, filters)
    parsed = parse(query, scope)
    if limit <= 0 or not parsed.holders:
        return []
    spare = max(_CANDIDATES, min(parsed.holders.bit_count() // _HOLDERS_A_CANDIDATE, _MOST_CANDIDATES) * wide)
    seeds = ranking.candidates(parsed, scope, limit + spare) if prune else parsed.holders
    best = ranking.scores(parsed, scope, seeds)[:limit]
    spelled = [(word, query_terms(word)) for word in dict.fromkeys(words(shorten(query)))]
    asked = set(query_terms(shorten(query)))
    known, documents = postings.frequencies(db, {term for _, passage in best for term in _own_terms(passage)})
    rarity = {term: idf(holders, documents) for term, holders in known.items()}
    spelled = [(word, found) for word, found in spelled if not parsed.terms.keys().isdisjoint(found)]
    return [
        Match(_memory(db, passage), score, _matched(spelled, parsed, passage), _coverage(passage, asked, rarity))
        for score, passage in best
    ]


def snippet(text: str, query: str) -> str:
    """One line of the text: all of it if short, or else the stretch with the most terms of the query."""
    line = " ".join(text.split())
    if len(line) <= _SNIPPET_CHARS:
        return line
    places = list(_places(line, set(query_terms(shorten(query)))))
    start = min(max(_densest(places) - _SNIPPET_LEAD, 0), len(line) - _SNIPPET_CHARS)
    end = start + _SNIPPET_CHARS
    # Cut between words, where there is a space nearby.
    if start:
        start = line.find(" ", start - 1, start + _SNIPPET_LEAD // 2) + 1 or start
    if end < len(line) and (space := line.rfind(" ", end - _SNIPPET_LEAD // 2, end + 1)) > 0:
        end = space
    return "…" * (start > 0) + line[start:end] + "…" * (end < len(line))


def reason(match: Match) -> str:
    shown = ", ".join(word[:_SNIPPET_LEAD] for word in match.matched[:_REASON_WORDS]) or "the whole text"
    more = len(match.matched) - _REASON_WORDS
    return f"matches {shown}" + (f" and {more} more" if more > 0 else "")


def _memory(db: sqlite3.Connection, passage: Passage) -> Memory:
    return from_record(db.execute("SELECT record FROM entries WHERE doc = ?", (passage.doc,)).fetchone()[0])


def _own_terms(passage: Passage) -> dict[str, None]:
    return dict.fromkeys(passage.terms.split()[: passage.length])


def _coverage(passage: Passage, asked: set[str], rarity: dict[str, float]) -> float:
    own = _own_terms(passage)
    return sum(rarity[term] for term in own if term in asked) / sum(map(rarity.__getitem__, own)) if own else 0.0


def _matched(spelled: list[tuple[str, list[str]]], query: Query, passage: Passage) -> tuple[str, ...]:
    held = set(passage.terms.split())
    hit = {name for name, term in query.terms.items() if name in held or not held.isdisjoint(term.variants)}
    found: dict[str, str] = {}
    for word, its_terms in spelled:
        if not hit.isdisjoint(its_terms):
            for part in _stretches(word, hit) if is_unspaced(word) else [_bare(word)]:
                found.setdefault(part.casefold(), part)
    return tuple(found.values())


def _bare(word: str) -> str:
    return word.lstrip(_PUNCTUATION).rstrip(_PUNCTUATION + ".") or word


def _stretches(run: str, hit: set[str]) -> list[str]:
    """The parts of an unspaced run that the terms cover: 数据库 for 数据 and 据库."""
    kept = (
        character if character in hit or run[at : at + 2] in hit or run[max(at - 1, 0) : at + 1] in hit else " "
        for at, character in enumerate(run)
    )
    return "".join(kept).split()


def _places(line: str, wanted: set[str]) -> Iterator[tuple[int, str]]:
    """Where each wanted term occurs, in order."""
    for match in re.finditer(r"\S+", line):
        major, minor = analyse(match[0])
        word = fold(match[0]).casefold()
        places = ((max(word.find(term), 0), term) for term in wanted.intersection(major + minor))
        yield from ((match.start() + offset, term) for offset, term in sorted(places))


def _densest(places: list[tuple[int, str]]) -> int:
    """The place from which one snippet shows the most distinct terms."""
    inside: Counter[str] = Counter()
    best = most = first = 0
    for at, term in places:
        inside[term] += 1
        while at - places[first][0] > _SNIPPET_CHARS - 2 * _SNIPPET_LEAD:
            gone = places[first][1]
            inside[gone] -= 1
            if not inside[gone]:
                del inside[gone]
            first += 1
        if len(inside) > most:
            best, most = places[first][0], len(inside)
    return best
