"""dsh-memory-layer's SQLite file. Its `chains` table is never read: purged text lingers there."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from memrepo.errors import InputError
from memrepo.importers.source import PERSONAL, Source, date_in, number, read_database, seconds_of
from memrepo.language.classify import memory_type
from memrepo.learn import stated
from memrepo.memory import RULE_TYPES, TYPES, Status, headline
from memrepo.rendering import yaml_value
from memrepo.sessions.lines import parse_arguments, text_at
from memrepo.store.state import Use
from memrepo.triggers import triggers_of

_STATUSES: dict[str, Status] = {"active": "active", "": "active", "deleted": "removed"}


def read_layer(path: Path) -> Source:
    source = Source()
    for place, row in enumerate(_rows(path / "biomemory.db" if path.is_dir() else path)):
        text, status = text_at(row, "text"), _STATUSES.get(text_at(row, "status").lower(), "retired")
        realm, origin = text_at(row, "realm"), text_at(row, "source_ref")
        notes = {name: stated.storable(headline(text_at(row, name), 500)) for name in ("pin_reason", "summary")}
        entities = parse_arguments(f'{{"all": {text_at(row, "entities") or "[]"}}}').get("all")
        source.add(
            text_at(row, "entry_id") or f"{place} {row.get('created_at')}",
            text,
            PERSONAL if realm in ("", "user") else realm.partition("project:")[2] or None,
            use=Use(number(row.get("hits")), seconds_of(row.get("last_used"))),
            type=_type(row),
            status=status,
            pinned=bool(row.get("pinned")),
            triggers=_real_triggers(text_at(row, "trigger")),
            keywords=[each for each in entities if isinstance(each, str)] if isinstance(entities, list) else [],
            date=date_in(row.get("created_at")),
            extra="\n".join(f"{name}: {yaml_value(value)}" for name, value in notes.items() if value),
            host="dsh",
            session=origin.partition("session:")[2],
            quote="" if origin.startswith("session:") else origin,
            reason={"removed": "deleted in its store", "retired": "archived in its store"}.get(status, ""),
        )
    return source


def _rows(path: Path) -> list[dict[str, Any]]:
    try:
        return read_database(path, "SELECT *, text FROM entries ORDER BY rowid")  # early releases lack other columns
    except InputError as error:
        raise InputError(f"{error}; give dsh-memory-layer's biomemory.db") from None


def _type(row: dict[str, Any]) -> str:
    """It knew only Chinese cues, so its `fact` says little."""
    if row.get("fragment_type") in ("preference", "decision") or row.get("kind") == "偏好":
        return "decision" if "decision" in f"{row.get('memory_class')} {row.get('fragment_type')}" else "preference"
    guess = memory_type(text_at(row, "text"))
    stored = text_at(row, "mtype")
    return stored if stored in TYPES and stored != "fact" else "fact" if guess in RULE_TYPES else guess


def _real_triggers(trigger: str) -> list[str]:
    """Not `file:3.12` or `err:never`."""
    kind, _, name = trigger[:100].partition(":")
    is_real = trigger in triggers_of(f"{name} {name.upper()}") or (kind == "tool" and name.isidentifier())
    return [trigger] if is_real else []
