"""The model proposes, this decides: a proposal's trust comes from the event that holds its quote."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from memrepo.language.classify import about_person, memory_type
from memrepo.language.compare import overlap
from memrepo.language.dates import resolve_dates
from memrepo.language.prose import is_hypothetical, own_words, sentences, stands_alone
from memrepo.learn.parts import call_text
from memrepo.learn.proposal import Proposal
from memrepo.learn.support import commands_in, doubt, missing_literal
from memrepo.memory import RULE_TYPES, TYPES, Trust, date_of, fold
from memrepo.sessions.transcript import Event

MAX_PROPOSAL_CHARS = 2000

_NEARBY_CALLS = 12
_OWN_SHARE = 0.6  # of a quote, since a person's sentence may itself quote a word or two
# Programs whose output is a file's or a page's text, not an outcome.
_SHOWS_TEXT = re.compile(
    r"(?:^|[;&\n(]|\bsudo|\bxargs|-exec)\s{0,9}(?:\S{0,40}/)?(?:cat|bat|head|tail|less|more|nl|tac|sed|awk|cut|[ef]?grep|rg|ag"
    r"|jq|yq|strings|type|man|curl|wget|echo|printf|gh|diff|get-content|gc|select-string|invoke-\w+|iwr|irm"
    r"|git (?:show|log|diff|blame|grep|cat-file))\b|open\(|read_text|readFile",
    re.IGNORECASE,
)
_ABOUT_PROJECT = re.compile(
    r"\b(?:(?:this|the|our) (?:repo|repository|project|codebase|service|app|package|team|module)|here|we|our)\b"
    r"|(?:这个?|本|该|当前|此)(?:项目|仓库|工程|服务|代码库)|我们|咱们|这里|\w/[\w.-]+\.\w",
    re.IGNORECASE,
)


class Rejected(Exception):
    """The proposal is dropped, for this reason."""


class Checked(NamedTuple):
    proposal: Proposal  # as it may be stored
    trust: Trust
    event: Event
    note: str = ""  # why it differs from what was proposed


def check(proposal: Proposal, events: Sequence[Event]) -> Checked:
    """`events` are redacted. A proposal with a position is the rules' own, cut from that event by code."""
    quote = fold(proposal.quote)
    if not proposal.text or len(proposal.text) > MAX_PROPOSAL_CHARS:
        raise Rejected(f"its text is empty or over {MAX_PROPOSAL_CHARS:,} characters")
    if len(quote.encode()) < 4:
        raise Rejected("it has no quote")
    if proposal.type not in TYPES:
        proposal = proposal._replace(type=memory_type(proposal.text))
    holders = [
        event
        for event in reversed(events)
        if proposal.position in (0, event.position) and (quote in fold(event.text) or quote in fold(call_text(event)))
    ]
    if not holders:
        raise Rejected("its quote is not in the transcript")
    for event in holders:
        if event.kind == "user" and (said := find_statement(event.text, quote)):
            return _dated(_stated(proposal, event, *said))
    if proposal.type in RULE_TYPES:
        raise Rejected(f"a {proposal.type} needs the human's own words, and its quote is not that")
    proposal = proposal._replace(realm="project")
    for event in holders:
        if _is_outcome(event, quote):
            return _dated(_observed(proposal, event, events))
    return _dated(_inferred(proposal, holders[0]))


def find_statement(message: str, quote: str) -> tuple[str, str] | None:
    """The human's whole sentences around a folded quote, and those with their neighbours."""
    message = unicodedata.normalize("NFC", message)
    folded = [(index, letter) for index, char in enumerate(message) for letter in fold(char) if letter != " "]
    letters, wanted = "".join(letter for _, letter in folded), quote.replace(" ", "")
    own, found = own_words(message), -1
    while (found := letters.find(wanted, found + 1)) >= 0:
        start, end = folded[found][0], folded[found + len(wanted) - 1][0] + 1
        if len("".join(own[start:end].split())) < _OWN_SHARE * len("".join(message[start:end].split())):
            continue
        spans = sentences(own)
        if inside := [n for n, span in enumerate(spans) if span[0] < end and span[1] > start]:
            around = spans[max(inside[0] - 1, 0)][0], spans[min(inside[-1] + 1, len(spans) - 1)][1]
            first, last = spans[inside[0]][0], spans[inside[-1]][1]
            # What the sentence itself quotes belongs to it; a pasted block inside the span does not.
            source = own if "\n" in message[first:last] else message
            return " ".join(source[first:last].split()), own[slice(*around)]
    return None


