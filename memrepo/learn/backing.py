"""What a running session has to show for an agent's own write. It answers to the same check as extraction."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from memrepo.language.classify import about_person
from memrepo.language.compare import overlap
from memrepo.language.prose import is_chinese, own_words, sentences
from memrepo.learn.check import Checked, Rejected, check
from memrepo.learn.outcomes import names_command
from memrepo.learn.parts import parts_of
from memrepo.learn.proposal import Proposal
from memrepo.learn.requests import asks_for, asks_to_remember
from memrepo.learn.rules.statements import find_statements
from memrepo.memory import RULE_TYPES, Memory
from memrepo.sessions.transcript import Event

_MESSAGE_CHARS = 20_000
_ABOUT_THE_SAME = 0.4


def backing(text: str, type: str, events: Sequence[Event]) -> Checked | None:
    """The text as the human's words or a command's outcome support it; None if neither does."""
    evidence = [event for part in parts_of(events, 0, 10**9) for event in part.events]
    for quote, event in _quotes(text, type, evidence):
        realm = "user" if event.kind == "user" and about_person(quote) else "project"
        with suppress(Rejected):
            checked = check(Proposal(text, type, realm, quote), evidence)  # type: ignore[arg-type]
            if checked.trust != "inferred":
                return checked
    # Asked for as a question, or put into another language by the agent: the human's own words are stored.
    last = _last_message(evidence)
    for said in find_statements(last.text, last.position) if last and asks_to_remember(last.text) else ():
        if last and (overlap(said.text, text) >= _ABOUT_THE_SAME or is_chinese(said.text) != is_chinese(text)):
            with suppress(Rejected):
                return check(said, [last])
    return None


def is_requested(action: str, memory: Memory, events: Sequence[Event]) -> bool:
    """Whether the human's last message asks for this to be done to this memory."""
    last = _last_message(events)
    return bool(last and any(asks_for(action, memory, sentence) for sentence in _own_sentences(last)))


def _quotes(text: str, type: str, events: Sequence[Event]) -> Iterator[tuple[str, Event]]:
    """What the text may rest on, the likeliest first."""
    said = [
        (max(overlap(text, quote), overlap(quote, text) * 0.9), quote, event)
        for event in reversed(events)
        if event.kind == "user"
        for quote in _own_sentences(event)
    ]
    for score, quote, event in sorted(said, key=lambda item: -item[0])[:3]:
        # Where the human's sentence would stand in for the text, it must be one that was meant to last.
        lasts = overlap(text, quote) >= 0.8 or asks_to_remember(quote) or find_statements(quote)
        if score >= _ABOUT_THE_SAME and lasts:
            yield quote, event
    for event in reversed(events) if type not in RULE_TYPES else ():
        if names_command(text, event.command):
            yield event.command, event


def _own_sentences(message: Event) -> list[str]:
    own = own_words(message.text[:_MESSAGE_CHARS])
    return [own[start:end] for start, end in sentences(own)]


def _last_message(events: Sequence[Event]) -> Event | None:
    return next((event for event in reversed(events) if event.kind == "user"), None)
