"""Consolidation: each batch of pending memories is settled against what is related, in one commit."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from memrepo.errors import ModelBusy, ModelError, ModelUnavailable
from memrepo.language.claims import read_claim, terms
from memrepo.language.compare import overlap
from memrepo.learn import skills, steps
from memrepo.learn.check import Rejected
from memrepo.learn.forget import propose_retiring, retire_dependent_skills
from memrepo.learn.plan import DUPLICATE, Plan
from memrepo.learn.runs import Job, Run, ask, record
from memrepo.memory import LIVE, TYPES, Memory, clip, fingerprint, headline
from memrepo.recall.recaps import without_forgotten
from memrepo.recall.search import Filters, rank
from memrepo.redaction import redact
from memrepo.store import history, usage
from memrepo.store.index import Index, marks
from memrepo.store.transaction import Transaction
from memrepo.store.versions import as_last_stated

if TYPE_CHECKING:
    from memrepo.learn.replies import Operation

_RELATED_EACH, _RELATED_IN_ALL, _SKILLS, _RECAPS = 6, 40, 3, 5
_SHOWN_CHARS = 2000
_SAME_SUBJECT = 0.75
_MANY, _LARGE_SHARE = 4, 1 / 3


class Batch(NamedTuple):
    project: str
    pending: list[Memory]
    related: list[Memory]
    retired: list[Memory]  # for the rules alone
    skills: list[Memory]
    recaps: list[Memory]  # unused for long

    def handles(self) -> dict[str, Memory]:
        groups = {"p": self.pending, "m": self.related, "s": self.skills, "r": self.recaps}
        return {f"{letter}{n}": memory for letter, group in groups.items() for n, memory in enumerate(group, 1)}


def consolidate(job: Job) -> list[Run]:
    """What is pending at the start, realm by realm, oldest first. A batch that fails stays pending."""
    with job.store.read() as index:
        pending = f"status = 'pending' AND type IN {marks(TYPES)} ORDER BY project, time, position"
        queue = index.db.execute(f"SELECT project, path FROM entries WHERE {pending}", TYPES).fetchall()
    size = job.settings.consolidation_batch
    batches = []
    for project in dict.fromkeys(project for project, _ in queue):
        paths = [path for owner, path in queue if owner == project]
        batches += [(project, paths[start : start + size]) for start in range(0, len(paths), size)]
    runs: list[Run] = []
    for done, (project, paths) in enumerate(batches, 1):
        run, stop = Run("consolidate", project or "user"), False
        try:
            _consolidate_batch(job, run, project, paths)
        except ModelError as error:
            run.outcome, run.error = "failed", str(error)
            stop = isinstance(error, ModelUnavailable | ModelBusy) or sum(run.failed for run in runs) >= 2
        record(job, run)
        runs.append(run)
        job.progress("consolidate", done, len(batches))
        if stop:
            break
    if not job.dry_run:
        job.store.state.set_failure("consolidate", next((run.error for run in runs if run.failed), ""))
    return runs


def _consolidate_batch(job: Job, run: Run, project: str, paths: Sequence[str]) -> None:
    with job.store.read() as index:
        batch = _gather(job, index, project, paths)
        dated = {handle: as_last_stated(job.store, index, memory) for handle, memory in batch.handles().items()}
        shown = [_shown(index, handle, memory) for handle, memory in dated.items()] if job.model else []
    operations: list[Operation] | None = None
    if not batch.pending:
        return
    if job.model:  # with no lock held: others write meanwhile
        from memrepo.learn.replies import Consolidation

        operations = ask(job, job.model, run, Consolidation, entries=shown).operations
    with job.store.write() as tx:
        if not job.dry_run:
            usage.fold_in(tx)
        sections = _settle(tx, run, batch, dated, operations)
        run.memories = list(chain.from_iterable(sections.values()))
        if job.dry_run:
            run.outcome = "would commit"
        elif run.memories:
            subject = ", ".join(f"{len(group)} {name.lower()}" for name, group in sections.items() if group)
            trailers = {history.MODEL: run.model, "Tokens": run.tokens}
            run.commit = tx.commit("consolidate", f"{subject} in {run.subject}", sections, trailers)
            run.outcome = "committed"


def _gather(job: Job, index: Index, project: str, paths: Sequence[str]) -> Batch:
    """Bounded whatever the size of the repo."""
    pending = [memory for path in paths if (memory := index.at(path))]

    def similar(memory: Memory, statuses: tuple[str, ...], types: tuple[str, ...], limit: int) -> list[Memory]:
        return [match.memory for match in rank(index.db, memory.text, Filters((project,), statuses, types), limit)]

    def each_in_turn(lists: Sequence[Sequence[Memory]], limit: int | None) -> list[Memory]:
        distinct = {memory.path: memory for memory in chain.from_iterable(zip_longest(*lists)) if memory}
        return list(islice((memory for path, memory in distinct.items() if path not in paths), limit))

    def twins(memory: Memory) -> list[Memory]:
        found = [*index.with_key(project, memory.key), *index.with_text(memory.text)]
        return [other for other in found if other.project == project and other.status == "active"][:_RELATED_EACH]

    related = [[*twins(memory), *similar(memory, ("active",), TYPES, _RELATED_EACH)] for memory in pending]
    known_skills = each_in_turn([similar(memory, LIVE, ("skill",), 1) for memory in pending], _SKILLS)
    if job.model:
        return Batch(
            project,
            pending,
            each_in_turn(related, _RELATED_IN_ALL),
            [],
            known_skills,
            _unused_recaps(job, index, project),
        )
    retired = each_in_turn([similar(memory, ("retired",), TYPES, 3) for memory in pending], None)
    return Batch(project, pending, each_in_turn(related, None), retired, known_skills, [])


def _unused_recaps(job: Job, index: Index, project: str) -> list[Memory]:
    if not (days := job.settings.max_unused_days):
        return []
    # A sample, or the same few that the model chose to keep would be offered for ever.
    sample = index.select("status = 'active' AND project = ? AND type = 'recap' ORDER BY random() LIMIT 50", project)
    state, now = job.store.state, time.time()
    return [recap for recap in sample if not recap.pinned and usage.idle_days(index, state, recap, now) > days][
        :_RECAPS
    ]


def _shown(index: Index, handle: str, memory: Memory) -> dict[str, object]:
    if memory.type == "recap":
        memory = without_forgotten(index, memory)
    sessions = {found.session for id in (memory.id, *memory.merged) if (found := index.find(id)) and found.session}
    entry = {
        "id": handle,
        "type": memory.type,
        "date": memory.date,
        "trust": memory.trust,
        "pinned": memory.pinned,
        "sessions": len(sessions) if len(sessions) > 1 else 0,
        # Hand edits reach the repo without passing redaction.
        **{name: headline(redact(getattr(memory, name)), 300) for name in ("title", "description", "key", "topic")},
        "triggers": [redact(trigger) for trigger in memory.triggers[:8]],
        "text": clip(redact(memory.text), _SHOWN_CHARS if handle[0] in "ps" else 600),
    }
    return {name: value for name, value in entry.items() if value}


def _settle(
    tx: Transaction, run: Run, batch: Batch, dated: Mapping[str, Memory], operations: Sequence[Operation] | None
) -> dict[str, list[Memory]]:
    handles = batch.handles()
    plan = Plan(dated[handle] for handle, m in handles.items() if tx.index.at(m.path) == m and not tx.is_edited(m))
    for operation in operations or ():
        if operation.op.lower() != "skill":
            try:
                steps.apply_operation(plan, tx.index, handles, operation)
            except Rejected as reason:
                run.note(operation.model_dump_json(exclude_defaults=True), f"rejected: {reason}")
    if operations is None:
        steps.apply_wording_rules(plan, batch.retired)
    steps.apply_certain_rules(plan)
    changed, held = _hold_back(tx, batch.project, plan) if operations else (plan.result(), [])
    stored = [tx.put(memory) for memory in changed]
    retired = [memory for memory in stored if not memory.live]
    new_skills = [] if held else _write_skills(tx, run, batch, plan, operations)
    outdated = [memory for memory in retired if not memory.reason.startswith(DUPLICATE)]
    return {
        "Kept": [memory for memory in stored if memory.live],
        "Retired": retired + retire_dependent_skills(tx, outdated, sparing=[*stored, *new_skills]),
        "Skills": new_skills,
        "For review": held,
    }


def _hold_back(tx: Transaction, project: str, plan: Plan) -> tuple[list[Memory], list[Memory]]:
    """A model doesn't empty a realm, or drop what the user said, without a person's yes."""
    changed = plan.result()
    staying = {fingerprint(memory.text) for memory in plan.live()}
    lost = [m for m in changed if not m.live and m.type in TYPES and fingerprint(m.text) not in staying]
    if len(lost) < _MANY or len(lost) <= tx.index.count([project]) * _LARGE_SHARE:
        lost = [memory for memory in lost if _needs_a_yes(plan, memory)]
    if not lost:
        return changed, []
    paths = {memory.path for memory in lost}
    spared = [plan.before[path]._replace(status="active") for path in paths if plan.before[path].status == "pending"]
    proposal = propose_retiring(tx, lost, "consolidation would retire much of a realm, or something that you stated")
    return [*(memory for memory in changed if memory.path not in paths), *spared], [proposal]


def _needs_a_yes(plan: Plan, lost: Memory) -> bool:
    """What a person stated isn't dropped, and their prohibition gives way only to a text on what it forbids."""
    before = plan.before[lost.path]
    if before.trust not in ("user", "imported") or (before.status == "pending" and before.quote):
        return False
    successor = next((memory for memory in plan.before.values() if memory.id == lost.replaced_by), None)
    if not successor:
        return True
    claim = read_claim(before.text)
    is_certain = lost.reason.startswith(DUPLICATE) or (before.key and before.key == successor.key)
    return not (is_certain or terms(claim, "asserted") or overlap(before.text, successor.text) >= _SAME_SUBJECT)


def _write_skills(
    tx: Transaction, run: Run, batch: Batch, plan: Plan, operations: Sequence[Operation] | None
) -> list[Memory]:
    known = [skill for skill in batch.skills if skill.path in plan.before and plan.current(skill).live]
    written: dict[str, Memory] = {}
    if operations is None:
        for memory in plan.result():
            if memory.live and (draft := skills.draft_by_rules(memory)) and draft.name not in written:
                with suppress(Rejected):  # no `known`: rules can't improve a skill, only overwrite it
                    written[draft.name] = skills.store_skill(tx, draft, [memory], [])
    for operation in operations or ():
        if operation.op.lower() == "skill" and operation.name not in written:
            draft = skills.Draft(*(getattr(operation, name) for name in skills.Draft._fields))
            try:
                sources = steps.resolve(plan, batch.handles(), [operation.id, *operation.ids])
                sources = [source for source in sources if not source.reason.startswith(DUPLICATE)]
                written[draft.name] = skills.store_skill(tx, draft, sources, known)
            except Rejected as reason:
                run.note(f"skill {draft.name}", f"rejected: {reason}")
    return list(written.values())
