"""From a folder as another tool recorded it, perhaps in lower case, to a project."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from memrepo.store import projects
from memrepo.store.index import Index


def existing(top: Path, rest: str, spelled: Callable[[str], str], separator: str) -> list[Path]:
    """The folders below `top` whose path from there, once `spelled`, is `rest`."""
    if not rest:
        return [top]
    found = []
    with suppress(OSError, ValueError):
        for child in top.iterdir():
            if (rest + separator).startswith(name := spelled(child.name) + separator) and child.is_dir():
                found += existing(child, rest[len(name) :], spelled, separator)
    return found


def true_folder(index: Index, recorded: str) -> str | None:
    """In its real letter case, if the disk or a project knows that. None if several folders fit."""
    path = Path(os.path.expanduser(recorded))  # noqa: PTH111
    matches = existing(Path(path.anchor), "/".join(path.parts[1:]).lower(), str.lower, "/") if path.anchor else []
    if path in matches and recorded != recorded.lower():
        return str(path)
    known = (place.partition(":")[2] for each in projects.identities(index).values() for place in each.paths)
    spellings = set(map(str, matches)) or {folder for folder in known if folder.lower() == str(path).lower()}
    return None if len(spellings) > 1 else next(iter(spellings), recorded)
