"""Recall: the memories that one step of a session should be shown."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from memrepo.config import Settings
from memrepo.memory import RULE_TYPES, TYPES, Memory
from memrepo.recall import block, lookup
from memrepo.recall.actions import about_actions
from memrepo.recall.block import ORDER, Hit, Room
from memrepo.recall.firing import CROWD, Fired, Firing
from memrepo.recall.matches import Match, failure_matches, prompt_matches
from memrepo.recall.session import Session, opened, session_compacted, start_session
from memrepo.recall.signals import Signals, Step, signals_of
from memrepo.recall.summary import session_summary
from memrepo.store.index import Index
from memrepo.store.state import State
from memrepo.store.views import PINNED, RULE

__all__ = ["Hit", "Recall", "Step", "explain", "recall", "session_compacted", "start_session"]

SMALL_REPO = 20  # live memories
_CHAIN_TYPES = ("workflow", "error")
_CHAIN_AFTER = 3
_RULES_READ = 200
_RETRACTED_AT_ONCE = 50
_SUCCESSIONS = 5
_UNPROMPTED = ("rule", "cold-start", "update")  # channels whose hits are no sign that a memory still matters


class Recall(NamedTuple):
    text: str
    hits: tuple[Hit, ...] = ()
    retracted: tuple[str, ...] = ()


class _Chain(NamedTuple):
    trigger: str = ""
    members: Sequence[Fired] = ()
    unread: int = 0  # further members, which weren't looked at


def recall(
    index: Index, state: State, settings: Settings, realms: Sequence[str], step: Step, session: str | None
) -> Recall:
    """With no session it is the preview: a session that has been given nothing yet, and nothing is recorded."""
    if session is None:
        return _preview(index, settings, realms, step).choose()
    reading = _read(index, settings, realms, step)  # the slow part, before other hooks have to wait
    with opened(state, session) as record:
        result = _Turn(index, settings, realms, step, record, reading).choose()
        state.record_recall(hit.memory.id for hit in result.hits if hit.channel not in _UNPROMPTED)
    return result


def explain(
    index: Index, state: State, settings: Settings, realms: Sequence[str], memory: Memory, step: Step
) -> tuple[bool, str]:
    """Whether a new session here would be given the memory, at its start or at this step, and why."""
    if obstacle := _obstacle(memory, realms):
        return False, obstacle
    turn = _preview(index, settings, realms, step)
    turn.session.summary = session_summary(index, realms, settings).ids
    in_summary = memory.id in turn.session.summary
    start = "It is in the summary that a session starts with."
    if hit := next((hit for hit in turn.choose().hits if hit.memory.id == memory.id), None):
        return True, f"{hit.reason} {start}" if in_summary else hit.reason
    if not in_summary:
        start = "It is not in the summary." if settings.inject_summary else "The summary is switched off."
    return in_summary, f"{start} {turn.why_not(memory)}"


def _obstacle(memory: Memory, realms: Sequence[str]) -> str:
    if memory.status == "review":
        return "It waits for your approval in `memrepo review`."
    if not memory.live:
        return f"It is {memory.status}; `memrepo restore {memory.id}` brings it back."
    if memory.type not in TYPES:
        return f"A {memory.type} is found by search, and never recalled."
    if not memory.injectable:
        return "It is only inferred, so it is searchable but not injected until you confirm it."
    return "" if memory.project in realms else f"It belongs to another project, {memory.project}."


def _preview(index: Index, settings: Settings, realms: Sequence[str], step: Step) -> "_Turn":
    return _Turn(index, settings, realms, step, Session(), _read(index, settings, realms, step))


def _read(index: Index, settings: Settings, realms: Sequence[str], step: Step) -> tuple[Signals, list[Match]]:
    """What the step shows, and the memories that its prompt matches."""
    signals = signals_of(step if settings.recall_prompts else step._replace(prompt=""))
    return signals, prompt_matches(index, realms, signals.prompt) if signals.prompt.strip() else []


def _stands_apart(hit: Hit, chain: _Chain) -> bool:
    return hit.channel != "trigger" or chain.trigger not in hit.memory.triggers


class _Turn:
    def __init__(
        self,
        index: Index,
        settings: Settings,
        realms: Sequence[str],
        step: Step,
        session: Session,
        reading: tuple[Signals, list[Match]],
    ) -> None:
        self.index, self.settings, self.realms = index, settings, realms
        self.step, self.session = step, session
        self.signals, self.matches = reading
        self.small = index.count(realms) <= SMALL_REPO
        self.added_after = session.newest if session.head not in ("", index.head) else None
        session.follow(index)
        self.firing = Firing(index, realms, self.signals, session, self.small)

    def choose(self) -> Recall:
        room = Room(self.settings.recall_max, self.settings.recall_chars - block.frame_chars())
        retracted = self._retract(room)
        updates = room.take(self._successors(retracted), room.count // 2, room.chars // 2)
        chain, direct = self._direct()
        chained, rest, left_out = self._fit(room, chain, direct)
        rules = self._rules(room)
        if not (updates or rules or chain.members or direct):
            rest = self._cold_start(room)
        lines = [block.retraction(retracted)] if retracted else []
        lines += room.lines_of(updates)
        if chained:
            lines += [block.chain_heading(chain.trigger), *room.lines_of(chained)]
            lines += [block.pointer(left_out)] if left_out else []
        lines += room.lines_of(rest + rules)
        hits = (*updates, *chained, *rest, *rules)
        self._record(hits)
        return Recall(block.framed(lines), hits, retracted)

    def why_not(self, memory: Memory) -> str:
        settings = self.settings
        if not (settings.recall_max and settings.recall_chars):
            return "Recall is switched off: recall_max or recall_chars is 0."
        if memory.triggers and not settings.recall_triggers:
            return "Recall by trigger is switched off (recall_triggers)."
        entries = lookup.read(self.index, lookup.docs_at(self.index, [memory.path]), self.realms)
        self.session.spent = []
        if any(map(self.firing.judge, entries)) or any(m.strong and m.memory == memory for m in self.matches):
            return "It matches this step, but other memories crowd it out."
        if weak := [trigger for trigger in memory.triggers if trigger in self.firing.shown]:
            return f"Only {', '.join(weak)} shows here, which says too little by itself."
        waits = [*memory.triggers, *(["a prompt that closely matches it"] if settings.recall_prompts else [])]
        if not waits:
            return "It has no trigger, and recall by prompt is switched off (recall_prompts)."
        return f"Recall waits for {' or '.join(waits)}."

    def _retract(self, room: Room) -> tuple[str, ...]:
        """Even a budget too small for one doesn't hold a retraction back."""
        ids = self.session.owed[:_RETRACTED_AT_ONCE]
        while len(ids) > 1 and len(block.retraction(ids)) >= room.chars:
            ids.pop()
        room.chars -= len(block.retraction(ids)) + 1 if ids else 0
        del self.session.owed[: len(ids)]
        return tuple(ids)

    def _successors(self, retracted: Sequence[str]) -> list[Hit]:
        """What now stands in their place. Without it, a rule that was only reworded would look withdrawn."""
        hits = {}
        for id in retracted:
            memory = self.index.find(id)
            for _ in range(_SUCCESSIONS):
                if memory and memory.status == "retired":
                    memory = self.index.find(memory.replaced_by)
            if memory and not _obstacle(memory, self.realms) and memory.id not in self.session.held:
                hits[memory.id] = Hit(memory, "update", f"It takes the place of what the session was given as {id}.")
        return list(hits.values())

    def _direct(self) -> tuple[_Chain, list[Hit]]:
        """The chain, and the other hits by trigger or by their words, the best supported first."""
        if not (self.settings.recall_max and self.settings.recall_chars):
            return _Chain(), []
        by_triggers = self.settings.recall_triggers
        fired = self.firing.fired(self.added_after) if by_triggers else []
        fired.sort(key=lambda f: (-f.support, ORDER.index(f.memory.type), -f.memory.time, -f.memory.position, -f.doc))
        chain = self._chain(fired)
        worded = [Hit(match.memory, "prompt", match.reason) for match in self.matches if match.strong]
        if by_triggers and self.signals.failed:
            matches = failure_matches(self.index, self.realms, self.firing.wording)
            worded += [Hit(match.memory, "failure", match.reason) for match in matches]
        triggered = {f.memory.id: Hit(f.memory, "trigger", f.reason) for f in fired}
        hits = {hit.memory.id: hit for hit in worded} | triggered
        for memory, command in about_actions(self.index, self.realms, self.signals.names) if by_triggers else ():
            hits.setdefault(memory.id, Hit(memory, "action", f"It speaks of what `{command}` does."))
        for id in (*self.session.recalled, *(f.memory.id for f in chain.members)):
            hits.pop(id, None)
        return chain, list(hits.values())

    def _chain(self, fired: list[Fired]) -> _Chain:
        links = [f for f in fired if f.memory.type in _CHAIN_TYPES]
        sizes = Counter((trigger, f.memory.project) for f in links for trigger in f.triggers)
        for (trigger, project), size in sizes.items():
            members = [
                f
                for f in links
                if trigger in f.triggers and f.memory.project == project and f.memory.id not in self.session.recalled
            ]
            if size > _CHAIN_AFTER and members:
                groups = [g for g in self.firing.groups if g[:2] == (trigger, project) and g.type in _CHAIN_TYPES]
                return _Chain(trigger, members, max(sum(group.size for group in groups) - size, 0))
        return _Chain()

    def _fit(self, room: Room, chain: _Chain, direct: list[Hit]) -> tuple[list[Hit], list[Hit], str]:
        """Pins and rules have first call on half of the room, then what the step shows apart from the chain."""
        reason = f"It is part of how it went last time with {chain.trigger}."
        when = {f.memory.id: (*f.memory.order, f.doc) for f in chain.members}
        members = sorted(chain.members, key=lambda f: (f.support, when[f.memory.id]), reverse=True)
        links = [Hit(f.memory, "chain", reason) for f in members]
        if links:
            room.chars -= len(block.chain_heading(chain.trigger)) + len(block.pointer("1000+")) + 2
        binding = [hit for hit in links + direct if hit.memory.pinned]
        binding += [hit for hit in direct if hit.memory.type in RULE_TYPES and not hit.memory.pinned]
        if links:
            binding += [hit for hit in direct if hit not in binding and _stands_apart(hit, chain)]
        is_crowded = links or len(direct) > len(binding)
        taken = room.take(binding, room.count // 2, room.chars // 2) if is_crowded else []
        taken += room.take(links + direct, room.count, room.chars)
        chained = sorted((hit for hit in taken if hit.channel == "chain"), key=lambda hit: when[hit.memory.id])
        rest = sorted((hit for hit in taken if hit.channel != "chain"), key=lambda h: ORDER.index(h.memory.type))
        left_out = len(links) - len(chained) + chain.unread
        is_capped = any(g.trigger == chain.trigger and g.size == lookup.COUNTED for g in self.firing.groups)
        return chained, rest, f"{left_out}{'+' * is_capped}" if left_out else ""

    def _rules(self, room: Room) -> list[Hit]:
        """Preferences and decisions that no trigger will ever bring back."""
        settings, session = self.settings, self.session
        if self.step.is_call or not settings.rule_channel_max:
            return []
        hits = {match.memory.id: Hit(match.memory, "rule", match.reason) for match in self.matches}
        unasked = (self.small or not self.step.prompt.strip()) and not session.has_spent("rules")
        for memory in self._standing_rules() if unasked else ():
            hits.setdefault(memory.id, Hit(memory, "rule", "It is a rule that the session wasn't given."))
        given = {*session.summary, *session.recalled}
        rules = [
            hit
            for id, hit in hits.items()
            if id not in given and hit.memory.type in RULE_TYPES and not hit.memory.triggers
        ]
        taken = room.take_beside(rules, settings.rule_channel_max, settings.rule_channel_chars)
        if unasked and len(taken) < len(rules):
            session.spend(["rules"])
        return taken

    def _standing_rules(self) -> list[Memory]:
        clause = "project = ? AND tier = ? AND NOT triggered ORDER BY time DESC, position DESC, id DESC LIMIT ?"
        return [
            memory
            for tier in (PINNED, RULE)
            for realm in self.realms
            for memory in self.index.select(clause, realm, tier, _RULES_READ)
        ]

    def _cold_start(self, room: Room) -> list[Hit]:
        session = self.session
        if self.step.is_call or not self.small or session.has_spent("cold start"):
            return []
        given = {*session.summary, *session.recalled}
        memories = [m for m in self.index.memories(self.realms) if m.injectable and m.id not in given]
        # Nothing is given twice, so one with a trigger is saved for the step that it is about.
        memories = [memory for memory in memories if not (memory.triggers and self.settings.recall_triggers)]
        memories.sort(key=lambda memory: ORDER.index(memory.type))
        hits = [Hit(memory, "cold-start", "The repo is small, and nothing else matched.") for memory in memories]
        if taken := room.take(hits, self.settings.cold_start_max, room.chars):
            session.spend(["cold start"])
        return taken

    def _record(self, hits: Sequence[Hit]) -> None:
        ids = [hit.memory.id for hit in hits]
        self.session.recalled += ids
        self.session.hold(self.index, ids)
        shown = {trigger for hit in hits for trigger in hit.memory.triggers}
        self.session.spend(t for t, size in self.firing.sizes.items() if size > CROWD and t in shown)
        if self.step.is_call:
            self.session.note_call(list({**self.firing.shown, **self.signals.names})[:100])
