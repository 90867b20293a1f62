"""What has gone wrong and not been put right. `status`, `doctor` and a session's start all tell of it."""

from __future__ import annotations

from typing import NamedTuple

from memrepo.learn.readings import failed_readings
from memrepo.memory import clip
from memrepo.rendering import fixed_text, inert
from memrepo.store.index import Index
from memrepo.store.state import State


class Failure(NamedTuple):
    what: str  # extract, consolidate, file, or the name of a background job
    subject: str
    error: str  # the cause, then the remedy


def failures(index: Index, state: State) -> list[Failure]:
    return [
        *(Failure("extract", reading.session, reading.error) for reading in failed_readings(state)),
        *(Failure(job, "", error) for job, error in state.failures().items()),
        *(Failure("file", path, f"{path}, {problem}") for path, problem in index.problems().items()),
    ]


def notice(index: Index, state: State, limit: int) -> str:
    """For a session's start, in at most `limit` characters. It names no file: that may be another project's."""
    found = failures(index, state)
    if not found:
        return ""
    first, frame = found[0], fixed_text("inject/notice.md")
    cause = "a memory's file can't be read" if first.what == "file" else f"{first.what} failed: {first.error}"
    more = f" ({len(found) - 1} more)" if len(found) > 1 else ""
    return frame.format(failure=clip(inert(cause), max(limit - len(frame) - len(more), 20)) + more)
