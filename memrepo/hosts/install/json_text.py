"""Adding to and taking from a JSON file as text, so that every other byte of it stays as its owner wrote it."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

Step = str | int

_BLANK = re.compile(r"[\s\ufeff,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    name: Step
    start: int
    value: int
    end: int


def append(text: str, path: Sequence[Step], name: str | None, value: object) -> str:
    """To the object, or with no `name` the array, that `path` leads to."""
    opening = _find(text, path)
    members = _members(text, opening)
    margin = re.findall(r"^[ \t]*", text[:opening], re.MULTILINE)[-1] + "  "
    lead = text[members[-2].end if members[1:] else opening + 1 : members[-1].start] if members else f"\n{margin}"
    lead = re.sub(r"\s*\n", "\n", lead.replace(",", ""))
    entry = json.dumps(value, indent=2).replace("\n", lead if "\n" in lead else f"\n{margin}")
    added = "," * bool(members) + lead + (f"{json.dumps(name)}: " if name else "") + entry
    # Right before the bracket, which is how `was_made_for_one` tells that an inner one was empty.
    at = members[-1].end if members else _skip(text, opening + 1) if path else opening + 1
    return text[:at] + added.replace("\n", "\r\n" if "\r\n" in text else "\n") + text[at:]


def remove(text: str, path: Sequence[Step]) -> str:
    """The exact reverse of `append`."""
    opening = _find(text, path[:-1])
    members = _members(text, opening)
    at = max(number for number, member in enumerate(members) if member.name == path[-1])
    if at == 0 and members[1:]:
        return text[: members[0].start] + text[members[1].start :]
    before = text[: members[at - 1].end] if at else re.sub(r"(?:\r?\n)?[ \t]*\Z", "", text[: members[0].start])
    return before + text[members[at].end :]


def was_made_for_one(text: str, path: Sequence[Step]) -> bool:
    """Whether it has one member and closes on a line of its own, unlike an empty one that was appended to."""
    members = _members(text, _find(text, path))
    return len(members) == 1 and "\n" in text[members[0].end : _skip(text, members[0].end)]


def _find(text: str, path: Sequence[Step]) -> int:
    at = _skip(text, 0)
    for step in path:
        at = {member.name: member.value for member in _members(text, at)}[step]
    return at


def _members(text: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    at = opening + 1
    while text[start := _skip(text, at)] not in "}]":
        name, at = _DECODER.raw_decode(text, start) if text[opening] == "{" else (len(members), start)
        value = _skip(text, at)
        at = _DECODER.raw_decode(text, value)[1]
        members.append(_Member(name, start, value, at))
    return members


def _skip(text: str, at: int) -> int:
    return _BLANK.match(text, at).end()  # type: ignore[union-attr]
