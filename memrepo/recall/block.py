"""The injected text, and what fits in it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memrepo.memory import Memory, clip
from memrepo.rendering import entry_line, fixed_text, inert

ORDER = ("workflow", "error", "decision", "fact", "preference")
_LABEL_CHARS = 40
_SHORTEST_CUT = 240  # a memory is cut no shorter: what is left must still say something


class Hit(NamedTuple):
    memory: Memory
    channel: str  # update, chain, trigger, action, failure, prompt, rule or cold-start
    reason: str


class Room:
    """What is left of a budget, and the line of each memory that it took."""

    def __init__(self, count: int, chars: int) -> None:
        self.count, self.chars = count, chars
        self.lines: dict[str, str] = {}

    def take(self, hits: Sequence[Hit], count: int, chars: int) -> list[Hit]:
        """As many as fit both here and in `count` and `chars`. One that doesn't blocks no other."""
        count, chars = min(count, self.count), min(chars, self.chars)
        hits = [hit for hit in hits if hit.memory.id not in self.lines]
        taken: list[Hit] = []
        for at, hit in enumerate(hits):
            if len(taken) >= count:
                break
            behind = sum(min(len(other.memory.text), _SHORTEST_CUT) + _LABEL_CHARS for other in hits[at + 1 :])
            shortest = _SHORTEST_CUT if taken else max(min(_SHORTEST_CUT, chars - _LABEL_CHARS), _LABEL_CHARS)
            line = entry_line(hit.memory, max(chars - behind - _LABEL_CHARS, shortest))
            if len(line) < chars:
                taken.append(hit)
                self.lines[hit.memory.id] = line
                chars -= len(line) + 1
                self.chars -= len(line) + 1
        self.count -= len(taken)
        return taken

    def take_beside(self, hits: Sequence[Hit], count: int, chars: int) -> list[Hit]:
        """The same from a budget of their own."""
        beside = Room(count, chars)
        beside.lines = self.lines
        return beside.take(hits, count, chars)

    def lines_of(self, hits: Iterable[Hit]) -> list[str]:
        return [self.lines[hit.memory.id] for hit in hits]


def framed(lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    return fixed_text("inject/recall.md").rstrip().format(lines=body) if body else ""


def frame_chars() -> int:
    return len(framed(["."])) - 2


def chain_heading(trigger: str) -> str:
    return _line("chain", trigger=clip(inert(trigger), 60))


def pointer(count: str) -> str:
    return _line("more", count=count)


def retraction(ids: Sequence[str]) -> str:
    return _line("retracted", ids=", ".join(map(inert, ids)))


def _line(name: str, **values: str) -> str:
    return fixed_text(f"inject/recall-{name}.md").rstrip().format(**values)