def _stated(proposal: Proposal, event: Event, statement: str, context: str) -> Checked:
    if proposal.position:
        if literal := missing_literal(proposal.text, event.text):
            raise Rejected(f"`{literal}` is not in the evidence")
        return Checked(proposal, "user", event)
    if all(is_hypothetical(statement[start:end]) for start, end in sentences(statement)):
        raise Rejected("the human only asked or wondered")
    if proposal.realm == "user" and _ABOUT_PROJECT.search(statement) and not about_person(statement):
        proposal = proposal._replace(realm="project")
    reason = doubt(proposal.text, statement, resolve_dates(context, _day(event)))
    if not reason:
        return Checked(proposal, "user", event)
    if (
        not stands_alone(statement)
        or len(statement) > MAX_PROPOSAL_CHARS
        or len(fold(proposal.quote)) * 5 < len(statement)
    ):
        raise Rejected(f"{reason}, and the human's sentence doesn't stand alone")
    own = Proposal(statement, proposal.type, proposal.realm, proposal.quote)
    return Checked(own, "user", event, f"{reason}; the human's own sentence is stored in its place")


def _is_outcome(event: Event, quote: str) -> bool:
    if not event.command:
        return False
    if quote in fold(event.command):
        return not re.match(r"\s*(?:echo|printf|cat)\b", event.command)  # the assistant's own words
    return not _SHOWS_TEXT.search(event.command) or (event.failed and len(event.text) < 400)


def _observed(proposal: Proposal, event: Event, events: Sequence[Event]) -> Checked:
    calls = [other for other in events if other.command or other.edited]
    at = next(n for n, other in enumerate(calls) if other is event)
    reach = len(calls) if proposal.position else _NEARBY_CALLS if proposal.type != "fact" else 0
    calls = calls[max(at - reach, 0) : at + reach + 1]
    ran = "\n".join(f"{call_text(call)}\n{' '.join(call.edited)}" for call in calls)
    outcomes = "\n".join(call.text for call in calls if call.failed or call is event)
    if literal := missing_literal(proposal.text, f"{ran}\n{outcomes}"):
        raise Rejected(f"`{literal}` is not in the calls that ran")
    if proposal.position:
        return Checked(proposal, "observed", event)
    # Output can be planted, so what it merely tells the reader to run was not observed.
    named = commands_in(proposal.text)
    if never_ran := [command for command in named if not all(word in ran.lower() for word in command.split())]:
        raise Rejected(f"`{never_ran[0]}` never ran")
    uses_them = named or any(len(call.command) > 3 and call.command in proposal.text for call in calls)
    if overlap(proposal.text, f"{ran}\n{outcomes}") < (0.2 if uses_them else 0.5):
        return _inferred(proposal, event)
    return Checked(proposal, "observed", event)


def _inferred(proposal: Proposal, event: Event) -> Checked:
    evidence = f"{call_text(event)}\n{event.text}"
    if literal := missing_literal(proposal.text, evidence):
        raise Rejected(f"`{literal}` is not in the evidence")
    if not overlap(proposal.text, evidence):
        raise Rejected("its quote is about something else")
    return Checked(proposal._replace(type="fact"), "inferred", event)


def _dated(checked: Checked) -> Checked:
    text = resolve_dates(checked.proposal.text, _day(checked.event))
    return checked._replace(proposal=checked.proposal._replace(text=text))


def _day(event: Event) -> date:
    return date.fromisoformat(date_of(event.time)[:10])
