"""Making a memory repo, and giving a clone the git settings that cloning leaves behind."""

from __future__ import annotations

import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from memrepo.errors import StoreError
from memrepo.rendering import ASSETS, render
from memrepo.store import layout, usage
from memrepo.store.database import file_lock
from memrepo.store.transaction import Transaction

if TYPE_CHECKING:
    from memrepo.store.repository import Store

_FIRST_FILES = {
    layout.FORMAT_FILE: "memrepo.yaml",
    ".gitignore": "gitignore",
    ".gitattributes": "gitattributes",
}


def create(store: Store) -> None:
    if store.git.text("for-each-ref", "--count=1", check=False):
        raise StoreError(f"HEAD in {store.root} names no commit; run `git switch main` there")
    store.root.chmod(0o700)
    for lock in store.git.folder.glob("*.lock"):  # from a first write that was killed
        lock.unlink()
    store.git.run("init", "--quiet", "--template=", "--initial-branch=main")
    store.git.run("config", "core.bare", "false")
    configure(store)
    tx = Transaction(store)
    for path, template in _FIRST_FILES.items():
        tx.write(path, render(f"files/{template}", format=layout.FORMAT).encode())
    tx.write(usage.path_for(tx.state), b"")  # so that reverting the first fold deletes no file
    tx.commit("init", "start a memory repo")


def adopt(store: Store) -> None:
    with file_lock(store.git.folder / "memrepo-setup"):
        if not store.local.is_dir():
            with suppress(PermissionError):  # a clone that belongs to somebody else
                store.root.chmod(0o700)
            configure(store)
            store.local.mkdir()


def configure(store: Store) -> None:
    """Our settings are a file that git includes, so that the user's own stay as they are."""
    (store.git.folder / "memrepo.config").write_bytes(render("files/gitconfig").encode())
    store.git.run("config", "--replace-all", "include.path", "memrepo.config", "^memrepo.config$")
    for target, content in outdated_hooks(store).items():
        target.parent.mkdir(exist_ok=True)
        target.write_bytes(content)
        target.chmod(0o700)


def outdated_hooks(store: Store) -> dict[Path, bytes]:
    """From the installed package, never from the repo: nothing that was pulled is ever run."""
    python = shlex.quote(Path(sys.executable).as_posix())
    outdated = {}
    for source in (ASSETS / "hooks" / "git").iterdir():
        target = store.git.folder / "hooks" / source.name
        content = source.read_text(encoding="utf-8").replace("@PYTHON@", python).encode()
        installed = target.read_bytes() if target.exists() else b"memrepo"
        if installed != content and b"memrepo" in installed:  # any other is the user's own
            outdated[target] = content
    return outdated
