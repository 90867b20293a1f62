"""Two passes: a rough score of every document at once, then BM25 in context for the best of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from memrepo.recall import bitsets
from memrepo.recall.query import Query
from memrepo.recall.scope import Scope
from memrepo.store import postings
from memrepo.store.postings import Passage
from memrepo.terms import terms

_K1, _B = 1.0, 0.5
_ROUGH_STEPS = 24  # the heaviest term's weight in the first pass
_ROUGH_B = 0.35  # lower, since that pass can't see that a long text repeats a term

# What one occurrence of a term counts for, by where it is.
_VARIANT = 0.4
_NEIGHBOURS = (0.25, 0.2)  # one place away, and two
_QUESTION_BEFORE = 0.55
_SESSION = 0.08
_LENT_AGAIN = 0.5  # of the above, when the memory holds the term itself

# Factors of the whole score.
_RECAP = 0.8
_ENDS_ASKING = 0.85
_TELLS_WHEN = 1.1
_TELLS_WHEN_ASKED = 1.5

_TIME_WORDS = """
yesterday today tomorrow tonight ago last next recently week weekend month year spring summer autumn winter
monday tuesday wednesday thursday friday saturday sunday
january february march april june july august september october november december
"""
_TIME_TERMS = frozenset(
    terms(_TIME_WORDS) + "昨天 今天 明天 前天 昨晚 最近 上周 下周 周末 星期 个月 去年 今年 明年".split()  # noqa: SIM905
)
_REACH = len(_NEIGHBOURS)

Counts = dict[str, float]


def candidates(query: Query, scope: Scope, count: int) -> int:
    """About `count` documents with the best sum of weights for their length, and the exact ones."""
    weighted = [(query.in_period, query.period_weight)]
    for term in query.terms.values():
        weighted += [(term.holders, term.weight), (term.variant_holders, term.weight * _saturated(_VARIANT))]
    step = max(weight for _, weight in weighted) / _ROUGH_STEPS or 1
    planes = bitsets.total((members, round(weight / step) or 1) for members, weight in weighted if members)
    factors = [_saturated(1 / _norm(length, scope, _ROUGH_B)) for _, length in scope.sizes]
    chosen = query.exact[0]
    for pool in filter(None, (query.exact[1], query.holders)):
        groups = ((pool & members, factor) for (members, _), factor in zip(scope.sizes, factors, strict=True))
        chosen |= _first(bitsets.descending(planes, groups), scope, count)
    return chosen


def scores(query: Query, scope: Scope, seeds: int) -> list[tuple[float, Passage]]:
    """The seeds, and those of their neighbours that hold a term, best first."""
    holds = bitsets.membership(query.holders)
    passages = {passage.doc: passage for passage in postings.passages_of(scope.db, bitsets.docs_of(seeds))}
    windows = _windows(scope, passages.values())
    windows = {doc: window for doc, window in windows.items() if holds(doc)}
    near = {doc for window in windows.values() for doc in chain(*window)}.union(windows).difference(passages)
    passages |= {passage.doc: passage for passage in postings.passages_of(scope.db, filter(holds, near))}
    counts = dict(_counts(query, scope, passages.values()))
    sessions = {thread: _session_counts(query, scope, thread) for thread in {p.thread for p in passages.values()}}
    in_period = bitsets.membership(query.in_period)
    exact = [bitsets.membership(members) for members in query.exact if members]
    ceiling = 3 * (1 + query.period_weight + (_K1 + 1) * sum(term.weight for term in query.terms.values()))
    scored = []
    for doc, (before, after) in windows.items():
        passage = passages[doc]
        answers = before and before[0] in passages and passages[before[0]].asks
        shares = (_QUESTION_BEFORE, *_NEIGHBOURS[1:]) if answers else _NEIGHBOURS
        lenders = chain(zip(before, shares, strict=False), zip(after, _NEIGHBOURS, strict=False))
        lent = [(counts[other], share) for other, share in lenders if other in counts]
        score = _bm25(query, counts[doc], lent, sessions[passage.thread]) + query.period_weight * in_period(doc)
        score = score * _prior(query, passage) + sum(ceiling for test in exact if test(doc))
        scored.append((round(score * (_RECAP if passage.type == "recap" else 1), 6), passage))
    return sorted(scored, key=lambda pair: (-pair[0], -pair[1].day, pair[1].digest, pair[1].id))


def _first(ties: Iterator[int], scope: Scope, count: int) -> int:
    """The first `count` documents. A wide tie at the cut goes to the newest."""
    chosen = 0
    for tied in ties:
        size = tied.bit_count()
        if size > count + 16:
            return chosen | bitsets.highest(tied, chain(scope.days, map(scope.holders, postings.SHUFFLE_FACETS)), count)
        chosen, count = chosen | tied, count - size
        if count <= 0:
            break
    return chosen


def _windows(scope: Scope, seeds: Iterable[Passage]) -> dict[int, tuple[list[int], list[int]]]:
    """The docs before and after each seed, and each neighbour of a seed; nearest first."""
    windows = {}
    for seed in seeds:
        before, after = postings.around(scope.db, seed, 2 * _REACH)
        run = [*reversed(before), seed.doc, *after]
        for at in range(max(len(before) - _REACH, 0), min(len(before) + _REACH + 1, len(run))):
            windows[run[at]] = run[max(at - _REACH, 0) : at][::-1], run[at + 1 : at + 1 + _REACH]
    return windows


def _counts(query: Query, scope: Scope, passages: Iterable[Passage]) -> Iterator[tuple[int, Counts]]:
    """How often each passage holds each term of the query, for its length."""
    stands_for = {variant: name for name, term in query.terms.items() for variant in term.variants}
    wanted = {*stands_for, *query.terms}.__contains__
    for passage in passages:
        unit = 1 / _norm(passage.length, scope, _B)
        counts: Counts = {}
        held = list(filter(wanted, passage.terms.split()))
        for name in held:
            if name in query.terms:
                counts[name] = counts.get(name, 0) + unit
        for name in held:
            if name in stands_for:
                counts.setdefault(stands_for[name], unit * _VARIANT)
        yield passage.doc, counts


def _session_counts(query: Query, scope: Scope, thread: str) -> Counts:
    members = postings.holders(scope.db, postings.facet("thread", thread)) if thread else 0
    return {name: _SESSION for name, term in query.terms.items() if term.holders & members}


def _bm25(query: Query, own: Counts, lent: list[tuple[Counts, float]], session: Counts) -> float:
    counts = session | own
    for other, share in lent:
        for name, count in other.items():
            counts[name] = counts.get(name, 0) + count * (share * _LENT_AGAIN if name in own else share)
    return sum([query.terms[name].weight * _saturated(count) for name, count in counts.items()])


def _prior(query: Query, passage: Passage) -> float:
    factor = _ENDS_ASKING if passage.ends_asking else 1
    if _TIME_TERMS.isdisjoint(passage.terms.split()):
        return factor
    return factor * (_TELLS_WHEN_ASKED if query.asks_when else _TELLS_WHEN)


def _norm(length: float, scope: Scope, b: float) -> float:
    return 1 - b + b * length / scope.mean_length


def _saturated(count: float) -> float:
    return count * (_K1 + 1) / (count + _K1)
