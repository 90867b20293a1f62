"""A session's events made fit to read: redacted, with bulk output cut, in parts of bounded size."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from memrepo.memory import clean
from memrepo.redaction import REDACTED, find_secrets, redact
from memrepo.sessions.transcript import Event

_OUTPUT_CHARS, _ARGUMENT_CHARS, _COMMAND_CHARS, _ASSISTANT_CHARS = 2400, 800, 2000, 6000
_MARGIN = 4000  # read past a cut, so that a secret which straddles it is still recognised
_EVENT_OVERHEAD = 60
_REMEMBERED_SECRETS = 100
_CONTEXT_EVENTS = 8
_OWN_OUTPUT = re.compile(r"(?:^|[\s;&|(/\\])memrepo(?:\.exe)? +[a-z]|\.memrepo\b")


class Part(NamedTuple):
    context: list[Event]  # the last calls before it, which may hold the failure that it fixes
    events: list[Event]
    through: int  # the last position that is read whole once this part is


class _Redactor:
    """Remembers a session's secrets, since a password is often repeated later with no word that marks it."""

    def __init__(self) -> None:
        self._seen: dict[str, None] = {}

    def whole(self, text: str) -> str:
        text = clean(text)
        pieces, end = [], 0
        for secret in find_secrets(text):
            value = text[secret.start : secret.end]
            if len(value) >= 8 and not value.isalpha() and len(self._seen) < _REMEMBERED_SECRETS:
                self._seen[value] = None
            pieces += [text[end : secret.start], REDACTED]
            end = secret.end
        if pieces:
            text = redact("".join([*pieces, text[end:]]))
        for value in self._seen:
            text = text.replace(value, REDACTED)
        return text

    def ends(self, text: str, limit: int) -> str:
        """The start and, at more length, the end, where errors are."""
        head, tail = limit // 3, limit - limit // 3
        if len(text) > limit + 2 * _MARGIN:
            start, end = self.whole(text[: head + _MARGIN])[:-200], self.whole(text[-tail - _MARGIN :])[200:]
        elif len(start := self.whole(text)) <= limit:
            return start
        else:
            end = start
        return f"{start[:head]}\n[…]\n{end[-tail:]}"

    def event(self, event: Event) -> Event:
        if event.kind != "call":
            return event._replace(
                text=self.whole(event.text) if event.kind == "user" else self.ends(event.text, _ASSISTANT_CHARS)
            )
        return event._replace(
            command=self.ends(event.command, _COMMAND_CHARS),
            tool=self.whole(event.tool[:100]),
            edited=tuple(self.whole(path[:500]) for path in event.edited[:50]),
            arguments={} if event.command else self._arguments(event),
            text=self.ends(event.text, _OUTPUT_CHARS),
        )

    def _arguments(self, event: Event) -> dict[str, Any]:
        redacted = {}
        for name, value in list(event.arguments.items())[:8]:
            # With its name, which may be all that marks it as a secret.
            label = f"{self.whole(name[:40])}: "
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            redacted[label[:-2]] = self.ends(label + text, _ARGUMENT_CHARS).removeprefix(label)
        return redacted


def call_text(event: Event) -> str:
    """What a call was asked to do."""
    return event.command or "\n".join(f"{name}: {value}" for name, value in event.arguments.items())


def parts_of(events: Iterable[Event], after: int, limit: int) -> Iterator[Part]:
    """The events past a position. Nothing that the human wrote is left out: a long message spans parts."""
    redactor = _Redactor()
    earlier: list[Event] = []
    context: list[Event] = []
    current: list[Event] = []
    size, through = 0, after
    for event in events:
        if event.kind == "call" and _OWN_OUTPUT.search(call_text(event)[:_COMMAND_CHARS]):
            continue  # memory that the agent looked up is no evidence for itself
        if event.position <= after:
            if event.kind == "user":
                redactor.whole(event.text)
            earlier = [*earlier[1 - _CONTEXT_EVENTS :], event]
            continue
        if earlier:
            context, earlier = _context([redactor.event(old) for old in earlier], limit), []
        for piece in _pieces(redactor.event(event), limit * 3 // 4 - _EVENT_OVERHEAD):
            if current and size + _size(piece) > limit - sum(map(_size, context)):
                yield Part(context, current, through)
                context, current, size = _context(current, limit), [], 0
            current.append(piece)
            size += _size(piece)
        through = event.position
    if current:
        yield Part(context, current, through)


def _size(event: Event) -> int:
    return len(event.text) + len(call_text(event)) + _EVENT_OVERHEAD


def _context(events: list[Event], limit: int) -> list[Event]:
    """From the last few calls, those since the first failure, as far as a quarter of the room holds them."""
    calls = [event for event in events[-_CONTEXT_EVENTS:] if event.kind == "call"]
    while calls and (not calls[0].failed or sum(map(_size, calls)) > limit // 4):
        del calls[0]
    return calls


def _pieces(event: Event, limit: int) -> Iterator[Event]:
    text, start, fenced = event.text, 0, False
    while event.kind != "call" and len(text) - start > limit:
        window = text[start : start + limit]
        cuts = (window.rfind(mark, limit // 2) for mark in ("\n\n", "\n", "。", ". ", " "))
        piece = window[: next((cut + 1 for cut in cuts if cut > 0), limit)]
        yield event._replace(text="```\n" * fenced + piece)
        fenced ^= piece.count("```") % 2 == 1  # pasted text is still pasted in the next piece
        start += len(piece)
    yield event._replace(text="```\n" * fenced + text[start:])
