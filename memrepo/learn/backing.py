"""What a running session has to show for an agent's own write. It answers to the same check as extraction."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from memrepo.language.classify import about_person
from memrepo.language.compare import overlap
from memrepo.language.prose import is_chinese, own_words, sentences
from memrepo.learn.check import Checked, Rejected, check
from memrepo.learn.parts import parts_of
from memrepo.learn.proposal import Proposal
from memrepo.learn.rules.statements import find_statements
from memrepo.memory import RULE_TYPES, Memory
from memrepo.sessions.transcript import Event

_MESSAGE_CHARS = 20_000
_ABOUT_THE_SAME = 0.4
_ASKS_TO_REMEMBER = re.compile(r"\b(?:remember|memori[sz]e|note|save)\b|记住|记一?下|记着|记好", re.IGNORECASE)
_REQUESTS = {
    "remove": r"\b(?:forget|remove|delete|drop|no longer)\b|忘[掉了记]|删[除掉了]|去掉|移除|作废",
    "restore": r"\b(?:restore|bring back|undelete)\b|恢复|找回",
    "pin": r"\bpin\b|置顶|固定",
    "unpin": r"\bunpin\b|取消(?:置顶|固定)",
}
_NAMES_MEMORY = re.compile(
    r"\b(?:forget|memor(?:y|ies)|notes?|rules?|preferences?|(?:un)?pin)\b|忘|记忆|规则|偏好|那条|这条|置顶", re.I
)
_NEGATED = re.compile(r"(?:\bnot|n['’]t|\bnever|别|不要|不能|不许|不用)[^,，;；]{0,12}$", re.IGNORECASE)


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
    for said in find_statements(last.text, last.position) if last and _ASKS_TO_REMEMBER.search(last.text) else ():
        if last and (overlap(said.text, text) >= _ABOUT_THE_SAME or is_chinese(said.text) != is_chinese(text)):
            with suppress(Rejected):
                return check(said, [last])
    return None


def is_requested(action: str, memory: Memory, events: Sequence[Event]) -> bool:
    """Whether the human's last message asks for this to be done to this memory."""
    last = _last_message(events)
    for sentence in _own_sentences(last) if last else ():
        verb = re.search(_REQUESTS[action], sentence, re.IGNORECASE)
        if not verb or _NEGATED.search(sentence[: verb.start()]):
            continue
        rest = _NAMES_MEMORY.sub(" ", sentence.replace(verb[0], " "))
        is_about_it = max(overlap(memory.text, rest), overlap(rest, memory.text)) >= 0.5
        if memory.id in sentence or (is_about_it and _NAMES_MEMORY.search(sentence)):
            return True
    return False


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
        lasts = overlap(text, quote) >= 0.8 or _ASKS_TO_REMEMBER.search(quote) or find_statements(quote)
        if score >= _ABOUT_THE_SAME and lasts:
            yield quote, event
    for event in reversed(events) if type not in RULE_TYPES else ():
        if event.command and event.command.strip() in text:
            yield event.command, event


def _own_sentences(message: Event) -> list[str]:
    own = own_words(message.text[:_MESSAGE_CHARS])
    return [own[start:end] for start, end in sentences(own)]


def _last_message(events: Sequence[Event]) -> Event | None:
    return next((event for event in reversed(events) if event.kind == "user"), None)
