"""Learning from sessions: extraction, then consolidation."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from memrepo.api.base import Base, operation
from memrepo.config import load_settings
from memrepo.store.database import Busy, file_lock

if TYPE_CHECKING:
    from memrepo.learn.model import Model
    from memrepo.learn.runs import Job, Progress, Run
    from memrepo.learn.schedule import Tended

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
            if not index.has_pending():
                self.store.state.set_failure("consolidate", "")
                return []
        from memrepo.learn.consolidate import consolidate

        with self._job(dry_run, model, progress) as job:
            return consolidate(job)

    @operation
    def tend(
        self, paths: Paths | None = None, *, ended: Paths = (), model: Model | None = None, wait: bool = False
    ) -> Tended:
        """Do the background work that is due, within its limits. `model` is one that a host lends.

        `ended` are logs that need not sit idle first. If another process is learning, this does nothing, or `wait`s.
        """
        from memrepo.learn import schedule

        if not self.settings.enabled:
            return schedule.Tended([], None)
        finished = self._logs(ended) if ended else []
        logs = list(dict.fromkeys([*finished, *(self._logs(paths or ()) if paths or paths is None else [])]))
        if logs and not self.store.exists:
            with self.store.write():
                pass
        try:
            with self._job(False, self.unless_configured(model), None, _TURN_SECONDS * wait) as job:
                return schedule.tend(job, logs, finished) if self.store.exists else schedule.Tended([], None)
        except Busy:
            return schedule.Tended([], schedule.SOON)

    def unless_configured(self, lent: Model | None) -> Model | None:
        """A configured model wins over a lent one."""
        return None if self.settings.base_url else lent

    def _logs(self, paths: Paths) -> list[Path]:
        from memrepo.sessions.find import default_log_folders, find_logs

        named = [paths] if isinstance(paths, str | os.PathLike) else paths
        given = [Path(os.path.abspath(os.path.expanduser(path))) for path in named]  # noqa: PTH100, PTH111
        return find_logs(given or default_log_folders(["dsh", *self.store.state.named("installed")]))

    @contextmanager
    def _job(
        self, dry_run: bool, model: Model | None, progress: Progress | None, wait: float = _TURN_SECONDS
    ) -> Iterator[Job]:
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
        with file_lock(self.store.learn_lock, wait):
            yield job
