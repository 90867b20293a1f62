"""What one reading of a session finds, and the commit that stores it."""

from __future__ import annotations

import re
from collections.abc import Callable

from memrepo.language.classify import topic_of
from memrepo.language.compare import implied_key
from memrepo.learn import rules
from memrepo.learn.admit import already_known
from memrepo.learn.check import Checked, Rejected, check
from memrepo.learn.labels import with_labels
from memrepo.learn.model import Model
from memrepo.learn.parts import Part, call_text, parts_of
from memrepo.learn.proposal import Proposal
from memrepo.learn.recap import Digest
from memrepo.learn.runs import Job, Run, ask
from memrepo.memory import USER, Memory, clip, date_of, fingerprint, headline, new_id
from memrepo.sessions.transcript import Event, Transcript
from memrepo.store import history, projects
from memrepo.store.index import Index
from memrepo.triggers import triggers_of

_PROPOSALS_A_PART = 50
_QUOTE_CHARS, _RECAP_CHARS = 1000, 8000
_UNPLACED = "?"  # stands for the session's project until that is known to be needed
_EVENT_TAG = re.compile(r"<(?=/?(?:event|transcript|earlier|output)\b)")


class Findings:
    def __init__(self, job: Job, run: Run, transcript: Transcript, after: int, *, rereading: bool) -> None:
        self._job, self._run, self._transcript, self._rereading = job, run, transcript, rereading
        self.through = after
        self._found: dict[tuple[str, str], Memory] = {}
        self._recaps: list[Memory] = []
        self._digest = Digest()
        self._last: Event | None = None

    def read(self, limit: int) -> None:
        """If a part fails, what the parts before it gave is still there to commit."""
        for part in parts_of(self._transcript.events(), self.through, limit):
            self._last = part.events[-1]
            evidence = [*part.context, *part.events]
            if self._job.model:
                proposals = self._ask_model(self._job.model, part)
            else:
                proposals = rules.propose(evidence)
                self._digest.add(part.events, (proposal.quote for proposal in proposals))
            for proposal in proposals:
                try:
                    self._keep(proposal, check(proposal, evidence))
                except Rejected as reason:
                    self._run.note(proposal.text, f"rejected: {reason}")
            self.through = part.through

    def commit(self) -> None:
        if not (self._found or self._recaps):
            return
        store, cwd = self._job.store, self._transcript.cwd
        if self._job.dry_run:
            with store.read() as index:
                project = projects.project_of(index, store.state, cwd) or "(new project)"
                self._run.memories = self._entries(index, project, new_id)
            self._run.outcome = "would commit" if self._run.memories else self._run.outcome
            return
        with store.write() as tx:
            entries = self._entries(tx.index, projects.project_of(tx.index, tx.state, cwd) or _UNPLACED, tx.new_id)
            if not entries:
                return
            project = projects.ensure_project(tx, cwd) if any(entry.project for entry in entries) else USER
            stored = [tx.put(entry._replace(project=entry.project and project)) for entry in entries]
            recaps = [entry for entry in stored if entry.type == "recap"]
            replaced = [
                tx.put(old._replace(status="retired", reason="its session was read again"))
                for old in (tx.index.of_session(self._run.subject) if self._rereading and recaps else [])
                if old.type == "recap" and old.live and not tx.is_edited(old)
            ]
            learned = [entry for entry in stored if entry.type != "recap"]
            trailers = {
                history.SESSION: self._run.subject,
                "Host": self._transcript.host,
                history.READ_THROUGH: self.through,
                history.MODEL: self._run.model,
                "Tokens": self._run.tokens,
            }
            subject = next((recap.title for recap in recaps if recap.title), f"session {self._run.subject}")
            sections = {"Learned": learned, "Recap": recaps, "Retired": replaced}
            self._run.commit = tx.commit("extract", subject, sections, trailers)
            self._run.outcome, self._run.memories = "committed", stored

    def _ask_model(self, model: Model, part: Part) -> list[Proposal]:
        from memrepo.learn.replies import Extraction

        def shown(events: list[Event]) -> list[dict[str, object]]:
            return [
                {
                    **event._asdict(),
                    "text": _EVENT_TAG.sub("&lt;", event.text),
                    "call": _EVENT_TAG.sub("&lt;", call_text(event)),
                }
                for event in events
            ]

        day = date_of(part.events[0].time)[:10]
        values = {
            "earlier": shown(part.context),
            "events": shown(part.events),
            "day": day,
            "continues": self.through > 0,
        }
        reply = ask(self._job, model, self._run, Extraction, subagent=self._transcript.subagent, **values)
        if reply.recap and (text := reply.recap.summary or reply.recap.title):
            self._recaps.append(self._recap(reply.recap.title, text, part.events[-1]))
        for extra in reply.memories[_PROPOSALS_A_PART:]:
            self._run.note(extra.text, f"rejected: a reply may propose {_PROPOSALS_A_PART} memories at most")
        return [
            Proposal(
                item.text,
                item.type.lower(),
                "user" if item.realm.lower() == "user" else "project",
                item.quote,
                topic=item.topic,
                triggers=tuple(item.triggers),
                keywords=tuple(item.keywords),
            )
            for item in reply.memories[:_PROPOSALS_A_PART]
        ]

    def _keep(self, proposed: Proposal, checked: Checked) -> None:
        proposal, event = checked.proposal, checked.event
        if checked.note:
            self._run.note(proposed.text, checked.note)
        memory = self._entry(proposal.text, proposal.type, event)._replace(
            project=USER if proposal.realm == "user" else _UNPLACED,
            status="pending",
            trust=checked.trust,
            key=proposal.key or (implied_key(proposal.text) if checked.trust == "user" else ""),
            topic=topic_of(proposal.text),
            triggers=triggers_of(proposal.text),
            quote=proposal.quote[:_QUOTE_CHARS],
        )
        # Said twice in one session, it is kept once, with the later date.
        self._found[memory.project, fingerprint(memory.text)] = with_labels(
            memory, proposal.topic, proposal.triggers, proposal.keywords
        )

    def _entries(self, index: Index, project: str, make_id: Callable[[], str]) -> list[Memory]:
        """The findings that are news, then the recaps."""
        earlier = index.of_session(self._run.subject)
        entries = []
        for memory in self._found.values():
            memory = memory._replace(project=memory.project and project)
            if reason := already_known(index, memory, earlier):
                self._run.note(memory.text, f"not stored: {reason}")
            else:
                entries.append(memory)
        recaps = self._recaps
        if entries and self._last and not self._job.model and not self._rereading:
            title, text = self._digest.title_and_text()
            recaps = [self._recap(title, text or f"{len(entries)} remembered.", self._last)]
        if self._rereading and any(old.type == "recap" and old.status == "removed" for old in earlier):
            recaps = []
        entries += [recap._replace(project=project) for recap in recaps]
        return [entry._replace(id=make_id()) for entry in entries]

    def _recap(self, title: str, text: str, last: Event) -> Memory:
        return self._entry(clip(text, _RECAP_CHARS), "recap", last)._replace(
            title=headline(title, 100), trust="inferred"
        )

    def _entry(self, text: str, type: str, event: Event) -> Memory:
        session, host = self._run.subject, self._transcript.host
        return Memory("", text, type, date=date_of(event.time), host=host, session=session, position=event.position)
