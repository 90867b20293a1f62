"""What operations return, and its form in JSON."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from memrepo.memory import Memory


class _About:
    """A memory, and something about it. The memory's fields read as its own."""

    memory: Memory

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("memory"), name)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(id={self.id!r}, text={self.text!r})"

    def to_json(self) -> dict[str, Any]:
        own = {name: jsonable(value) for name, value in vars(self).items() if name != "memory"}
        return {**self.memory.to_json(), **own}


class Hit(_About):
    def __init__(self, memory: Memory, score: float, snippet: str, why: str) -> None:
        self.memory, self.score, self.snippet, self.why = memory, score, snippet, why


class Changed(_About):
    """`commit` is empty if it already was as asked. `also` are the memories that moved with it."""

    def __init__(
        self,
        memory: Memory,
        commit: str,
        also: Sequence[Memory] = (),
        warnings: Sequence[str] = (),
        duplicate: bool = False,
    ) -> None:
        self.memory, self.commit, self.also = memory, commit, list(also)
        self.warnings, self.duplicate = list(warnings), duplicate


class Explained(_About):
    def __init__(
        self,
        memory: Memory,
        injected: bool,
        why: str,
        commits: Sequence[Any],
        also_rests_on: Sequence[Memory],
        uses: int,
        last_used: str,
        last_recalled: str,
    ) -> None:
        self.memory, self.injected, self.why = memory, injected, why
        self.commits, self.also_rests_on = list(commits), list(also_rests_on)
        self.uses, self.last_used, self.last_recalled = uses, last_used, last_recalled


def jsonable(value: Any) -> Any:
    """Any operation's result, as `json.dumps` takes it."""
    if hasattr(value, "to_json"):
        return jsonable(value.to_json())
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {name: jsonable(item) for name, item in value.items()}
    return [jsonable(item) for item in value] if isinstance(value, list | tuple) else value
