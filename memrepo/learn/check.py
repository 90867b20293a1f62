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
from memrepo.language.fidelity import distortion, qualifies
from memrepo.language.prose import is_hypothetical, own_words, sentences, stands_alone
from memrepo.learn.outcomes import borne_out, is_outcome, misreport, names_command, what_ran, witnessed
from memrepo.learn.parts import call_text
from memrepo.learn.proposal import Proposal
from memrepo.learn.support import commands_in, doubt, missing_literal
from memrepo.memory import RULE_TYPES, TYPES, Trust, date_of, fold
from memrepo.sessions.transcript import Event

MAX_PROPOSAL_CHARS = 2000

_NEARBY_CALLS = 12
_OWN_SHARE = 0.6  # of a quote, since a person's sentence may itself quote a word or two
_JUST_ONCE = re.compile(
    r"\b(?:(?:just|only) (?:for )?this time|this (?:once|one time|time only))\b|这次先|[就仅只][这此]一?次",
    re.IGNORECASE,
)
_BUT = re.compile(r"\bbut\b|[;；但]|以后", re.IGNORECASE)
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


class _Said(NamedTuple):
    """The human's own words around a quote."""

    statement: str  # its whole sentences, and the next one if that qualifies them
    lead_up: str  # the sentence before, which may say what "it" is
    context: str  # with both neighbours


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
        if event.kind == "user" and (said := _find_said(event.text, quote)):
            return _dated(_stated(proposal, event, said))
    if proposal.type in RULE_TYPES:
        raise Rejected(f"a {proposal.type} needs the human's own words, and its quote is not that")
    proposal = proposal._replace(realm="project")
    for event in holders:
        if is_outcome(event, quote):
            return _dated(_observed(proposal, event, events))
    return _dated(_inferred(proposal, holders[0]))


def _find_said(message: str, quote: str) -> _Said | None:
    """`quote` is folded."""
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
            first, last = inside[0], inside[-1]
            before, after = spans[max(first - 1, 0)], spans[min(last + 1, len(spans) - 1)]
            start, end = spans[first][0], (after if qualifies(own[slice(*after)]) else spans[last])[1]
            # What the sentence itself quotes belongs to it; a pasted block inside the span does not.
            source = own if "\n" in message[start:end] else message
            statement, lead_up = (" ".join(text.split()) for text in (source[start:end], own[before[0] : start]))
            return _Said(statement, lead_up, own[before[0] : after[1]])
    return None


def _stated(proposal: Proposal, event: Event, said: _Said) -> Checked:
    statement = said.statement
    if proposal.position:
        if literal := missing_literal(proposal.text, event.text):
            raise Rejected(f"`{literal}` is not in the evidence")
        return Checked(proposal, "user", event)
    spoken = [statement[start:end] for start, end in sentences(statement)]
    if all(map(is_hypothetical, spoken)):
        raise Rejected("the human only asked or wondered")
    proposal = _placed(proposal, statement)
    context = resolve_dates(said.context, _day(event))
    is_alone = stands_alone(statement) or (len(spoken) > 1 and stands_alone(spoken[0]) and qualifies(spoken[-1]))
    if reason := doubt(proposal.text, statement, context):
        # The text may be about anything, so its labels go, and a few quoted words don't pick out a long sentence.
        own = Proposal(statement, proposal.type, proposal.realm, proposal.quote)
        is_usable = is_alone and len(fold(proposal.quote)) * 5 >= len(statement)
    elif reason := distortion(proposal.text, statement, context):
        if any(_JUST_ONCE.search(part) and overlap(proposal.text, part) >= 0.5 for part in _BUT.split(statement)):
            raise Rejected("the human meant it for that one time")
        # Its parts say what the text says, so it is enough that one of them, or the sentence before, names the subject.
        passage = statement if is_alone else f"{said.lead_up} {statement}".strip()
        own = _placed(proposal._replace(text=passage), passage)
        is_usable = is_alone or bool(said.lead_up) or any(map(stands_alone, re.split(r"[,.] |[，。]", statement)))
    else:
        return Checked(proposal, "user", event)
    if not is_usable or len(own.text) > MAX_PROPOSAL_CHARS:
        raise Rejected(f"{reason}, and the human's sentence doesn't stand alone")
    return Checked(own, "user", event, f"{reason}; the human's own sentence is stored in its place")


def _placed(proposal: Proposal, words: str) -> Proposal:
    is_local = _ABOUT_PROJECT.search(words) and not about_person(words)
    return proposal._replace(realm="project") if is_local else proposal


def _observed(proposal: Proposal, event: Event, events: Sequence[Event]) -> Checked:
    every = [other for other in events if other.command or other.edited]
    at = next(n for n, other in enumerate(every) if other is event)
    reach = len(every) if proposal.position else _NEARBY_CALLS if proposal.type != "fact" else 0
    calls = every[max(at - reach, 0) : at + reach + 1]
    asked = "\n".join(f"{call_text(call)}\n{' '.join(call.edited)}" for call in calls)
    outputs = "\n".join(call.text for call in calls if call.failed or call is event)
    if literal := missing_literal(proposal.text, f"{asked}\n{outputs}"):
        raise Rejected(f"`{literal}` is not in the calls that ran")
    if proposal.position:
        return Checked(proposal, "observed", event)
    # Output can be planted, so what it merely tells the reader to run was not observed.
    named = commands_in(proposal.text)
    ran = "\n".join(what_ran(call) or f"{call_text(call)} {' '.join(call.edited)}" for call in calls).lower()
    if never_ran := [command for command in named if not all(word in ran for word in command.split())]:
        raise Rejected(f"`{never_ran[0]}` never ran")
    if reason := misreport(proposal.text, proposal.type, every):
        raise Rejected(reason)
    text = borne_out(proposal.text, calls, event)
    uses_them = named or any(names_command(text, call.command) for call in calls)
    if overlap(text, witnessed(calls, event)) < (0.2 if uses_them else 0.5):
        return _inferred(proposal, event)
    note = "" if text == proposal.text else "what the calls don't show is left out"
    return Checked(proposal._replace(text=text), "observed", event, note)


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
