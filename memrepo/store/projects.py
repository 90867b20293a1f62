"""Which project a folder belongs to: by link, then remote, then root commit, then this machine's path."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from memrepo.errors import InputError, NotFoundError
from memrepo.memory import GAP, TYPES, USER, Memory, headline
from memrepo.store import layout
from memrepo.store.git import ask_checkout
from memrepo.store.identity import (
    Checkout,
    Identity,
    find_checkout,
    joined,
    read_remotes,
    read_roots,
    render_identity,
)
from memrepo.store.index import Index
from memrepo.store.state import State

if TYPE_CHECKING:
    from memrepo.store.transaction import Transaction

_ANY_CASE = "{} (in any letter case)"


def identities(index: Index) -> dict[str, Identity]:
    return {
        project: Identity(values.pop("name"), **{name: tuple(items) for name, items in values.items()})
        for project, values in index.identities().items()
    }


def project_of(index: Index, state: State, cwd: str | Path) -> str | None:
    """None until something was remembered there."""
    known = identities(index)
    if not known:
        return None
    checkout = find_checkout(cwd)
    return _linked(known, state, checkout) or _recognised(known, state, checkout, _describe(state, checkout))


def realms_of(index: Index, state: State, cwd: str | Path) -> tuple[str, ...]:
    """All that a session in this folder may see."""
    project = project_of(index, state, cwd)
    return (USER, project) if project else (USER,)


def ensure_project(tx: Transaction, cwd: str | Path, *, in_any_case: bool = False) -> str:
    """The folder's project. Making it, or noting a new remote or first commit, is a commit of its own.

    `in_any_case` is for a path whose letter case was lost: if it isn't there, it is recognised however it is spelt.
    """
    known, checkout = identities(tx.index), find_checkout(cwd)
    if project := _linked(known, tx.state, checkout):
        return project
    seen = _describe(tx.state, checkout)
    project = _recognised(known, tx.state, checkout, seen)
    if not project:
        if in_any_case and not os.path.exists(checkout.folder):  # noqa: PTH110
            seen = seen._replace(paths=(*seen.paths, _ANY_CASE.format(seen.paths[0])))
        return create_project(tx, _name_for(seen, known), seen)
    old = known[project]
    # Not the path of each further clone: only a remote or a root commit is worth a commit.
    grown = joined(old, seen._replace(paths=()))
    if grown != old:
        _save(tx, {project: grown}, f"recognise {project} by its new remote or first commit")
    return project


def create_project(tx: Transaction, project: str, identity: Identity) -> str:
    _save(tx, {project: identity}, f"add {project}")
    return project


def link(tx: Transaction, cwd: str | Path, name: str) -> str:
    """Make a folder, and all below it, part of a project. A project that was only this folder comes along."""
    known = identities(tx.index)
    project, former = named(known, name), project_of(tx.index, tx.state, cwd)
    place = _place(tx.state, find_checkout(cwd).folder)
    changed = _without_link(known, place)
    changed[project] = joined(known[project], Identity("", links=(place,)))
    if former and former != project and {mark for marks in known[former][1:] for mark in marks} == {place}:
        changed.pop(former, None)
        fold(tx, former, project, lambda memory: _pending_if_rivalled(tx.index, memory))
    _save(tx, changed, f"link a folder to {project}")
    return project


def _pending_if_rivalled(index: Index, memory: Memory) -> Memory:
    """Consolidation settles it, if its new project has its text or its key."""
    others = (*index.with_text(memory.text), *index.with_key(memory.project, memory.key))
    has_rival = any(other.live and other.project == memory.project for other in others)
    return memory._replace(status="pending") if has_rival and memory.live and memory.type in TYPES else memory


def fold(tx: Transaction, folded: str, kept: str, adjust: Callable[[Memory], Memory] = lambda memory: memory) -> None:
    """Move all that one project has into another."""
    for path in tx.index.files_under(f"projects/{folded}"):
        if memory := tx.index.at(path):
            tx.put_or_retire(adjust(memory._replace(project=kept)))
    tx.write(layout.realm_path(folded, layout.IDENTITY_FILE), None)


def split(tx: Transaction, cwd: str | Path) -> str:
    """Make a folder, and all below it, a new project."""
    known, folder = identities(tx.index), find_checkout(cwd).folder
    identity = Identity(_display_name(folder), links=(_place(tx.state, folder),))
    project = _name_for(identity, known)
    _save(tx, {**_without_link(known, identity.links[0]), project: identity}, f"split off {project}")
    return project


def named(known: dict[str, Identity], name: str) -> str:
    """A project by its folder under projects/, or by its plain name if only one has it."""
    found = [name] if name in known else [p for p, identity in known.items() if identity.name.lower() == name.lower()]
    if len(found) > 1:
        raise InputError(f"several projects are named {name!r}; give one of {', '.join(found)}")
    if not found:
        raise NotFoundError(f"no project is named {headline(name)!r}; `memrepo project list` shows them")
    return found[0]


def _linked(known: dict[str, Identity], state: State, checkout: Checkout) -> str | None:
    links = {place: project for project, identity in known.items() for place in identity.links}
    if not links:
        return None
    folders = [checkout.folder, *checkout.folder.parents]
    if checkout.git_folder:  # a link reaches this repository's worktrees, but not another repository below it
        folders = [*folders[: folders.index(checkout.top) + 1], checkout.main]
    return next((links[place] for folder in folders if (place := _place(state, folder)) in links), None)


def _recognised(known: dict[str, Identity], state: State, checkout: Checkout, seen: Identity) -> str | None:
    def first(matches: list[str]) -> str | None:
        return min(matches, key=lambda project: (seen.paths[0] not in known[project].paths, project), default=None)

    def shares(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
        return not set(one).isdisjoint(other)

    def other_remote(identity: Identity) -> bool:
        return bool(seen.remotes) and any(GAP not in remote for remote in identity.remotes)

    def same_repository(identity: Identity) -> bool:
        """False when another repository has taken the folder. An amended first commit leaves its object."""
        if identity.roots and seen.roots and not shares(identity.roots, seen.roots):
            return bool(ask_checkout(checkout.top, "cat-file", "-t", "--", identity.roots[0]))
        return shares(identity.roots, seen.roots) or not other_remote(identity)

    def of_gone_folder() -> str | None:
        if os.path.exists(checkout.folder):  # noqa: PTH110 (Path.exists raises for a name that is too long)
            return None
        repositories = {place: p for p, identity in known.items() if identity.roots for place in identity.paths}
        places = (_place(state, folder) for folder in checkout.folder.parents)
        return next((repositories[place] for place in places if place in repositories), None)

    return (
        first([p for p, identity in known.items() if shares(identity.remotes, seen.remotes)])
        or first(
            [p for p, identity in known.items() if shares(identity.roots, seen.roots) and not other_remote(identity)]
        )
        or first(
            [p for p, identity in known.items() if shares(identity.paths, seen.paths) and same_repository(identity)]
        )
        or first(
            [
                p
                for p, identity in known.items()
                if _ANY_CASE.format(seen.paths[0].lower()) in identity.paths and same_repository(identity)
            ]
        )
        or (None if checkout.git_folder else of_gone_folder())
    )


def _describe(state: State, checkout: Checkout) -> Identity:
    """Asking git takes longer than a hook may, so the answer is kept until the repository's settings change."""
    identity = Identity(_display_name(checkout.main), paths=(_place(state, checkout.main),))
    if not checkout.git_folder:
        return identity
    name = f"checkout {identity.paths[0]}"
    stamp, remotes, roots = json.loads(state.get(name) or "[null, [], []]")
    if stamp != (current := _stamp(checkout.git_folder, born=bool(roots))):
        remotes, roots = read_remotes(checkout.top), read_roots(checkout.top)
        current = _stamp(checkout.git_folder, born=True) if roots else current
        state.set(name, json.dumps([current, remotes, roots]))
    return identity._replace(remotes=tuple(remotes), roots=tuple(roots))


