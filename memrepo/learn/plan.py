"""A consolidation in the making. Whoever proposes a step, model or rules, these guards decide."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrepo.language.compare import contradicts, overlap, same_claim
from memrepo.language.fidelity import distortion
from memrepo.learn.check import MAX_PROPOSAL_CHARS, Rejected
from memrepo.learn.labels import with_labels
from memrepo.learn.support import commands_in, doubt
from memrepo.memory import TRUST_RANK, TYPES, Memory, fingerprint
from memrepo.triggers import triggers_of

DUPLICATE = "merged into"
_MERGED_KEPT = 20


class Plan:
    def __init__(self, shown: Iterable[Memory]) -> None:
        self.before = {memory.path: memory for memory in shown}
        self._now = dict(self.before)

    def current(self, memory: Memory) -> Memory:
        if memory.path not in self._now:
            raise Rejected(f"{memory.id} changed while the model was working")
        return self._now[memory.path]

    def live(self) -> list[Memory]:
        """Oldest first."""
        found = (memory for memory in self._now.values() if memory.live and memory.type in TYPES)
        return sorted(found, key=lambda memory: (memory.order, memory.status == "pending", memory.id))

    def result(self) -> list[Memory]:
        """Everything that changes. What was pending and is still there is now active."""
        settled = (m._replace(status="active") if m.status == "pending" else m for m in self._now.values())
        return [memory for memory in settled if memory != self.before[memory.path]]

    def update(self, memory: Memory) -> None:
        self._changeable(memory)
        self._now[memory.path] = memory

    def retire(self, memory: Memory, reason: str, successor: str = "") -> None:
        self.update(self._changeable(memory)._replace(status="retired", reason=reason, replaced_by=successor))

    def supersede(self, one: Memory, other: Memory, why: str) -> None:
        """The later statement wins, whichever was named as the winner."""
        winner, loser = self.current(one), self.current(other)
        if loser.order > winner.order:
            winner, loser = loser, winner
        if winner.path == loser.path or not {winner.type, loser.type} <= set(TYPES):
            raise Rejected("only one memory can supersede another")
        if TRUST_RANK[winner.trust] < TRUST_RANK[loser.trust]:
            raise Rejected(f"{winner.id} ({winner.trust}) can't supersede {loser.id} ({loser.trust})")
        self.retire(loser, f"superseded by {winner.id}: {why}", winner.id)

    def merge(self, members: Sequence[Memory], text: str = "") -> Memory:
        """The most trusted and longest known keeps its id. The others are retired with their evidence."""
        members = list({member.path: self.current(member) for member in members}.values())
        if len(members) < 2 or not all(member.live and member.type in TYPES for member in members):
            raise Rejected("a merge needs two live memories")
        survivor, *others = sorted(
            members, key=lambda m: (not m.pinned, -TRUST_RANK[m.trust], m.status != "active", m.order)
        )
        for other in others:
            self._changeable(other)
        if survivor.pinned or not text:
            text = survivor.text
        _check_merge(text, survivor, others)
        for other in others:
            self.retire(other, f"{DUPLICATE} {survivor.id}", survivor.id)
        if not survivor.pinned:
            self.update(_absorb(survivor, others, text))
        return self.current(survivor)

    def _changeable(self, memory: Memory) -> Memory:
        current = self.current(memory)
        if current.pinned:
            raise Rejected(f"{memory.id} is pinned")
        if not current.live:
            raise Rejected(f"{memory.id} is already retired")
        return current


def _check_merge(text: str, survivor: Memory, others: Sequence[Memory]) -> None:
    members = [survivor, *others]
    if len(text) > max(MAX_PROPOSAL_CHARS, len(survivor.text)):
        raise Rejected(f"the merged text is over {MAX_PROPOSAL_CHARS:,} characters")
    if any(TRUST_RANK[other.trust] > TRUST_RANK[survivor.trust] for other in others):
        raise Rejected("a memory can't be merged into a less trusted one")
    for member in members:
        if fingerprint(member.text) == fingerprint(text) or same_claim(member.text, text):
            continue
        if contradicts(member.text, text) or any(contradicts(member.text, other.text) for other in members):
            raise Rejected("they differ in a negation or a value")
        if _is_lost(member, text, members):
            raise Rejected(f"the merged text leaves out or changes what {member.id} says")
    if text != survivor.text:  # only evidence as trusted as the survivor's may speak through it
        peers = [member for member in members if member.trust == survivor.trust]
        if reason := doubt(text, "\n".join(peer.text for peer in peers), "\n".join(peer.quote for peer in peers)):
            raise Rejected(f"merged text: {reason}")


def _is_lost(member: Memory, text: str, members: Sequence[Memory]) -> bool:
    """A person's rule must survive word for word, near enough. Of a fix, told anew each time, the commands must."""
    if overlap(member.text, text) < 0.4:
        return True
    if member.trust in ("user", "imported"):
        return bool(distortion(text, member.text, "\n".join(f"{m.text}\n{m.quote}" for m in members), whole=True))
    return member.trust == "observed" and not commands_in(member.text) <= commands_in(text)


def _absorb(survivor: Memory, others: Sequence[Memory], text: str) -> Memory:
    merged = [*survivor.merged, *(id for other in others for id in (*other.merged, other.id))]
    peers = [other for other in others if other.trust == survivor.trust]
    latest = max([survivor, *peers], key=lambda memory: memory.order)
    survivor = survivor._replace(text=text, date=latest.date, merged=tuple(merged[-_MERGED_KEPT:]))
    for peer in peers:
        survivor = with_labels(survivor, survivor.topic or peer.topic, peer.triggers, peer.keywords)
        survivor = survivor._replace(key=survivor.key or peer.key)
    return with_labels(survivor, "", triggers_of(text), ())
