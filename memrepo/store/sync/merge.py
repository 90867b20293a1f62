"""Merging another machine's history by memory and by field, so that there is never a conflict marker."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from memrepo.errors import InputError
from memrepo.memory import Memory, headline
from memrepo.store import layout, usage
from memrepo.store.changes import Change, of_files
from memrepo.store.git import NO_FILE, FileChange, Git
from memrepo.store.identity import joined, parse_identity, render_identity
from memrepo.store.transaction import Transaction

_OURS_ALONE = (layout.FORMAT_FILE, ".gitignore", ".gitattributes")  # they configure git or memrepo
_STANDING = ("status", "reason", "replaced_by")
_WORDING = ("text", "triggers", "key", "trust", "quote", "title", "description", "date")
_FIRMEST_LAST = ("review", "pending", "active", "retired", "removed")
_BOTH_EDITED = "two machines edited {} at once; approve this version to replace it, or reject this one"


class Merged(NamedTuple):
    for_review: list[Memory]
    warnings: list[str]
    theirs: Sequence[Change] = ()  # since the two sides parted
    ours: Sequence[Change] = ()

    @property
    def arrived(self) -> list[Memory]:
        """As the other side left them."""
        return [change.after for change in self.theirs if change.after]


def unwelcome(git: Git, ours: str, theirs: str) -> dict[str, bool]:
    """Their files that can't be taken as they are, each with whether its content can: it is only executable."""
    found = {}
    for (path, _, _), mode in git.changes_with_modes(ours, theirs):
        fits = path not in _OURS_ALONE and (mode == NO_FILE or (layout.belongs(path) and layout.is_portable(path)))
        if not fits or mode not in ("100644", NO_FILE):
            found[path] = fits and mode == "100755"
    return found


def merge(tx: Transaction, base: str, theirs: str, *, may_delete: bool) -> Merged:
    """Gathers what they changed since `base` into the transaction."""
    git, ours = tx.store.git, tx.index.head
    refused = [path for path, is_usable in unwelcome(git, ours, theirs).items() if not is_usable]
    mine = {file.path: file for file in git.changes(base, ours)}
    incoming = {
        file.path: file
        for file in git.changes(base, theirs)
        if file.path not in refused and layout.split_realm(file.path)[1] not in layout.VIEWS
    }
    changes = [change for change in of_files(git, list(incoming.values())) if change.after or may_delete]
    moved_from = {change.before.path for change in changes if change.before}
    incoming = {path: file for path, file in incoming.items() if file.new or may_delete or path in moved_from}
    warnings = [f"left out {headline(path, 100)!r}: a memory repo takes no such file from a remote" for path in refused]
    own = {change.memory.id: change for change in of_files(git, list(mine.values()))} if changes else {}
    merging = _Merging(tx, incoming, Merged([], warnings, changes, list(own.values())))
    disputed = [change for change in changes if change.memory.id in own or merging.meets_another(change, mine)]
    for change in disputed:
        for side in filter(None, (change.before, change.after)):
            incoming.pop(side.path, None)
    merging.take_files(mine)
    for change in disputed:
        merging.settle(change, own.get(change.memory.id))
    merging.keep_identities(mine)
    return merging.result