def _stamp(git_folder: Path, *, born: bool) -> list[int]:
    stamp = []
    for name in ("config",) if born else ("config", "refs/heads", "reftable", "shallow"):
        with suppress(OSError):
            status = (git_folder / name).stat()
            stamp += [status.st_ino, status.st_mtime_ns, status.st_size]
    return stamp


def _place(state: State, folder: Path) -> str:
    return f"{state.machine()}:{os.fsencode(os.path.normcase(folder)).decode(errors='backslashreplace')}"


def _display_name(folder: Path) -> str:
    return headline(os.fsencode(folder.name).decode(errors="replace")) or "root"


def _name_for(identity: Identity, known: dict[str, Identity]) -> str:
    """From the strongest mark, so that two machines which meet a repository apart give it one folder."""
    import hashlib

    mark = (*identity.remotes, *identity.roots, *identity.paths, *identity.links)[0]
    name = layout.slug(mark.rpartition("/")[2] if identity.remotes else identity.name, 30) or "project"
    while (project := f"{name}-{hashlib.sha256(mark.encode()).hexdigest()[:8]}") in known:
        mark += "+"
    return project


def _without_link(known: dict[str, Identity], place: str) -> dict[str, Identity]:
    return {
        project: identity._replace(links=tuple(other for other in identity.links if other != place))
        for project, identity in known.items()
        if place in identity.links
    }


def _save(tx: Transaction, changed: dict[str, Identity], subject: str) -> None:
    for project, identity in changed.items():
        tx.write(layout.realm_path(project, layout.IDENTITY_FILE), render_identity(identity))
    tx.commit("project", subject)
