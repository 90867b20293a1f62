"""Extraction: each session's new events become one commit, with a recap and pending memories."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from memrepo.errors import LogError, ModelBusy, ModelError, ModelUnavailable
from memrepo.learn import readings
from memrepo.learn.readings import Reading, log_name, stamp_of
from memrepo.learn.runs import RULES, Job, Run, record
from memrepo.memory import clean, headline
from memrepo.sessions.find import open_log
from memrepo.sessions.transcript import Transcript
from memrepo.store import history

_LARGE_LOG_BYTES = 50_000
_BUSY_SESSIONS = 3  # in a row, after which the others wait for the next run


def extract(job: Job, logs: Sequence[Path], *, again: bool = False) -> list[Run]:
    """Oldest session first. One that fails stays queued, and doesn't stop the others."""
    runs, sessions = [], []
    with job.store.read() as index:
        logs = readings.unread(index, job.store.state, logs, job.settings.retry_limit, again=again)
    for log in logs:
        try:
            stamp = stamp_of(log)
            sessions.append((open_log(log), stamp))
        except (LogError, OSError) as error:
            runs.append(Run("extract", name := log_name(log), "unreadable", headline(clean(str(error)), 400)))
            _finish(job, runs[-1], Reading(name, name, error=runs[-1].error))
    busy = 0
    for done, (transcript, stamp) in enumerate(sorted(sessions, key=lambda session: session[0].started), 1):
        run, failure = _extract_session(job, transcript, stamp, again)
        runs += [run] if run else []
        job.progress("extract", done, len(sessions))
        busy = busy + 1 if isinstance(failure, ModelBusy) else 0
        if isinstance(failure, ModelUnavailable) or busy == _BUSY_SESSIONS:
            break
    return runs


def _extract_session(job: Job, transcript: Transcript, stamp: str, again: bool) -> tuple[Run | None, Exception | None]:
    from memrepo.learn.findings import Findings

    session = headline(clean(transcript.id), 200)
    with job.store.read() as index:
        commits = history.extractions(index, session)
        undone = any(history.has_trailer(index, history.UNDOES, commit.id) for commit in commits)
        closed = undone or history.has_trailer(index, history.PURGED_SESSION, session)
        elsewhere = history.extracted_elsewhere(index, session)
    committed = max(
        (int(n) for commit in commits if (n := commit.trailers[history.READ_THROUGH]).isdecimal()), default=0
    )
    by_rules = bool(commits) and commits[0].trailers.get(history.MODEL) == RULES
    before = readings.reading_of(job.store.state, session) or Reading(session, by_rules=by_rules)
    rereading = again and before.by_rules and not closed
    after = 0 if rereading else before.resume_after(committed)

    run = Run("extract", session)
    findings = Findings(job, run, transcript, after, rereading=rereading)
    failure: Exception | None = None
    try:
        after = findings.through = max(after, _read_elsewhere(transcript, *elsewhere))
        # A reply that was cut off, or a context that was too small, may well work on half as much.
        findings.read(max(job.settings.max_transcript_chars >> min(before.failures, 3), 500))
    except (ModelError, LogError, OSError) as error:
        failure = error
    findings.commit()

    read_by_rules = not job.model and findings.through > after
    reading = Reading(
        session,
        log_name(transcript.path),
        stamp,
        through=max(findings.through, before.resume_after(committed)),
        committed=max(committed, findings.through) if run.commit else committed,
        by_rules=read_by_rules or (before.by_rules and not closed and (not rereading or bool(failure))),
    )
    if failure:
        reading = _failed(job, run, reading._replace(failures=0 if again else before.failures), failure)
    elif findings.through == 0 and int(stamp.split()[0]) > _LARGE_LOG_BYTES:
        run.outcome = "empty"
        run.error = f"{reading.log} is large but has no turn that memrepo can read; if it should, upgrade memrepo"
    elif findings.through == after:
        if not job.dry_run:
            readings.save(job.store.state, reading)
        return None, None
    _finish(job, run, reading)
    return run, failure


def _read_elsewhere(transcript: Transcript, time: float, row: float) -> int:
    """How far an imported store had read it. A migration renumbers rows, so time counts too, unless a clock was off."""
    time = time + 1 if transcript.started <= time else float("inf")
    events = takewhile(lambda event: event.row <= row and event.time < time, transcript.events() if row else ())
    return max((event.position for event in events), default=0)


def _failed(job: Job, run: Run, reading: Reading, error: Exception) -> Reading:
    counts = isinstance(error, ModelError) and not isinstance(error, ModelUnavailable)
    reading = reading._replace(failures=reading.failures + counts, error=headline(clean(str(error)), 400))
    run.outcome, run.error = "failed" if isinstance(error, ModelError) else "unreadable", reading.error
    if reading.is_parked(job.settings.retry_limit):
        run.outcome = "parked"
        run.error += f" (parked after {reading.failures} failures; `memrepo extract --again` retries it)"
    return reading


def _finish(job: Job, run: Run, reading: Reading) -> None:
    if not job.dry_run:
        readings.save(job.store.state, reading)
    record(job, run)
