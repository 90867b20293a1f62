"""`/memory`, typed by the human. Each subcommand is a command of the CLI."""

from __future__ import annotations

from collections.abc import Callable

from memrepo.api.repo import MemoryRepo
from memrepo.cli.command import UsageError
from memrepo.cli.dispatch import command_named
from memrepo.errors import InputError, MemrepoError, NotFoundError
from memrepo.hosts.tools import ToolResult
from memrepo.memory import headline
from memrepo.rendering import fixed_text

_RENAMED = {"query": "search", "stats": "status", "unarchive": "restore", "preview": "inject", "entries": "list"}
_SAME = (
    *("list", "search", "show", "add", "edit", "remove", "restore", "purge", "undo", "used", "pin", "unpin", "why"),
    *("status", "compact", "dump", "log", "diff", "review"),
)
_LISTED = "50"


def run_slash(repo: MemoryRepo, line: str, cwd: str, learn: Callable[[], str]) -> ToolResult:
    """`learn` starts a run in the host's own way, and says so."""
    name, rest = _first_word(line)
    try:
        if name.lower() in ("", "help"):
            return ToolResult(fixed_text("views/slash-help.txt").strip())
        if name.lower() == "run":
            return ToolResult(learn())
        name, arguments = _command_line(repo, name.lower(), rest)
        command = command_named(name)
        report = command.run(repo, command.parse(name, ["--cwd", cwd, *arguments]))
    except MemrepoError as error:
        return ToolResult(str(error), is_error=True)
    told = [report.text.strip(), *(f"Warning: {warning}" for warning in report.warnings), *report.errors]
    return ToolResult("\n".join(filter(None, told)) or "Nothing is remembered here yet.", bool(report.errors))


def _command_line(repo: MemoryRepo, name: str, rest: str) -> tuple[str, list[str]]:
    if name not in (*_RENAMED, *_SAME):
        raise UsageError(f"there is no subcommand {headline(name, 40)!r}; `/memory help` lists them")
    if name == "entries" and rest:
        return "search", ["-n", _LISTED, "--", rest]
    name = _RENAMED.get(name, name)
    if name in ("add", "search"):  # free text, which may hold quotes and dashes
        return name, ["--", rest]
    if name == "edit":
        return name, ["--", *_first_word(rest)]
    words = rest.split()
    # The host's standard streams are not ours to read or print to.
    if {"-", "--string=-", "-h", "--help"} & set(words):
        raise InputError("that works only in a terminal; `/memory help` lists what works here")
    if name == "undo" and _is_memory(repo, rest):
        return "restore", words
    return name, ["-n", _LISTED, *words] if name == "list" else words


def _is_memory(repo: MemoryRepo, id: str) -> bool:
    try:
        return bool(repo.show(id, count_as_use=False))
    except NotFoundError:
        return False


def _first_word(text: str) -> tuple[str, str]:
    first, *rest = text.split(None, 1) or [""]
    return first, "".join(rest).strip()
