"""The index's tables. The index is a cache of HEAD: any change to a schema rebuilds it."""

from __future__ import annotations

import json

from memrepo.memory import Memory

SCHEMA = """
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Every tracked file, and why it couldn't be read, if so.
CREATE TABLE files (path TEXT PRIMARY KEY, blob TEXT NOT NULL, problem TEXT) WITHOUT ROWID;
CREATE INDEX files_with_problems ON files (path) WHERE problem IS NOT NULL;

-- Every memory, recap and skill, in every status. A changed file gets a new, higher `doc`.
-- `tier` is its place in a summary (see store.views.tier); NULL if it is never injected.
CREATE TABLE entries (
    doc INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, id TEXT NOT NULL,
    project TEXT NOT NULL, status TEXT NOT NULL, type TEXT NOT NULL, trust TEXT NOT NULL,
    tier INTEGER, time REAL NOT NULL, session TEXT NOT NULL, position INTEGER NOT NULL,
    key TEXT NOT NULL, topic TEXT NOT NULL, triggered INTEGER NOT NULL, checksum INTEGER NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX entries_by_id ON entries (id);
CREATE INDEX entries_by_status ON entries (status, project, type);
CREATE INDEX entries_by_time ON entries (time, session, position, id, status, project, type);
CREATE INDEX entries_inferred ON entries (time) WHERE trust = 'inferred';
CREATE INDEX entries_by_tier ON entries (project, tier, time, position, id) WHERE tier IS NOT NULL;
CREATE INDEX entries_by_session ON entries (session, position) WHERE session != '';
CREATE INDEX entries_by_key ON entries (project, key) WHERE key != '';
CREATE INDEX entries_by_checksum ON entries (checksum);

-- The triggers of injectable memories only.
CREATE TABLE triggers (
    trigger TEXT, project TEXT, type TEXT, time REAL, doc INTEGER,
    PRIMARY KEY (trigger, project, type, time, doc)
) WITHOUT ROWID;

-- Kept in step with `entries`, so that counting never scans it.
CREATE TABLE counts (
    project TEXT, status TEXT, type TEXT, trust TEXT, topic TEXT, triggered INTEGER, n INTEGER NOT NULL,
    PRIMARY KEY (project, status, type, trust, topic, triggered)
) WITHOUT ROWID;

-- What identifies each project, as JSON.
CREATE TABLE projects (project TEXT PRIMARY KEY, identity TEXT NOT NULL) WITHOUT ROWID;

-- The use counts that each machine has folded into the repo.
CREATE TABLE usage (
    file TEXT, id TEXT, count INTEGER, last_used REAL, last_recalled REAL, PRIMARY KEY (file, id)
) WITHOUT ROWID;
CREATE INDEX usage_by_id ON usage (id);

-- HEAD's history, with a higher `seq` for a later commit, and the entries that each commit touched.
CREATE TABLE commits (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, time INTEGER NOT NULL,
    author TEXT NOT NULL, subject TEXT NOT NULL, operation TEXT NOT NULL
);
CREATE INDEX commits_by_time ON commits (time);
CREATE TABLE trailers (seq INTEGER, name TEXT, value TEXT, PRIMARY KEY (seq, name, value)) WITHOUT ROWID;
CREATE INDEX trailers_by_value ON trailers (name, value);
CREATE TABLE touches (
    lineage TEXT, seq INTEGER, project TEXT, status TEXT, arrived INTEGER,
    PRIMARY KEY (lineage, seq, project, status)
) WITHOUT ROWID;
CREATE INDEX touches_by_commit ON touches (seq, project);
CREATE TABLE tallies (seq INTEGER PRIMARY KEY, time INTEGER, learned INTEGER, retired INTEGER);

-- Realms whose committed views may be behind their memories.
CREATE TABLE stale_views (project TEXT PRIMARY KEY) WITHOUT ROWID;

-- Anything derived from one HEAD; emptied when HEAD moves.
CREATE TABLE derived (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
"""


def to_record(memory: Memory) -> str:
    return json.dumps(memory, ensure_ascii=False, separators=(",", ":"))


def from_record(record: str) -> Memory:
    return Memory._make(tuple(value) if type(value) is list else value for value in json.loads(record))