class _Merging:
    def __init__(self, tx: Transaction, incoming: dict[str, FileChange], result: Merged) -> None:
        self._tx, self._incoming, self.result = tx, incoming, result

    def meets_another(self, change: Change, mine: dict[str, FileChange]) -> bool:
        """Whether both sides gave one path to different memories, as two skills of one name have."""
        there = change.after and change.after.path in mine and self._tx.index.at(change.after.path)
        return bool(there and there.id != change.memory.id)

    def take_files(self, mine: dict[str, FileChange]) -> None:
        tx = self._tx
        contents = tx.store.git.blobs(file.new for file in self._incoming.values() if file.new)
        for path, file in self._incoming.items():
            content = next(contents) if file.new else None
            if path not in mine or mine[path].new == file.new:
                tx.write(path, content)
            elif content is not None:
                tx.write(path, self._combined(path, content, mine[path].new) if mine[path].new else content)

    def settle(self, theirs: Change, mine: Change | None) -> None:
        tx, before = self._tx, theirs.before
        here, there = tx.index.find(theirs.memory.id), theirs.after
        if mine and not (here and there):
            survivor = here or there
            if here:
                tx.write(here.path, None)
            if survivor and survivor.live and before and survivor.text != before.text:
                self._hold(survivor, "one machine edited it while another deleted it")
        elif there and not (mine and here):
            if here:
                tx.write(here.path, None)
            rival = tx.index.at(there.path)
            self._hold(there, f"another machine gave its name to {rival and rival.id}", rival)
        elif here and there:
            merged = _merged(before, here, there)
            if merged != here:
                self._tx.put_or_retire(merged)
            if here.text not in (merged.text, before and before.text):
                copy = here._replace(id=tx.new_id(), status=merged.status, pinned=merged.pinned, project=merged.project)
                self._hold(copy, _BOTH_EDITED.format(merged.id), merged)

    def keep_identities(self, mine: dict[str, FileChange]) -> None:
        """One side may have joined a project to another while the other added to it. It is joined again later."""
        for one, other in ((mine, self._incoming), (self._incoming, mine)):
            in_use = {layout.split_realm(path)[0] for path, file in other.items() if file.new}
            for path, file in one.items():
                project, name = layout.split_realm(path)
                if name == layout.IDENTITY_FILE and project in in_use and not file.new:
                    blob = other[path].new if path in other else ""
                    self._tx.write(path, next(self._tx.store.git.blobs([blob or file.old])))

    def _hold(self, memory: Memory, reason: str, rival: Memory | None = None) -> None:
        """In review if it would be live. A recap has no review, so both stay."""
        if memory.live and memory.type != "recap":
            memory = memory._replace(status="review", reason=reason, retires=(rival.id,) if rival else ())
        if (held := self._tx.put_or_retire(memory._replace(path=""))).status == "review":
            self.result.for_review.append(held)

    def _combined(self, path: str, theirs: bytes, own_blob: str) -> bytes:
        """A file that is no memory, and that both sides changed."""
        ours = next(self._tx.store.git.blobs([own_blob]))
        if path.startswith(f"{layout.USAGE_FOLDER}/"):
            return usage.combined(usage.parse(ours), usage.parse(theirs))
        if layout.split_realm(path)[1] == layout.IDENTITY_FILE:
            with suppress(InputError):
                return render_identity(joined(parse_identity(theirs), parse_identity(ours)))
        self.result.warnings.append(f"both sides changed {path}; this machine's stays, and `git log -p` has the other")
        return ours


def _merged(before: Memory | None, here: Memory, there: Memory) -> Memory:
    """Where both changed the text, theirs stays in effect, since other machines may already have it."""

    def is_changed(side: Memory, name: str) -> bool:
        return not before or getattr(side, name) != getattr(before, name)

    values: dict[str, Any] = {name: getattr(here if is_changed(here, name) else there, name) for name in Memory._fields}
    if here.text != there.text and is_changed(there, "text"):
        values.update({name: getattr(there, name) for name in _WORDING})
    movers = [side for side in (here, there) if is_changed(side, "status")] or [here]
    firmest = max(movers, key=lambda side: _FIRMEST_LAST.index(side.status))
    other = there if firmest is here else here
    is_wanted = other.live and (other.pinned or (before and other.text != before.text))
    standing = other if firmest.status == "retired" and is_wanted else firmest
    values.update({name: getattr(standing, name) for name in _STANDING}, path=here.path)
    values["merged"] = tuple(dict.fromkeys((*there.merged, *here.merged)))
    values["pinned"] = values["pinned"] if before else here.pinned or there.pinned
    return Memory(**values)
