"""The lines that `dump --format jsonl` writes. Only `text` is required."""

from __future__ import annotations

import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from memrepo.errors import InputError
from memrepo.learn import forget, stated
from memrepo.memory import ID_PATTERN, STATUSES, TRUST_RANK, TYPES, USER, Memory, date_of, headline, parse_date
from memrepo.store import history, layout, projects
from memrepo.store.identity import Identity
from memrepo.store.index import Index
from memrepo.store.purge import PURGED, SCRUBBED
from memrepo.store.repository import Store
from memrepo.store.transaction import Transaction
from memrepo.store.versions import all_versions, past_versions

if TYPE_CHECKING:
    from memrepo.learn.runs import Progress

MAX_LINE_BYTES = 1_000_000
_HERE = "."  # stands for the project of the folder that the import is for
_ID = re.compile(ID_PATTERN)
_PROJECT = re.compile(r"\w[\w-]{0,79}")


class Imported(NamedTuple):
    imported: int
    skipped: int  # repeated in the file, or already in the repo
    by_realm: dict[str, int]
    commit: str
    dry_run: bool
    by_status: dict[str, int]
    by_type: dict[str, int]
    sessions: int = 0  # that the other tool had extracted
    warnings: Sequence[str] = ()


def import_jsonl(store: Store, path: Path, cwd: str, realm: str, dry_run: bool, progress: Progress | None) -> Imported:
    identities: dict[str, Identity] = {}
    lines = list(_read(path, realm, identities, progress))
    distinct = list(dict.fromkeys(lines))
    with store.read() as index:
        listing = all_versions(store.git) if index.head else []
        earlier = [version for version in past_versions(store.git, listing, index) if index.find(version.id)]
        news = _news(index, distinct, projects.project_of(index, store.state, cwd) or _HERE, earlier)
    commit = ""
    if news and not dry_run:
        with store.write() as tx:
            known = projects.identities(tx.index)
            for name in {memory.project for memory in news}.intersection(identities).difference(known):
                projects.create_project(tx, name, identities[name])
            is_needed = any(memory.project == _HERE for memory in distinct)
            here = projects.ensure_project(tx, cwd) if is_needed else USER
            news = _store(tx, _news(tx.index, distinct, here, earlier))
            subject = f"{len(news)} memories from {stated.storable(path.name)}"
            commit = tx.commit("import", subject, {"Imported": news})
    realms = Counter({USER: "user", _HERE: "(new project)"}.get(m.project, m.project) for m in news)
    statuses, types = (dict(Counter(getattr(memory, name) for memory in news)) for name in ("status", "type"))
    return Imported(len(news), len(lines) - len(news), dict(realms), commit, dry_run, statuses, types)


def _read(path: Path, realm: str, identities: dict[str, Identity], progress: Progress | None) -> Iterator[Memory]:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 1):
                try:
                    if row := _parse(line):
                        yield _memory(row, realm, identities)
                except (ValueError, InputError) as error:
                    raise InputError(f"{path}, line {number}: {error}. Nothing was imported") from None
                if progress and size and number % 1000 == 0:
                    progress("read", file.tell(), size)
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}; give a file with one JSON object a line") from None


def _parse(line: bytes) -> dict[str, Any] | None:
    if len(line) > MAX_LINE_BYTES:
        raise ValueError(f"it is over {MAX_LINE_BYTES:,} bytes; write one JSON object a line")
    try:
        text = line.decode("utf-8-sig").strip()
        row = json.loads(text, strict=False) if text else None
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8; save the file as UTF-8") from None
    except (ValueError, RecursionError):
        raise ValueError('it is not valid JSON; write one object a line, such as {"text": "…"}') from None
    if not text:
        return None
    if not isinstance(row, dict):
        raise ValueError('it is not a JSON object; write one a line, such as {"text": "…"}')
    return {"text": "", **{name.strip().lower(): value for name, value in row.items() if value is not None}}


