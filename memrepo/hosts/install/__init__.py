"""Connecting a host to a memory repo, and taking that back."""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from memrepo.api.health import Check, run_check
from memrepo.api.repo import MemoryRepo
from memrepo.errors import InputError, MemrepoError
from memrepo.hosts.install import command_hosts, files, patch_text
from memrepo.rendering import ASSETS
from memrepo.sessions import dsh

HOSTS = ("dsh", "claude-code", "codex")


def install(repo: MemoryRepo, host: str) -> list[Path]:
    """The files that it changed."""
    changes = files.plan(_edits(host, repo.root))
    repo.init()
    made = [*_made(repo, host), *(str(path) for path in changes if not os.path.lexists(path))]
    files.apply(changes)
    repo.store.state.set(f"installed {host}", json.dumps(made))
    return list(changes)


def uninstall(repo: MemoryRepo, host: str) -> list[Path]:
    """The memory repo stays."""
    changes = files.plan(_edits(host, None))
    made = _made(repo, host)
    files.apply(
        {path: None if str(path) in made and not (text or "").strip("{}\n") else text for path, text in changes.items()}
    )
    if host == dsh.HOST:
        with suppress(OSError):  # the user keeps other files there
            _plugin_folder().rmdir()
            _plugin_folder().parent.rmdir()
    repo.store.state.unset(f"installed {host}")
    return list(changes)


def host_checks(repo: MemoryRepo) -> list[Check]:
    return [run_check(host, partial(_check, repo, host)) for host in HOSTS if _is_installed(repo, host)]


def _made(repo: MemoryRepo, host: str) -> list[str]:
    """The files that weren't there before `install`. Only those go, once they are empty."""
    return list(json.loads(repo.store.state.get(f"installed {host}") or "[]"))


def _is_installed(repo: MemoryRepo, host: str) -> bool:
    with suppress(MemrepoError):
        return bool(files.plan(_edits(host, None)))
    return bool(repo.store.state.get(f"installed {host}"))


def _check(repo: MemoryRepo, host: str) -> str:
    if outdated := files.plan(_edits(host, repo.root)):
        raise InputError(
            f"{next(iter(outdated))} is set up for another release, Python or repo; run `memrepo install {host}`"
        )
    return "installed" + "; Codex runs the hooks once you trust them in /hooks" * (host == "codex")


def _edits(host: str, root: Path | None) -> files.Edits:
    if host != dsh.HOST:
        return command_hosts.edits(host, root)

    def copy(source: Path, _: str) -> str | None:
        return source.read_text(encoding="utf-8") if root else None

    # A copy, so that the plugin is still there to say so if this Python is removed.
    plugin = {_plugin_folder() / file.name: partial(copy, file) for file in (ASSETS / "hooks" / "dsh").iterdir()}
    patch = dsh.home() / "cordis.patch.yml"
    if not root:
        return {patch: patch_text.without_row, **plugin}
    config = {"python": sys.executable, **({"root": str(root)} if files.is_named(root) else {})}
    row = {"name": "./plugins/memrepo/index.mjs", "config": config}
    return {**plugin, patch: partial(patch_text.with_row, row=row)}


def _plugin_folder() -> Path:
    return dsh.home() / "plugins" / "memrepo"
