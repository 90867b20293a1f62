"""Hand edits: checking their paths, schema and secrets, and committing them."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from memrepo.errors import InputError
from memrepo.memory import Memory
from memrepo.redaction import find_secrets
from memrepo.store import layout, worktree
from memrepo.store.frontmatter import MAX_FILE_BYTES, parse_file
from memrepo.store.git import NO_FILE, ask_checkout, native, raw_changes
from memrepo.store.identity import parse_identity
from memrepo.store.index import Index

if TYPE_CHECKING:
    from memrepo.store.repository import Store
    from memrepo.store.transaction import Transaction

Files = Mapping[str, bytes | None]  # None for a file that is deleted

_LINK = b"\0link"  # stands for the content of anything but a regular file


class HandEdits(NamedTuple):
    commit: str
    paths: list[str]
    problems: list[str]  # each names a file that was left uncommitted, and the line


def commit_edits(tx: Transaction, message: str) -> HandEdits:
    return commit_files(tx, _on_disk(tx.store), message)


def commit_files(tx: Transaction, files: Files, message: str) -> HandEdits:
    problems = find_problems(tx.index, files)
    # Half of a move would take the memory out of HEAD.
    stuck = {layout.lineage(path) for path in problems} - {""}
    good = {path: new for path, new in files.items() if path not in problems and layout.lineage(path) not in stuck}
    for path, content in good.items():
        tx.write(path, content)
    written = {memory.id: memory for path, new in good.items() if new and (memory := _memory(path, new))}
    old = [memory for path, new in good.items() if new is None and (memory := tx.index.at(path))]
    sections = {"By hand": list(written.values()), "Deleted": [memory for memory in old if memory.id not in written]}
    subject = message or f"{len(good)} {'file' if len(good) == 1 else 'files'} edited by hand"
    commit = tx.commit("commit", subject, sections)
    return HandEdits(commit, list(good) if commit else [], _lines(problems))


def edit_problems(store: Store, index: Index) -> list[str]:
    return _lines(find_problems(index, _on_disk(store)))


def staged_problems(store: Store, index: Index) -> list[str]:
    # `git commit -a` stages into an index file of its own, which it names to its hooks.
    staging = {"GIT_INDEX_FILE": os.environ["GIT_INDEX_FILE"]} if "GIT_INDEX_FILE" in os.environ else {}
    raw = ask_checkout(store.root, "diff-index", "--cached", "-z", "--no-renames", "HEAD", variables=staging)
    staged = list(raw_changes(raw.encode()))
    regular = {change.path: change.new for change, _ in staged if change.new}
    files = {change.path: None if mode == NO_FILE else _LINK for change, mode in staged}
    files.update(zip(regular, store.git.blobs(regular.values()), strict=True))
    # A revert or a merge stages views too, which the next write renders again.
    views = [path for path in files if layout.split_realm(path)[1] in layout.VIEWS]
    if len(views) < len(files):
        files = {path: content for path, content in files.items() if path not in views}
    return _lines(find_problems(index, files))


def find_problems(index: Index, files: Files) -> dict[str, str]:
    """What is wrong with each of these changes to HEAD, if anything."""
    problems = {}
    ids: dict[str, str] = {}
    for path, content in files.items():
        try:
            _check_path(index, path, files)
            if content is None:
                continue
            _check_content(path, content)
            if memory := _memory(path, content):
                others = [other.path for other in index.select("id = ?", memory.id) if other.path not in files]
                if twin := next(iter(others), ids.get(memory.id)):
                    raise InputError(f"line 1: {twin} has the same id; delete the `id` line and rename this file")
                ids[memory.id] = path
        except InputError as error:
            problems[path] = str(error)
    return problems


def _check_path(index: Index, path: str, files: Files) -> None:
    project, name = layout.split_realm(path)
    if files[path] is None:
        if path == layout.FORMAT_FILE:
            raise InputError("line 1: it marks this folder as a memory repo; bring it back with `git restore`")
        return
    if name in layout.VIEWS:
        raise InputError(
            "line 1: it is rendered from the memories; put your text in a file under memories/, and `git restore` this"
        )
    if not layout.belongs(path):
        raise InputError("line 1: memrepo keeps no file here; move it under memories/, with a name that ends in .md")
    if not layout.is_portable(path):
        raise InputError("line 1: its name is not valid on every system; rename it")
    identity = layout.realm_path(project, layout.IDENTITY_FILE)
    if project and not files.get(identity, index.blob(identity)):
        raise InputError(f"line 1: there is no project {project}; `memrepo project list` shows their folders")


def _check_content(path: str, content: bytes) -> None:
    if content == _LINK:
        raise InputError("line 1: it is a link or a folder; replace it with a plain file")
    if len(content) > MAX_FILE_BYTES and not path.startswith(f"{layout.USAGE_FOLDER}/"):
        raise InputError(f"line 1: the file is over {MAX_FILE_BYTES:,} bytes; split it")
    if path == layout.FORMAT_FILE and layout.format_of(content) != layout.FORMAT:
        raise InputError(f"line 1: it must say `format: {layout.FORMAT}`; bring it back with `git restore`")
    if layout.split_realm(path)[1] == layout.IDENTITY_FILE:
        parse_identity(content)
    text = content.decode(errors="replace")
    if secrets := find_secrets(text):
        raise InputError(f"line {text.count(chr(10), 0, secrets[0].start) + 1}: it holds a secret; take that out")


def _memory(path: str, content: bytes) -> Memory | None:
    place = layout.locate(path)
    return parse_file(path, place, content) if place else None


def _on_disk(store: Store) -> dict[str, bytes | None]:
    def content(path: str) -> bytes | None:
        file = store.root / native(path)
        if file.is_symlink() or file.is_dir() or "\ufffd" in path:
            return _LINK
        return file.read_bytes() if file.exists() else None

    return {path: content(path) for path in worktree.uncommitted(store)}


def _lines(problems: Mapping[str, str]) -> list[str]:
    return [f"{path}, {problem}" for path, problem in problems.items()]
