"""Which memories a step's triggers bring back. A weak trigger needs a second sign."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from memrepo.language.patterns import words
from memrepo.memory import RULE_TYPES, Memory
from memrepo.recall import lookup
from memrepo.recall.relevance import Wording
from memrepo.recall.session import Session
from memrepo.recall.signals import Signals
from memrepo.store.index import Index
from memrepo.triggers.derive import EVERYDAY, triggers_of
from memrepo.triggers.filenames import COMMON_FOLDERS
from memrepo.triggers.programs import SUBCOMMANDS

CROWD = 8  # a trigger that more memories share has one turn in a session
_READ_PER_GROUP = 10
_READ_IN_ALL = 48
_NEWLY_ADDED = 20

BROAD, COMMON, SPECIFIC = 1, 2, 4

_BROAD = EVERYDAY.union(
    (f"tool:{name}" for name in words("bash shell edit write read grep glob")),
    (f"file:{name}/" for name in COMMON_FOLDERS),
    (f"cmd:git {name}" for name in words("status diff log show add branch")),
)
_COMMON = frozenset().union(
    (f"cmd:{program}" for program in SUBCOMMANDS),
    (
        f"err:{name}"
        for name in words(
            "typeerror valueerror keyerror attributeerror indexerror runtimeerror assertionerror importerror oserror"
            " modulenotfounderror syntaxerror nameerror referenceerror filenotfounderror timeouterror enoent eacces"
            " nullpointerexception illegalstateexception illegalargumentexception runtimeexception operationalerror"
            " deprecationwarning econnrefused connectionerror validationerror"
        )
    ),
    ("err:permission denied", "err:no such file", "err:command not found", "err:connection refused"),
    (
        f"file:{name}"
        for name in words(
            "package.json pyproject.toml cargo.toml go.mod pom.xml readme readme.md __init__.py main.py main.go main.rs"
            " index.ts index.js index.tsx index.html utils.py node_modules/ .venv/ .venv .git .git/"
        )
    ),
)
_PLACES = {"prompt": "the prompt", "call": "this call", "result": "the failure", "": "a recent call"}
_AGAINST = r"(?i)(?:\b(?:not|never|instead of|rather than|avoid|don't|no)\b|不要|别|禁止|不用|不能|而不是|不准)[^,.;，。；]{0,16}"


class Fired(NamedTuple):
    memory: Memory
    triggers: tuple[str, ...]  # those that showed, the most telling first
    support: int  # how many further signs agree
    reason: str


def weight(trigger: str) -> int:
    return BROAD if trigger in _BROAD else COMMON if trigger in _COMMON else SPECIFIC


class Firing:
    """One step's triggers, as one session sees them."""

    def __init__(self, index: Index, realms: Sequence[str], signals: Signals, session: Session, small: bool) -> None:
        self.index, self.realms, self.signals, self.session, self.small = (
            index,
            realms,
            signals,
            session,
            small,
        )
        self.shown = lookup.shown_triggers(index, signals)
        self.groups = lookup.groups(index, self.shown, realms) if self.shown else []
        self.sizes: Counter[str] = Counter()
        for group in self.groups:
            self.sizes[group.trigger] += group.size
        self.recent = {mark for call in session.calls for mark in call}

    def fired(self, added_after: int | None) -> list[Fired]:
        """Memories with a doc past `added_after` are new to the session, so recent calls fire them too."""
        judged = {memory.id: self.judge(memory) for memory in lookup.read(self.index, self._candidates())}
        if added_after is not None:
            for memory in self.index.select("doc > ? ORDER BY doc DESC LIMIT ?", added_after, _NEWLY_ADDED):
                if memory.injectable and memory.project in self.realms:
                    judged[memory.id] = self.judge(memory, is_new=True)
        return [fired for fired in judged.values() if fired]

    def judge(self, memory: Memory, is_new: bool = False) -> Fired | None:
        now = [trigger for trigger in memory.triggers if trigger in self.shown]
        earlier = [t for t in memory.triggers if t not in now and self.session.mark(t) in self.recent]
        shown = sorted(now + earlier if is_new else now, key=lambda t: (-weight(t), self.sizes[t]))
        if not shown:
            return None
        best = shown[0]
        seconds = [t for t in now + earlier if weight(t) > BROAD and t not in best and best not in t]
        agreeing = self._wording.shared_beyond(memory, shown)
        support = len(seconds) + agreeing
        has_turn = is_new or memory.pinned or not self.session.has_spent(best)
        if not (support > 1 or (has_turn and (support or any(self._suffices(memory, t) for t in shown)))):
            return None
        place = _PLACES[self.shown.get(best, "")]
        return Fired(memory, tuple(shown), support, f"Its trigger {best} shows in {place}.")

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self.index, self.signals.text)

    def _suffices(self, memory: Memory, trigger: str) -> bool:
        """Whether the trigger fires it with no second sign."""
        strength = weight(trigger)
        if trigger.startswith("file:") and self.shown.get(trigger) == "result":
            strength = min(strength, COMMON)  # a traceback passes through many files
        if strength == SPECIFIC or all(weight(other) <= strength for other in memory.triggers):
            return True
        is_bare = trigger.startswith("cmd:")
        if strength == COMMON and (memory.type in RULE_TYPES if is_bare else self.small):
            return True
        if is_bare and re.search(_AGAINST + re.escape(trigger[4:]), memory.text):
            return True
        return not memory.quote and trigger not in triggers_of(memory.text)  # a person chose it

    def _candidates(self) -> list[int]:
        """The rarest triggers first, and of each its rules and then its newest."""
        docs: dict[int, None] = {}
        for group in sorted(self.groups, key=lambda g: (self.sizes[g.trigger], g.type not in RULE_TYPES)):
            room = max(_READ_IN_ALL - len(docs), 1)
            docs.update(dict.fromkeys(lookup.newest(self.index, group, min(room, _READ_PER_GROUP))))
        for trigger, project in {group[:2] for group in self.groups if self.sizes[group.trigger] > CROWD}:
            docs.update(dict.fromkeys(lookup.pinned(self.index, trigger, project)))
        return list(docs)
