"""A memory that somebody typed: checked, redacted and labelled like one that was extracted."""

from __future__ import annotations

import time
from collections.abc import Sequence

from memrepo.errors import InputError
from memrepo.language.classify import memory_type, topic_of
from memrepo.language.compare import contradicts, implied_key, overlap, replaces, same_claim
from memrepo.language.dates import unanchored_date
from memrepo.learn.labels import normal_key
from memrepo.memory import LIVE, MAX_TEXT_CHARS, TRUST_RANK, TYPES, Memory, clean, date_of, headline
from memrepo.recall.search import Filters, rank
from memrepo.redaction import REDACTED, redact
from memrepo.store.index import Index
from memrepo.store.versions import is_restatement
from memrepo.triggers import normal_trigger, triggers_of

_LABEL_CHARS, _MAX_LABELS = 200, 200
_COMPARED_CHARS, _COMPARED, _RIVALS = 1000, 3, 10
_NEAR = 0.8
_AT_ONCE = 60


def storable(text: str) -> str:
    if len(text) > MAX_TEXT_CHARS:
        raise InputError(f"the text is over {MAX_TEXT_CHARS:,} characters; split it into several memories")
    return redact(clean(text)) if text else ""


def new_memory(
    text: str, type: str | None, key: str, topic: str, triggers: Sequence[str], keywords: Sequence[str]
) -> Memory:
    """With no id yet."""
    stored = checked_text(text)
    return Memory(
        "",
        stored,
        type or memory_type(stored),
        key=normal_key(label("key", key)),
        topic=label("topic", topic).lower() or topic_of(stored),
        triggers=_union(checked_triggers(triggers), triggers_of(stored)),
        keywords=labels("keyword", keywords),
    )


def edited(
    memory: Memory, text: str | None, key: str | None, topic: str | None, triggers: Sequence[str] | None
) -> Memory:
    if text is not None and (stored := checked_text(text)) != memory.text:
        implied = triggers_of(memory.text)
        chosen = [trigger for trigger in memory.triggers if trigger not in implied]
        memory = memory._replace(
            text=stored,
            date=date_of(time.time()) if is_restatement(memory, stored) else memory.date,
            triggers=_union(chosen, triggers_of(stored)) if memory.type in TYPES else memory.triggers,
            key=implied_key(stored) if memory.key and memory.key == implied_key(memory.text) else memory.key,
        )
    return memory._replace(
        key=memory.key if key is None else normal_key(label("key", key)),
        topic=memory.topic if topic is None else label("topic", topic).lower(),
        triggers=memory.triggers if triggers is None else checked_triggers(triggers),
    )


def near_duplicates(index: Index, memory: Memory) -> list[Memory]:
    """The live memories of its realm that it rewords or replaces. One that it supersedes by key doesn't count."""
    text, near = memory.text[:_COMPARED_CHARS], []
    for match in rank(index.db, text, Filters((memory.project,), LIVE, TYPES), _COMPARED):
        other = match.memory.text[:_COMPARED_CHARS]
        if memory.key and memory.key == match.memory.key:
            continue
        if same_claim(text, other) or replaces(text, other) or min(overlap(text, other), overlap(other, text)) >= _NEAR:
            near.append(match.memory)
    return near


def after(memory: Memory, others: Sequence[Memory]) -> Memory:
    """Dates are in whole seconds, so a statement that follows another at once would tie with it."""
    ties = [other.time + 1 for other in others if 0 <= other.time - memory.time < _AT_ONCE]
    return memory._replace(date=date_of(max(ties))) if ties else memory


def repeated(index: Index, known: Memory, again: Memory) -> Memory:
    """Said again, it may be vouched for, pinned or labelled, or overrule what was said in between."""
    implied = triggers_of(again.text)
    memory = known._replace(
        pinned=known.pinned or again.pinned,
        key=again.key or known.key,
        triggers=_union(known.triggers, [trigger for trigger in again.triggers if trigger not in implied]),
    )
    if TRUST_RANK[again.trust] < TRUST_RANK[known.trust]:
        return memory
    similar = rank(index.db, again.text[:_COMPARED_CHARS], Filters((again.project,), LIVE, TYPES), _RIVALS)
    later = (match.memory for match in similar if match.memory.order >= known.order)
    if rivals := [other for other in later if contradicts(again.text, other.text) or replaces(again.text, other.text)]:
        memory = memory._replace(date=after(again, rivals).date)
    return memory if (memory, known.trust) == (known, "imported") else memory._replace(trust=again.trust)


def checked_text(text: str) -> str:
    if not (stored := storable(text)):
        raise InputError("the text is empty; say what to remember")
    return stored


def checked_triggers(triggers: Sequence[str]) -> tuple[str, ...]:
    try:
        return _union([normal_trigger(trigger) for trigger in labels("trigger", triggers)])
    except ValueError as error:
        raise InputError(str(error)) from None


def label(name: str, value: str) -> str:
    if len(value) > _LABEL_CHARS:
        raise InputError(f"a {name} is over {_LABEL_CHARS} characters; shorten it")
    return headline(storable(value), _LABEL_CHARS) if value else ""


def labels(name: str, values: Sequence[str]) -> tuple[str, ...]:
    values = [values] if isinstance(values, str) else values
    if len(values) > _MAX_LABELS:
        raise InputError(f"there are over {_MAX_LABELS} {name}s; keep the ones that matter")
    return _union([stored for value in values if (stored := label(name, value))])


def _union(*groups: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for group in groups for item in group))


def warnings_for(given: str, stored: str) -> list[str]:
    warnings = []
    if stored.count(REDACTED) > given.count(REDACTED):
        warnings.append(f"it held a secret, which was stored as {REDACTED}")
    if phrase := unanchored_date(stored):
        warnings.append(f"{phrase!r} is a relative date, which will mislead later; add the date with `memrepo edit`")
    return warnings
