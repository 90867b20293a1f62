"""The thread that learns while a long-lived host runs, so that no hook waits for it."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from pathlib import Path

from memrepo.api import MemoryRepo
from memrepo.hosts.guard import recording_failure
from memrepo.learn.model import Model

_RECHECK = 1800.0
_AFTER_A_FAILURE = 300.0


class Background:
    """A transcript goes only to the host that it came from, so `model` is shown the logs in `folder` alone."""

    def __init__(self, repo: MemoryRepo, folder: Path, model: Model) -> None:
        self._repo, self._folder, self._model = repo, folder, model
        self._changed = threading.Condition()
        self._due = 0.0
        self._asked_for: list[Callable[[], object]] = []

    def start(self, delay: float) -> None:
        self._due = time.monotonic() + delay
        threading.Thread(target=self._work, daemon=True).start()

    def wake_in(self, seconds: float) -> None:
        with self._changed:
            self._due = min(self._due, time.monotonic() + seconds)
            self._changed.notify()

    def learn_now(self, phase: str = "run") -> None:
        """As by hand: with no debounce, cooldown or budget. `phase` is run, extract or consolidate."""

        def learn() -> None:
            model = None if self._repo.settings.base_url else self._model
            if phase != "consolidate" and self._folder.is_dir():
                self._repo.extract(self._folder, model=model)
            if phase != "extract":
                self._repo.consolidate(model=model)

        with self._changed:
            self._asked_for.append(learn)
            self._changed.notify()

    def _work(self) -> None:
        while True:
            with self._changed:
                while not self._asked_for and (wait := self._due - time.monotonic()) > 0:
                    self._changed.wait(wait)
                if not self._asked_for:
                    self._due = time.monotonic() + _RECHECK
                job = self._asked_for.pop(0) if self._asked_for else self._tend
            with recording_failure(self._repo, "learning"):
                job()
                continue
            self.wake_in(_AFTER_A_FAILURE)

    def _tend(self) -> None:
        logs = [self._folder] if self._folder.is_dir() else []
        if (next_in := self._repo.tend(logs, model=self._model).next_in) is not None:
            self.wake_in(max(next_in, 0.05))
