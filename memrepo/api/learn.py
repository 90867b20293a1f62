"""Learning from sessions: extraction, then consolidation."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from memrepo.api.base import Base, operation
from memrepo.config import load_settings
from memrepo.store.database import file_lock

if TYPE_CHECKING:
    from memrepo.learn.model import Model
    from memrepo.learn.runs import Job, Progress, Run

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

_TURN_SECONDS = 3600


class Learning(Base):
    """`paths` are logs or folders of logs; with none, the hosts' own. `model` stands in for the configured one."""

    def run(
        self,
        paths: Paths = (),
        *,
        dry_run: bool = False,
        again: bool = False,
        model: Model | None = None,
        progress: Progress | None = None,
    ) -> list[Run]:
        """Extract, then consolidate."""
        runs = self.extract(paths, dry_run=dry_run, again=again, model=model, progress=progress)
        return runs + self.consolidate(dry_run=dry_run, model=model, progress=progress)

    @operation
    def extract(
        self,
        paths: Paths = (),
        *,
        dry_run: bool = False,
        again: bool = False,
        model: Model | None = None,
        progress: Progress | None = None,
    ) -> list[Run]:
        """One run for each session that had something new. `again` rereads those that rules read, or were parked."""
        from memrepo.learn.extract import extract

        logs = self._logs(paths)
        if logs and not dry_run and not self.store.exists:
            with self.store.write():  # a session with nothing to keep must be marked too
                pass
        with self._job(dry_run, model, progress) as job:
            return extract(job, logs, again=again)

    @operation
    def consolidate(
        self, *, dry_run: bool = False, model: Model | None = None, progress: Progress | None = None
    ) -> list[Run]:
        """One run for each batch of pending memories."""
        with self.store.read() as index:
            if not index.db.execute("SELECT 1 FROM entries WHERE status = 'pending'").fetchone():
                self.store.state.set_failure("consolidate", "")
                return []
        from memrepo.learn.consolidate import consolidate

        with self._job(dry_run, model, progress) as job:
            return consolidate(job)

    def _logs(self, paths: Paths) -> list[Path]:
        from memrepo.sessions import default_log_folders, find_logs

        named = [paths] if isinstance(paths, str | os.PathLike) else paths
        return find_logs([Path(os.path.abspath(os.path.expanduser(p))) for p in named] or default_log_folders())  # noqa: PTH100, PTH111

    @contextmanager
    def _job(self, dry_run: bool, model: Model | None, progress: Progress | None) -> Iterator[Job]:
        """One learner at a time, so that no session is read or paid for twice."""
        from memrepo.learn.model import configured_model
        from memrepo.learn.runs import Job

        settings = load_settings(self.root, with_key=True)
        job = Job(self.store, settings, model or configured_model(settings), dry_run)
        job.progress = progress or job.progress
        with self.store.read():  # refuses a root that isn't ours, and sets a fresh clone up
            pass
        if dry_run or not self.store.exists:
            yield job
            return
        with file_lock(self.store.learn_lock, _TURN_SECONDS):
            yield job
