"""How far a memory's words agree with a step's.

A tool call can't afford to load the stemmer. It needs none: only a stem that the index holds can agree with anything,
so each word is read as the longest of its possible stems that is there.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from memrepo.language.patterns import lazy, words
from memrepo.recall.everyday import EVERYDAY, FILLER, PARTICLES
from memrepo.recall.lookup import Entry
from memrepo.store import postings
from memrepo.store.index import Index

# An uncommon word that no other memory holds counts 1. These scale that, or add to it.
_EVERYDAY = 0.4
_NAME = 1.3
_PART = 0.3  # of an identifier that counts whole as well
_OVERLAP = 0.6  # a pair of characters that shares one with the pair before
_PHRASE = 0.4  # added for two words that stand together in both

_UNSEEN_MEMORIES = 50  # in a tiny repo, a word that several memories hold is still telling
_USUAL_TERMS = 30  # a longer memory shares more by chance

_ENDINGS = words(
    "s e y es ed ly er al ic ing ies ied ion ers ive ity ize ise ate ent ant ful ous als ics ions ings ment able ible"
    " ence ance ency ancy ness ated ates ator ized izes ally ents ants ical ation ments ating ators izing ences ances"
    " ities ently ively ative ations encies ically ization ability"
)
_word = lazy(r"\w+|(?u:[^\W\x00-\x7f])+", 0)
_word_part = lazy(r"[A-Z]+(?![a-z]{2})[a-z\d]*|[A-Z]?[a-z\d]+", 0)


class Wording:
    """The words of a prompt, a call or a failure."""

    def __init__(self, index: Index, text: str) -> None:
        spelled = [word for run in _word().findall(text) for word in _words(run)]
        stems = {stem for word in set(spelled) for part in (word, *_parts(word)) for stem in possible_stems(part)}
        self._holders, total = postings.frequencies(index.db, stems)
        self._scale = math.log(total + _UNSEEN_MEMORIES)
        self.weights: dict[str, float] = {}
        self.spellings: dict[str, str] = {}
        read = {word: list(self._read(word)) for word in dict.fromkeys(spelled)}
        self._pairs = set(filter(all, pairwise(term for word in spelled for term in read[word])))
        self.mass = sum(_plain_weight(word) * (1 if word.isascii() else _OVERLAP) for word in read)

    def agreement(self, entry: Entry, aside: Sequence[str] = ()) -> float:
        """About how many telling words they share, without those of the triggers that are set aside."""
        shared = self.weights.keys() & entry.terms
        if shared and aside:
            shared -= _stems_of(" ".join(aside))
        if not shared:
            return 0
        total, before, place = 0.0, "", 0
        for at, term in enumerate(entry.terms):
            if term not in shared:
                continue
            shared.remove(term)
            weight = self.weights[term]
            together = at - place <= 2 and (before, term) in self._pairs
            if term.isascii() or not together:
                is_name = weight > _EVERYDAY and _is_name(term, entry.memory.text)
                total += weight * (_NAME if is_name else 1) + _PHRASE * together
            else:
                total += weight * _OVERLAP if before[-1] == term[0] else weight + _PHRASE
            before, place = term, at
        return total * math.pow(min(1, _USUAL_TERMS / len(entry.terms)), 0.25)

    def shared(self, entry: Entry) -> list[str]:
        """The step's own words that it holds, the most telling first."""
        shared = sorted(self.weights.keys() & entry.terms, key=lambda term: (-self.weights[term], term))
        return [self.spellings[term] for term in shared]

    def _read(self, word: str) -> Iterator[str]:
        """Its terms, each noted with its weight. One that no memory holds is empty."""
        whole = self._note(word, 1)
        parts = [self._note(part, _PART if whole else 1) for part in _parts(word)]
        yield from parts if parts and not whole else [whole]

    def _note(self, word: str, share: float) -> str:
        term = next((stem for stem in possible_stems(word) if stem in self._holders), "")
        if term and (weight := share * _plain_weight(word)):
            weight *= 1 - math.log(self._holders[term]) / self._scale
            if weight > self.weights.get(term, 0):
                self.weights[term], self.spellings[term] = weight, word
        return term


@lru_cache(maxsize=1 << 13)
def possible_stems(word: str) -> tuple[str, ...]:
    """The longest first."""
    word = word.lower().replace("_", "")
    stems = [word[:-1] + "i", word] if word.endswith("y") else [word]
    for size in range(1, min(len(word) - 2, 8)):
        stem, ending = word[:-size], word[-size:]
        if ending in ("ed", "ing", "ings"):
            stems += [stem + "e", stem, *([stem[:-1]] if stem[-1] == stem[-2] else ())]
            stems += [stem[:-1] + "i"] if stem[-1] == "y" else []
        elif ending in _ENDINGS and (len(stem) > 3 or ending in ("s", "es")):
            stems.append(stem)
    return tuple(stems)


@lru_cache(maxsize=1 << 13)
def _words(run: str) -> tuple[str, ...]:
    """A word if it may matter, or the pairs of characters in a run of Chinese."""
    if run.isascii():
        is_short = len(run) < 3 and not (len(run) == 2 and run.isupper())
        return () if is_short or len(run) > 60 or not _plain_weight(run) else (run,)
    pairs = ["" if first in PARTICLES or second in PARTICLES else first + second for first, second in pairwise(run)]
    known = [False, *(pair in FILLER or pair in EVERYDAY for pair in pairs), False]
    # A pair that overlaps a known word mostly straddles two words.
    kept = (pair for at, pair in enumerate(pairs) if known[at + 1] or not (known[at] or known[at + 2]))
    return tuple(pair for pair in kept if pair and pair not in FILLER)


@lru_cache(maxsize=1 << 13)
def _parts(word: str) -> tuple[str, ...]:
    if not word.isascii() or (word.isalnum() and (word[1:].islower() or word.isupper() or word.isdigit())):
        return ()
    return tuple(part for part in _word_part().findall(word) if _words(part))


@lru_cache(maxsize=1 << 13)
def _plain_weight(word: str) -> float:
    stems = possible_stems(word)
    if not FILLER.isdisjoint(stems):
        return 0
    return _EVERYDAY if word.isdigit() or not EVERYDAY.isdisjoint(stems) else 1


@lru_cache(maxsize=1 << 8)
def _stems_of(text: str) -> frozenset[str]:
    spelled = (word for run in _word().findall(text) for word in _words(run))
    return frozenset(stem for word in spelled for part in (word, *_parts(word)) for stem in possible_stems(part))


def _is_name(term: str, text: str) -> bool:
    """Whether the memory writes it as a product, an acronym or an identifier."""
    at = text.lower().find(term[:-1] or term)
    if at < 0:  # an identifier, whose term has no underscores, or one of its keywords
        return True
    written = text[at : at + len(term)]
    starts_sentence = at == 0 or text[at - 2 : at] == ". "
    among_chinese = not text[max(at - 2, 0) : at].isascii()
    return term.isascii() and not written.isdigit() and (among_chinese or not written[starts_sentence:].islower())