def _memory(row: dict[str, Any], realm: str, identities: dict[str, Identity]) -> Memory:
    type = _choice(row, "type", (*TYPES, "recap", "skill", "proposal"), "")
    given = _list(row, "triggers")
    memory = stated.new_memory(
        _text(row, "text"), type, _text(row, "key"), _text(row, "topic"), given, _list(row, "keywords")
    )
    position, pinned = row.get("position", 0), row.get("pinned", False)
    if not isinstance(position, int) or not 0 <= position < 10**15:
        raise ValueError("`position` must be a whole number; correct it or leave it out")
    if pinned not in (True, False):
        raise ValueError("`pinned` must be true or false, without quotes")
    title = stated.label("title", _text(row, "title"))
    if type == "skill" and not layout.is_skill_name(title):
        raise ValueError("a skill's `title` must be lower-case letters, digits and dashes")
    return memory._replace(
        id=id if _ID.fullmatch(id := str(row.get("id", ""))) else "",
        project=_project(row, identities) if _choice(row, "realm", ("user", "project"), realm) == "project" else USER,
        status=_choice(row, "status", STATUSES, "active"),
        date=parse_date(date) if (date := _text(row, "date").strip()) else "",
        trust=_choice(row, "trust", tuple(TRUST_RANK), "imported"),
        triggers=stated.checked_triggers(given) if "id" in row and "triggers" in row else memory.triggers,
        pinned=bool(pinned),
        position=position,
        title=title,
        merged=stated.labels("id", _list(row, "merged")),
        retires=stated.labels("id", _list(row, "retires")),
        session=stated.label("session", _text(row, "session")),
        host=stated.label("host", _text(row, "host")),
        replaced_by=stated.label("id", _text(row, "replaced_by")),
        quote=stated.storable(_text(row, "quote")),
        description=stated.storable(_text(row, "description")),
        reason=stated.storable(_text(row, "reason")),
    )


def _text(row: dict[str, Any], name: str) -> str:
    value = row.get(name, "")
    if isinstance(value, str) or (type(value) is int and name in ("session", "date", "key")):
        return str(value)
    raise ValueError(f"`{name}` must be text; put it in double quotes")


def _list(row: dict[str, Any], name: str) -> list[str]:
    value = row.get(name, [])
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise ValueError(f'`{name}` must be a list of texts, such as ["a", "b"]')
    return items


def _choice(row: dict[str, Any], name: str, choices: tuple[str, ...], default: str) -> Any:
    value = _text(row, name).strip().lower()
    if value and value not in choices:
        raise ValueError(f"`{name}` can't be {headline(value, 40)!r}; choose one of {', '.join(choices)}")
    return value or default


def _project(row: dict[str, Any], identities: dict[str, Identity]) -> str:
    """Its own project if the line says what identifies that, as `dump --all-projects` does."""
    if "identity" not in row:
        return _HERE
    name, identity = _text(row, "project"), row["identity"]
    if not _PROJECT.fullmatch(name) or not isinstance(identity, dict):
        raise ValueError("`project` and `identity` are not as `memrepo dump` writes them; leave `identity` out")
    if name not in identities:
        marks = (tuple(map(stated.storable, _list(identity, field))) for field in Identity._fields[1:])
        identities[name] = Identity(stated.label("name", _text(identity, "name")) or name, *marks)
    return name


def _news(index: Index, memories: list[Memory], here: str, earlier: Sequence[Memory]) -> list[Memory]:
    """Not what an earlier import brought, whatever has become of it since. `earlier` are versions since edited."""
    by_text = defaultdict(list)
    for version in earlier:
        by_text[version.text, version.trust].append(version)

    def is_known(memory: Memory) -> bool:
        if memory.id and _predates_a_purge(index, memory):
            return True
        return any(
            (other.project, other.session, other.text) == (memory.project, memory.session, memory.text)
            and memory.date in ("", other.date)
            for other in (*index.with_text(memory.text, memory.session), *by_text.get((memory.text, memory.trust), ()))
        )

    placed = (memory._replace(project=here) if memory.project == _HERE else memory for memory in memories)
    return [memory for memory in placed if not is_known(memory)]


def _predates_a_purge(index: Index, line: Memory) -> bool:
    if history.has_trailer(index, SCRUBBED, line.id) and (now := index.find(line.id)):
        return any(getattr(now, name) != getattr(line, name) for name in ("text", "quote", "key", "title", "keywords"))
    return history.has_trailer(index, PURGED, line.id)


def _store(tx: Transaction, memories: list[Memory]) -> list[Memory]:
    now = date_of(time.time())
    positions: dict[str, int] = {}
    entries = []
    for memory in memories:
        if session := memory.session:
            if session not in positions:
                positions[session] = max((other.position for other in tx.index.of_session(session)), default=0)
            positions[session] = max(positions[session] + 1, memory.position) if not memory.id else memory.position
        position = positions.get(session, 0)
        entries.append(memory._replace(id=tx.new_id(memory.id), date=memory.date or now, position=position))
    return [tx.put(memory) for memory in forget.settle_keys(tx, entries)]
