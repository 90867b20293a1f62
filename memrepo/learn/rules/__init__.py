"""Extraction with no model: what the human states, and what made a failed command pass."""

from collections.abc import Sequence

from memrepo.language.prose import is_chinese, own_words
from memrepo.learn.proposal import Proposal
from memrepo.learn.rules.fixes import find_fixes
from memrepo.learn.rules.statements import standing_statements
from memrepo.sessions.transcript import Event


def propose(events: Sequence[Event]) -> list[Proposal]:
    """Memories worth keeping from these events, in the order of their evidence."""
    messages = [event for event in events if event.kind == "user"]
    chinese = sum(is_chinese(own_words(message.text)) for message in messages) * 2 >= max(len(messages), 1)
    return sorted(
        [*standing_statements(events), *find_fixes(events, chinese=chinese)], key=lambda found: found.position
    )
