"""status, doctor."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from memrepo.api.repo import MemoryRepo
from memrepo.cli.command import Options, Report, command, flag
from memrepo.cli.text import counted

_SHOWN = 10


@command(flag("--edits", "look for uncommitted edits even among over 20,000 memories"))
def status(repo: MemoryRepo, options: Options) -> Report:
    """Give counts, the backlog, the last runs, failures and tokens spent."""
    figures = repo.status(options.cwd, edits=options.edits or None)
    return Report(figures, described(figures))


def described(figures: Mapping[str, Any]) -> str:
    def counts(name: str) -> str:
        largest = sorted(figures[name].items(), key=lambda item: -item[1])
        return ", ".join(f"{n:,} {label}" for label, n in largest[:_SHOWN] if n)

    backlog, tokens = figures["backlog"], figures["tokens"]
    rows = {
        "repo": [figures["root"] + ("" if figures["head"] else " (none yet; the first write makes it)")],
        "project": [figures["project"] or "nothing is remembered for this folder yet"],
        "model": [figures["model"] or "none set: the host's own, or the built-in rules"],
        "memories": [counts("by_status") or "none"],
        "types": [counts("by_type")],
        "realms": [counts("by_realm")],
        "triggers": [f"{figures['trigger_coverage']:.0%} of live memories have one" * bool(figures["memories"])],
        "backlog": [f"{counted(backlog['sessions'], 'session')} unread, {backlog['pending']:,} pending"],
        "tokens": [
            f"{tokens['today']:,} today, {tokens['total']:,} in all; "
            f"the background has used {tokens['background_today']:,} of its {tokens['daily_budget']:,} a day"
        ],
        "last runs": [
            "under way now" * figures["learning"],
            *(f"{run['time'][:16]} {run['phase']} by {run['model']}: {run['outcome']}" for run in figures["last_runs"]),
        ],
        "failures": [
            failure["error"]
            if failure["what"] == "file"
            else f"{failure['what']} {failure['subject']}: {failure['error']}"
            for failure in figures["failures"]
        ],
        "not in HEAD": ["not checked among so many files; `memrepo status --edits` does that"]
        if figures["uncommitted"] is None
        else [f"{path} (uncommitted; `memrepo commit` takes it)" for path in figures["uncommitted"]],
    }
    lines = []
    for name, values in rows.items():
        values = [value for value in values if value]
        shown = [*values[:_SHOWN], *([f"and {len(values) - _SHOWN:,} more"] if values[_SHOWN:] else [])]
        lines += [f"{'' if at else name:13}{value}" for at, value in enumerate(shown)]
    return "\n".join(lines)


@command()
def doctor(repo: MemoryRepo, options: Options) -> Report:
    """Check git, the repo, the index, the model and each host, and give the remedy."""
    from memrepo.hosts.install import host_checks

    checks = repo.doctor() + host_checks(repo)
    failed = [check.name for check in checks if not check.ok]
    lines = (f"{'ok' if check.ok else 'FAILED':8}{check.name:13}{check.detail}" for check in checks)
    errors = [f"{counted(len(failed), 'check')} failed: {', '.join(failed)}; each one's line has the remedy"]
    return Report(checks, "\n".join(lines), errors=errors if failed else [])
