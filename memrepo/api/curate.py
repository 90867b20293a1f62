"""Changing one memory. Each change is one commit."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from memrepo.api.base import Base, Folder, one_of, operation
from memrepo.api.results import Changed
from memrepo.errors import InputError
from memrepo.memory import TYPES, Memory, Trust, date_of

if TYPE_CHECKING:
    from memrepo.store.transaction import Transaction


class Origin(NamedTuple):
    """Where a new memory comes from, if not from the user's own hand."""

    trust: Trust = "user"
    quote: str = ""
    host: str = ""
    session: str = ""
    waits: str = ""  # why it needs the user's yes first, if it does
    retires: tuple[str, ...] = ()  # the ids that this yes would retire


class Curating(Base):
    @operation
    def add(
        self,
        text: str,
        type: str | None = None,
        *,
        realm: str | None = None,
        key: str | None = None,
        triggers: Sequence[str] = (),
        pin: bool = False,
        topic: str | None = None,
        keywords: Sequence[str] = (),
        cwd: Folder = None,
        project: str | None = None,
        origin: Origin | None = None,
    ) -> Changed:
        """Store a memory. If the same text is already live there, that one is returned as a `duplicate`."""
        from memrepo.language.classify import about_person
        from memrepo.learn import stated

        origin = origin or Origin()
        memory = stated.new_memory(
            text, type and one_of("type", type, TYPES), key or "", topic or "", triggers, keywords
        )
        memory = memory._replace(
            date=date_of(time.time()),
            pinned=pin,
            trust=origin.trust,
            quote=stated.storable(origin.quote),
            host=origin.host,
            session=stated.storable(origin.session),
            status="review" if origin.waits else "active",
            reason=origin.waits,
            retires=origin.retires,
        )
        realm = one_of("realm", realm, ("user", "project")) if realm else None
        is_personal = (
            realm == "user" if realm else bool(origin.trust == "user" or origin.waits) and about_person(memory.text)
        )
        with self.store.write() as tx:
            project = self._project_for(tx, "user" if is_personal else "project", cwd, project)
            return _add(tx, memory._replace(project=project), stated.warnings_for(text, memory.text))

    @operation
    def edit(
        self,
        id: str,
        text: str | None = None,
        *,
        type: str | None = None,
        realm: str | None = None,
        key: str | None = None,
        topic: str | None = None,
        triggers: Sequence[str] | None = None,
        cwd: Folder = None,
        trust: Trust = "user",
    ) -> Changed:
        """Change what is given and keep the rest. New text has the `trust` of whoever wrote it."""
        from memrepo.learn import forget, stated

        if all(value is None for value in (text, type, realm, key, topic, triggers)):
            raise InputError("nothing to change; give the new text, or an option such as --type")
        self._require(id)
        with self.store.write() as tx:
            old = tx.index.get(id)
            if type and old.type not in TYPES:
                raise InputError(f"{old.id} is a {old.type}, whose type can't change; add a memory instead")
            memory = stated.edited(old, text, key, topic, triggers)
            warnings = stated.warnings_for(text, memory.text) if text else []
            memory = memory._replace(
                type=one_of("type", type, TYPES) if type else old.type,
                trust=trust if memory.text != old.text else old.trust,
                project=self._project_for(tx, realm, cwd) if realm else old.project,
            )
            if memory == old:
                return Changed(old, "", warnings=warnings)
            memory = tx.put(memory)
            rekeyed = memory.live and (memory.key, memory.project) != (old.key, old.project)
            retired = forget.supersede_by_key(tx, memory) if rekeyed else []
            commit = tx.commit("edit", memory.text, {"Now": [memory], "Was": [old], "Retired": retired})
            return Changed(memory, commit, retired, warnings)

    def pin(self, id: str) -> Changed:
        """A pinned memory comes first in every summary, and nothing but you changes it."""
        return self._set_pin(id, True)

    def unpin(self, id: str) -> Changed:
        return self._set_pin(id, False)

    @operation
    def remove(self, id: str, reason: str = "") -> Changed:
        """Move it to .tombstones/. `restore` brings it back; git history keeps it until `purge`."""
        from memrepo.learn import forget, stated

        self._require(id)
        with self.store.write() as tx:
            memory = tx.index.get(id)
            if memory.status == "removed":
                return Changed(memory, "")
            reason = stated.storable(reason) or "removed on request"
            moved = forget.move_out(tx, forget.with_copies(tx.index, memory), "removed", reason)
            return Changed(moved[0], tx.commit("remove", memory.title or memory.text, {"Removed": moved}), moved[1:])

    @operation
    def removed_with(self, memory: Memory) -> list[Memory]:
        """It, and the copies that its removal would take too."""
        from memrepo.learn import forget

        with self.store.read() as index:
            return forget.with_copies(index, memory)

    @operation
    def restore(self, id: str) -> Changed:
        """Move a removed or retired memory back."""
        from memrepo.learn import forget

        self._require(id)
        with self.store.write() as tx:
            memory = tx.index.get(id)
            if memory.status == "review":
                raise InputError(f"{memory.id} waits in review; `memrepo review approve {memory.id}` makes it live")
            if memory.live:
                return Changed(memory, "")
            moved = forget.bring_back(tx, memory)
            return Changed(moved[0], tx.commit("restore", memory.title or memory.text, {"Restored": moved}), moved[1:])

    @operation
    def _set_pin(self, id: str, pinned: bool) -> Changed:
        self._require(id)
        with self.store.write() as tx:
            memory = tx.index.get(id)
            if memory.pinned == pinned:
                return Changed(memory, "")
            if pinned and not memory.live:
                remedy = "review approve" if memory.status == "review" else "restore"
                raise InputError(f"{memory.id} is not live ({memory.status}); run `memrepo {remedy} {memory.id}` first")
            vouched = pinned and memory.trust == "inferred" and memory.type in TYPES
            memory = tx.put(memory._replace(pinned=pinned, trust="user" if vouched else memory.trust))
            name, heading = ("pin", "Pinned") if pinned else ("unpin", "Unpinned")
            return Changed(memory, tx.commit(name, memory.title or memory.text, {heading: [memory]}))


