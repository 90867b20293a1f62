"""Free Markdown as entries: a list item with all that is nested in it, or a paragraph with its code."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from memrepo.language.classify import memory_type
from memrepo.redaction import redact

_HEADING = re.compile(r"(#{1,6}) +(.*)")
_BULLET = re.compile(r" ?[-*+•] +")
_FENCE = re.compile(r"\s*(```|~~~)")
_NO_CONTENT = re.compile(r"[-=*_\s]*|<!--.*-->|v1|\(?(?:none|n/a|无|暂无)\)?\.?", re.IGNORECASE)
_PREFERENCES = re.compile(r"preference|user profile|偏好|用户习惯|用户画像", re.IGNORECASE)
_FAILURES = re.compile(r"failure|pitfall|gotcha|失败|踩坑|教训", re.IGNORECASE)
_CURE = re.compile(r"^\W*(?:symptom|cause|fix|现象|原因)[:：]|(?:→|->).{1,200}(?:→|->)", re.IGNORECASE | re.MULTILINE)
_NAMES_A_SECTION = re.compile(r"^(?:task|任务)|[/\\]|^failures and", re.IGNORECASE)
_SHORT = 24  # bytes; such a text says little by itself


class Entry(NamedTuple):
    text: str
    headings: tuple[str, ...]  # the outermost first

    @property
    def is_preference(self) -> bool:
        return any(map(_PREFERENCES.search, self.headings))

    @property
    def with_heading(self) -> str:
        """If it needs that."""
        is_bare = self.headings and len(self.text.encode()) < _SHORT and not self.is_preference
        return f"{self.headings[-1]}: {self.text}" if is_bare else self.text

    @property
    def type(self) -> str:
        guess = memory_type(self.text)
        if self.is_preference:
            return "decision" if guess == "decision" else "preference"
        return "error" if any(map(_FAILURES.search, self.headings[-1:])) or _CURE.search(self.text) else guess


def entries(markdown: str) -> Iterator[Entry]:
    headings: dict[int, str] = {}
    lead = ""  # a line such as "Before a release:", which each item under it needs
    blocks = list(_blocks(redact(markdown)))  # as a whole: a secret may be known by the line above it
    for block, following in zip(blocks, [*blocks[1:], [""]], strict=False):
        if heading := _HEADING.match(block[0]):
            level = len(heading[1])
            headings, lead = {n: text for n, text in headings.items() if n < level} | {level: heading[2].strip()}, ""
            below = _HEADING.match(following[0])
            is_bare = not following[0] or (below and len(below[1]) <= level)
            if is_bare and len(heading[2].encode()) > _SHORT and not _NAMES_A_SECTION.search(heading[2]):
                yield Entry(heading[2].strip(), tuple(headings.values())[:-1])  # a statement, with nothing under it
            continue
        bullet = _BULLET.match(block[0])
        first = block[0][bullet.end() :] if bullet else block[0]
        text = "\n".join([first, textwrap.dedent("\n".join(block[1:]))]).strip()
        lead = lead if bullet else ""
        if not bullet and text.endswith((":", "：")) and len(text) < 200 and _BULLET.match(following[0]):
            lead = f"{text} "
        elif not _NO_CONTENT.fullmatch(text):
            yield Entry(lead + text, tuple(headings.values()))


def _blocks(markdown: str) -> Iterator[list[str]]:
    block: list[str] = []
    fence = ""
    for line in markdown.split("\n"):
        mark = _FENCE.match(line)
        follows_a_gap = bool(block) and not block[-1].strip() and bool(line.strip())
        starts = _HEADING.match(line) or _BULLET.match(line) or (follows_a_gap and not (line[0].isspace() or mark))
        if block and not fence and (starts or _HEADING.match(block[0])):
            yield block
            block = []
        if block or line.strip():
            block.append(line)
        if mark and fence in ("", mark[1]):
            fence = "" if fence else mark[1]
    if block:
        yield block
