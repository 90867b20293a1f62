"""Bringing memories back: at a session's start, beside a step, and on demand. Reading never commits."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memrepo.api.base import Base, Folder, day_of, folder, one_of, operation, statuses_for
from memrepo.api.results import Hit
from memrepo.errors import InputError
from memrepo.memory import DOCUMENT_TYPES, TYPES, USER, Memory, clean
from memrepo.store import projects
from memrepo.store.index import Index

if TYPE_CHECKING:
    from memrepo.recall.recall import Recall

_SEARCHED_TYPES = (*TYPES, "recap", "skill")
_SPARE_HITS = 20  # for those that fade, or that match only by forgotten words
_NOTICE_CHARS = 600
_MAX_HITS = 1_000_000


class Using(Base):
    @operation
    def inject(
        self,
        cwd: Folder = None,
        *,
        project: str | None = None,
        session: str | None = None,
        fullness: Callable[[str], float] | None = None,
    ) -> str:
        """What a session in `cwd`, or in `project`, starts with.

        Name the session, and it is told of later retractions. `fullness` gives a text's share of a host's cap.
        """
        from memrepo.api.failures import notice
        from memrepo.recall.session import start_session
        from memrepo.recall.summary import session_summary

        settings = self.settings
        with self.store.read() as index:
            warning = notice(index, self.store.state, min(settings.max_summary_chars // 3, _NOTICE_CHARS))
            realms, room = self._realms(index, cwd, project), settings.max_summary_chars - len(warning)
            while True:
                summary = session_summary(index, realms, settings._replace(max_summary_chars=room))
                if not (fullness and summary.ids) or (share := fullness(summary.text + warning)) <= 1:
                    break
                room = int(len(summary.text) / share * 0.97)
            if session:
                start_session(self.store.state, session, index, summary.ids)
        return summary.text + warning

    @operation
    def recall(
        self,
        prompt: str = "",
        *,
        tool: str = "",
        args: Mapping[str, Any] | None = None,
        output: str = "",
        failed: bool = False,
        cwd: Folder = None,
        session: str | None = None,
        max_chars: int | None = None,
    ) -> Recall:
        """What to show beside a prompt or a tool call. With no session it is a preview, and records nothing."""
        from memrepo.recall.recall import Step, recall

        step, settings = Step(prompt, tool, args, output, failed), self.settings
        if max_chars:
            rules = min(settings.rule_channel_chars, max_chars // 4)
            settings = settings._replace(
                recall_chars=min(settings.recall_chars, max_chars - rules), rule_channel_chars=rules
            )
        with self.store.read() as index:
            return recall(index, self.store.state, settings, self._realms(index, cwd), step, session)

    @operation
    def has_summary(self, session: str) -> bool:
        """Whether `inject` gave this session any memory."""
        from memrepo.recall.session import opened

        with opened(self.store.state, session) as record:
            return bool(record.summary)

    @operation
    def compacted(self, session: str) -> None:
        """The host compacted this session, so what was recalled may be recalled again."""
        from memrepo.recall.session import session_compacted

        session_compacted(self.store.state, session)

    @operation
    def forked(self, session: str, log: str, idle: float | None = None) -> None:
        """The host forked this session from another, whose last reply was `idle` seconds ago."""
        from memrepo.recall.session import session_forked
        from memrepo.sessions.forks import parent_of

        if parent := parent_of(Path(log), idle):
            session_forked(self.store.state, session, parent)

    @operation
    def search(
        self,
        query: str,
        limit: int = 10,
        cwd: Folder = None,
        *,
        all_projects: bool = False,
        project: str | None = None,
        realm: str | None = None,
        type: str | None = None,
        status: str | None = None,
        since: str | None = None,
        until: str | None = None,
        count_as_use: bool = True,
    ) -> list[Hit]:
        """Memories, recaps and skills, the best first."""
        from memrepo.recall.recaps import searchable
        from memrepo.recall.search import Filters, rank, reason, snippet
        from memrepo.store import usage

        if not 0 <= limit <= _MAX_HITS:
            raise InputError(f"the number of hits can't be {limit}; give one from 0 to {_MAX_HITS:,}")
        query, state, now = clean(query), self.store.state, time.time()
        with self.store.read() as index:
            realms = self._chosen_realms(index, cwd, all_projects, project, realm)
            filters = Filters(
                realms, statuses_for(status), _types(type) or _SEARCHED_TYPES, day_of(since), day_of(until)
            )
            fades = usage.may_fade(index, now)
            for wanted in (limit + _SPARE_HITS,) if fades else (limit, limit + _SPARE_HITS):
                matches = rank(index.db, query, filters, wanted, wide=True)
                shown = [(match, memory) for match in matches if (memory := searchable(index, match.memory, query))]
                if len(shown) == len(matches):
                    break
            scored = [
                (match.score * (usage.freshness(index, state, memory, now) if fades else 1), match, memory)
                for match, memory in shown
            ]
        scored.sort(key=lambda item: -item[0])
        hits = [Hit(m, round(score, 4), snippet(m.text, query), reason(match)) for score, match, m in scored[:limit]]
        if count_as_use:
            state.record_use(hit.id for hit in hits if hit.live)
        return hits

    @operation
    def show(self, id: str, *, count_as_use: bool = True) -> Memory:
        """A memory, recap or skill in any status, by its id or the start of it."""
        from memrepo.recall.recaps import without_forgotten

        with self.store.read() as index:
            memory = without_forgotten(index, index.get(id))
        if count_as_use and memory.live:
            self.store.state.record_use([memory.id])
        return memory

    @operation
    def used(self, id: str) -> Memory:
        """Say that a memory helped, which keeps it from ageing."""
        memory = self.show(id, count_as_use=False)
        self.store.state.record_use([memory.id])
        return memory

    def _chosen_realms(
        self, index: Index, cwd: Folder, all_projects: bool, project: str | None, realm: str | None
    ) -> tuple[str, ...] | None:
        """None stands for all."""
        realm = realm and one_of("realm", realm, ("user", "project"))
        if realm == "user":
            return (USER,)
        if project:
            return (projects.named(projects.identities(index), project),)
        if all_projects:
            return tuple(index.identities()) if realm else None
        return projects.realms_of(index, self.store.state, folder(cwd))[bool(realm) :]

    @operation
    def list(
        self,
        cwd: Folder = None,
        *,
        status: str | None = None,
        type: str | None = None,
        all_projects: bool = False,
        project: str | None = None,
        realm: str | None = None,
        limit: int = -1,
        offset: int = 0,
    ) -> list[Memory]:
        """Live memories, newest first. Recaps and skills are listed when `type` asks for them."""
        from memrepo.recall.recaps import without_forgotten

        statuses = statuses_for(status)
        types = _types(type) or ((*TYPES, "skill", "proposal") if statuses == ("review",) else TYPES)
        with self.store.read() as index:
            realms = self._chosen_realms(index, cwd, all_projects, project, realm)
            return [without_forgotten(index, m) for m in index.memories(realms, statuses, types, limit, offset)]


def _types(type: str | None) -> tuple[str, ...]:
    if not type:
        return ()
    wanted = one_of("type", type, (*TYPES, *DOCUMENT_TYPES, "all"))
    return (*TYPES, *DOCUMENT_TYPES) if wanted == "all" else (wanted,)
