"""The inverted index: for each term, the set of documents that hold it, read as one Python integer.

Bit `doc` of that integer is set for each member, so a union or a filter over 100,000 memories is one
operation of microseconds. What a search filters or sorts by is kept as such sets too (facets).
"""

import json
import sqlite3
import zlib
from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from memrepo.memory import DOCUMENT_TYPES, Memory, fingerprint
from memrepo.terms import analyse

SCHEMA = """
-- Terms, version 3.
-- The members of one term among one block of consecutive docs: a bitmap, or their offsets when few.
CREATE TABLE postings (
    term TEXT, block INTEGER, members BLOB NOT NULL, PRIMARY KEY (term, block)
) WITHOUT ROWID;
CREATE TABLE vocabulary (term TEXT PRIMARY KEY, n INTEGER NOT NULL) WITHOUT ROWID;

-- What ranking needs of each entry. Neighbours share a `thread`.
CREATE TABLE passages (
    doc INTEGER PRIMARY KEY, id TEXT NOT NULL, thread TEXT NOT NULL, position INTEGER NOT NULL,
    day INTEGER NOT NULL, type TEXT NOT NULL, digest INTEGER NOT NULL,
    asks INTEGER NOT NULL, ends_asking INTEGER NOT NULL, length INTEGER NOT NULL, terms TEXT NOT NULL
);
CREATE INDEX passages_by_thread ON passages (thread, position, id) WHERE thread != '';
CREATE INDEX passages_by_digest ON passages (digest);
"""

_BLOCK_BYTES = 896  # a row this size still fits in its SQLite page
_BLOCK_DOCS = _BLOCK_BYTES * 8
_MAX_OFFSETS = 24
_DAY_BITS = 20
_SHUFFLE_BITS = 12
_EVERYTHING = " all"
_SHORTEST_VARIANT = 4
_VARIANT_REACH = 6
_IN_THREAD = "SELECT doc FROM passages WHERE thread != '' AND thread = ? AND (position, id)"
_BEFORE = f"{_IN_THREAD} < (?, ?) ORDER BY position DESC, id DESC LIMIT ?"
_AFTER = f"{_IN_THREAD} > (?, ?) ORDER BY position, id LIMIT ?"


class Passage(NamedTuple):
    doc: int
    id: str
    thread: str
    position: int
    day: int  # its ordinal; 0 when unknown
    type: str
    digest: int
    asks: bool
    ends_asking: bool
    length: int  # in terms, without the minor ones
    terms: str  # joined by spaces; the minor ones last


def facet(name: str, value: object) -> str:
    """No term of a text holds a space, so none can pass for a facet."""
    return f" {name} {value}"


# One set for each binary digit, highest first. The shuffle, a hash of the id, breaks ties alike
# in every rebuild, which `doc` would not.
DAY_FACETS = tuple(facet("day", bit) for bit in reversed(range(_DAY_BITS)))
SHUFFLE_FACETS = tuple(facet("shuffle", bit) for bit in reversed(range(_SHUFFLE_BITS)))
SIZES = (0, 3, 5, 8, 12, 18, 27, 40, 60, 100, 200, 500, 1500)  # the least length of each class


def day_number(day: str) -> int:
    return min(date.fromisoformat(day).toordinal(), 2**_DAY_BITS - 2) if day else 0


def _digest(text: str) -> int:
    data = fingerprint(text).encode(errors="replace")
    return zlib.crc32(data) << 31 ^ zlib.crc32(data[::-1])


