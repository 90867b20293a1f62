"""The one transcript type that every host's log is read into."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, NamedTuple


class Event(NamedTuple):
    """One thing that happened. Text that a host, a plugin or memrepo injected is never an event.

    `user` is what the human sent; `task` is what a parent agent told a subagent; a `call` is a tool call
    together with its result, which is its `text`.
    """

    position: int  # 1, 2, 3… over a session's events; the same however far the log has grown
    time: float  # seconds since the epoch
    kind: Literal["user", "task", "assistant", "call"]
    text: str
    tool: str = ""
    arguments: Mapping[str, Any] = MappingProxyType({})
    command: str = ""  # the command line, if the call ran a shell
    edited: tuple[str, ...] = ()  # the files that the call wrote
    failed: bool = False
    row: int = 0  # the number of its row, if the host numbers them


class Transcript(NamedTuple):
    """A session whose header was read. `events()` streams the rest, unredacted, anew on each call."""

    host: str
    id: str
    cwd: str
    started: float
    subagent: bool
    path: Path
    events: Callable[[], Iterator[Event]]
