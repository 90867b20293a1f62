"""A memory's key, topic, triggers and keywords, in the form that is stored."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from memrepo.memory import Memory, headline
from memrepo.triggers import normal_trigger

_MAX_TRIGGERS, _MAX_KEYWORDS = 24, 12


def normal_key(key: str) -> str:
    return "-".join(key.lower().split())


def with_labels(memory: Memory, topic: str, triggers: Iterable[str], keywords: Iterable[str]) -> Memory:
    """Add what a model proposed, as far as it is valid."""
    valid = list(memory.triggers)
    for trigger in triggers:
        with suppress(ValueError):
            # A model's `tool:bash` would fire on nearly every step.
            if not (trigger := normal_trigger(trigger)).startswith("tool:") or trigger[5:] in memory.text.lower():
                valid.append(trigger)
    words = [*memory.keywords, *(headline(word, 40) for word in keywords if word)]
    return memory._replace(
        topic=headline(topic, 40).lower() or memory.topic,
        triggers=tuple(dict.fromkeys(valid))[: max(_MAX_TRIGGERS, len(memory.triggers))],
        keywords=tuple(dict.fromkeys(words))[: max(_MAX_KEYWORDS, len(memory.keywords))],
    )
