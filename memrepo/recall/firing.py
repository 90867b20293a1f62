"""Which memories a step's triggers bring back. A weak trigger needs a second sign."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from memrepo.language.patterns import words
from memrepo.memory import RULE_TYPES, Memory
from memrepo.recall import lookup
from memrepo.recall.lookup import Entry
from memrepo.recall.relevance import Wording
from memrepo.recall.session import Session
from memrepo.recall.signals import Signals
from memrepo.store.index import Index
from memrepo.triggers.derive import EVERYDAY
from memrepo.triggers.filenames import COMMON_FOLDERS
from memrepo.triggers.programs import SUBCOMMANDS

CROWD = 8  # a trigger that more memories share has one turn in a session
_FEW = 3  # a broad trigger that more memories share fires none of them by itself
_SIGN = 0.7  # of agreement in words
_READ_PER_GROUP = 10
_READ_IN_ALL = 24
_NEWLY_ADDED = 20

BROAD, COMMON, SPECIFIC = 1, 2, 4

_BROAD = EVERYDAY.union(
    (f"tool:{name}" for name in words("bash shell edit write read grep glob")),
    (f"file:{name}/" for name in words("src lib app apps packages test tests home usr bin tmp")),
    (f"file:*.{name}" for name in words("py js jsx ts tsx go rs java rb c cpp md json")),
    ("file:readme", "file:readme.md"),
    (f"cmd:git {name}" for name in words("status diff log show add branch")),
)
_COMMON = frozenset().union(
    (f"cmd:{program}" for program in SUBCOMMANDS),
    (f"file:{name}/" for name in COMMON_FOLDERS),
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
            "package.json pyproject.toml cargo.toml go.mod pom.xml __init__.py main.py main.go main.rs"
            " index.ts index.js index.tsx index.html utils.py node_modules/ .venv/ .venv .git .git/"
        )
    ),
)
_PLACES = {
    "prompt": "the prompt",
    "call": "this call",
    "edit": "this edit",
    "result": "the result",
    "": "a recent call",
}
_AGAINST = ("not ", "n't ", "never ", "instead of ", "rather than ", "avoid ", "no ", "不", "别", "禁止")


class Fired(NamedTuple):
    memory: Memory
    doc: int
    triggers: tuple[str, ...]  # those that showed, the most telling first
    support: int  # how many further signs agree
    reason: str


def weight(trigger: str) -> int:
    return BROAD if trigger in _BROAD else COMMON if trigger in _COMMON else SPECIFIC


class Firing:
    """One step's triggers, as one session sees them."""

    def __init__(self, index: Index, realms: Sequence[str], signals: Signals, session: Session, small: bool) -> None:
        self.index, self.realms, self.signals = index, realms, signals
        self.session, self.small = session, small
        self.shown = lookup.shown_triggers(index, signals)
        self.groups = lookup.groups(index, self.shown, realms) if self.shown else []
        self.sizes: Counter[str] = Counter()
        for group in self.groups:
            self.sizes[group.trigger] += group.size
        self.recent = {mark for call in session.calls for mark in call}

    def fired(self, added_after: int | None) -> list[Fired]:
        """Memories with a doc past `added_after` are new to the session, so recent calls fire them too."""
        new = [] if added_after is None else lookup.added_after(self.index, added_after, _NEWLY_ADDED)
        docs = dict.fromkeys(self._candidates() + new)
        entries = lookup.read(self.index, docs, self.realms) if docs else []
        return [fired for entry in entries if (fired := self.judge(entry, is_new=entry.doc in new))]

    def judge(self, entry: Entry, is_new: bool = False) -> Fired | None:
        memory = entry.memory
        now = [trigger for trigger in memory.triggers if trigger in self.shown]
        earlier = [t for t in memory.triggers if t not in now and self.session.mark(t) in self.recent]
        shown = sorted(now + earlier if is_new else now, key=lambda t: (-weight(t), self.sizes[t]))
        if not shown:
            return None
        best = shown[0]
        seconds = [t for t in now + earlier if weight(t) > BROAD and t not in best and best not in t]
        support = len(seconds) + int(self.wording.agreement(entry, aside=shown) / _SIGN)
        has_turn = is_new or memory.pinned or not self.session.has_spent(best)
        needed = 2 if weight(best) == BROAD else 1
        if not (support > 2 or (has_turn and (support >= needed or any(self._suffices(memory, t) for t in shown)))):
            return None
        place = _PLACES[self.shown.get(best, "")]
        return Fired(memory, entry.doc, tuple(shown), support, f"Its trigger {best} shows in {place}.")

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.index, self.signals.text)

    def _suffices(self, memory: Memory, trigger: str) -> bool:
        """Whether the trigger fires it with no second sign."""
        kind, _, name = trigger.partition(":")
        place, strength, text = self.shown.get(trigger), weight(trigger), memory.text.lower()
        chosen = not memory.quote and name not in text  # by a person, since neither the text nor a model gave it
        if strength == BROAD:
            if place == "prompt" or self.sizes[trigger] > _FEW:
                return memory.pinned and place != "prompt"
            is_all = self.small and all(weight(other) == BROAD for other in memory.triggers)
            is_ruled = place == "edit" and memory.type in (*RULE_TYPES, "workflow")
            return chosen or is_all or is_ruled or kind == "tool" or (kind == "cmd" and _warns_of(name, text))
        if self.small or chosen:
            return True
        if kind == "err":
            return strength == SPECIFIC or (self.sizes[trigger] == 1 and not _gives_message(name, text))
        if kind == "file":
            is_one_file = "*" not in name and not name.endswith("/")
            if place == "result":  # a traceback passes through many folders
                return is_one_file and strength == SPECIFIC
            is_alone = place == "call" and len(memory.triggers) == 1 and (is_one_file or self.signals.failed)
            return strength == SPECIFIC or place == "edit" or is_alone
        if place == "prompt" and " " not in name:  # to name a program is not to run it
            return False
        has_narrower = any(other.startswith(f"{trigger} ") for other in memory.triggers)
        return not has_narrower or strength == SPECIFIC or _warns_of(name, text)

    def _candidates(self) -> list[int]:
        """The rarest triggers first, and of each its rules and then its newest."""
        docs: dict[int, None] = {}
        for group in sorted(self.groups, key=lambda g: (self.sizes[g.trigger], g.type not in RULE_TYPES)):
            if (room := _READ_IN_ALL - len(docs)) > 0:
                docs.update(dict.fromkeys(lookup.newest(self.index, group, min(room, _READ_PER_GROUP))))
        for trigger, project in sorted({group[:2] for group in self.groups if self.sizes[group.trigger] > CROWD}):
            docs.update(dict.fromkeys(lookup.pinned(self.index, trigger, project)))
        return list(docs)


def _warns_of(program: str, text: str) -> bool:
    """Whether the text tells not to use it: `never npm`, `不要用 npm`."""
    before = (part[-20:].replace("，", ",").replace(";", ",").rpartition(",")[2] for part in text.split(program)[:-1])
    return any(word in clause for clause in before for word in _AGAINST)


def _gives_message(error: str, text: str) -> bool:
    """`KeyError: 'id'` is about that one message, not about any KeyError."""
    return text.partition(error)[2].lstrip("` ").startswith((":", "：", "'", '"', "(", "“"))
