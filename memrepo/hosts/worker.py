"""The one detached process that learns for hosts whose hooks are commands. It exits when its queue is empty."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from pathlib import Path

from memrepo.api.base import Base
from memrepo.store.database import atomic, file_lock, is_held
from memrepo.store.git import NO_WINDOW

_QUEUED, _SUMMONED = "queued", "worker summoned"
_STARTS_WITHIN = 10.0


def summon(repo: Base, host: str, log: str = "", *, has_ended: bool = False) -> None:
    """Queue the host's logs, and start a worker unless one is running or starting."""
    repo.store.reserve()
    state = repo.store.state
    with atomic(state.db):
        name = f"{_QUEUED} {host} {log}"
        state.set(name, "ended" if has_ended else state.get(name))
        if is_held(_lock(repo)) or 0 <= time.time() - float(state.get(_SUMMONED) or 0) < _STARTS_WITHIN:
            return
        state.set(_SUMMONED, str(time.time()))
    subprocess.Popen(
        [sys.executable, "-P", "-m", "memrepo", "hook", "--work", "--root", str(repo.root)],
        cwd=repo.root,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=NO_WINDOW and NO_WINDOW | 0x200,  # with CREATE_NEW_PROCESS_GROUP, so that Ctrl+C spares it
    )


def work(root: str | None) -> None:
    from memrepo.api.repo import MemoryRepo
    from memrepo.hosts.guard import recording_failure
    from memrepo.sessions.find import default_log_folders

    repo = MemoryRepo(root)
    if sys.platform != "win32":
        os.nice(10)
    # What is queued while the lock is being let go is seen by the next turn of this loop.
    while repo.store.state.get(_SUMMONED) or repo.store.state.named(_QUEUED):
        with file_lock(_lock(repo), 1):
            state = repo.store.state
            with atomic(state.db):
                queue = state.named(_QUEUED)
                for name in (_SUMMONED, *(f"{_QUEUED} {entry}" for entry in queue)):
                    state.unset(name)
            with recording_failure(repo, "learning"):
                named = {Path(log): how for entry, how in queue.items() if (log := entry.partition(" ")[2])}
                logs = [log for log in named if log.is_file()]
                folders = default_log_folders([entry.partition(" ")[0] for entry in queue])
                repo.tend([*logs, *folders], ended=[log for log in logs if named[log]], wait=True)


def _lock(repo: Base) -> Path:
    return repo.store.local / "worker.lock"
