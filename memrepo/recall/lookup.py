"""What recall reads from the index. Every read is bounded, however many memories share a trigger or a word."""

import json
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import reduce
from itertools import chain, islice, pairwise
from operator import or_
from typing import NamedTuple

from memrepo.memory import LIVE, TYPES, Memory
from memrepo.recall.signals import Signals
from memrepo.store import postings
from memrepo.store.index import Index
from memrepo.store.schema import from_record
from memrepo.store.views import PINNED
from memrepo.triggers.failures import MAX_PHRASE_WORDS

COUNTED = 100  # a trigger's memories of one type and realm are counted no further
_MAX_GLOBS = 40  # with one literal start
_MAX_PINNED = 200
_MAX_HOLDING = 8


class Entry(NamedTuple):
    doc: int
    memory: Memory
    terms: list[str]  # as search has them, in order


class Group(NamedTuple):
    """The memories of one realm and type that share a trigger."""

    trigger: str
    project: str
    type: str
    size: int


def shown_triggers(index: Index, signals: Signals) -> dict[str, str]:
    """The stored triggers that the step shows, each with where it shows."""
    names = {**dict.fromkeys(_phrases(index, signals.messages), "result"), **signals.names}
    found = {name: names[name] for name in _existing(index, "trigger = value", names)}
    starts = {start for path in signals.paths for start in _glob_starts(path)}
    for start in _existing(index, "trigger >= value AND trigger < value || char(1114111)", starts):
        for glob in _starting_with(index, start):
            for path, source in signals.paths.items():
                if _fits(path, glob[5:]):
                    found[glob] = source
    return found


def groups(index: Index, triggers: Iterable[str], realms: Sequence[str]) -> list[Group]:
    query = f"""
        SELECT t.value, p.value, y.value, (SELECT count(*) FROM (
            SELECT 1 FROM triggers WHERE trigger = t.value AND project = p.value AND type = y.value LIMIT {COUNTED}
        )) FROM json_each(?) t, json_each(?) p, json_each(?) y"""
    rows = index.db.execute(query, (_array(sorted(triggers)), _array(realms), _array(TYPES)))
    return [Group(*row) for row in rows if row[3]]


def newest(index: Index, group: Group, limit: int) -> list[int]:
    query = "SELECT doc FROM triggers WHERE (trigger, project, type) = (?, ?, ?) ORDER BY time DESC, doc DESC LIMIT ?"
    return [doc for (doc,) in index.db.execute(query, (*group[:3], limit))]


def pinned(index: Index, trigger: str, project: str) -> list[int]:
    query = f"""
        SELECT e.doc FROM (
            SELECT doc, type, time FROM entries WHERE project = ?2 AND tier = {PINNED}
            ORDER BY time DESC LIMIT {_MAX_PINNED}
        ) e CROSS JOIN triggers t ON (t.trigger, t.project, t.type, t.time, t.doc) = (?1, ?2, e.type, e.time, e.doc)"""
    return [doc for (doc,) in index.db.execute(query, (trigger, project))]


def added_after(index: Index, doc: int, limit: int) -> list[int]:
    return [
        doc
        for (doc,) in index.db.execute("SELECT doc FROM entries WHERE doc > ? ORDER BY doc DESC LIMIT ?", (doc, limit))
    ]


def docs_at(index: Index, paths: Iterable[str]) -> list[int]:
    query = "SELECT doc FROM json_each(?) CROSS JOIN entries ON entries.path = value"
    return [doc for (doc,) in index.db.execute(query, (_array(paths),))]


def holding_most(index: Index, terms: Sequence[str], realms: Sequence[str]) -> list[int]:
    """The live entries that hold the most of the terms, and at least two. Of equals, the latest."""
    at_least = [_live(index, realms)]
    for term in terms:
        holders = postings.holders(index.db, term)
        at_least = [at_least[0], *(more | fewer & holders for fewer, more in pairwise([*at_least, 0]))]
    docs = chain.from_iterable(_latest(fewer ^ more) for more, fewer in pairwise([0, *reversed(at_least[2:])]))
    return list(islice(docs, _MAX_HOLDING))


def holding_any(index: Index, terms: Sequence[str], realms: Sequence[str], limit: int) -> list[int]:
    """The latest live entries that hold one of the terms."""
    return list(islice(_latest(_union(index, terms) & _live(index, realms)), limit))


def read(index: Index, docs: Iterable[int], realms: Sequence[str]) -> list[Entry]:
    """Those that a session in these realms may be given."""
    query = """
        SELECT value, record, terms, length
        FROM json_each(?) CROSS JOIN entries ON entries.doc = value CROSS JOIN passages ON passages.doc = value"""
    rows = index.db.execute(query, (_array(docs),))
    entries = (Entry(doc, from_record(record), terms.split()[:length]) for doc, record, terms, length in rows)
    return [entry for entry in entries if entry.memory.injectable and entry.memory.project in realms]


def _live(index: Index, realms: Sequence[str]) -> int:
    within = _union(index, [postings.facet("project", realm) for realm in realms])
    return within & _union(index, [postings.facet("status", status) for status in LIVE])


def _union(index: Index, terms: Sequence[str]) -> int:
    return reduce(or_, (postings.holders(index.db, term) for term in terms), 0)


def _latest(members: int) -> Iterator[int]:
    while members:
        yield (doc := members.bit_length() - 1)
        members ^= 1 << doc


def _array(values: Iterable[object]) -> str:
    return json.dumps(list(values), ensure_ascii=False).encode(errors="replace").decode()


def _existing(index: Index, condition: str, values: Iterable[str]) -> list[str]:
    usable = [value for value in values if value.isprintable()]
    query = f"SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM triggers WHERE {condition})"
    return [value for (value,) in index.db.execute(query, (_array(usable),))] if usable else []


def _phrases(index: Index, messages: list[list[str]]) -> Iterator[str]:
    """Each run of words that starts as some `err:` trigger does."""
    vocabulary = {f"err:{word}" for message in messages for word in message}
    openers = set(_existing(index, "trigger >= value AND trigger < value || '!'", vocabulary))
    for message in messages:
        for at, word in enumerate(message):
            if f"err:{word}" in openers:
                rest = message[at : at + MAX_PHRASE_WORDS]
                yield from ("err:" + " ".join(rest[: size + 1]) for size in range(len(rest)))
            if not word.isascii():  # Chinese has no spaces to cut at
                starts = range(min(len(word), 30))
                yield from (f"err:{word[start : start + size]}" for start in starts for size in range(2, 13))


def _glob_starts(path: str) -> Iterator[str]:
    """How a glob that fits the path could begin: a literal run that ends at a word's edge, then a star."""
    path = path[-120:]
    starts = [0, *(at + 1 for at, character in enumerate(path) if character == "/")][-5:]
    edges = [at for at in range(1, len(path)) if not path[at - 1 : at + 1].isalnum()]
    yield "file:*"
    yield from (f"file:{path[start:end]}*" for start in starts for end in (*edges, len(path)) if end > start)


def _starting_with(index: Index, start: str) -> Iterator[str]:
    query = "SELECT min(trigger) FROM triggers WHERE trigger > ?"
    trigger = start[:-1] + ")\U0010ffff"  # just before the star
    for _ in range(_MAX_GLOBS):
        trigger = index.db.execute(query, (trigger,)).fetchone()[0] or ""
        if not trigger.startswith(start):
            return
        yield trigger


def _fits(path: str, glob: str) -> bool:
    glob = glob.replace("**/", "*").replace("[", "[[]") + ("*" if glob.endswith("/") else "")
    return fnmatchcase(f"/{path}", f"*/{glob}")