def update(db: sqlite3.Connection, dropped: Sequence[tuple[int, Memory]], added: Sequence[tuple[int, Memory]]) -> None:
    """Follow one change of `entries`, within the caller's transaction."""
    growth: Counter[str] = Counter()
    for block, entries in _by_block(dropped):
        # The stored terms, since a newer stemmer might find others in the same text.
        members = _invert(entries, sorted(passages_of(db, (doc for doc, _ in entries))))
        db.executemany("DELETE FROM passages WHERE doc = ?", [(doc,) for doc, _ in entries])
        _toggle(db, block, members)
        growth.subtract({term: len(offsets) for term, offsets in members.items()})
    for block, entries in _by_block(added):
        passages = [_passage(*entry) for entry in entries]
        members = _invert(entries, passages)
        db.executemany("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", passages)
        _toggle(db, block, members)
        growth.update({term: len(offsets) for term, offsets in members.items()})
    db.executemany(
        "INSERT INTO vocabulary VALUES (?, ?) ON CONFLICT DO UPDATE SET n = n + excluded.n",
        ((term, growth[term]) for term in sorted(growth)),
    )
    db.executemany("DELETE FROM vocabulary WHERE term = ? AND n = 0", ((term,) for term, n in growth.items() if n <= 0))


def holders(db: sqlite3.Connection, term: str) -> int:
    """The set of documents with this term or facet."""
    rows = db.execute("SELECT block, members FROM postings WHERE term = ? ORDER BY block", (term,)).fetchall()
    if not rows:
        return 0
    first: int = rows[0][0]
    bitmap = bytearray((rows[-1][0] - first + 1) * _BLOCK_BYTES)
    for block, blob in rows:
        start = (block - first) * _BLOCK_BYTES
        if len(blob) == _BLOCK_BYTES:
            bitmap[start : start + _BLOCK_BYTES] = blob
        else:
            _flip(bitmap, array("H", blob), start)
    return int.from_bytes(bitmap, "little") << first * _BLOCK_DOCS


def frequencies(db: sqlite3.Connection, terms: Iterable[str]) -> tuple[dict[str, int], int]:
    """How many documents of the whole repo hold each term, if any does, and how many there are."""
    wanted = json.dumps([_EVERYTHING, *terms], ensure_ascii=False)
    found = dict(db.execute("SELECT term, n FROM json_each(?) JOIN vocabulary ON term = value", (wanted,)))
    return found, found.pop(_EVERYTHING, 0)


def variants(db: sqlite3.Connection, term: str) -> list[str]:
    """The commonest terms that this one abbreviates or that abbreviate it: config and configur(ation)."""
    if len(term) < _SHORTEST_VARIANT or not term.isalpha():
        return []
    shorter = json.dumps([term[:end] for end in range(_SHORTEST_VARIANT, len(term))][-_VARIANT_REACH:])
    rows = db.execute(
        """SELECT term, n
           FROM (SELECT * FROM vocabulary WHERE term BETWEEN ?1 || '0' AND ?1 || '{' LIMIT 99)
           WHERE length(term) <= ?2 AND term NOT GLOB '*[./:@]*'
           UNION ALL SELECT term, n FROM json_each(?3) CROSS JOIN vocabulary ON term = value
           ORDER BY n DESC, term LIMIT 4""",
        (term, len(term) + _VARIANT_REACH, shorter),
    )
    return [variant for variant, _ in rows]


def passages_of(db: sqlite3.Connection, docs: Iterable[int]) -> list[Passage]:
    rows = db.execute(
        "SELECT passages.* FROM json_each(?) CROSS JOIN passages ON doc = value", (json.dumps(list(docs)),)
    )
    return list(map(Passage._make, rows))


def around(db: sqlite3.Connection, passage: Passage, reach: int) -> tuple[list[int], list[int]]:
    """The docs before it in its thread, and those after it; nearest first."""
    if not passage.thread:
        return [], []
    place = (passage.thread, passage.position, passage.id, reach)
    return [doc for (doc,) in db.execute(_BEFORE, place)], [doc for (doc,) in db.execute(_AFTER, place)]


def with_text(db: sqlite3.Connection, text: str) -> int:
    """The set of documents whose whole text this is."""
    return sum(1 << doc for (doc,) in db.execute("SELECT doc FROM passages WHERE digest = ?", (_digest(text),)))


