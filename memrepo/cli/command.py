"""How a command is declared: its arguments, and the report that it returns."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from memrepo.errors import InputError

if TYPE_CHECKING:
    from memrepo.api.repo import MemoryRepo
    from memrepo.learn.runs import Progress

Options = argparse.Namespace
Argument = tuple[tuple[str, ...], dict[str, Any]]


class UsageError(InputError):
    """The command line itself is wrong."""


class Report(NamedTuple):
    data: Any  # printed with --json
    text: str  # printed without
    warnings: Sequence[str] = ()
    errors: Sequence[str] = ()  # any makes the exit status 1


class Command(NamedTuple):
    run: Callable[[MemoryRepo, Options], Report]
    arguments: Sequence[Argument]

    @property
    def summary(self) -> str:
        return (self.run.__doc__ or "").partition("\n")[0]

    def parse(self, name: str, arguments: list[str]) -> Options:
        formatter = partial(argparse.HelpFormatter, width=100)  # asking the terminal would import shutil on every run
        parser = _Parser(f"memrepo {name}", description=self.run.__doc__, allow_abbrev=False, formatter_class=formatter)
        for names, settings in (*self.arguments, *_COMMON):
            parser.add_argument(*names, **settings)
        options, unknown = parser.parse_known_args(arguments)
        # Free text may come after an option, or look like one: `memrepo search --force`.
        if words := getattr(options, "words", None):
            options.words = [*words, *(word for word in unknown if not word.startswith("--"))]
            unknown = [word for word in unknown if word.startswith("--")]
        elif words is not None and len(unknown) == 1:
            options.words, unknown = unknown, []
        if unknown:
            options = parser.parse_intermixed_args(arguments)
        return options


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def command(*arguments: Argument) -> Callable[[Callable[[MemoryRepo, Options], Report]], Command]:
    """The function's docstring is the command's help."""
    return lambda run: Command(run, arguments)


def argument(names: str, help: str, **settings: Any) -> Argument:
    return tuple(names.split()), {"help": help, **settings}


def flag(names: str, help: str) -> Argument:
    return argument(names, help, action="store_true")


def count(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise argparse.ArgumentTypeError(f"{text[:20]!r} is not a whole number from 0 up")
    return int(text)


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """On a terminal only, and only once the work has taken a moment."""
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(delay=0.5, leave=False, unit="") as bar:

        def show(phase: str, done: int, total: int) -> None:
            bar.desc, bar.total = phase, total
            bar.update(done - bar.n)

        yield show


ID = argument("id", "a memory's id, or its first four or more characters")
DRY_RUN = flag("--dry-run", "say what would change, and change nothing")
ALL_PROJECTS = flag("--all-projects", "not only the user realm and this project")
PROJECT = argument("--project", "another project, by name", metavar="NAME")
REALM = argument("--realm", "user or project")
TYPE = argument("--type", "preference, decision, workflow, error or fact")
ANY_TYPE = argument("--type", "preference, decision, workflow, error, fact, recap, skill or all")
STATUS = argument("--status", "active, pending, review, retired, removed or all (default: active and pending)")
PERIOD = (argument("--since", "from this day", metavar="DATE"), argument("--until", "through this day", metavar="DATE"))

_COMMON = (
    argument("--root", "the memory repo (default: $MEMREPO_ROOT, else ~/.memrepo)", metavar="DIR"),
    argument("--cwd", "whose project is meant (default: the current folder)", metavar="DIR"),
    flag("--json", "print JSON"),
)


def agrees(question: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
