"""What a purge is after, and how each kind of text reads without it."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from memrepo.errors import InputError
from memrepo.memory import GAP, TYPES, Memory
from memrepo.store import history, layout
from memrepo.store.frontmatter import parse_file, render_file
from memrepo.store.identity import Identity, parse_identity, render_identity
from memrepo.store.masking import mask
from memrepo.store.schema import from_record, to_record
from memrepo.triggers import triggers_of

SHORTEST = 4

_TEXTS = ("text", "key", "topic", "quote", "title", "description", "reason", "extra")
_BETWEEN_WORDS = r"(?:(?:\s|⏎|\\[nrt])+|-)"  # a key has dashes
_LISTED = re.compile(r"- (\S+) \((\w+)\): ")
_TOKEN = re.compile(r"(?=[\w-]{0,60}\d)[A-Za-z0-9][\w-]{5,}", re.ASCII)
_FIXED_LINE = re.compile(
    rf"(?:Operation|{history.READ_THROUGH}|{history.SESSION}|{history.UNDOES}|{history.CHANGE}|Purge|Tokens): "
)


class Target:
    """Either a string, or every version that some memories ever had."""

    def __init__(self, string: str = "", versions: Sequence[Memory] = ()) -> None:
        self.string, self.versions = string, list(versions)
        self.ids = {memory.id for memory in versions}
        self._lineages = {layout.lineage(memory.path) for memory in versions}
        self._statements = [memory for memory in versions if memory.type in TYPES]
        said = {string, *(text for memory in versions for text in (memory.text, memory.quote))}
        self._needles = sorted((" ".join(text.split()) for text in said if len(text.encode()) >= SHORTEST), key=len)[
            ::-1
        ]
        spellings = [
            _BETWEEN_WORDS.join(map(re.escape, spelling.split()))
            for needle in self._needles
            for spelling in {needle, json.dumps(needle)[1:-1], json.dumps(needle, ensure_ascii=False)[1:-1]}
        ]
        self._pattern = re.compile("|".join(spellings) or "(?!)", re.IGNORECASE)

    def to_json(self) -> dict[str, Any]:
        return {"string": self.string, "versions": [to_record(memory) for memory in self.versions]}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Target:
        return cls(values["string"], [from_record(record) for record in values["versions"]])

    def is_in(self, text: str) -> bool:
        return self.scrub(text) != text

    def scrub(self, text: str) -> str:
        """Without it, also where a clipped line ends in its first characters."""
        *clipped, rest = self._pattern.sub(GAP, text).split("…")
        return "…".join([*map(self._without_start, clipped), rest])

    def owns(self, path: str) -> bool:
        return layout.lineage(layout.skill_of(path) or path) in self._lineages

    def scrub_file(self, path: str, content: bytes) -> bytes:
        """Memories and projects are taken apart first, so that they can still be read afterwards."""
        text, (project, name) = content.decode(errors="surrogateescape"), layout.split_realm(path)
        place = layout.locate(path)
        if name in layout.VIEWS and not self.string:
            lines = text.splitlines(keepends=True)
            text = "".join(
                line for line in lines if not line.startswith("- [") or line[3:].partition(",")[0] not in self.ids
            )
            return text.encode(errors="surrogateescape")
        is_suspect = self.is_in(text) or bool(self._statements and place and place.kind == "recap")
        if not is_suspect or (not project and not place and name not in layout.VIEWS and _is_ours(path)):
            return content
        with suppress(InputError):
            if place and (not self.string or "---" in text):
                memory = parse_file(path, place, content)
                if (scrubbed := self.scrub_memory(memory)) != memory or not self.string:
                    return content if scrubbed == memory else render_file(scrubbed)
                if self.is_in(render_file(memory).decode()):  # as part of the format, such as `type: fact`
                    return content
            elif name == layout.IDENTITY_FILE:
                name, *marks = parse_identity(content)
                return render_identity(Identity(self.scrub(name), *(tuple(map(self.scrub, each)) for each in marks)))
        return self.scrub(text).encode(errors="surrogateescape")

    def scrub_memory(self, memory: Memory) -> Memory:
        if self.spares(memory):
            return memory
        if memory.type == "recap":
            title, text = (self._mask(part, memory.session, memory.project) for part in (memory.title, memory.text))
            memory = memory._replace(title=title, text=text)
        fields: dict[str, Any] = {name: self.scrub(getattr(memory, name)) for name in _TEXTS}
        if fields["extra"] != memory.extra:  # the gap's brackets would be YAML syntax there
            fields["extra"] = fields["extra"].replace(GAP, GAP[1:-1])
        stale = set(triggers_of(memory.text)) - set(triggers_of(fields["text"]))
        return memory._replace(
            **fields,
            triggers=tuple(trigger for trigger in memory.triggers if trigger not in stale and not self.is_in(trigger)),
            keywords=tuple(keyword for keyword in memory.keywords if not self.is_in(keyword)),
        )

    def spares(self, memory: Memory) -> bool:
        """Purging one memory doesn't cut into another that says the same, or more."""
        return not self.string and memory.type in TYPES and memory.id not in self.ids and self.is_in(memory.text)

    def scrub_message(self, message: str) -> str:
        subject, *lines = message.split("\n")
        session = next((line.partition(": ")[2] for line in lines if line.startswith(f"{history.SESSION}: ")), "")
        body, owner, concerned = [], "", "\nOperation: " not in message
        for line in lines:
            listed = _LISTED.match(line)
            owner = listed[1] if listed else owner if line.startswith("  why: ") else ""
            if owner in self.ids:
                concerned = True
                body += [f"{listed[0]}{GAP}"] if listed else []
            elif listed and listed[2] == "recap":
                concerned = True
                body.append(listed[0] + self.scrub(self._mask(line[listed.end() :], session)))
            elif _FIXED_LINE.match(line) or (listed and not self.string):
                body.append(line)
            else:
                body.append(self.scrub(line))
        operation, colon, rest = subject.partition(": ")
        if not (colon and operation.isalpha()):
            operation, colon, rest = "", "", subject
        if any(rest.rstrip("…") in " ".join(memory.text.split()) for memory in self.versions if concerned and rest):
            rest = GAP
        return "\n".join([operation + colon + self.scrub(self._mask(rest, session) if concerned else rest), *body])

    def _mask(self, text: str, session: str, project: str | None = None) -> str:
        memories = [memory for memory in self._statements if project is None or memory.project in ("", project)]
        text = mask(text, session, memories, GAP) if memories else text
        # A name or a code that its own session's recap repeats in a sentence about something else.
        codes = {
            code for memory in memories if session and memory.session == session for code in _TOKEN.findall(memory.text)
        }
        return _TOKEN.sub(lambda found: GAP if found[0] in codes else found[0], text) if codes else text

    def _without_start(self, text: str) -> str:
        for needle in self._needles:
            shortest, tail = SHORTEST if self.string else 20, text[-len(needle) :].lower()
            start = needle[:shortest].lower()
            at = tail.find(start)
            while at >= 0 and not needle.lower().startswith(tail[at:]):
                at = tail.find(start, at + 1)
            if at >= 0:
                return text[: len(text) - len(tail) + at] + GAP
        return text


def _is_ours(path: str) -> bool:
    """Files that hold none of the user's text, and must stay as they are."""
    return path in (layout.FORMAT_FILE, ".gitignore", ".gitattributes") or path.startswith(f"{layout.USAGE_FOLDER}/")
