"""Keeping the repo in order: ageing, the review queue, hand edits and purging."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from memrepo.api.base import Base, Folder, operation
from memrepo.api.results import Changed
from memrepo.errors import InputError
from memrepo.memory import DOCUMENT_TYPES, LIVE, TYPES, Memory, clean
from memrepo.store import history
from memrepo.store.database import file_lock
from memrepo.store.index import Index, marks

if TYPE_CHECKING:
    from memrepo.store.edits import HandEdits
    from memrepo.store.purge import Purge


class Compacted(NamedTuple):
    retired: list[Memory]  # each with its reason
    commit: str
    dry_run: bool


class Upkeep(Base):
    @operation
    def compact(self, *, dry_run: bool = False) -> Compacted:
        """Retire extracted facts that nobody used, and fold this machine's use counts into the repo."""
        from memrepo.learn import forget

        days = self.settings.max_unused_days
        if dry_run or not self.store.exists:
            with self.store.read() as index:
                return Compacted(forget.aged_out(index, self.store.state, days), "", dry_run)
        with self.store.write() as tx:
            return Compacted(*forget.compact(tx, days), dry_run)

    @operation
    def review(self, *, inferred: bool = False, limit: int = -1) -> list[Memory]:
        """What waits for your yes, in every project; or else the inferred memories, which you may confirm."""
        with self.store.read() as index:
            if not inferred:
                return index.memories(None, ["review"], (*TYPES, *DOCUMENT_TYPES), limit)
            clause = f"+status IN {marks(LIVE)} AND type IN {marks(TYPES)} AND trust = 'inferred'"
            return list(index.select(f"{clause} ORDER BY time DESC LIMIT ?", *LIVE, *TYPES, limit))

    @operation
    def retired_by(self, waiting: Memory) -> list[Memory]:
        """What a yes to it would retire."""
        with self.store.read() as index:
            return _outdated_by(index, waiting)

    @operation
    def supporting_files(self, memory: Memory) -> dict[str, str]:
        """A skill's scripts, templates and examples, by their names within its folder."""
        folder = memory.path.rpartition("/")[0]
        with self.store.read() as index:
            files = index.supporting_files(memory)
        contents = zip(files, self.store.git.blobs(files.values()), strict=True)
        return {path.removeprefix(f"{folder}/"): clean(content.decode(errors="replace")) for path, content in contents}

    @operation
    def approve(self, id: str, *, realm: str | None = None, cwd: Folder = None, project: str | None = None) -> Changed:
        """Say yes to what waits in review, or confirm an inferred memory. `realm` or `project` also moves it."""
        from memrepo.learn import forget

        self._require(id)
        with self.store.write() as tx:
            memory = self._awaiting(tx.index.get(id))
            project = self._project_for(tx, realm or "project", cwd, project) if realm or project else memory.project
            outdated = _outdated_by(tx.index, memory)
            if memory.type == "proposal":
                retired = forget.move_out(tx, outdated, "retired", f"approved in review, as {memory.id}")
                memory = tx.put(memory._replace(status="retired", reason="approved"))
            else:
                retired = forget.move_out(tx, outdated, "retired", f"superseded by {memory.id}: approved", memory.id)
                status = memory.status if memory.live else "active"
                memory = tx.put(memory._replace(status=status, trust="user", project=project, reason="", retires=()))
                retired += forget.supersede_by_key(tx, memory, sparing=retired)
            sections = {"Approved": [memory], "Retired": retired}
            return Changed(memory, tx.commit("approve", memory.title or memory.text, sections), retired)

    @operation
    def propose_removal(self, id: str, reason: str) -> Memory:
        """Leave it to `review` whether a memory goes."""
        from memrepo.learn import forget

        with self.store.write() as tx:
            memory = tx.index.get(id)
            for waiting in tx.index.memories([memory.project], ["review"], ["proposal"]):
                if _outdated_by(tx.index, waiting) == [memory]:
                    return waiting
            proposal = forget.propose_retiring(tx, [memory._replace(reason="no longer wanted")], reason)
            tx.commit("add", f"propose to retire {memory.id}", {"For review": [proposal]})
            return proposal

    @operation
    def reject(self, id: str) -> Changed:
        """Say no. It moves to .tombstones/, and what it would have changed stays as it is."""
        self._require(id)
        with self.store.write() as tx:
            memory = tx.put(self._awaiting(tx.index.get(id))._replace(status="removed", reason="rejected in review"))
            return Changed(memory, tx.commit("reject", memory.title or memory.text, {"Rejected": [memory]}))

    @operation
    def commit(self, message: str = "") -> HandEdits:
        """Commit the files that you edited, added, moved or deleted. One with a problem is left as it is."""
        from memrepo.learn.stated import storable
        from memrepo.store.edits import commit_edits

        with self.store.write() as tx:
            return commit_edits(tx, storable(message))

    @operation
    def staged_problems(self) -> list[str]:
        """What is wrong with the files that a plain `git commit` is about to take."""
        from memrepo.store.edits import staged_problems

        with self.store.read() as index:
            return staged_problems(self.store, index)

    @operation
    def purge(self, id: str | None = None, *, string: str | None = None, dry_run: bool = False) -> Purge:
        """Destroy a memory, or a string wherever it occurs, in all of history. Nothing undoes this."""
        from memrepo.store import purge

        if (id is None) == (string is None):
            raise InputError("say what to purge: a memory's id, or --string TEXT")
        with self.store.read() as index:
            if not index.head:
                raise InputError(f"there is no memory repo at {self.root}; choose one with --root")
        with file_lock(self.store.sync_lock, self.store.patience), self.store.write() as tx:
            target = purge.of_string(string or "") if id is None else purge.of_memory(tx, id)
            return purge.purge(tx, target, dry_run=dry_run)

    def _awaiting(self, memory: Memory) -> Memory:
        if memory.status != "review" and not (memory.live and memory.trust == "inferred" and memory.type in TYPES):
            raise InputError(f"{memory.id} is not waiting for review; `memrepo review` lists what is")
        return memory


def _outdated_by(index: Index, waiting: Memory) -> list[Memory]:
    named = filter(None, map(index.find, waiting.retires))
    return [memory for memory in named if memory.live and not history.is_changed_since(index, memory, waiting)]
