"""What an agent may read: HEAD's entries in its own realms. A path is a name in the index, never on disk."""

from __future__ import annotations

from collections.abc import Iterable

from memrepo.api.repo import MemoryRepo
from memrepo.errors import NotFoundError
from memrepo.memory import Memory, clip, headline
from memrepo.rendering import defused, inert

_RESULT_CHARS = 60_000


def line(memory: Memory, text: str = "") -> str:
    marks = (
        "pinned" * memory.pinned,
        memory.status * (not memory.live),
        "inferred: not confirmed" * (memory.trust == "inferred" and memory.type != "recap"),
    )
    label = ", ".join(filter(None, (memory.id, memory.type, memory.realm, memory.day, *marks)))
    title = f"{memory.title}: " if memory.title else ""
    return f"- [{label}] {inert(title + (text or clip(memory.text, 600)))}"


class Reads:
    def __init__(self, repo: MemoryRepo, cwd: str) -> None:
        self._repo, self._cwd = repo, cwd

    def visible(self, id: str) -> Memory:
        """Another project's memory is as absent as one that doesn't exist."""
        try:
            memory = self._repo.show(id, count_as_use=False)
            if memory.project in self._repo.realms(self._cwd):
                return memory
        except NotFoundError:
            pass
        raise NotFoundError(f"no memory here has the id or path {headline(id, 80)!r}; memory_search finds ids")

    def search(self, query: str, limit: int, type: str | None = None, *, with_retired: bool = False) -> str:
        hits = self._repo.search(query, limit, self._cwd, type=type)
        if with_retired:
            hits += self._repo.search(query, limit - len(hits), self._cwd, type=type, status="retired")
        return _listed(line(hit.memory, hit.snippet if len(hit.text) > 600 else "") for hit in hits) or "No match."

    def memories(self, limit: int, type: str | None) -> str:
        return _listed(map(line, self._repo.list(self._cwd, type=type, limit=limit))) or "No memories yet."

    def listing(self, folder: str, limit: int) -> str:
        folder = _normal(folder)
        entries = self._repo.entries_under(folder, self._cwd, limit + 1)
        if folder and not entries:
            raise NotFoundError(f"nothing is under {headline(folder, 80)!r}; leave `path` out to list everything")
        lines = [f"{line(memory, headline(memory.text, 100))} ({inert(memory.path)})" for memory in entries[:limit]]
        views = [] if folder else ["MEMORY.md (the handbook)", "memory_summary.md (the summary)"]
        return _listed([*views, *lines, *["There are more: narrow `path`, or search."] * (len(entries) > limit)])

    def read(self, name: str) -> str:
        found = self._repo.read(_normal(name), self._cwd) or self.visible(name)
        if isinstance(found, str):
            return clip(defused(found), _RESULT_CHARS)
        if not found.live:
            raise NotFoundError(f"{found.id} is not live ({found.status}); don't rely on it")
        memory = self._repo.used(found.id)
        evidence = f"\n\nEvidence ({memory.trust}): {inert(memory.quote)}" if memory.quote else ""
        return f"{line(memory, memory.path)}\n\n{clip(defused(memory.text), _RESULT_CHARS)}{evidence}"

    def used(self, id: str) -> str:
        return f"Recorded a use of {self._repo.used(self.visible(id).id).id}."

    def dump(self) -> str:
        return clip(defused(self._repo.dump(cwd=self._cwd)), _RESULT_CHARS)


def _normal(path: str) -> str:
    path = headline(path.encode(errors="replace").decode(), 1000).replace("\\", "/").removeprefix("./")
    return "" if path in (".", "/") else path.rstrip("/")


def _listed(lines: Iterable[str]) -> str:
    return clip("\n".join(lines), _RESULT_CHARS)
