"""purge, compact, review, commit."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from memrepo.api.repo import MemoryRepo
from memrepo.cli import text
from memrepo.cli.command import DRY_RUN, REALM, Options, Report, UsageError, agrees, argument, command, flag
from memrepo.errors import NotFoundError

if TYPE_CHECKING:
    from memrepo.store.purge import Purge


@command(
    argument("id", "the memory to destroy", nargs="?"),
    argument("--string", "destroy this text wherever it occurs; - reads it from standard input", metavar="TEXT"),
    flag("-y --yes", "don't ask first"),
    DRY_RUN,
)
def purge(repo: MemoryRepo, options: Options) -> Report:
    """Destroy a memory or a string in all of history."""
    string = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if options.string == "-" else options.string
    if options.dry_run or not options.yes:
        plan = repo.purge(options.id, string=string, dry_run=True)
        at_head = []
        for id in plan.destroyed:
            with suppress(NotFoundError):
                at_head.append(repo.show(id, count_as_use=False))
        shown = "\n".join([*text.lines(at_head), purged(plan)])
        if options.dry_run:
            return Report(plan, shown)
        if not sys.stdin.isatty():
            return Report(
                plan, shown, errors=["nothing was purged, since nobody could be asked; add --yes to go ahead"]
            )
        if not agrees(f"{shown}\nNothing undoes this. Purge?"):
            return Report(plan, "", errors=["nothing was purged"])
    result = repo.purge(options.id, string=string)
    return Report(result, purged(result))


def purged(result: Purge) -> str:
    scope = f"{text.counted(result.versions, 'file version')} and {text.counted(result.messages, 'commit message')}"
    groups = {
        "Would destroy" if result.dry_run else "Destroyed": result.destroyed,
        "Left with a gap": result.scrubbed,
        "Other memories that say it too, or once did, and stay": result.spared,
    }
    return "\n".join(
        [
            f"{'Would purge' if result.dry_run else 'Purged'} {scope}, with run logs and caches.",
            *(f"{heading}: {', '.join(ids)}" for heading, ids in groups.items() if ids),
            "It can't erase:",
            *(f"  {place}" for place in result.out_of_reach),
        ]
    )


@command(DRY_RUN)
def compact(repo: MemoryRepo, options: Options) -> Report:
    """Retire extracted facts that nobody has used."""
    result = repo.compact(dry_run=options.dry_run)
    lead = f"{'Would retire' if options.dry_run else 'Retired'} {text.counted(len(result.retired), 'memory')}."
    return Report(result, "\n".join([lead, *text.lines(result.retired, indent="  ")]))


@command(
    argument("action", "default: list", nargs="?", default="list", choices=("list", "approve", "confirm", "reject")),
    argument("ids", "what to approve or reject", nargs="*", metavar="ID"),
    flag("--inferred", "list the inferred memories instead, which are not injected until confirmed"),
    REALM,
)
def review(repo: MemoryRepo, options: Options) -> Report:
    """List, approve or reject what waits for your yes."""
    if options.action == "list":
        waiting = repo.review(inferred=options.inferred)
        hint = "`memrepo review approve ID` or `reject ID` decides." if waiting else "Nothing waits."
        lines = []
        for memory in waiting:
            lines += text.lines([memory])
            lines += (f"{'':10}retires {text.line(other)}" for other in repo.retired_by(memory))
            lines += text.files(repo.supporting_files(memory), indent=" " * 10)
        return Report(waiting, "\n".join([*lines, hint]))
    if not options.ids:
        raise UsageError(f"say what to {options.action}; `memrepo review` lists the ids")
    if options.action == "reject":
        results, verb = [repo.reject(id) for id in options.ids], "rejected"
    else:
        results, verb = [repo.approve(id, realm=options.realm, cwd=options.cwd) for id in options.ids], "approved"
    return Report(results, "\n".join(text.changed(result, verb) for result in results))


@command(
    argument("-m --message", "the commit's subject", default=""),
    flag("--check", "only check the staged files, as the repo's pre-commit hook does"),
)
def commit(repo: MemoryRepo, options: Options) -> Report:
    """Check and commit the files that you edited by hand."""
    if options.check:
        problems = repo.staged_problems()
        return Report({"problems": problems}, "", errors=problems)
    edits = repo.commit(options.message)
    done = f"Committed {text.counted(len(edits.paths), 'file')} as {edits.commit[:10]}."
    return Report(edits, done if edits.commit else "Nothing was committed.", errors=edits.problems)