def _by_block(entries: Sequence[tuple[int, Memory]]) -> Iterator[tuple[int, list[tuple[int, Memory]]]]:
    for block, group in groupby(sorted(entries), lambda entry: entry[0] // _BLOCK_DOCS):
        yield block, list(group)


def _passage(doc: int, memory: Memory) -> Passage:
    triggers = (trigger.partition(":")[2] for trigger in memory.triggers)
    major, minor = analyse("\n".join((memory.title, memory.description, memory.text)))
    # Labels mostly repeat the text, which must not count twice.
    labels, minor_labels = analyse("\n".join((memory.topic, memory.key, *memory.keywords, *triggers)))
    major += sorted(set(labels).difference(major)) if labels else ()
    threaded = memory.session and memory.type not in DOCUMENT_TYPES
    thread = f"{memory.project}/{memory.live:d}/{memory.session}" if threaded else ""
    terms = " ".join([*major, *dict.fromkeys(minor + minor_labels)])
    text = memory.text.replace("？", "? ").rstrip() + " "
    return Passage(
        doc=doc,
        id=memory.id,
        thread=thread,
        position=memory.position,
        day=day_number(memory.day),
        type=memory.type,
        digest=_digest(memory.text),
        asks="? " in text or "?\n" in text,
        ends_asking=text.endswith("? "),
        length=len(major),
        terms=terms,
    )


def _invert(entries: list[tuple[int, Memory]], passages: list[Passage]) -> dict[str, list[int]]:
    members: defaultdict[str, list[int]] = defaultdict(list)
    for (doc, memory), passage in zip(entries, passages, strict=True):
        offset = doc % _BLOCK_DOCS
        for term in (*set(passage.terms.split()), *_facets(memory, passage)):
            members[term].append(offset)
    return members


def _facets(memory: Memory, passage: Passage) -> list[str]:
    return [
        _EVERYTHING,
        facet("project", memory.project),
        facet("status", memory.status),
        facet("type", memory.type),
        facet("size", SIZES[bisect_right(SIZES, passage.length) - 1]),
        *([facet("thread", passage.thread)] if passage.thread else ()),
        *_digits(passage.day, DAY_FACETS),
        *_digits(zlib.crc32(memory.id.encode()) % 2**_SHUFFLE_BITS, SHUFFLE_FACETS),
    ]


@lru_cache(maxsize=1 << 13)
def _digits(number: int, facets: tuple[str, ...]) -> list[str]:
    return [name for name, digit in zip(facets, f"{number:0{len(facets)}b}", strict=True) if digit == "1"]


def _toggle(db: sqlite3.Connection, block: int, members: dict[str, list[int]]) -> None:
    """Add each offset that its term lacks, and take out each that it has."""
    stored = dict(
        db.execute(
            "SELECT term, members FROM json_each(?) CROSS JOIN postings ON term = value AND block = ?",
            (json.dumps(list(members), ensure_ascii=False), block),
        )
    )
    rows = [(term, block, _toggled(stored.get(term, b""), members[term])) for term in sorted(members)]
    db.executemany("INSERT OR REPLACE INTO postings VALUES (?, ?, ?)", (row for row in rows if row[2]))
    db.executemany("DELETE FROM postings WHERE term = ? AND block = ?", (row[:2] for row in rows if not row[2]))


def _toggled(blob: bytes, offsets: list[int]) -> bytes:
    if len(blob) == _BLOCK_BYTES:
        bitmap = _flip(bytearray(blob), offsets)
        return bytes(bitmap) if bitmap.count(0) < _BLOCK_BYTES else b""
    if blob:
        offsets = sorted(set(array("H", blob)).symmetric_difference(offsets))
    if len(offsets) > _MAX_OFFSETS:
        return bytes(_flip(bytearray(_BLOCK_BYTES), offsets))
    return array("H", offsets).tobytes()


def _flip(bitmap: bytearray, offsets: Iterable[int], start: int = 0) -> bytearray:
    for offset in offsets:
        bitmap[start + (offset >> 3)] ^= 1 << (offset & 7)
    return bitmap
