"""Who calls a tool, and what the host can show or ask on its behalf."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from memrepo.sessions.transcript import Event

Answer = Literal["yes", "no", "nobody"]


class Caller(NamedTuple):
    host: str
    cwd: str
    session: str = ""
    events: Sequence[Event] = ()  # the human's recent messages and the recent calls, where the host shows them
    ask: Callable[[str], Answer] = lambda question: "nobody"
