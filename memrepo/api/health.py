"""How the repo is doing: `status` for the figures, `doctor` for what is broken and how to mend it."""

from __future__ import annotations

import os
import re
import sqlite3
import time
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from memrepo.api.base import Folder, operation
from memrepo.api.learn import Learning
from memrepo.config import load_settings
from memrepo.errors import MemrepoError, StoreError
from memrepo.memory import LIVE, STATUSES, TYPES, date_of
from memrepo.store.database import is_held
from memrepo.store.index import Index

_LAST_RUNS = 5
_QUICK_TO_SCAN = 20_000  # memories
_OLDEST_GIT = (2, 32)


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str  # for a failure: the cause, then the remedy


class Checking(Learning):
    @operation
    def status(self, cwd: Folder = None, *, edits: bool | None = None) -> dict[str, Any]:
        """The whole repo's figures.

        Finding uncommitted `edits` takes a look at every file, so a very large repo leaves it out unless asked.
        """
        from memrepo.api.failures import failures
        from memrepo.learn.budget import spent_today
        from memrepo.learn.readings import awaited, unread
        from memrepo.store import worktree

        store, settings = self.store, self.settings
        with store.read() as index:
            state = store.state
            counts = _counts(index)
            edits = sum(counts["by_status"].values()) <= _QUICK_TO_SCAN if edits is None else edits
            runs = state.db.execute("SELECT * FROM runs ORDER BY time DESC LIMIT ?", (_LAST_RUNS,)).fetchall()
            queued = unread(index, state, self._logs(()), settings.retry_limit)
            queued = awaited(state, queued, settings.max_session_age_days)
            return {
                "root": str(self.root),
                "head": index.head,
                "project": self._realms(index, cwd)[-1] or None,
                "model": (settings.model or "default") if settings.base_url else None,
                **counts,
                "backlog": {"sessions": len(queued), "pending": counts["by_status"]["pending"]},
                "learning": self.is_learning(),
                "last_runs": [
                    {"time": date_of(at), "phase": phase, "model": model, "outcome": outcome, "tokens": tokens}
                    for at, phase, model, outcome, tokens in runs
                ],
                "tokens": {
                    "today": state.tokens_since(time.mktime((*time.localtime()[:3], 0, 0, 0, 0, 0, -1))),
                    "total": state.tokens_since(0),
                    "background_today": spent_today(state),
                    "daily_budget": settings.daily_token_budget,
                },
                "failures": [failure._asdict() for failure in failures(index, state)],
                "uncommitted": (worktree.uncommitted(store) if index.head else []) if edits else None,
            }

    def is_learning(self) -> bool:
        """Whether any process is extracting or consolidating."""
        return is_held(self.store.learn_lock)

    def doctor(self) -> list[Check]:
        """Never raises. If a model is set, it is sent one tiny request."""
        checks: dict[str, Callable[[], str]] = {
            "git": self._check_git,
            "repo": self._check_repo,
            "index": self._check_index,
            "files": self._check_files,
            "model": self._check_model,
            "learning": self._check_learning,
        }
        return [run_check(name, check) for name, check in checks.items()]

    def _check_git(self) -> str:
        from memrepo.store.git import version

        found = version()
        if tuple(map(int, re.findall(r"\d+", found)[:2])) < _OLDEST_GIT:
            raise StoreError(f"{found} is too old; install git {'.'.join(map(str, _OLDEST_GIT))} or later")
        return found

    @operation
    def _check_repo(self) -> str:
        from memrepo.store import setup
        from memrepo.store.transaction import require_idle

        with self.store.read() as index:
            if not index.head:
                return f"none at {self.root} yet; the first write makes it"
        require_idle(self.store)
        try:
            self.store.git.run("fsck", "--connectivity-only", "--no-dangling")
        except StoreError:
            raise StoreError(f"git objects are damaged; `git fsck` in {self.root} names them") from None
        if not os.access(self.store.git.folder, os.W_OK):
            raise StoreError(f"{self.root} is read-only, so nothing can be learned; make it writable")
        if os.name != "nt" and self.root.stat().st_mode & 0o077:
            raise StoreError(f"other users can read {self.root}; run `chmod 700` on it")
        if setup.outdated_hooks(self.store):
            raise StoreError("its git hooks are missing or belong to another installation; run `memrepo init`")
        return str(self.root)

    @operation
    def _check_index(self) -> str:
        if sqlite3.sqlite_version_info < (3, 35):
            raise StoreError(f"this Python's SQLite, {sqlite3.sqlite_version}, is older than 3.35; use one from uv")
        with self.store.read() as index:
            healthy = index.db.execute("PRAGMA quick_check").fetchone()[0] == "ok"
        if not healthy:
            self.store.discard_damaged()
        with self.store.read() as index:
            entries = index.db.execute("SELECT count(*) FROM entries").fetchone()[0]
        return f"{entries:,} entries, in step with HEAD" + ("" if healthy else "; it was damaged, and is rebuilt")

    @operation
    def _check_files(self) -> str:
        from memrepo.store.edits import edit_problems

        with self.store.read() as index:
            problems = [f"{path}, {problem}" for path, problem in index.problems().items()]
            problems += edit_problems(self.store, index) if index.head else []
        if problems:
            raise StoreError(problems[0] + (f" ({len(problems) - 1} more)" if problems[1:] else ""))
        return "all can be read"

    @operation
    def _check_model(self) -> str:
        from memrepo.learn.model import configured_model, make_request

        settings = load_settings(self.root, with_key=True)
        if not (model := configured_model(settings)):
            return "none is set, so the host's model or the built-in rules do the work"
        request = make_request(settings, "extract", "Reply with an empty JSON object.", "{}")
        model(request._replace(max_tokens=16, deadline=min(request.deadline, 20)))
        return f"{request.model or 'the default model'} answers"

    @operation
    def _check_learning(self) -> str:
        from memrepo.api.failures import failures

        with self.store.read() as index:
            found = [failure for failure in failures(index, self.store.state) if failure.what != "file"]
        if found:
            more = f" ({len(found) - 1} more in `memrepo status`)" if found[1:] else ""
            raise StoreError(f"{found[0].what} failed: {found[0].error}{more}")
        return "no failures"


def run_check(name: str, check: Callable[[], str]) -> Check:
    try:
        return Check(name, True, check())
    except MemrepoError as error:
        return Check(name, False, str(error))


def _counts(index: Index) -> dict[str, Any]:
    """By status, all memories; by type and realm, the live ones."""
    by_status: Counter[str] = Counter(dict.fromkeys(STATUSES, 0))
    by_type: Counter[str] = Counter()
    by_realm: Counter[str] = Counter()
    triggered = inferred = 0
    for project, status, type, trust, _, has_trigger, n in index.db.execute("SELECT * FROM counts"):
        by_status[status] += n * (type in TYPES or status == "review")
        if status in LIVE:
            by_type[type] += n
            if type in TYPES:
                by_realm[project or "user"] += n
                triggered += n * has_trigger
                inferred += n * (trust == "inferred")
    live = by_realm.total()
    return {
        "memories": live,
        "by_status": dict(by_status),
        "by_type": dict(by_type),
        "by_realm": dict(by_realm),
        "inferred": inferred,
        "trigger_coverage": round(triggered / live, 3) if live else 0.0,
    }
