"""run, extract, consolidate."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memrepo.api.repo import MemoryRepo
from memrepo.cli import text
from memrepo.cli.command import DRY_RUN, Options, Report, argument, command, flag, progress_bar

if TYPE_CHECKING:
    from memrepo.learn.runs import Run

_PATHS = argument("paths", "logs, or folders of logs (default: the hosts' own)", nargs="*", metavar="PATH")
_AGAIN = flag("--again", "also reread sessions that rules read, or that were parked")


@command(_PATHS, DRY_RUN, _AGAIN)
def run(repo: MemoryRepo, options: Options) -> Report:
    """Extract from session logs, then consolidate."""
    with progress_bar() as progress:
        return _report(repo.run(options.paths, dry_run=options.dry_run, again=options.again, progress=progress))


@command(_PATHS, DRY_RUN, _AGAIN)
def extract(repo: MemoryRepo, options: Options) -> Report:
    """Turn each session into one commit: a recap and pending memories."""
    with progress_bar() as progress:
        return _report(repo.extract(options.paths, dry_run=options.dry_run, again=options.again, progress=progress))


@command(DRY_RUN)
def consolidate(repo: MemoryRepo, options: Options) -> Report:
    """Settle pending memories against the stored ones."""
    with progress_bar() as progress:
        return _report(repo.consolidate(dry_run=options.dry_run, progress=progress))


def _report(runs: list[Run]) -> Report:
    lines = []
    for each in runs:
        if each.memories:
            lines.append(f"{each.phase} {each.subject}: {each.outcome} {each.commit[:10]}".rstrip())
            news = [m for m in each.memories if each.phase == "extract" or not m.live or m.type == "skill"]
            lines += text.lines([memory for memory in news if memory.type != "recap" or not memory.live], indent="  ")
    if quiet := sum(each.phase == "extract" and each.outcome == "nothing to keep" for each in runs):
        lines.append(f"{text.counted(quiet, 'session')} had nothing to keep.")
    if tokens := sum(each.tokens for each in runs):
        lines.append(f"{text.counted(tokens, 'token')} spent.")
    return Report(
        runs,
        "\n".join(lines) if runs else "Nothing new.",
        warnings=[each.error for each in runs if each.error and not each.failed],
        errors=[f"{each.phase} {each.subject}: {each.error}" for each in runs if each.failed],
    )
