"""The lasting preferences, conventions, decisions and facts in one message of the human's."""

from collections.abc import Iterator
from typing import NamedTuple

from memrepo.language.classify import about_person, memory_type, topic_of
from memrepo.language.compare import implied_key
from memrepo.language.patterns import mask_code
from memrepo.language.prose import is_chinese, is_hypothetical, own_words, sentences, stands_alone
from memrepo.learn.proposal import Proposal
from memrepo.learn.rules.chinese import CHINESE
from memrepo.learn.rules.cues import Cues
from memrepo.learn.rules.english import ENGLISH

_MAX_CHARS = 400  # of one memory; a rule that a person types is shorter
_MAX_SENTENCE_CHARS = 2000


class _Span(NamedTuple):
    start: int
    end: int


class _Found(NamedTuple):
    start: int
    end: int
    asked: bool  # the human asked for it to be remembered


def find_statements(message: str, position: int = 0) -> list[Proposal]:
    own = own_words(message)
    text = mask_code(own).replace("’", "'")
    found: list[_Found] = []
    previous = _Span(0, 0)
    listing = False  # under a heading such as "House rules:"
    for sentence in map(_Span._make, sentences(own)):
        words = text[sentence.start : sentence.end]
        cues = CHINESE if is_chinese(words) else ENGLISH
        if (
            len(words) > _MAX_SENTENCE_CHARS
            or message[sentence.start : sentence.end] != own[sentence.start : sentence.end]
        ):
            continue
        if words.rstrip("*").endswith((":", "：")):
            listing = bool(cues.heading().search(words))
            continue
        listing = listing and _in_list(text, sentence)
        if found and found[-1].end >= previous.end - 1 and _continues(text, found[-1], sentence, cues):
            found[-1] = found[-1]._replace(end=sentence.end)
        else:
            for statement in _statements(text, sentence, cues, listing):
                floor = found[-1].end if found else 0
                found += _with_antecedent(text, statement, sentence, previous, floor)
        previous = sentence
    return [
        _proposal(message[start:end], position, asked)
        for start, end, asked in found
        if end - start <= _MAX_CHARS
    ]


def _in_list(text: str, sentence: _Span) -> bool:
    """A list goes on until a paragraph that has no marker."""
    before = text[max(0, sentence.start - 6) : sentence.start].replace("\r", "")
    return not before.endswith("\n\n")


def _continues(text: str, last: _Found, sentence: _Span, cues: Cues) -> bool:
    """Whether the sentence is the reason for the last statement, or a fragment of it."""
    words = text[sentence.start : sentence.end]
    if text[last.end : sentence.start].strip(" .。!！") or sentence.end - last.start > _MAX_CHARS:
        return False
    if not cues.continuation().match(words) or is_hypothetical(words) or cues.passing().search(words):
        return False
    return len(words) <= 30 or not (stands_alone(words) and _lasts(words, cues))


def _statements(text: str, sentence: _Span, cues: Cues, listing: bool) -> Iterator[_Found]:
    """Each run of clauses that starts with something lasting and stops before the next request."""
    clauses = _clauses(text, sentence, cues)
    index, asked = 0, False
    while index < len(clauses):
        start, end = clauses[index]
        start = _skip(text, start, sentence.end, cues)
        if request := cues.remember().match(text, start, sentence.end):
            start, asked = _skip(text, request.end(), sentence.end, cues), True
        elif cues.heading().search(text[start : end + 1]) and not cues.frame().match(text[start:end]):
            start, listing = end, True
        if start >= end:
            index += 1
            continue
        main = index
        while main + 1 < len(clauses) and cues.frame().match(
            text[max(start, clauses[main].start) : clauses[main].end]
        ):
            main += 1
        last = main
        while last + 1 < len(clauses) and not _starts_anew(text, clauses[last + 1], cues):
            last += 1
        head, whole = text[start : clauses[main].end], text[start : clauses[last].end]
        pair = text[start : clauses[min(main + 1, last)].end]
        if cues.passing().search(head):
            index = last + 1  # "for now, don't use mocks": the limit covers what follows
        elif not is_hypothetical(whole) and (asked or _holds(head, pair, cues, listing)):
            closing = cues.sign_off().search(text, start, clauses[last].end)
            yield _Found(start, closing.start() if closing else clauses[last].end, asked)
            index, asked = last + 1, False
        else:
            index += 1


def _holds(head: str, pair: str, cues: Cues, listing: bool) -> bool:
    """`head` is the main clause; a form such as "X, not Y" takes the `pair` of it and the next to show."""
    if _lasts(head, cues):
        return True
    if listing:
        return not cues.request().match(head) or not cues.particular().search(head)
    form = cues.explicit().search(pair) or cues.general().search(pair)
    return bool(
        form and form.start() < len(head) - 1 and _lasts(pair, cues) and not cues.request().match(head)
    )


def _lasts(clause: str, cues: Cues) -> bool:
    if cues.passing().search(clause):
        return False
    return bool(
        cues.explicit().search(clause)
        or (cues.general().search(clause) and not cues.particular().search(clause))
    )


def _clauses(text: str, sentence: _Span, cues: Cues) -> list[_Span]:
    breaks = list(cues.boundary().finditer(text, sentence.start, sentence.end))
    starts = [sentence.start, *(mark.end() for mark in breaks)]
    ends = [*(mark.start() for mark in breaks), sentence.end]
    return [_Span(start, end) for start, end in zip(starts, ends, strict=True) if end > start]


def _skip(text: str, start: int, end: int, cues: Cues) -> int:
    lead_in = cues.lead_in().match(text, start, end)
    return lead_in.end() if lead_in else start


def _starts_anew(text: str, clause: _Span, cues: Cues) -> bool:
    words = text[_skip(text, clause.start, clause.end, cues) : clause.end]
    return bool(cues.request().match(words)) or words.endswith(("?", "？"))


def _with_antecedent(text: str, found: _Found, sentence: _Span, previous: _Span, floor: int) -> list[_Found]:
    """ "Never do that again" is kept only together with the words that say what "that" is."""
    if stands_alone(text[found.start : found.end]):
        return [found]
    for start in (sentence.start, previous.start):
        cues = CHINESE if is_chinese(text[start : found.end]) else ENGLISH
        start = _skip(text, start, found.end, cues)
        before = text[start : found.start]
        if start >= floor and "\n" not in before and "  " not in before and stands_alone(before):
            return [found._replace(start=start)]
    return []


def _proposal(quote: str, position: int, asked: bool) -> Proposal:
    text = " ".join(quote.split()) if "\n" in quote else quote
    kind = memory_type(text)
    cues = CHINESE if is_chinese(text) else ENGLISH
    # An `error` is a failure that was seen; a rule that mentions one is still the human's rule.
    if kind in ("fact", "error") and not asked and cues.explicit().search(text):
        kind = "preference"
    return Proposal(
        text=text,
        type=kind,
        realm="user" if about_person(text) else "project",
        quote=quote,
        position=position,
        key=implied_key(text),
        topic=topic_of(text),
    )
