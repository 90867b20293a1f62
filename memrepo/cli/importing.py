"""import."""

from __future__ import annotations

from memrepo.api import MemoryRepo
from memrepo.cli.command import DRY_RUN, REALM, Options, Report, argument, command, progress_bar
from memrepo.cli.text import counted


@command(
    argument("kind", "what PATH is", choices=("jsonl",)), argument("path", "the file", metavar="PATH"), REALM, DRY_RUN
)
def import_(repo: MemoryRepo, options: Options) -> Report:
    """Bring in memories that were kept elsewhere, as one commit."""
    with progress_bar() as progress:
        result = repo.import_jsonl(
            options.path, options.cwd, realm=options.realm, dry_run=options.dry_run, progress=progress
        )
    lead = f"{'Would import' if options.dry_run else 'Imported'} {counted(result.imported, 'memory')}"
    skipped = f"; {result.skipped:,} repeated or already there" if result.skipped else ""
    return Report(
        result, "\n".join([f"{lead}{skipped}.", *(f"  {n:,} to {realm}" for realm, n in result.by_realm.items())])
    )
