"""Of a message that a host files under the user, the part that a human typed."""

from __future__ import annotations

import re

from memrepo.sessions.transcript import Event

_TYPED = re.compile(r"<(command-args|user-memory-input)>(.*?)</\1>", re.DOTALL)
# Hosts name their own elements with a dash or an underscore, which HTML and JSX hardly do.
_OPENING = re.compile(r"^\s*<([a-z]+(?:[-_][a-z]+)+)(?: [^<>]*)?>|<(system-reminder|memrepo-\w+)>")
_NOTICES = (
    "[Request interrupted by user",
    "This session is being continued from",
    "Caveat: The messages below",
    "Implement the following plan:",
)
_IDE_REQUEST = "## My request for Codex:"
_SPEAKERS = re.compile(r"^(?:(User|Human)|Agent|Assistant): ", re.MULTILINE)
_MAX_ELEMENTS = 200


def typed(text: str) -> str:
    if text.lstrip().startswith(("<command-", "<user-memory-input>")):
        return "\n".join(match[2].strip() for match in _TYPED.finditer(text[:100_000]))
    for _ in range(_MAX_ELEMENTS):
        opening = _OPENING.search(text)
        _, closing, rest = (
            text[opening.end() :].partition(f"</{opening[1] or opening[2]}>") if opening else ("", "", "")
        )
        if not (opening and closing):
            is_notice = text.lstrip().startswith(_NOTICES)
            return "" if is_notice else text.rpartition(_IDE_REQUEST)[2].strip()
        text = text[: opening.start()] + rest
    return ""


def placed(event: Event, position: int, time: float, *, is_subagent: bool) -> Event:
    """A prompt that a program wrote is a task, not the user's words."""
    if event.kind == "user" and (is_subagent or (position == 1 and _replays_a_conversation(event.text))):
        event = event._replace(kind="task")
    return event._replace(position=position, time=time)


def _replays_a_conversation(text: str) -> bool:
    """As the prompt does that another tool sends to have a session summarised."""
    return len({bool(match[1]) for match in _SPEAKERS.finditer(text)}) == 2
