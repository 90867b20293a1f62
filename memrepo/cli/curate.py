"""add, edit, pin, unpin, used, remove, restore."""

from __future__ import annotations

from memrepo.api.repo import MemoryRepo
from memrepo.api.results import Changed
from memrepo.cli import text
from memrepo.cli.command import ID, REALM, TYPE, Options, Report, argument, command, flag

_TEXT = argument("words", "what to remember", nargs="*", metavar="TEXT")
_LABELS = (
    TYPE,
    REALM,
    argument("--key", "a later memory with the same key supersedes this one", metavar="K"),
    argument("--topic", "its heading in the handbook"),
    argument("--trigger", "file:NAME, cmd:PROGRAM SUBCOMMAND, err:NAME or tool:NAME", action="append", metavar="T"),
)


def report(result: Changed, verb: str) -> Report:
    return Report(result, text.changed(result, verb), result.warnings)


@command(_TEXT, *_LABELS, flag("--pin", "put it first in every summary"))
def add(repo: MemoryRepo, options: Options) -> Report:
    """Store a memory."""
    labels = {name: getattr(options, name) for name in ("type", "realm", "key", "topic", "pin", "cwd")}
    return report(repo.add(" ".join(options.words), triggers=options.trigger or (), **labels), "added")


@command(ID, _TEXT, argument("--text", "the same as TEXT"), *_LABELS)
def edit(repo: MemoryRepo, options: Options) -> Report:
    """Change a memory's text or labels."""
    labels = {name: getattr(options, name) for name in ("type", "realm", "key", "topic", "cwd")}
    new_text = " ".join(options.words) if options.words else options.text
    return report(repo.edit(options.id, new_text, triggers=options.trigger, **labels), "edited")


@command(ID)
def pin(repo: MemoryRepo, options: Options) -> Report:
    """Put a memory first in every summary, out of consolidation's reach."""
    return report(repo.pin(options.id), "pinned")


@command(ID)
def unpin(repo: MemoryRepo, options: Options) -> Report:
    """Take a pin off."""
    return report(repo.unpin(options.id), "unpinned")


@command(ID)
def used(repo: MemoryRepo, options: Options) -> Report:
    """Say that a memory helped, which keeps it from ageing."""
    memory = repo.used(options.id)
    return Report(memory, f"Used: {text.line(memory)}")


@command(ID, argument("--reason", "kept with the tombstone", default=""))
def remove(repo: MemoryRepo, options: Options) -> Report:
    """Forget a memory, reversibly."""
    result = repo.remove(options.id, options.reason)
    afterword = f"`memrepo restore {result.id}` brings it back. Git history keeps it until `memrepo purge {result.id}`."
    return Report(result, f"{text.changed(result, 'removed')}\n{afterword}")


@command(ID)
def restore(repo: MemoryRepo, options: Options) -> Report:
    """Bring a removed or retired memory back."""
    return report(repo.restore(options.id), "restored")
