"""import."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memrepo.api.repo import MemoryRepo
from memrepo.cli.command import DRY_RUN, Options, Report, UsageError, argument, command, progress_bar
from memrepo.cli.text import counted
from memrepo.importers import KINDS

if TYPE_CHECKING:
    from memrepo.importers.jsonl import Imported


@command(
    argument("kind", "what PATH is", choices=("jsonl", *KINDS)),
    argument("path", "the file, or the store's folder", metavar="PATH"),
    argument("--realm", "for jsonl: user or project, where a line names none"),
    DRY_RUN,
)
def import_(repo: MemoryRepo, options: Options) -> Report:
    """Bring in memories that were kept elsewhere, as one commit."""
    if options.kind == "jsonl":
        with progress_bar() as progress:
            result = repo.import_jsonl(
                options.path, options.cwd, realm=options.realm, dry_run=options.dry_run, progress=progress
            )
    elif options.realm:
        raise UsageError("--realm is for jsonl; a store's entries go to the projects that it recorded")
    else:
        result = repo.import_store(options.kind, options.path, options.cwd, dry_run=options.dry_run)
    return Report(result, imported(result), result.warnings)


def imported(result: Imported) -> str:
    lead = f"{'Would import' if result.dry_run else 'Imported'} {counted(result.imported, 'entry')}"
    skipped = f"; {result.skipped:,} repeated or already there" if result.skipped else ""
    lines = [f"{lead}{skipped}.", *(f"  {n:,} to {realm}" for realm, n in result.by_realm.items())]
    lines += (
        f"  {', '.join(f'{n:,} {name}' for name, n in by.items())}" for by in (result.by_type, result.by_status) if by
    )
    lines += [f"  {counted(result.sessions, 'session')} marked as already extracted"] * bool(result.sessions)
    return "\n".join(lines + ["`memrepo review` lists what waits for you."] * ("review" in result.by_status))
