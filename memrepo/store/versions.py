"""What memories said before HEAD, and when a person last stated one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from memrepo.language.compare import overlap
from memrepo.memory import TYPES, Memory, date_of
from memrepo.store import history, layout
from memrepo.store.changes import of_files, parse_all
from memrepo.store.git import FileChange, Git, raw_changes
from memrepo.store.index import Index

if TYPE_CHECKING:
    from memrepo.store.repository import Store

Listing = Sequence[tuple[str, str]]  # paths, each with a blob that it once held

REPEATED = "repeated"  # in local state: when a duplicate was added, which makes no commit
_SAME_FILE = 0.6  # the share of their words that a deleted file and a new one have in common


def all_versions(git: Git, tip: str = "--all") -> Listing:
    """This walks all of history, so callers ask once."""
    raw = git.run("log", tip, "-m", "--root", "--raw", "-z", "--no-renames", "--no-abbrev", "--format=")
    return sorted({(change.path, change.new) for change, _ in raw_changes(raw) if change.new})


def versions_of(git: Git, listing: Listing, ids: set[str]) -> list[Memory]:
    # A file that was named by hand is known only by the id inside.
    candidates = [
        (path, blob)
        for path, blob in listing
        if (lineage := layout.lineage(path)) in ids or layout.id_for(lineage) != lineage
    ]
    return [version for version in parse_all(git, candidates) if version.id in ids]


def past_versions(git: Git, listing: Listing, index: Index) -> list[Memory]:
    """Those that HEAD no longer has: edited since, deleted, or renamed by hand."""
    current = dict(index.db.execute("SELECT path, blob FROM files"))
    elsewhere = [(path, blob) for path, blob in listing if current.get(path) != blob]
    blobs = {blob for _, blob in elsewhere}
    only_moved = {(layout.lineage(path), blob) for path, blob in current.items() if blob in blobs}
    return list(parse_all(git, (each for each in elsewhere if (layout.lineage(each[0]), each[1]) not in only_moved)))


def renamed_from(git: Git, index: Index, memory: Memory) -> Iterator[Memory]:
    """A file that states no id gets a new one when it is renamed."""
    for commit in history.by_hand(index, memory):
        changes = of_files(git, _files_of(git, commit))
        for new in (change.memory for change in changes if change.memory.id == memory.id and not change.before):
            for old in (change.memory for change in changes if not change.after):
                if min(overlap(old.text, new.text), overlap(new.text, old.text)) >= _SAME_FILE:
                    yield old


def is_restatement(memory: Memory, text: str) -> bool:
    """Whether this new text for it dates from now. An error keeps the day that it happened, as does a mended typo."""
    if memory.type not in TYPES or memory.type == "error":
        return False
    old, new = (re.findall(r"\w+", each.lower()) for each in (memory.text, text))
    return len(old) != len(new) or not all(
        one == other or _is_typo(one, other) for one, other in zip(old, new, strict=True)
    )


def _is_typo(one: str, other: str) -> bool:
    """Short names and numbers differ by one character on purpose."""
    from difflib import SequenceMatcher

    is_plain = all(re.fullmatch("[a-z]{5,30}", word) for word in (one, other)) and one[0] == other[0]
    return is_plain and SequenceMatcher(None, one, other).ratio() > 0.8


def as_last_stated(store: Store, index: Index, memory: Memory) -> Memory:
    """Dated by when a person last added it again, or wrote its text in the file and gave no new date."""
    stated = float(store.state.get(f"{REPEATED} {memory.id}") or 0)
    lineages = (memory.id, layout.lineage(memory.path))
    for commit in history.by_hand(index, memory):
        if commit.time <= max(stated, memory.time):
            break
        own = [file for file in _files_of(store.git, commit) if layout.lineage(file.path) in lineages]
        for _, before, after in of_files(store.git, own):
            if after and (
                is_restatement(before, after.text) and before.date == after.date if before else not after.date
            ):
                stated = commit.time
    return memory._replace(date=date_of(stated)) if stated > memory.time else memory


def _files_of(git: Git, commit: history.Commit) -> list[FileChange]:
    return git.changes(git.commit_of(f"{commit.id}^"), commit.id)
