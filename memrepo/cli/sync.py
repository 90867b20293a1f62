"""sync."""

from __future__ import annotations

import sys

from memrepo.api.repo import MemoryRepo
from memrepo.cli import text
from memrepo.cli.command import Options, Report, argument, command, flag


@command(
    argument("remote", "a git URL or folder, which is remembered", nargs="?", metavar="REMOTE"),
    flag("--check", "only check the refs on standard input, as the repo's pre-push hook does"),
)
def sync(repo: MemoryRepo, options: Options) -> Report:
    """Fetch, merge and push through a git remote."""
    if options.check:
        repo.check_push(options.remote, [(fields[-3], fields[-1]) for line in sys.stdin if (fields := line.split())])
        return Report({}, "")
    result = repo.sync(options.remote)
    lines = [f"In step with {result.remote}: received {text.counted(result.received, 'commit')}, sent {result.sent:,}."]
    lines += (f"Carried over {subject}" for subject in result.purges)
    if result.for_review:
        lines += ["For `memrepo review`:", *text.lines(result.for_review, indent="  ")]
    return Report(result, "\n".join(lines), result.warnings)
