"""From arguments to one command, and from its report or its error to the terminal."""

from __future__ import annotations

import gc
import io
import json
import os
import sys
from importlib import import_module

from memrepo.api.repo import MemoryRepo
from memrepo.api.results import jsonable
from memrepo.cli.command import Command, Report, UsageError
from memrepo.errors import MemrepoError
from memrepo.memory import headline

# By job, each command with its module in this package.
COMMANDS = {
    "Learn": dict.fromkeys(("run", "extract", "consolidate"), "learn"),
    "Use": dict.fromkeys(("inject", "recall", "search", "list", "show"), "use"),
    "Curate": {
        **dict.fromkeys(("add", "edit", "pin", "unpin", "used", "remove", "restore"), "curate"),
        **dict.fromkeys(("purge", "compact", "review", "commit"), "upkeep"),
    },
    "Audit": {
        **dict.fromkeys(("why", "log", "diff", "undo", "dump"), "audit"),
        **dict.fromkeys(("status", "doctor"), "health"),
    },
    "Connect": {
        **dict.fromkeys(("init", "config", "project"), "connect"),
        **dict.fromkeys(("install", "uninstall", "hook"), "hosts"),
        **dict.fromkeys(("mcp", "ui"), "serve"),
        "import": "importing",
        "sync": "sync",
    },
}
_MODULES = {name: module for group in COMMANDS.values() for name, module in group.items()}


def dispatch(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would otherwise be cp936 or cp1252
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    gc.set_threshold(50_000)  # an import or a rebuild makes millions of objects, and no garbage cycles
    try:
        return _run(arguments)
    except MemrepoError as error:
        print(f"memrepo: {headline(str(error), 1000)}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def command_named(name: str) -> Command:
    if name not in _MODULES:
        import difflib

        close = difflib.get_close_matches(name, _MODULES, 1)
        remedy = f"did you mean `memrepo {close[0]}`?" if close else "`memrepo --help` lists them"
        remedy = "options go after the command's name" if name.startswith("-") else remedy
        raise UsageError(f"there is no command {headline(name, 40)!r}; {remedy}")
    module = import_module(f"memrepo.cli.{_MODULES[name]}")
    command: Command = getattr(module, f"{name}_", None) or getattr(module, name)
    return command


def overview() -> str:
    lines = [
        "usage: memrepo COMMAND [--root DIR] [--cwd DIR] [--json] …",
        "",
        "Long-term memory for coding agents, in git.",
    ]
    for job, names in COMMANDS.items():
        lines += ["", job, *(f"  {name:12} {command_named(name).summary}" for name in names)]
    return "\n".join([*lines, "", "`memrepo COMMAND --help` tells more."])


def _run(arguments: list[str]) -> int:
    name, *rest = arguments or ["--help"]
    if name == "help" and rest:
        name, rest = rest[0], ["--help"]
    if name in ("--help", "-h", "help"):
        return _print(Report(None, overview()), as_json=False)
    if name == "--version":
        from importlib.metadata import version

        return _print(Report(None, f"memrepo {version('memrepo')}"), as_json=False)
    command = command_named(name)
    options = command.parse(name, rest)
    return _print(command.run(MemoryRepo(options.root), options), as_json=options.json)


def _print(report: Report, *, as_json: bool) -> int:
    text = json.dumps(jsonable(report.data), ensure_ascii=False) if as_json else report.text
    if text:
        print(text.removesuffix("\n"), flush=True)
    for warning in report.warnings:
        print(f"memrepo: warning: {warning}", file=sys.stderr)
    for error in report.errors:
        print(f"memrepo: {error}", file=sys.stderr)
    return int(bool(report.errors))