def _add(tx: Transaction, memory: Memory, warnings: list[str]) -> Changed:
    from memrepo.learn import forget, stated

    for known in tx.index.with_text(memory.text):
        if known.project == memory.project and known.type in TYPES and (known.live or known.status == memory.status):
            return _repeat(tx, known, memory)
    if memory.live and not memory.pinned and (near := stated.near_duplicates(tx.index, memory)):
        memory = stated.after(memory, near)._replace(status="pending")
        warnings = [*warnings, f"it is close to {near[0].id}; both are live until `memrepo consolidate` settles it"]
    memory = tx.put(memory._replace(id=tx.new_id()))
    retired = forget.supersede_by_key(tx, memory) if memory.live else []
    gone = {other.id for other in retired}
    if memory.live and (kept := [m.id for m in tx.index.with_key(memory.project, memory.key) if m.id not in gone]):
        warnings = [*warnings, f"{kept[0]} has the same key and stays, since it is pinned or more trusted"]
    sections = {"Added" if memory.live else "For review": [memory], "Retired": retired}
    commit = tx.commit("add", memory.text, sections, {"Session": memory.session, "Host": memory.host})
    return Changed(memory, commit, retired, warnings)


def _repeat(tx: Transaction, known: Memory, memory: Memory) -> Changed:
    from memrepo.learn import forget, stated
    from memrepo.store.versions import REPEATED

    if memory.live and memory.trust == "user":
        tx.state.set(f"{REPEATED} {known.id}", str(memory.time))
    warnings = [f"it is a duplicate of {known.id}, so nothing new was stored"]
    if not memory.live or (firmer := stated.repeated(tx.index, known, memory)) == known:
        return Changed(known, "", warnings=warnings, duplicate=True)
    firmer = tx.put(firmer)
    retired = forget.supersede_by_key(tx, firmer) if memory.key else []
    commit = tx.commit("edit", firmer.text, {"Confirmed": [firmer], "Retired": retired})
    return Changed(firmer, commit, retired, warnings, duplicate=True)
