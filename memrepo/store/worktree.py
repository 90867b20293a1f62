"""The working tree and git's own index, which follow our commits and never lose a person's edit."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from memrepo.errors import StoreError
from memrepo.store.git import FileChange, blob_id, native

if TYPE_CHECKING:
    from memrepo.store.repository import Store


def blob_on_disk(root: Path, path: str) -> str:
    try:
        with open(f"{root}/{native(path)}", "rb") as file:
            return blob_id(file.read())
    except FileNotFoundError:
        return ""
    except (IsADirectoryError, NotADirectoryError):
        return "something else"


def in_the_way(root: Path, changes: Sequence[FileChange]) -> list[str]:
    """The paths whose uncommitted edits these changes would overwrite."""
    for folder in {native(path.rpartition("/")[0]) for path, _, _ in changes}:
        if (root / folder).resolve() != root / folder:
            raise StoreError(f"{root / folder} is behind a symbolic link; replace the link with a folder")
    return [path for path, old, new in changes if blob_on_disk(root, path) not in (old, new)]


def check_out(store: Store, changes: Sequence[FileChange], contents: Mapping[str, bytes | None]) -> None:
    """Bring the changed paths up to date. An edited file stays as it is, and shows as edited."""
    written, edited, folders = [], [], set()
    draft = f"{store.local}/draft"  # as strings: a large import would spend seconds on making Paths
    for change in sorted(changes, key=lambda change: bool(change.new)):  # deletions first: they make room
        target, on_disk = f"{store.root}/{native(change.path)}", blob_on_disk(store.root, change.path)
        if on_disk not in (change.old, change.new):
            edited.append(f"{'100644' if change.new else '0'} {change.new or change.old}\t{change.path}\0")
            continue
        written.append(f"{change.path}\0")
        if on_disk == change.new:
            continue
        if change.new:
            if (folder := target.rpartition("/")[0]) not in folders:
                Path(folder).mkdir(parents=True, exist_ok=True)
                folders.add(folder)
            with open(draft, "wb") as file:
                file.write(contents[change.path] or b"")
            os.replace(draft, target)
        else:
            os.unlink(target)
            _remove_empty_folders(store.root, Path(target))
    # In git's own order, or adding many paths to its index takes quadratic time.
    store.git.run(
        "update-index",
        "--add",
        "--remove",
        "--replace",
        "-z",
        "--stdin",
        stdin="".join(sorted(written)).encode(),
    )
    if edited:
        store.git.run("update-index", "-z", "--index-info", stdin="".join(edited).encode())


def check_out_commit(store: Store, old: str, new: str) -> None:
    changes = store.git.changes(old, new)
    present = [change for change in changes if change.new]
    blobs = store.git.blobs(change.new for change in present)
    check_out(store, changes, {change.path: content for change, content in zip(present, blobs, strict=True)})


def uncommitted(store: Store) -> list[str]:
    """Paths that differ from HEAD."""
    records = store.git.run("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all").split(b"\0")
    return sorted({record[3:].decode(errors="replace") for record in records if record})


def _remove_empty_folders(root: Path, file: Path) -> None:
    with suppress(OSError):
        for folder in file.parents:
            if folder == root:
                return
            folder.rmdir()
