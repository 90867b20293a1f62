"""The lasting preferences, conventions, decisions and facts in the human's messages."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from memrepo.language.classify import about_person, memory_type, topic_of
from memrepo.language.compare import implied_key
from memrepo.language.patterns import mask_code
from memrepo.language.prose import is_chinese, is_hypothetical, own_words, sentences, stands_alone
from memrepo.learn.proposal import Proposal
from memrepo.learn.rules.chinese import CHINESE
from memrepo.learn.rules.cues import ENOUGH, Cues, weigh
from memrepo.learn.rules.english import ENGLISH
from memrepo.learn.rules.withdrawals import Withdrawal, find_withdrawals
from memrepo.sessions.transcript import Event

_MAX_CHARS = 400  # of one memory; a rule that a person types is shorter
_MAX_SENTENCE_CHARS = 1000
_DOCUMENT_CHARS = 1500  # a longer message is mostly a specification or a paste
_MAX_NAMED = 20  # withdrawals in one message that name a topic; each is compared with every statement
_PAUSES = " ,;:.!)，；：。！）…—–-~"


class _Span(NamedTuple):
    start: int
    end: int
    asked: bool = False  # the human asked for it to be remembered


class _Message(NamedTuple):
    statements: list[Proposal]
    is_one_statement: bool  # and nothing else, so a later "scratch that" can only mean it
    withdrawals: list[Withdrawal]  # those that it opens with


def find_statements(message: str, position: int = 0) -> list[Proposal]:
    return _read(message, position).statements


def standing_statements(events: Sequence[Event]) -> list[Proposal]:
    """The statements of each message, less those that the next one starts by taking back."""
    kept: list[Proposal] = []
    last = _Message([], False, [])
    reply: list[Event] = []
    for event in events:
        if event.kind != "user":
            reply.append(event)
            continue
        message = _read(event.text, event.position)
        kept += [
            said
            for said in last.statements
            if not any(
                taken.names(said.quote) or (last.is_one_statement and taken.reaches_past(reply))
                for taken in message.withdrawals
            )
        ]
        last, reply = message, []
    return kept + last.statements


def _read(message: str, position: int) -> _Message:
    own = own_words(message)
    text = mask_code(own).replace("’", "'")
    spoken = [
        piece
        for start, end in sentences(own)
        if end - start <= _MAX_SENTENCE_CHARS and message[start:end] == own[start:end]
        for piece in _pieces(message, text, _Span(start, end))
    ]
    found = [span for span in _lasting(message, text, spoken) if span.end - span.start <= _MAX_CHARS]
    is_one = len(found) == 1 and _is_idle(message[: found[0].start]) and _is_idle(message[found[0].end :])
    statements = [_proposal(message[start:end], position, asked) for start, end, asked in found]
    return _Message(statements, is_one, list(_opening_withdrawals(message, spoken[:_MAX_NAMED])))


def _opening_withdrawals(message: str, spoken: list[_Span | Withdrawal]) -> Iterator[Withdrawal]:
    start = 0
    for piece in spoken:
        if isinstance(piece, Withdrawal) and _is_idle(message[start : piece.start]):
            yield piece
            start = piece.end


def _pieces(message: str, text: str, sentence: _Span) -> Iterator[_Span | Withdrawal]:
    """The sentence, cut at each withdrawal so that no statement runs across one."""
    start = sentence.start
    for withdrawal in find_withdrawals(message, text, sentence.start, sentence.end):
        cues = _cues(text[sentence.start : sentence.end])
        if clauses := _clauses(text, _Span(start, withdrawal.start), cues):
            before = text[_skip(text, clauses[-1].start, clauses[-1].end, cues) : clauses[-1].end]
            if withdrawal.kind == "dismissal" and cues.frame().match(before):
                continue  # "if it only warns, ignore that" is the rule itself
            yield _Span(start, withdrawal.start)
        yield withdrawal
        start = sentence.end - len(text[withdrawal.end : sentence.end].lstrip(_PAUSES))
    if start < sentence.end:
        yield _Span(start, sentence.end)


def _is_idle(words: str) -> bool:
    """Whether these say nothing of their own: "OK,", "Remember:", "thanks"."""
    if len(words) > _MAX_CHARS:
        return False
    cues = _cues(words)
    start = _skip(words, 0, len(words), cues)
    if request := cues.remember().match(words, start):
        start = request.end()
    return not any(character.isalnum() for character in words[start:])


def _lasting(message: str, text: str, spoken: list[_Span | Withdrawal]) -> list[_Span]:
    found: list[_Span] = []
    doubt = 2 if sum(span.end - span.start for span in spoken) > _DOCUMENT_CHARS else 0
    specifying = False  # after "Build a…", a "must" more likely describes that one thing
    named = 0
    heading = None  # the end of one such as "House rules:", while its list goes on
    for previous, sentence in zip([_Span(0, 0), *spoken], spoken, strict=False):
        if isinstance(sentence, Withdrawal):
            named += bool(sentence.topic)
            if not sentence.topic or named <= _MAX_NAMED:
                found = _not_withdrawn(message, found, sentence)
            continue
        if isinstance(previous, Withdrawal):
            previous = _Span(sentence.start, sentence.start)
        words = text[sentence.start : sentence.end]
        cues = _cues(words)
        if words.rstrip("*").endswith((":", "：")):
            heading = sentence.end if cues.heading().search(words) else None
            specifying = not heading and (specifying or bool(cues.commission().match(words)))
            continue
        if previous.end != heading and text[previous.end : sentence.start].replace("\r", "").endswith("\n\n"):
            heading = None
        if found and _continues(text, found[-1], sentence, cues):
            found[-1] = found[-1]._replace(end=sentence.end)
            continue
        commissions = bool(cues.commission().match(words)) and not cues.standing().search(words)
        in_doubt = 0 if cues.standing().search(words) else max(doubt, 2 * specifying, 2 * ENOUGH * commissions)
        statements = list(_statements(text, sentence, cues, ENOUGH if heading else -in_doubt))
        for statement in statements:
            _append_whole(found, statement, text, (sentence.start, previous.start))
        specifying |= commissions
    return found


def _not_withdrawn(message: str, found: list[_Span], withdrawal: Withdrawal) -> list[_Span]:
    if withdrawal.topic is not None:
        return [span for span in found if not withdrawal.names(message[span.start : span.end])]
    # With anything else in between, it is that which is taken back.
    return found[:-1] if found and _is_idle(message[found[-1].end : withdrawal.start]) else found


def _cues(words: str) -> Cues:
    return CHINESE if is_chinese(words) else ENGLISH


def _continues(text: str, last: _Span, sentence: _Span, cues: Cues) -> bool:
    """Whether the sentence is the reason for the last statement, or a fragment of it."""
    words = text[sentence.start : sentence.end]
    if sentence.end - last.start > _MAX_CHARS or text[last.end : sentence.start].strip(" .。!！"):
        return False
    if not cues.continuation().match(words) or is_hypothetical(words) or cues.passing().search(words):
        return False
    return len(words) <= 30 or not (stands_alone(words) and cues.explicit().search(words))


def _statements(text: str, sentence: _Span, cues: Cues, bias: int) -> Iterator[_Span]:
    """Each run of clauses that starts with something lasting and stops before the next request."""
    clauses = _clauses(text, sentence, cues)
    index, asked = 0, False
    opening = _skip(text, sentence.start, sentence.end, cues)
    if plea := cues.plea().match(text, opening, sentence.end):
        yield _Span(plea.end(), plea.end() + len(text[plea.end() : sentence.end].rstrip("?？吗 ")))
        return
    while index < len(clauses):
        start, end = _skip(text, clauses[index].start, sentence.end, cues), clauses[index].end
        if request := cues.remember().match(text, start, sentence.end):
            start, asked = _skip(text, request.end(), sentence.end, cues), True
        elif cues.heading().search(text[start : end + 1]) and not cues.explicit().search(text[start:end]):
            start, bias = end, ENOUGH
        if start >= end:
            index += 1
            continue
        main, last = _extent(text, [_Span(start, end), *clauses[index + 1 :]], cues)
        head, whole = text[start : clauses[index + main].end], text[start : clauses[index + last].end]
        if cues.passing().search(head):
            index += last  # "for now, don't use mocks": the limit covers what follows
        elif not is_hypothetical(whole) and (asked or _lasts(head, whole, text[start : sentence.end], cues, bias)):
            closing = cues.sign_off().search(whole)
            yield _Span(start, start + (closing.start() if closing else len(whole)), asked)
            index, asked = index + last, False
        index += 1


def _lasts(head: str, whole: str, to_the_end: str, cues: Cues, bias: int) -> bool:
    weight = weigh(head, whole, cues) + bias
    if cues.symptom().search(to_the_end, len(head)) and not cues.standing().search(head):
        weight -= 2
    return weight + 2 * bool(cues.confirmation().search(to_the_end, len(head))) >= ENOUGH


def _extent(text: str, clauses: list[_Span], cues: Cues) -> tuple[int, int]:
    """Which of these clauses is the main one of the statement that they start with, and which its last."""
    main = 0
    while main + 1 < len(clauses) and cues.frame().match(text[clauses[main].start : clauses[main].end]):
        main += 1
    personal = about_person(text[clauses[0].start : clauses[main].end])
    for index, clause in enumerate(clauses[main + 1 :], main):
        words = text[_skip(text, clause.start, clause.end, cues) : clause.end]
        if cues.request().match(words) or words.endswith(("?", "？")):
            return main, index
        # A rule for the project must not follow the person elsewhere, on the back of one that should.
        if personal and not about_person(words) and stands_alone(words) and weigh(words, words, cues) >= ENOUGH:
            return main, index
    return main, len(clauses) - 1


def _clauses(text: str, sentence: _Span, cues: Cues) -> list[_Span]:
    breaks = list(cues.boundary().finditer(text, sentence.start, sentence.end))
    starts = [sentence.start, *(mark.end() for mark in breaks)]
    ends = [*(mark.start() for mark in breaks), sentence.end]
    return [_Span(start, end) for start, end in zip(starts, ends, strict=True) if end > start]


def _skip(text: str, start: int, end: int, cues: Cues) -> int:
    lead_in = cues.lead_in().match(text, start, end)
    return lead_in.end() if lead_in else start


def _append_whole(found: list[_Span], statement: _Span, text: str, earlier: tuple[int, int]) -> None:
    """A "never do that again" is kept only together with the words that say what "that" is."""
    if stands_alone(text[statement.start : statement.end]):
        found.append(statement)
        return
    for opening in earlier:
        start = _skip(text, opening, statement.end, _cues(text[opening : statement.end]))
        before = text[start : statement.start]
        if "\n" in before or "   " in before or not stands_alone(before):
            continue
        if found and found[-1].end > start:
            start = found.pop().start
        found.append(statement._replace(start=start))
        return


def _proposal(quote: str, position: int, asked: bool) -> Proposal:
    text = " ".join(quote.split()) if "\n" in quote else quote
    kind = memory_type(text)
    # An `error` is a failure that was seen; a rule that mentions one is still the human's rule.
    if kind in ("fact", "error") and not asked:
        kind = "preference" if _cues(text).norm().search(text) else "fact"
    realm: Literal["user", "project"] = "user" if about_person(text) else "project"
    return Proposal(text, kind, realm, quote, position, key=implied_key(text), topic=topic_of(text))
