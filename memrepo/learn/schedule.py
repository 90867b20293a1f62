"""Which background work is due. Times are kept in local state, so they hold across processes and restarts."""

from __future__ import annotations

import time
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from memrepo.errors import LogError
from memrepo.learn import forget, readings
from memrepo.learn.budget import capped
from memrepo.learn.extract import extract
from memrepo.learn.runs import Job, Run
from memrepo.sessions.find import open_log
from memrepo.store.state import State

SOON = 60.0
_LONGEST_PAUSE = 1800.0
_AFTER_FAILED_CONSOLIDATION = 900.0
_COMPACT_EVERY, _SYNC_EVERY = 86400.0, 600.0


class Tended(NamedTuple):
    runs: list[Run]
    next_in: float | None  # seconds until more is due; None if nothing waits


def tend(job: Job, logs: Sequence[Path], ended: Collection[Path]) -> Tended:
    """Under the learner's lock."""
    state, settings = job.store.state, job.settings
    if job.model:
        job.model = capped(job.model, state, settings.daily_token_budget)
    extracted = _extract(job, logs, ended)
    consolidated = _consolidate(job)
    if not _wait(state, "compact", _COMPACT_EVERY):
        with job.store.write() as tx:
            forget.compact(tx, settings.max_unused_days)
        _mark(state, "compact")
    runs = extracted.runs + consolidated.runs
    if settings.background_sync and (any(run.commit for run in runs) or not _wait(state, "sync", _SYNC_EVERY)):
        from memrepo.learn.reconcile import sync_in_background

        sync_in_background(job.store)
        _mark(state, "sync")
    return Tended(runs, _soonest(extracted.next_in, consolidated.next_in))


def _extract(job: Job, logs: Sequence[Path], ended: Collection[Path]) -> Tended:
    state, settings = job.store.state, job.settings
    if pause := _wait(state, "failed extraction", _pause(state)):
        return Tended([], pause)
    with job.store.read() as index:
        unread = readings.unread(index, state, logs, settings.retry_limit)
    by_rules = [log for log in readings.read_by_rules(state, logs) if log not in unread] if job.model else []
    due: list[Path] = []
    next_in = None
    for group in (unread, by_rules):
        for log in readings.awaited(state, group, settings.max_session_age_days):
            # Rules cost nothing, so they need not wait for a session to end.
            idle = time.time() - log.stat().st_mtime
            if job.model and log not in ended and -1 < idle < settings.idle_debounce:
                next_in = _soonest(next_in, settings.idle_debounce - idle)
            elif job.model and len(due) == settings.sessions_per_run:
                next_in = _soonest(next_in, min(SOON, settings.idle_debounce))
            elif _is_worth_reading(job, log):
                due.append(log)
            else:
                readings.pass_over(state, log)
    runs = extract(job, [log for log in due if log not in by_rules])
    runs += extract(job, [log for log in due if log in by_rules], again=True)
    for run in runs:
        if run.outcome == "unreadable" and (reading := readings.reading_of(state, run.subject)):
            readings.pass_over(state, Path(reading.log))  # until the log changes
    if any(run.outcome == "failed" for run in runs):
        state.set("pause", str(min(_pause(state) * 2 or SOON, _LONGEST_PAUSE)))
        _mark(state, "failed extraction")
        return Tended(runs, _pause(state))
    if runs:
        state.set("pause", "0")
    return Tended(runs, next_in)


def _is_worth_reading(job: Job, log: Path) -> bool:
    """Not a subagent's, too old or tiny. One short sentence that states a rule is not tiny."""
    from memrepo.learn.rules.statements import find_statements

    settings, size = job.settings, 0
    oldest = time.time() - settings.max_session_age_days * 86400 if settings.max_session_age_days else 0
    try:
        transcript = open_log(log)
        for event in () if transcript.subagent else transcript.events():
            if event.time < oldest:
                continue
            size += len(event.text) * (event.kind == "user")
            if event.kind == "call" or size >= settings.min_session_chars:
                return True
            if event.kind == "user" and find_statements(event.text):
                return True
    except LogError:
        return True  # so that extraction reports it
    return False


def _consolidate(job: Job) -> Tended:
    state, cooldown = job.store.state, job.settings.consolidation_cooldown
    with job.store.read() as index:
        if not index.has_pending():
            return Tended([], None)
    after_failure = min(cooldown, _AFTER_FAILED_CONSOLIDATION)
    if job.model and (
        wait := _wait(state, "consolidation", after_failure if "consolidate" in state.failures() else cooldown)
    ):
        return Tended([], wait)
    from memrepo.learn.consolidate import consolidate

    runs = consolidate(job)
    if job.model:
        _mark(state, "consolidation")
    return Tended(runs, max(after_failure, SOON) if any(run.failed for run in runs) else None)


def _pause(state: State) -> float:
    return float(state.get("pause") or 0)


def _wait(state: State, name: str, interval: float) -> float:
    """Seconds until `interval` has passed since it last happened. A clock that was set back ends the wait."""
    passed = time.time() - float(state.get(f"last {name}") or 0)
    return interval - passed if 0 <= passed < interval else 0.0


def _mark(state: State, name: str) -> None:
    state.set(f"last {name}", str(time.time()))


def _soonest(*waits: float | None) -> float | None:
    return min((wait for wait in waits if wait is not None), default=None)
