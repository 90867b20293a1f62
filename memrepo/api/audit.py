"""Questioning the repo: why a memory is there, what changed, and taking a change back."""

from __future__ import annotations

import json
from collections.abc import Mapping
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from memrepo.api.base import Folder, day_of, one_of, operation
from memrepo.api.results import Explained
from memrepo.api.use import Using
from memrepo.errors import NotFoundError
from memrepo.memory import Memory, date_of
from memrepo.store import history, projects
from memrepo.store.index import Index

if TYPE_CHECKING:
    from memrepo.store.changes import Change

_MEMORIES_A_COMMIT = 10


class LogEntry(NamedTuple):
    commit: str
    date: str
    author: str
    operation: str  # empty for a commit made with plain git
    subject: str
    trailers: dict[str, str]
    memories: list[Memory]  # the first few that it touched, with the status that it left them in


class Week(NamedTuple):
    start: str
    learned: int
    retired: int


class Undone(NamedTuple):
    commit: str
    undid: str
    changes: list[Change]


class Auditing(Using):
    @operation
    def why(
        self,
        id: str,
        cwd: Folder = None,
        *,
        project: str | None = None,
        prompt: str = "",
        tool: str = "",
        args: Mapping[str, Any] | None = None,
        output: str = "",
    ) -> Explained:
        """Its evidence, commits and use, and whether a new session here would get it, at its start or this step."""
        from memrepo.recall.recall import Step, explain
        from memrepo.recall.recaps import without_forgotten
        from memrepo.store import usage

        state = self.store.state
        with self.store.read() as index:
            memory, step = index.get(id), Step(prompt, tool, args, output)
            use = usage.total(index, state, memory.id)
            return Explained(
                without_forgotten(index, memory),
                *explain(index, state, self.settings, self._realms(index, cwd, project), memory, step),
                [_entry(commit, []) for commit in history.search(index, memories=[memory])],
                [found for other in memory.merged if (found := index.find(other)) and found.status != "removed"],
                use.uses,
                *(date_of(time) if time else "" for time in (use.last_used, use.last_recalled)),
            )

    @operation
    def log(
        self,
        id: str | None = None,
        *,
        cwd: Folder = None,
        project: str | None = None,
        session: str | None = None,
        since: str | None = None,
        until: str | None = None,
        limit: int = 20,
        offset: int = 0,
    ) -> list[LogEntry]:
        """Commits, newest first: of every project, unless a memory, `cwd` or `project` narrows them."""
        with self.store.read() as index:
            realms = self._chosen_realms(index, cwd, not cwd, project, None)
            memories = [index.get(id)] if id else index.of_session(session) if session else None
            commits = history.search(
                index,
                projects=realms,
                memories=memories,
                session=session or "",
                **_period(since, until),
                limit=limit,
                offset=offset,
            )
            return [_entry(commit, history.touched(index, commit, realms, _MEMORIES_A_COMMIT)) for commit in commits]

    @operation
    def diff(
        self,
        commit: str | None = None,
        other: str | None = None,
        *,
        cwd: Folder = None,
        project: str | None = None,
        session: str | None = None,
        since: str | None = None,
        until: str | None = None,
    ) -> list[Change]:
        """How memories changed in one commit (the last, by default), between two, or over a period or a session."""
        from memrepo.store import changes

        git = self.store.git
        with self.store.read() as index:
            realms = self._chosen_realms(index, cwd, not cwd, project, None)
            if commit and ".." in commit and not other:
                commit, _, other = commit.partition("..")
                other = other or "HEAD"
            if commit and other:
                first, last = changes.resolve(git, commit), changes.resolve(git, other)
            elif commit:
                last = changes.resolve(git, commit)
                first = git.commit_of(f"{last}^")
            else:
                span = _span(index, realms, session, since, until)
                if not span:
                    return []
                first, last = git.commit_of(f"{span[-1].id}^"), span[0].id
        return [
            change
            for change in changes.between(git, first, last).memories
            if (realms is None or change.memory.project in realms) and session in (None, change.memory.session)
        ]

    @operation
    def commit_details(self, commit: str, limit: int = 50) -> tuple[LogEntry, list[Change] | None]:
        """With its changes, unless it touched over `limit` memories."""
        from memrepo.store import changes

        with self.store.read() as index:
            found = history.commits(index, "id = ?", commit) or history.commits(
                index, "id = ?", changes.resolve(self.store.git, commit)
            )
            if not found:
                raise NotFoundError("that commit is not in HEAD's history; `memrepo log` lists what is")
            entry = _entry(found[0], history.touched(index, found[0], None, limit + 1))
            is_large = history.size(index, found[0], 2 * limit + 1) > 2 * limit or entry.memories[limit:]
        return entry, None if is_large else self.diff(entry.commit)

    @operation
    def activity(self, weeks: int = 12) -> list[Week]:
        """How many entries came and went in each week, up to today."""
        first = date.today() - timedelta(7 * weeks - 1)
        with self.store.read() as index:
            tallies = history.by_week(index, datetime.fromisoformat(first.isoformat()).timestamp())
        return [Week((first + timedelta(7 * week)).isoformat(), *tallies.get(week, (0, 0))) for week in range(weeks)]

    @operation
    def undo(self, commit: str) -> Undone:
        """Reverse one commit with a new one, whatever came after, or name the later change that is in the way."""
        from memrepo.store import changes
        from memrepo.store.undo import undo

        with self.store.read():
            target = changes.resolve(self.store.git, commit)
        with self.store.write() as tx:
            before = tx.index.head
            new = undo(tx, target)
        return Undone(new, target, changes.between(self.store.git, before, new).memories)

    @operation
    def dump(
        self,
        format: str = "markdown",
        cwd: Folder = None,
        *,
        all_projects: bool = False,
        status: str | None = None,
        type: str | None = None,
    ) -> str:
        """Memories as one document, or as the lines that `import_jsonl` reads."""
        from memrepo.rendering import render

        format = one_of("format", format, ("markdown", "jsonl"))
        memories = self.list(cwd, all_projects=all_projects, status=status, type=type)
        if format == "markdown":
            return render("views/dump.md", memories=memories[::-1])
        with self.store.read() as index:
            known = projects.identities(index) if all_projects else {}
        lines = (
            memory.to_json() | ({"identity": known[memory.project]._asdict()} if memory.project in known else {})
            for memory in sorted(memories, key=lambda memory: (memory.session, memory.position, memory.time, memory.id))
        )
        return "".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in lines).translate(_LINE_SEPARATORS)


_LINE_SEPARATORS = {0x2028: "\\u2028", 0x2029: "\\u2029"}  # some readers end a line at these


def _entry(commit: history.Commit, memories: list[Memory]) -> LogEntry:
    return LogEntry(
        commit.id, date_of(commit.time), commit.author, commit.operation, commit.subject, commit.trailers, memories
    )


def _period(since: str | None, until: str | None) -> dict[str, Any]:
    """Whole days in this machine's zone, both included."""
    bounds = {"since": (since, 0), "until": (until, 1)}
    return {
        name: (datetime.fromisoformat(day_of(day)) + timedelta(days)).timestamp()
        for name, (day, days) in bounds.items()
        if day
    }


def _span(
    index: Index, realms: tuple[str, ...] | None, session: str | None, since: str | None, until: str | None
) -> list[history.Commit]:
    memories = index.of_session(session) if session else None
    limit = -1 if session or since or until else 1
    period = _period(since, until)
    return history.search(index, projects=realms, memories=memories, session=session or "", **period, limit=limit)
