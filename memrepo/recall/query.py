"""What a query asks for: its terms with their weights and holders, and the time that it names."""

from __future__ import annotations

import re
from collections import Counter
from functools import reduce
from operator import and_
from typing import NamedTuple

from memrepo.recall import bitsets
from memrepo.recall.periods import periods
from memrepo.recall.scope import Scope
from memrepo.recall.vocabulary import other_words
from memrepo.store import postings
from memrepo.terms import analyse, is_unspaced, lone_characters, terms, words

_MAX_CHARS = 40_000
_MAX_TERMS_READ = 160
_MAX_TERMS = 48
_FEW_TERMS = 16  # a longer query has enough to go on without guesses: variants and lone characters
_RARITY_POWER = 0.9
_REPEAT_POWER = 0.6
_VAGUE_WEIGHT = 0.4
_VAGUE = frozenset(terms("kind type sort thing way many much like get make go take use say tell mention"))
_PERIOD_WEIGHT = 1.5
_DAYS_BEFORE, _DAYS_AFTER = 1, 4  # what happened is often told some days later


class Term(NamedTuple):
    weight: float
    holders: int
    variants: list[str]
    variant_holders: int  # those that hold only a variant


class Query(NamedTuple):
    terms: dict[str, Term]
    holders: int  # of any term or variant
    exact: list[int]  # sets that go first: the query is their whole text; they hold its only word whole
    in_period: int
    period_weight: float
    asks_when: bool


def shorten(text: str) -> str:
    """What is asked stands before or after a long paste."""
    return text if len(text) <= _MAX_CHARS else f"{text[: _MAX_CHARS // 2]} {text[-_MAX_CHARS // 2 :]}"


def query_terms(text: str) -> list[str]:
    """Stop words and symbols count only when there is nothing else."""
    major, minor = analyse(text)
    if len(major) <= _FEW_TERMS:
        runs = (word for word in words(text) if len(word) > 1 and is_unspaced(word))
        major += (character for run in runs for character in lone_characters(run))
    return major or minor


def parse(text: str, scope: Scope) -> Query:
    short = shorten(text)
    counts = Counter(query_terms(short))
    found = _telling_terms(counts, scope)
    whole_text = postings.with_text(scope.db, text) & scope.members
    whole_word = 0
    if len(short.split()) == 1 and found and len(found) == len(counts):
        whole_word = reduce(and_, (term.holders for term in found.values()))
    in_period = bitsets.union(
        scope.between(first - _DAYS_BEFORE, last + _DAYS_AFTER) for first, last in periods(short, scope.recent_years)
    )
    return Query(
        terms=found,
        holders=bitsets.union(term.holders | term.variant_holders for term in found.values()) | whole_text,
        exact=[whole_text, whole_word],
        in_period=in_period,
        period_weight=_PERIOD_WEIGHT * scope.rarity(in_period) if in_period else 0,
        asks_when=bool(re.match(r"(?i)\s*(?:when|how long)\b", short))
        or any(phrase in short for phrase in ("什么时候", "何时", "哪天", "多久")),
    )


def _telling_terms(counts: Counter[str], scope: Scope) -> dict[str, Term]:
    names = list(counts)
    if len(names) > _MAX_TERMS:
        known, _ = postings.frequencies(scope.db, names)
        names = sorted(known, key=lambda name: (known[name] / counts[name], name))[:_MAX_TERMS_READ]
    found = {}
    for name in names:
        holders = scope.holders(name)
        variants = [*postings.variants(scope.db, name), *other_words(name)] if len(counts) <= _FEW_TERMS else []
        others = bitsets.union(map(scope.holders, variants))
        if holders or others:
            weight = scope.rarity(holders or others) ** _RARITY_POWER * counts[name] ** _REPEAT_POWER
            weight *= _VAGUE_WEIGHT if name in _VAGUE else 1
            found[name] = Term(weight, holders, variants, others ^ others & holders)
    return dict(sorted(found.items(), key=lambda item: (-item[1].weight, item[0]))[:_MAX_TERMS])
