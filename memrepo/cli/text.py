"""Memories and results as people read them. The CLI and the slash command print these."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from memrepo.memory import Memory, headline

if TYPE_CHECKING:
    from memrepo.api.results import Changed

_DETAILS = (
    "key",
    "topic",
    "triggers",
    "keywords",
    "description",
    "reason",
    "replaced_by",
    "retires",
    "host",
    "session",
)


def line(memory: Memory, text: str = "") -> str:
    marks = (
        "pinned" * memory.pinned,
        memory.status * (memory.status != "active"),
        "inferred" * (memory.trust == "inferred" and memory.type != "recap"),
    )
    label = ", ".join(filter(None, (memory.type, memory.project or "user", memory.day, *marks)))
    title = f"{memory.title}: " if memory.title and memory.title not in memory.text[:200] else ""
    return f"{memory.id}  {title}{text or headline(memory.text, 200)}  ({label})"


def lines(memories: Sequence[Memory], *, indent: str = "") -> list[str]:
    """Each with its reason, where it has one."""
    return [
        f"{indent}{line(m)}" + (f"\n{indent}{'':10}why: {headline(m.reason, 200)}" if m.reason else "")
        for m in memories
    ]


def details(memory: Memory) -> str:
    fields = {
        "id": memory.id,
        "type": memory.type,
        "realm": memory.project or "user",
        "status": memory.status + ", pinned" * memory.pinned,
        "date": memory.date,
        "trust": memory.trust,
        "title": memory.title,
        **{name: value if isinstance(value := getattr(memory, name), str) else ", ".join(value) for name in _DETAILS},
        "quote": headline(memory.quote, 1000),
        "path": memory.path,
    }
    return "\n".join([memory.text, "", *(f"{name + ':':13}{value}" for name, value in fields.items() if value)])


def files(contents: Mapping[str, str], *, indent: str = "") -> list[str]:
    """Each whole, under its name."""
    return [
        f"{indent}{line}"
        for name, content in contents.items()
        for line in (f"{name}:", *(f"  | {line}" for line in content.splitlines()))
    ]


def changed(result: Changed, verb: str) -> str:
    """`verb` is a past participle."""
    lead = "Already stored" if result.duplicate else verb.capitalize() if result.commit else f"Already {verb}"
    return "\n".join([f"{lead}: {line(result.memory)}", *lines(result.also, indent="  ")])


def counted(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"
