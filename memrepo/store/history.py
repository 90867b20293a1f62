"""HEAD's commits, kept in the index so that no question about them walks the log."""

import re
import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memrepo.memory import LIVE, Memory
from memrepo.store import layout
from memrepo.store.git import Git
from memrepo.store.index import Index, marks

SESSION, READ_THROUGH, MODEL, UNDOES, PURGED_SESSION = (
    "Session",
    "Read-Through",
    "Model",
    "Undoes",
    "Purged-Session",
)
EXTRACTED = "Extracted-Elsewhere"  # a session, when another tool read it, and its last row then
CHANGE = "Change"  # random, and the same after a purge has rewritten the commit

_TRAILER = r"(?m)^([A-Z][\w-]*): (.+)$"
_REVERTS = r"(?m)^This reverts commit ([0-9a-f]{40})"


class Commit(NamedTuple):
    id: str
    time: int
    author: str
    subject: str
    operation: str  # empty for a commit made with plain git
    trailers: dict[str, str]


def trailers_of(message: str) -> list[tuple[str, str]]:
    return re.findall(_TRAILER, message.strip().rpartition("\n\n")[2]) if "\n\n" in message.strip() else []


def record(
    db: sqlite3.Connection,
    commit: str,
    time: int,
    author: str,
    message: str,
    paths: Iterable[tuple[str, bool]],
) -> None:
    """`paths` are those that the commit changed, each with whether it is new."""
    trailers = [trailer for trailer in trailers_of(message) if trailer[0] != CHANGE]
    trailers += [(UNDOES, reverted) for reverted in re.findall(_REVERTS, message)]
    row = (commit, time, author, message.partition("\n")[0], dict(trailers).get("Operation", ""))
    seq = db.execute("INSERT INTO commits VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
    db.executemany("INSERT OR IGNORE INTO trailers VALUES (?, ?, ?)", [(seq, *trailer) for trailer in trailers])
    touches = [
        (layout.lineage(path), seq, place.project, place.status, arrived)
        for path, arrived in paths
        if (place := layout.locate(path))
    ]
    db.executemany("INSERT OR IGNORE INTO touches VALUES (?, ?, ?, ?, ?)", sorted(touches))
    came = {(lineage, status in LIVE) for lineage, _, _, status, arrived in touches if arrived}
    stayed = {(lineage, status in LIVE) for lineage, _, _, status, arrived in touches if not arrived}
    learned = sum(is_live for _, is_live in came - stayed)
    retired = sum(not is_live and (lineage, True) in stayed for lineage, is_live in came)
    db.execute("INSERT INTO tallies VALUES (?, ?, ?, ?)", (seq, time, learned, retired))


def follow(db: sqlite3.Connection, git: Git, old: str, new: str) -> None:
    """Forget the commits that HEAD has left behind, and add those that it has gained."""
    for commit in git.text("rev-list", f"{new}..{old}").split() if old else []:
        for (seq,) in db.execute("SELECT seq FROM commits WHERE id = ?", (commit,)).fetchall():
            for table in ("commits", "trailers", "touches", "tallies"):
                db.execute(f"DELETE FROM {table} WHERE seq = ?", (seq,))
    options = (
        "--reverse",
        "--date-order",
        "-z",
        "--name-status",
        "-c",
        "--no-renames",
        "--root",
        "--format=%H %ct %an%n%B",
    )
    output = git.run("log", *options, f"{old}..{new}" if old else new, "--").decode(errors="replace")
    commits: list[tuple[str, list[tuple[str, bool]]]] = []
    fields = iter(output.split("\0")[:-1])
    for field in fields:
        if not field:  # after a merge's message
            continue
        if len(field) < 20:  # a letter a parent for the kind of change, then the path
            commits[-1][1].append((next(fields), field[-1] == "A"))
        else:
            commits.append((field, []))
    for text, paths in commits:
        header, _, message = text.partition("\n")
        commit, time, author = header.split(" ", 2)
        record(db, commit, int(time), author, message, paths)


def commits(index: Index, clause: str, *values: object, limit: int = -1, offset: int = 0) -> list[Commit]:
    """Newest first."""
    newest = f"SELECT * FROM commits WHERE {clause} ORDER BY seq DESC LIMIT ? OFFSET ?"
    rows = index.db.execute(newest, (*values, limit, offset))
    query = "SELECT name, group_concat(value, ', ') FROM trailers WHERE seq = ? GROUP BY name"
    return [Commit._make((*row, dict(index.db.execute(query, (seq,))))) for seq, *row in rows.fetchall()]


def search(
    index: Index,
    *,
    projects: Sequence[str] | None = None,
    memories: Sequence[Memory] | None = None,
    session: str = "",
    since: float = 0,
    until: float = float("inf"),
    limit: int = -1,
    offset: int = 0,
) -> list[Commit]:
    clauses: list[str] = ["+time >= ? AND +time < ?"]
    values: list[object] = [since, until]
    if projects is not None:
        touched = "EXISTS (SELECT 1 FROM touches t WHERE t.seq = commits.seq"
        clauses.append(f"({touched} AND project IN {marks(projects)}) OR operation = 'purge')")
        values += projects
    if memories is not None:
        names = [name for memory in memories for name in _lineages(memory)]
        by_memory = f"SELECT seq FROM touches WHERE lineage IN {marks(names)}"
        clauses.append(f"seq IN ({by_memory} UNION SELECT seq FROM trailers WHERE name = ? AND value = ?)")
        values += [*names, SESSION, session]
    return commits(index, " AND ".join(clauses), *values, limit=limit, offset=offset)


def touched(index: Index, commit: Commit, projects: Sequence[str] | None, limit: int) -> list[Memory]:
    """Some memories that a commit added, changed or moved: as they read today, with the status that it gave them."""
    realms = "" if projects is None else f"AND project IN {marks(projects)}"
    query = f"SELECT lineage, status, arrived FROM touches WHERE seq = (SELECT seq FROM commits WHERE id = ?) {realms}"
    rows = index.db.execute(f"{query} LIMIT ?", (commit.id, *(projects or ()), limit * 2)).fetchall()
    statuses = {lineage: status for lineage, status, _ in sorted(rows, key=lambda row: row[2])}
    found = ((index.find(layout.id_for(lineage)), status) for lineage, status in statuses.items())
    return [memory._replace(status=status) for memory, status in found if memory][:limit]


def size(index: Index, commit: Commit, most: int) -> int:
    """How many files of entries it touched, counted up to `most`."""
    touches = "SELECT 1 FROM touches WHERE seq = (SELECT seq FROM commits WHERE id = ?) LIMIT ?"
    return int(index.db.execute(f"SELECT count(*) FROM ({touches})", (commit.id, most)).fetchone()[0])


def by_week(index: Index, since: float) -> dict[int, list[int]]:
    """How many entries became live, and how many stopped being so."""
    query = "SELECT (time - ?) / 604800, sum(learned), sum(retired) FROM tallies WHERE time >= ? GROUP BY 1"
    return {week: counts for week, *counts in index.db.execute(query, (int(since), since))}


def arrival(index: Index, memory: Memory) -> float:
    """When it came into the folder where it is: entered the repo, or was consolidated, restored or removed."""
    query = "SELECT max(time) FROM touches JOIN commits USING (seq) WHERE lineage IN (?, ?) AND arrived"
    return index.db.execute(query, _lineages(memory)).fetchone()[0] or 0.0


def by_hand(index: Index, memory: Memory) -> list[Commit]:
    """The commits in which a person changed its file, newest first."""
    touching = "seq IN (SELECT seq FROM touches WHERE lineage IN (?, ?))"
    return commits(index, f"{touching} AND operation IN ('', 'commit')", *_lineages(memory))


def is_changed_since(index: Index, memory: Memory, other: Memory) -> bool:
    """Whether somebody edited or pinned it after the other arrived."""
    latest = "SELECT max(seq) FROM touches JOIN commits USING (seq) WHERE lineage IN (?, ?)"
    query = f"SELECT ({latest} AND operation IN ('', 'commit', 'edit', 'pin')) > ({latest} AND arrived)"
    return bool(index.db.execute(query, (*_lineages(memory), *_lineages(other))).fetchone()[0])


def extractions(index: Index, session: str) -> list[Commit]:
    by_session = "seq IN (SELECT seq FROM trailers WHERE name = ? AND value = ?)"
    return [commit for commit in commits(index, by_session, SESSION, session) if READ_THROUGH in commit.trailers]


def read_through(index: Index) -> dict[str, int]:
    """How far commits say that each session was read."""
    query = """SELECT s.value, max(CAST(t.value AS INTEGER)) FROM trailers s JOIN trailers t USING (seq)
               WHERE s.name = ? AND t.name = ? GROUP BY s.value"""
    return dict(index.db.execute(query, (SESSION, READ_THROUGH)))


def extracted_elsewhere(index: Index, session: str) -> tuple[float, float]:
    """The time and the row up to which an imported store had it; zeros if none did, or that import was undone."""
    query = "SELECT value, id FROM trailers JOIN commits USING (seq) WHERE name = ? AND value > ? AND value < ?"
    marks = (
        (float(mark[1]), float(mark[2] or "inf"))
        for value, commit in index.db.execute(query, (EXTRACTED, f"{session} ", f"{session}!")).fetchall()
        if (mark := re.search(r" (\d+) (?:(\d+)|-)$", value)) and not has_trailer(index, UNDOES, commit)
    )
    return max(marks, default=(0.0, 0.0))


def has_trailer(index: Index, name: str, value: str) -> bool:
    return bool(index.db.execute("SELECT 1 FROM trailers WHERE name = ? AND value = ?", (name, value)).fetchone())


def _lineages(memory: Memory) -> tuple[str, str]:
    return memory.id, layout.lineage(memory.path)
