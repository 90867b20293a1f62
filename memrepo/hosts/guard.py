"""The catch-all at a host's entry points: whatever fails, the host goes on and the user can find out why."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from memrepo.api.base import Base
from memrepo.errors import MemrepoError
from memrepo.memory import headline
from memrepo.store.database import Busy


def cause_of(error: Exception) -> str:
    """An unexpected error's own text may quote a session, so only its kind and place are told."""
    if isinstance(error, MemrepoError):
        return headline(str(error), 400)
    import traceback

    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {place.name}, line {place.lineno}; run `memrepo doctor`"


def record_failure(repo: Base, job: str, error: Exception) -> None:
    if not isinstance(error, Busy):
        with suppress(Exception):  # the state may be the very thing that failed
            repo.store.state.set_failure(job, cause_of(error))


@contextmanager
def recording_failure(repo: Base, job: str) -> Iterator[None]:
    """`status` and the next session's start tell of a failure until the job works again."""
    try:
        yield
        repo.store.state.set_failure(job, "")
    except Exception as error:
        record_failure(repo, job, error)
