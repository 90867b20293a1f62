"""What all operations share: the store, the settings, whose project is meant, and how failures surface."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from memrepo.config import Settings, default_root, load_settings
from memrepo.errors import InputError, StoreError
from memrepo.memory import LIVE, STATUSES, USER, Status, headline, parse_date
from memrepo.store import projects
from memrepo.store.database import WAIT_SECONDS, Busy, is_busy, is_damage
from memrepo.store.index import Index
from memrepo.store.repository import Store

if TYPE_CHECKING:
    from memrepo.store.transaction import Transaction

Folder = str | os.PathLike[str] | None

_Repo = TypeVar("_Repo", bound="Base")
_Result = TypeVar("_Result")
_Choice = TypeVar("_Choice", bound=str)
_Arguments = ParamSpec("_Arguments")


class Base:
    def __init__(self, root: Folder = None, *, patience: float = WAIT_SECONDS) -> None:
        self.root = Path(os.path.realpath(os.path.expanduser(root or default_root())))  # noqa: PTH111
        self.store = Store(self.root, patience)

    @property
    def settings(self) -> Settings:
        """As they are now, without the API key."""
        return load_settings(self.root)

    def _realms(self, index: Index, cwd: Folder, project: str | None = None) -> tuple[str, ...]:
        """A `project`'s name stands in for the folder; an empty one is no project."""
        if project is not None:
            return (USER, projects.named(projects.identities(index), project)) if project else (USER,)
        return projects.realms_of(index, self.store.state, folder(cwd))

    def _project_for(self, tx: Transaction, realm: str, cwd: Folder, project: str | None = None) -> str:
        if project:
            return self._realms(tx.index, None, project)[-1]
        is_user = one_of("realm", realm, ("user", "project")) == "user"
        return USER if is_user else projects.ensure_project(tx, folder(cwd))

    def _require(self, id: str) -> None:
        """Before a write, so that a mistyped id or root makes no repo."""
        with self.store.read() as index:
            index.get(id)


def operation(
    method: Callable[Concatenate[_Repo, _Arguments], _Result],
) -> Callable[Concatenate[_Repo, _Arguments], _Result]:
    """Mends a damaged cache and tries again; reports what the disk refuses as a StoreError."""

    @wraps(method)
    def guarded(repo: _Repo, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        try:
            try:
                return method(repo, *args, **kwargs)
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
            # Not in the handler: its traceback keeps the file open, and Windows deletes no open file.
            repo.store.discard_damaged()
            return method(repo, *args, **kwargs)
        except (OSError, sqlite3.DatabaseError) as error:
            if is_busy(error):
                raise Busy(f"another memrepo process is writing to {repo.root}; try again in a moment") from error
            cause = headline(str(error), 300)
            raise StoreError(f"can't use {repo.root}: {cause}; check its free space and permissions") from error

    return guarded


def folder(cwd: Folder) -> str:
    return os.fspath(cwd or ".")


def one_of(name: str, value: str, choices: Sequence[_Choice]) -> _Choice:
    for choice in choices:
        if choice == value.strip().lower():
            return choice
    raise InputError(f"there is no {name} {headline(value, 40)!r}; choose one of {', '.join(choices)}")


def statuses_for(status: str | None) -> tuple[Status, ...]:
    """The live ones unless a status, or `all`, is asked for."""
    if not status:
        return LIVE
    wanted = one_of("status", status, (*STATUSES, "all"))
    return tuple(each for each in STATUSES if wanted in (each, "all"))


def day_of(text: str | None) -> str:
    try:
        return parse_date(text)[:10] if text else ""
    except ValueError as error:
        raise InputError(str(error)) from None
