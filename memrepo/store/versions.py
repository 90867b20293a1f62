"""What memories said before HEAD, and when a person rewrote one by hand."""

from __future__ import annotations

from collections.abc import Iterator

from memrepo.language.compare import overlap
from memrepo.memory import Memory, date_of
from memrepo.store import history, layout
from memrepo.store.changes import of_files, parse_all
from memrepo.store.git import FileChange, Git, raw_changes
from memrepo.store.index import Index

_SAME_FILE = 0.6  # the share of their words that a deleted file and a new one have in common


def all_versions(git: Git, tip: str = "--all") -> list[tuple[str, str]]:
    """Each path with each blob that it ever held."""
    raw = git.run("log", tip, "-m", "--root", "--raw", "-z", "--no-renames", "--no-abbrev", "--format=")
    return sorted({(change.path, change.new) for change, _ in raw_changes(raw) if change.new})


def versions_of(git: Git, ids: set[str], tip: str = "--all") -> list[Memory]:
    # A file that was named by hand is known only by the id inside.
    candidates = [
        (path, blob)
        for path, blob in all_versions(git, tip)
        if (lineage := layout.lineage(path)) in ids or layout.id_for(lineage) != lineage
    ]
    return [version for version in parse_all(git, candidates) if version.id in ids]


def past_versions(git: Git, index: Index) -> list[Memory]:
    """Those that HEAD no longer has: edited since, deleted, or renamed by hand."""
    if not index.head:
        return []
    current = dict(index.db.execute("SELECT path, blob FROM files"))
    elsewhere = [(path, blob) for path, blob in all_versions(git) if current.get(path) != blob]
    blobs = {blob for _, blob in elsewhere}
    only_moved = {(layout.lineage(path), blob) for path, blob in current.items() if blob in blobs}
    return list(parse_all(git, (each for each in elsewhere if (layout.lineage(each[0]), each[1]) not in only_moved)))


def renamed_from(git: Git, index: Index, memory: Memory) -> Iterator[Memory]:
    """A file that states no id gets a new one when it is renamed."""
    for _, files in _hand_commits(git, index, memory):
        changes = of_files(git, files)
        for new in (change.memory for change in changes if change.memory.id == memory.id and not change.before):
            for old in (change.memory for change in changes if not change.after):
                if min(overlap(old.text, new.text), overlap(new.text, old.text)) >= _SAME_FILE:
                    yield old


def as_last_stated(git: Git, index: Index, memory: Memory) -> Memory:
    """Text that a person wrote in the file, and gave no new date, dates from its commit."""
    lineages = (memory.id, layout.lineage(memory.path))
    for commit, files in _hand_commits(git, index, memory):
        if commit.time <= memory.time:
            break
        for new, old, kept in of_files(git, [file for file in files if layout.lineage(file.path) in lineages]):
            if kept and (old.text != new.text and old.date == new.date if old else not new.date):
                return memory._replace(date=date_of(commit.time))
    return memory


def _hand_commits(git: Git, index: Index, memory: Memory) -> Iterator[tuple[history.Commit, list[FileChange]]]:
    """Newest first."""
    for commit in history.by_hand(index, memory):
        yield commit, git.changes(git.commit_of(f"{commit.id}^"), commit.id)
