"""What a session is given at its start."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Sequence
from contextlib import suppress

from memrepo.config import Settings
from memrepo.store.index import Index
from memrepo.store.views import Summary, summarize


def session_summary(index: Index, realms: Sequence[str], settings: Settings) -> Summary:
    """Kept until HEAD moves, so that most starts render nothing."""
    if not settings.inject_summary or not index.count(realms):
        return Summary("", [])
    name = json.dumps(["summary", index.head, realms, settings.max_summary_chars])
    if row := index.db.execute("SELECT value FROM derived WHERE name = ?", (name,)).fetchone():
        return Summary(*json.loads(row[0]))
    summary = summarize(index, realms, settings.max_summary_chars, "inject/summary.md")
    with suppress(sqlite3.OperationalError):  # a reader never waits for a writer
        index.db.execute("REPLACE INTO derived VALUES (?, ?)", (name, json.dumps(summary)))
    return summary
