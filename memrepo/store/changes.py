"""The difference between two commits, as memories."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from memrepo.errors import InputError, NotFoundError
from memrepo.memory import Memory, clean, headline
from memrepo.store import layout
from memrepo.store.frontmatter import parse_file
from memrepo.store.git import FileChange, Git

_MOVES = {"retired": "retired", "removed": "removed", "review": "sent to review", "pending": "back in the inbox"}


class Change(NamedTuple):
    memory: Memory  # as it became; as it was, if it was deleted
    before: Memory | None
    after: Memory | None

    @property
    def kind(self) -> str:
        if not self.before or not self.after:
            return "added" if self.after else "deleted"
        if self.before.status == self.after.status:
            return "edited"
        return _MOVES.get(self.after.status) or {"pending": "kept", "review": "approved"}.get(
            self.before.status, "restored"
        )

    @property
    def fields(self) -> dict[str, tuple[Any, Any]]:
        """Each field that differs, before and after."""
        pairs = zip(Memory._fields, self.before or (), self.after or (), strict=False)
        return {name: (old, new) for name, old, new in pairs if old != new and name != "path"}

    def to_json(self) -> dict[str, Any]:
        return {**self.memory.to_json(), "change": self.kind, "fields": self.fields}


class Changes(NamedTuple):
    memories: list[Change]
    files: list[FileChange]  # every path, those of the memories too


def resolve(git: Git, name: str) -> str:
    if not (commit := git.head() and git.commit_of(clean(name))):
        raise NotFoundError(f"there is no commit {headline(name, 50)!r}; `memrepo log` lists them")
    return commit


def between(git: Git, old: str, new: str) -> Changes:
    files = git.changes(old, new)
    return Changes(of_files(git, files), files)


def of_files(git: Git, files: list[FileChange]) -> list[Change]:
    before = {memory.id: memory for memory in parse_all(git, ((file.path, file.old) for file in files))}
    after = {memory.id: memory for memory in parse_all(git, ((file.path, file.new) for file in files))}
    return [Change(memory, before.get(id), after.get(id)) for id, memory in (before | after).items()]


def parse_all(git: Git, versions: Iterable[tuple[str, str]]) -> Iterator[Memory]:
    """The readable memories among these paths and blobs."""
    placed = [(path, place, blob) for path, blob in versions if blob and (place := layout.locate(path))]
    for (path, place, _), content in zip(placed, git.blobs(blob for _, _, blob in placed), strict=True):
        with suppress(InputError):
            yield parse_file(path, place, content)
