"""why, log, diff, undo, dump."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from memrepo.api.audit import LogEntry
from memrepo.api.repo import MemoryRepo
from memrepo.api.results import Explained
from memrepo.cli import text
from memrepo.cli.command import (
    ALL_PROJECTS,
    ANY_TYPE,
    ID,
    PERIOD,
    PROJECT,
    STATUS,
    Options,
    Report,
    argument,
    command,
    count,
)
from memrepo.cli.use import STEP, step
from memrepo.memory import headline

if TYPE_CHECKING:
    from memrepo.store.changes import Change

_NARROWING = (PROJECT, argument("--session", "only what came from this session", metavar="ID"), *PERIOD)


def _narrowing(options: Options) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("cwd", "project", "session", "since", "until")}


@command(ID, *STEP)
def why(repo: MemoryRepo, options: Options) -> Report:
    """Give a memory's evidence, commits and use, and why it is or isn't injected."""
    result = repo.why(options.id, options.cwd, **step(options))
    return Report(result, explained(result))


def explained(result: Explained) -> str:
    last = [
        f"last {name} {date[:10]}"
        for name, date in (("used", result.last_used), ("recalled", result.last_recalled))
        if date
    ]
    return "\n".join(
        [
            text.details(result.memory),
            *(
                f"{'also said:':13}{headline(m.quote or m.text, 200)} ({m.session}, {m.day})"
                for m in result.also_rests_on
            ),
            f"{'uses:':13}{', '.join([str(result.uses), *last])}",
            "",
            logged(result.commits),
            "",
            f"{'Injected' if result.injected else 'Not injected'} here and now. {result.why}",
        ]
    )


@command(
    argument("id", "only this memory's commits", nargs="?"),
    argument("-n --limit", "how many commits (default: 20)", type=count, default=20, metavar="N"),
    *_NARROWING,
)
def log(repo: MemoryRepo, options: Options) -> Report:
    """List commits with the memories that they changed."""
    entries = repo.log(options.id, limit=options.limit, **_narrowing(options))
    return Report(entries, logged(entries) or "No commits.")


def logged(entries: Sequence[LogEntry]) -> str:
    lines = []
    for entry in entries:
        lines.append(f"{entry.commit[:10]}  {entry.date[:16].replace('T', ' ')}  {headline(entry.subject, 100)}")
        lines += (f"    {text.line(memory, headline(memory.text, 80))}" for memory in entry.memories)
    return "\n".join(lines)


@command(
    argument("commit", "one commit, or the first of two (default: the last)", nargs="?"),
    argument("other", "the second of two", nargs="?"),
    *_NARROWING,
)
def diff(repo: MemoryRepo, options: Options) -> Report:
    """Show how memories changed in a commit, a period or a session."""
    changes = repo.diff(options.commit, options.other, **_narrowing(options))
    return Report(changes, _changed(changes) or "No memory changed.")


@command(argument("commit", "as `memrepo log` shows it"))
def undo(repo: MemoryRepo, options: Options) -> Report:
    """Reverse one commit, whatever came after it."""
    result = repo.undo(options.commit)
    return Report(result, f"Undid {result.undid[:10]} with {result.commit[:10]}.\n{_changed(result.changes)}")


@command(argument("--format", "markdown (default) or jsonl", default="markdown"), ALL_PROJECTS, ANY_TYPE, STATUS)
def dump(repo: MemoryRepo, options: Options) -> Report:
    """Print memories as Markdown, or as lines that `import jsonl` reads."""
    chosen = {name: getattr(options, name) for name in ("all_projects", "status", "type")}
    dumped = repo.dump("jsonl" if options.json else options.format, options.cwd, **chosen)
    return Report([json.loads(line) for line in dumped.splitlines()] if options.json else None, dumped)


def _changed(changes: Sequence[Change]) -> str:
    def shown(value: object) -> str:
        return headline(", ".join(value) if isinstance(value, tuple) else str(value), 300) or "(none)"

    lines = []
    for change in changes:
        lines.append(f"{change.kind:9} {text.line(change.memory)}")
        lines += (f"{'':12}{name}: {shown(old)} → {shown(new)}" for name, (old, new) in change.fields.items())
    return "\n".join(lines)
