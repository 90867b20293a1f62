"""What every kind of store is read into, and the reading of its files."""

from __future__ import annotations

import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import yaml

from memrepo.errors import InputError
from memrepo.learn import stated
from memrepo.memory import MAX_TEXT_CHARS, TYPES, Memory, Status, clean, date_of, headline, parse_date
from memrepo.redaction import redact
from memrepo.store.state import Use
from memrepo.triggers import triggers_of

MAX_FILE_BYTES = 50 * 2**20
PERSONAL = ""  # the `folder` of what belongs to the user realm

_MAX_HEADER_CHARS = 20_000
_CITATION = re.compile(r"\b(?:rollout_summaries|skills)/[\w./-]+|\bMEMORY\.md")


class Item(NamedTuple):
    key: str  # the store's own id for it, if it has one
    memory: Memory
    folder: str | None  # the project's, as recorded; None if it is some project's, but not known whose
    files: Mapping[str, bytes] = MappingProxyType({})  # a skill's own
    use: Use = Use()


@dataclass
class Source:
    items: list[Item] = field(default_factory=list)
    extracted: dict[str, tuple[float, int | None]] = field(default_factory=dict)  # session: when, and its last row
    warnings: list[str] = field(default_factory=list)

    def add(self, origin: Path | str, text: str, folder: str | None, *, use: Use | None = None, **fields: Any) -> None:
        """Redacted and labelled. Text that is too long for one memory becomes several."""
        if isinstance(origin, Path):
            fields["date"] = fields.get("date") or date_of(origin.stat().st_mtime)
        text = redact(clean(text))  # before it is cut, which could cut a secret in two
        for start in range(0, len(text), size := MAX_TEXT_CHARS - 1000):
            if piece := text[start : start + size].strip():
                key = f"{origin} {start}" if isinstance(origin, str) else ""
                self.items.append(Item(key, _memory(piece, **fields), folder, use=use or Use()))


def _memory(
    text: str,
    type: str | None = None,
    status: Status = "active",
    topic: str = "",
    triggers: Sequence[str] = (),
    keywords: Sequence[str] = (),
    pinned: bool = False,
    date: str = "",
    extra: str = "",
    **texts: str,
) -> Memory:
    words = [headline(word, 100) for word in keywords[:50]]
    memory = stated.new_memory(text, type, "", headline(topic, 60), (), words)
    implied = triggers_of(_CITATION.sub("", memory.text)) if memory.type in TYPES else ()
    labels: dict[str, Any] = {name: stated.storable(headline(value, 1000)) for name, value in texts.items()}
    memory = memory._replace(triggers=tuple(dict.fromkeys([*stated.checked_triggers(triggers), *implied])), **labels)
    return memory._replace(status=status, trust="imported", pinned=pinned, date=date, extra=extra)


def read_text(path: Path) -> str:
    """Empty if there is no such file."""
    try:
        if not path.is_file():
            return ""
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is over {MAX_FILE_BYTES // 2**20} MB, so nothing was imported; split it")
        if "\0" not in (text := path.read_text(encoding="utf-8-sig")):
            return clean(text)
    except UnicodeDecodeError:
        pass
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}. Nothing was imported; check its permissions") from None
    raise InputError(f"{path} is not UTF-8, so nothing was imported; save it as UTF-8")


def read_database(path: Path, query: str) -> list[dict[str, Any]]:
    """From a copy: opening the file itself would fold its log into it."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            for ending in ("", "-wal")[: 1 + Path(f"{path}-wal").exists()]:
                shutil.copyfile(f"{path}{ending}", Path(folder, f"copy{ending}"))
            with closing(sqlite3.connect(Path(folder, "copy"))) as db:
                db.row_factory, db.text_factory = sqlite3.Row, lambda value: value.decode(errors="replace")
                return [dict(row) for row in db.execute(query)]
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"can't read {path}: {getattr(error, 'strerror', None) or error}") from None


def notes_in(folder: Path, pattern: str = "*") -> Iterator[Path]:
    """Not links, which could lead to any file."""
    for path in sorted(folder.glob(pattern)):
        if path.suffix.lower() == ".md" and path.is_file() and not path.is_symlink() and path.name[0] != ".":
            yield path


def fields_in(header: str) -> dict[str, str]:
    """`name: value` lines, at any depth."""
    return {name.lower(): value.strip() for name, value in re.findall(r"^[ \t]*(\w+):[ \t]*(.*)", header, re.MULTILINE)}


def front_matter(text: str) -> tuple[dict[str, str], str]:
    """Models wrote these, so they are often not valid YAML."""
    found = re.match(r"---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|\Z)", text[:_MAX_HEADER_CHARS], re.DOTALL)
    if not found:
        return {}, text
    fields = {name: value.strip("\"'") for name, value in fields_in(found[1] or "").items()}
    with suppress(yaml.YAMLError, AttributeError, RecursionError):
        values = yaml.load(found[1] or "", yaml.BaseLoader)
        fields.update({name.lower(): value for name, value in values.items() if isinstance(value, str)})
    return fields, text[found.end() :].strip()


def date_in(text: object) -> str:
    """Empty if it is no date."""
    try:
        return parse_date(text) if isinstance(text, str) and text else ""
    except ValueError:
        return ""


def seconds_of(text: object) -> float:
    return datetime.fromisoformat(date).timestamp() if (date := date_in(text)) else 0.0


def number(value: object) -> int:
    return int(value) if isinstance(value, int | float) and 0 <= value < 10**14 else 0
