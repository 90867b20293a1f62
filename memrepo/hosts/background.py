"""Threads that learn while a long-lived host runs, so that no hook or page waits for it."""

from __future__ import annotations

import threading
import time
from pathlib import Path

from memrepo.api.repo import MemoryRepo
from memrepo.hosts.guard import recording_failure
from memrepo.learn.model import Model

_RECHECK = 1800.0
_AFTER_A_FAILURE = 300.0


class Background:
    """A transcript goes only to the host that it came from, so `model` is shown the logs in `folder` alone."""

    def __init__(self, repo: MemoryRepo, folder: Path | None = None, model: Model | None = None) -> None:
        self._repo, self._folder, self._model = repo, folder, model
        self._changed = threading.Condition()
        self._due = 0.0
        self._asked_for = threading.Lock()

    def start(self, delay: float) -> None:
        """The scheduler."""
        self._due = time.monotonic() + delay
        threading.Thread(target=self._tend, daemon=True).start()

    def wake_in(self, seconds: float) -> None:
        with self._changed:
            self._due = min(self._due, time.monotonic() + seconds)
            self._changed.notify()

    def learn_now(self, phase: str = "run") -> None:
        """As by hand: with no debounce, cooldown or budget. `phase` is run, extract or consolidate."""
        if self._asked_for.acquire(blocking=False):
            threading.Thread(target=self._learn, args=(phase,), daemon=True).start()

    @property
    def is_learning(self) -> bool:
        """Here, or in any other process."""
        return self._asked_for.locked() or self._repo.is_learning()

    def _learn(self, phase: str) -> None:
        with recording_failure(self._repo, "learning"):
            model = self._repo.unless_configured(self._model)
            if phase != "consolidate" and (not self._folder or self._folder.is_dir()):
                self._repo.extract(self._folder or (), model=model)
            if phase != "extract":
                self._repo.consolidate(model=model)
        self._asked_for.release()

    def _tend(self) -> None:
        while True:
            with self._changed:
                while (wait := self._due - time.monotonic()) > 0:
                    self._changed.wait(wait)
                self._due = time.monotonic() + _RECHECK
            next_in: float | None = _AFTER_A_FAILURE
            with recording_failure(self._repo, "learning"):
                logs = [self._folder] if self._folder and self._folder.is_dir() else []
                next_in = self._repo.tend(logs, model=self._model).next_in
            if next_in is not None:
                self.wake_in(max(next_in, 0.05))
