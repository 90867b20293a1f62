"""install, uninstall, hook."""

from __future__ import annotations

import os
import shlex
import sys

from memrepo.api.repo import MemoryRepo
from memrepo.cli.command import Options, Report, UsageError, agrees, argument, command

_HOST = argument("host", "dsh, claude-code or codex", choices=("dsh", "claude-code", "codex"), metavar="HOST")
_NEXT = {
    "dsh": "Restart DSH.",
    "claude-code": "Start a new Claude Code session.",
    "codex": "Start Codex, and trust the new hooks in /hooks: it skips them until you do.",
}


@command(_HOST)
def install(repo: MemoryRepo, options: Options) -> Report:
    """Connect a host to the memory repo, beside its other settings."""
    from memrepo.cli.importing import imported
    from memrepo.hosts import install as installing
    from memrepo.importers import stores_of

    changed = installing.install(repo, options.host)
    lines = [f"Installed for {options.host}. {_NEXT[options.host]}" if changed else "Already installed."]
    found = stores_of(options.host)
    for kind, path in found:
        if not repo.import_store(kind, path, dry_run=True).imported:
            continue
        if sys.stdin.isatty() and not options.json and agrees(f"Import the {kind} store at {path}? It stays as it is."):
            lines.append(imported(repo.import_store(kind, path)))
        else:
            quoted = f'"{path}"' if os.name == "nt" else shlex.quote(str(path))  # cmd knows no single quotes
            lines.append(f"To bring in what {kind} has stored: memrepo import {kind} {quoted}")
    if found and options.host == "dsh":
        lines.append("Then remove the older plugin from DSH, since its tools have the same names.")
    stores = [{"kind": kind, "path": str(path)} for kind, path in found]
    return Report({"host": options.host, "changed": list(map(str, changed)), "stores": stores}, "\n".join(lines))


@command(_HOST)
def uninstall(repo: MemoryRepo, options: Options) -> Report:
    """Take memrepo out of a host's settings. The memory repo stays."""
    from memrepo.hosts import install as installing

    changed = installing.uninstall(repo, options.host)
    done = f"Uninstalled from {options.host}. Your memory is still in {repo.root}."
    return Report({"host": options.host, "changed": list(map(str, changed))}, done if changed else "Not installed.")


@command(_HOST)
def hook(repo: MemoryRepo, options: Options) -> Report:
    """Answer a host's hook event, given as JSON on standard input. `install` sets this up."""
    raise UsageError("`hook` is run by a host; `memrepo install HOST` sets that up")
