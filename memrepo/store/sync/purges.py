"""Carrying a purge from one side to the other. Its commit names only ids; the text is in the side that missed it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import reduce

from memrepo.errors import SyncError
from memrepo.memory import GAP, TYPES, fingerprint
from memrepo.store import layout, purge
from memrepo.store.changes import between, parse_all
from memrepo.store.git import Git, native
from memrepo.store.purge.rewrite import refs_of
from memrepo.store.purge.target import SHORTEST, Target
from memrepo.store.repository import Store
from memrepo.store.sync.lineup import Commit, History, counterparts, graft, has_purges, history_of, missed_purges
from memrepo.store.versions import all_versions, versions_of

_UNKNOWN_STRING = (
    "a string was purged from commits that one side never had, so that side's own work could not be searched for it; "
    "if that may hold it too, run `memrepo purge --string` again, then sync"
)


def exchange(store: Store, tracking: str) -> tuple[list[str], list[str]]:
    """Under the write lock: purge each side of what the other purged. Gives the purges' subjects, and warnings."""
    git = store.git
    if git.head() == git.commit_of(tracking) or not has_purges(git, "HEAD", tracking):
        return [], []
    ours, theirs = history_of(git, "HEAD"), history_of(git, tracking)
    we_missed, they_missed = missed_purges(ours, theirs), missed_purges(theirs, ours)
    if not (we_missed or they_missed):
        return [], []
    local = [ref for ref in refs_of(git) if ref != tracking]
    work = [
        *((target, [tracking]) for target in _targets(git, they_missed, theirs, ours)),
        *((target, local) for target in _targets(git, we_missed, ours, theirs)),
    ]
    for target, refs in work:
        if target:
            purge.repeat(store, target, refs)
    # Both now have the same hashes, unless a purge could not be repeated exactly. Then the purger's commits win.
    stale, clean = (git.branch(), tracking) if we_missed else (tracking, git.branch())
    old, new = git.commit_of(stale), graft(git, history_of(git, stale), history_of(git, clean))
    if new != old:
        purge.repeat(store, Target(), [], {stale: new})
    has_own_work = bool(git.text("rev-list", "-1", "--min-parents=1", f"{clean}..{stale}", "--"))
    is_unsure = has_own_work and not all(target for target, _ in work)
    return [commit.message.partition("\n")[0] for commit in (*we_missed, *they_missed)], [_UNKNOWN_STRING] * is_unsure


def refuse_old_history(git: Git, pushed: Sequence[str], on_remote: Sequence[str]) -> None:
    """For the pre-push hook."""
    for tip in on_remote:
        if not git.commit_of(tip):
            raise SyncError("the remote has commits that this clone lacks, perhaps a purge; run `memrepo sync`")
        if has_purges(git, tip) and any(missed_purges(history_of(git, c), history_of(git, tip)) for c in pushed):
            raise SyncError("this push would bring purged history back; run `memrepo sync`")


def _targets(git: Git, purges: Sequence[Commit], stale: History, clean: History) -> list[Target | None]:
    """In the order of the purges, so that both sides come to the same hashes. None is a string that can't be told."""
    by_ids = {c.id: _of_ids(git, set(ids), stale, clean) for c in purges if (ids := c.values(purge.PURGED))}
    strings = _gaps(git, stale, clean, list(by_ids.values())) if len(by_ids) < len(purges) else set()
    targets: list[Target | None] = []
    for commit in purges:
        if commit.id in by_ids:
            targets += [by_ids[commit.id]] if by_ids[commit.id].versions else []
            continue
        # What the purger still had afterwards is not what this purge was after.
        gone = [s for s in strings if not git.text("grep", "-liF", "-e", native(s), commit.id, "--", check=False)]
        strings.difference_update(gone)
        targets += [*map(Target, sorted(gone, key=lambda string: (-len(string), string)))] or [None]
    return targets


def _of_ids(git: Git, ids: set[str], stale: History, clean: History) -> Target:
    """With the copies and mergers that the purger hadn't seen."""
    tip = next(reversed(stale))
    listing = all_versions(git, tip)
    if not (versions := versions_of(git, listing, ids)):
        return Target()
    said = {(memory.project, fingerprint(memory.text)) for memory in versions if memory.type in TYPES}
    unseen = (change.memory for change in between(git, next(reversed(clean)), tip).memories if not change.before)
    more = {m.id for m in unseen if (m.project, fingerprint(m.text)) in said or ids.intersection(m.merged)}
    return Target(versions=versions_of(git, listing, ids | more) if more - ids else versions)


def _gaps(git: Git, stale: History, clean: History, explained: Sequence[Target]) -> set[str]:
    """What stood where the clean side has a gap that no purge of a memory explains."""
    texts: list[tuple[object, object]] = []
    before, after = (_written(git, next(reversed(side))) for side in (stale, clean))
    for old, new in counterparts(stale, clean).items():
        message = reduce(lambda text, target: target.scrub_message(text), explained, stale[old].message)
        texts += zip(message.split("\n"), clean[new].message.split("\n"), strict=False)
        for name in before.get(old, {}).keys() & after.get(new, {}).keys():
            if (pair := (before[old][name], after[new][name]))[0][1] == pair[1][1]:
                continue
            if len(memories := list(parse_all(git, pair))) == 2:
                texts += zip(reduce(lambda m, t: t.scrub_memory(m), explained, memories[0]), memories[1], strict=True)
            elif layout.skill_of(name):
                whole, gapped = (blob.decode(errors="replace") for blob in git.blobs(blob for _, blob in pair))
                texts += zip(whole.split("\n"), gapped.split("\n"), strict=False)
    found = (string for one, other in texts if isinstance(one, str) for string in _filling(one, str(other)))
    return {string for string in found if len(string.encode()) >= SHORTEST and GAP not in string}


def _filling(whole: str, gapped: str) -> list[str]:
    """Only what is certain: a wrong guess would destroy other text."""
    first, *parts = map(re.escape, gapped.split(GAP))
    if not parts or whole == gapped or f"{GAP}…" in gapped:  # a clipped line has only the string's start
        return []
    if one_string := re.fullmatch(first + "(.+?)" + r"(?:\1)".join(parts), whole, re.DOTALL | re.IGNORECASE):
        return [one_string[1]]
    shortest, longest = (
        len(parts) <= 3 and re.fullmatch(group.join([first, *parts]), whole, re.DOTALL) for group in ("(.+?)", "(.+)")
    )
    return list(shortest.groups()) if shortest and longest and shortest.groups() == longest.groups() else []


def _written(git: Git, tip: str) -> dict[str, dict[str, tuple[str, str]]]:
    """For each commit, the path and blob of each file that it wrote, by lineage or else by path."""
    output = git.run("log", "--root", "--raw", "-z", "--no-renames", "--no-abbrev", "--format=%H", tip, "--")
    written: dict[str, dict[str, tuple[str, str]]] = {}
    fields = iter(output.decode(errors="replace").split("\0")[:-1])
    for field in fields:
        if not field.lstrip().startswith(":"):
            files = written[field.strip()] = {}
        elif (path := next(fields)) and field.split()[1].startswith("10"):
            files[layout.lineage(path) or path] = path, field.split()[3]
    return written
