"""A host's settings files, which belong to the user: all are checked before any is changed."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from memrepo.errors import InputError

Edits = Mapping[Path, Callable[[str], str | None]]  # each from the file's text; None deletes it

_MAX_BYTES = 50 * 2**20


def read(path: Path) -> str:
    """With its BOM and line ends."""
    if path.exists() and path.stat().st_size > _MAX_BYTES:
        raise ValueError(f"it is over {_MAX_BYTES // 2**20} MB")
    return path.read_bytes().decode() if path.exists() else ""


def plan(edits: Edits) -> dict[Path, str | None]:
    """The files that would change, with their new text."""
    changes = {}
    for path, edit in edits.items():
        try:
            if ((new := edit(old := read(path))) or "") != old:
                changes[path] = new
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8, so nothing was changed; save it as UTF-8") from None
        except (ValueError, OSError, RecursionError) as error:
            raise InputError(f"can't use {path}: {error}. Nothing was changed; mend that file, and try again") from None
    return changes


def apply(changes: Mapping[Path, str | None]) -> None:
    for path, text in changes.items():
        target = path.resolve()  # a link into a dotfiles repository stays one
        draft = target.with_name(f"{target.name}.memrepo-draft")
        try:
            if text is None:
                target.unlink()
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(text.encode())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        except OSError as error:
            raise InputError(f"can't write {path}: {error.strerror}; check its permissions, and try again") from None


def command_for(root: Path, *arguments: str) -> list[str]:
    """-E and -P keep a project's own modules, and its PYTHONPATH, away from ours."""
    return [
        Path(sys.executable).as_posix(),
        "-EP",
        "-m",
        "memrepo",
        *arguments,
        *(["--root", root.as_posix()] * is_named(root)),
    ]


def is_named(root: Path) -> bool:
    """A host that is started from a desktop doesn't inherit MEMREPO_ROOT."""
    return root != (Path.home() / ".memrepo").resolve()
