"""What an agent may change: what the human's words back, what a person approves, or what is only its own."""

from __future__ import annotations

from memrepo.api.curate import Origin
from memrepo.api.repo import MemoryRepo
from memrepo.api.results import Changed
from memrepo.errors import InputError
from memrepo.hosts.tools.caller import Caller
from memrepo.hosts.tools.reads import line
from memrepo.language.classify import memory_type
from memrepo.memory import RULE_TYPES, TYPES, Memory, headline

_UNBACKED = "an agent asked for it, and nobody could be asked"
_QUESTION_CHARS = 2000  # a person approves all of what is stored, so it has to be readable


class Writes:
    def __init__(self, repo: MemoryRepo, caller: Caller) -> None:
        self._repo, self._caller = repo, caller
        self._origin = Origin(host=caller.host, session=caller.session)

    def add(self, text: str, type: str | None = None, *, is_users: bool = False, keyword: str = "") -> str:
        from memrepo.learn.backing import backing
        from memrepo.learn.stated import checked_text

        text = checked_text(text)
        type = type or memory_type(text)
        type = "preference" if is_users and type not in RULE_TYPES else type
        realm = None
        if checked := backing(text, type, self._caller.events):
            text, type, realm, quote = checked.proposal[:4]
            origin = self._origin._replace(trust=checked.trust, quote=quote)
        elif type not in RULE_TYPES:
            type, origin = "fact", self._origin._replace(trust="inferred")
        elif self._is_approved(f"Remember this {type}?", text):
            origin = self._origin
        else:
            origin = self._origin._replace(trust="inferred", waits=_UNBACKED)
        added = self._repo.add(text, type, realm=realm, keywords=[keyword], cwd=self._caller.cwd, origin=origin)
        return _told("Remembered", added)

    def update(self, old: Memory, text: str) -> str:
        from memrepo.learn.backing import backing
        from memrepo.learn.requests import revises
        from memrepo.learn.stated import checked_text

        if old.type not in TYPES or not old.live:
            raise InputError(f"{old.id} is not a live memory, so it can't be updated; add a new one")
        text = checked_text(text)
        checked = backing(text, old.type, self._caller.events)
        if not _is_guarded(old):
            text, type, trust = (checked.proposal.text, old.type, checked.trust) if checked else (text, "fact", None)
            return _told("Updated", self._repo.edit(old.id, text, type=type, trust=trust or "inferred"))
        if checked and checked.trust == "user" and revises(old, checked.proposal, checked.event.text):
            return _told("Updated", self._repo.edit(old.id, checked.proposal.text))
        if self._is_approved(f"Replace “{headline(old.text, 300)}” with this?", text):
            return _told("Updated", self._repo.edit(old.id, text))
        origin = self._origin._replace(trust="inferred", waits=_UNBACKED, retires=(old.id,))
        return _told("Updated", self._repo.add(text, old.type, realm=old.realm, cwd=self._caller.cwd, origin=origin))

    def remove(self, memory: Memory) -> str:
        guarded = next(filter(_is_guarded, self._repo.removed_with(memory)), None)
        if guarded and guarded.live and not self._may("remove", guarded):
            proposal = self._repo.propose_removal(guarded.id, _UNBACKED)
            return f"{guarded.id} stays until the user approves {proposal.id} in `memrepo review`."
        return f"Removed {self._repo.remove(memory.id, 'removed through an agent').id}; restore brings it back."

    def restore(self, memory: Memory) -> str:
        if memory.status in ("removed", "retired"):
            self._require("restore", memory)
        return _told("Restored", self._repo.restore(memory.id))

    def pin(self, memory: Memory) -> str:
        self._require("pin", memory)
        return _told("Pinned", self._repo.pin(memory.id))

    def unpin(self, memory: Memory) -> str:
        self._require("unpin", memory)
        return _told("Unpinned", self._repo.unpin(memory.id))

    def purge(self, memory: Memory) -> str:
        question = f"Destroy memory {memory.id} in all of history? Nothing undoes this. {headline(memory.text, 300)}"
        if self._caller.ask(question) != "yes":
            raise InputError(
                f"nothing was purged, since no person said yes; the user can run `memrepo purge {memory.id}`"
            )
        result = self._repo.purge(memory.id)
        return f"Purged {', '.join(result.destroyed)}. Not erased: {'; '.join(result.out_of_reach)}."

    def compact(self, dry_run: bool) -> str:
        realms = self._repo.realms(self._caller.cwd)
        ids = [memory.id for memory in self._repo.compact(dry_run=dry_run).retired if memory.project in realms]
        return f"{'Would retire' if dry_run else 'Retired'} as unused: {', '.join(ids) or 'nothing'}."

    def _require(self, action: str, memory: Memory) -> None:
        if not self._may(action, memory):
            raise InputError(
                f"nobody could be asked, so nothing changed; the user can run `memrepo {action} {memory.id}`"
            )

    def _may(self, action: str, memory: Memory) -> bool:
        from memrepo.learn.backing import is_requested

        if is_requested(action, memory, self._caller.events):
            return True
        return self._is_approved(f"{action.capitalize()} this memory?", headline(memory.text, _QUESTION_CHARS))

    def _is_approved(self, question: str, text: str) -> bool:
        """False if it is to wait for review. Raises if it is refused."""
        if len(text) > _QUESTION_CHARS:
            raise InputError(f"the text is over {_QUESTION_CHARS:,} characters, too long to approve; shorten it")
        answer, fallback = self._caller.ask(f"{question} {text}"), self._repo.settings.approval_fallback
        if answer == "no":
            raise InputError("the user said no, so nothing was stored or changed; don't try again")
        if answer == "nobody" and fallback == "deny":
            raise InputError("it needs the user's yes and nobody could be asked, so nothing changed; tell the user")
        return answer == "yes" or fallback == "auto"


def _is_guarded(memory: Memory) -> bool:
    return memory.pinned or memory.trust in ("user", "imported") or memory.type == "skill"


def _told(verb: str, result: Changed) -> str:
    if result.status == "review":
        verb = f"Not in effect until the user runs `memrepo review approve {result.id}`"
    elif result.duplicate:
        verb = "Already stored"
    return "\n".join([f"{verb}:", line(result.memory), *(f"Warning: {warning}" for warning in result.warnings)])
