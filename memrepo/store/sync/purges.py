"""Carrying a purge from one side to the other. Its commit names only ids; the text is in the side that missed it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from memrepo.errors import SyncError
from memrepo.memory import Memory
from memrepo.store import layout, purge
from memrepo.store.changes import parse_all
from memrepo.store.git import Git, native
from memrepo.store.purge.rewrite import refs_of
from memrepo.store.purge.target import GAP, SHORTEST, Target
from memrepo.store.repository import Store
from memrepo.store.sync.lineup import Commit, History, counterparts, graft, has_purges, history_of, missed_purges


def exchange(store: Store, tracking: str) -> list[str]:
    """Under the write lock: purge each side of what the other purged. Gives the purges' subjects."""
    git = store.git
    if git.head() == git.commit_of(tracking) or not has_purges(git, "HEAD", tracking):
        return []
    ours, theirs = history_of(git, "HEAD"), history_of(git, tracking)
    we_missed, they_missed = missed_purges(ours, theirs), missed_purges(theirs, ours)
    if not (we_missed or they_missed):
        return []
    local = [ref for ref in refs_of(git) if ref != tracking]
    work = [
        *((target, [tracking]) for target in _targets(git, they_missed, theirs, ours)),
        *((target, local) for target in _targets(git, we_missed, ours, theirs)),
    ]
    for target, refs in work:
        purge.repeat(store, target, refs)
    # Both now have the same hashes, unless a purge could not be repeated exactly. Then the purger's commits win.
    stale, clean = (git.branch(), tracking) if we_missed else (tracking, git.branch())
    old, new = git.commit_of(stale), graft(git, history_of(git, stale), history_of(git, clean))
    if new != old:
        purge.repeat(store, Target(), [], {stale: new})
    return [commit.message.partition("\n")[0] for commit in (*we_missed, *they_missed)]


def refuse_old_history(git: Git, pushed: Sequence[str], on_remote: Sequence[str]) -> None:
    """For the pre-push hook."""
    for tip in on_remote:
        if not git.commit_of(tip):
            raise SyncError("the remote has commits that this clone lacks, perhaps a purge; run `memrepo sync`")
        if has_purges(git, tip) and any(missed_purges(history_of(git, c), history_of(git, tip)) for c in pushed):
            raise SyncError("this push would bring purged history back; run `memrepo sync`")


def _targets(git: Git, purges: Sequence[Commit], stale: History, clean: History) -> list[Target]:
    """In the order of the purges, so that both sides come to the same hashes."""
    tip, targets = next(reversed(stale)), []
    strings: set[str] | None = None
    by_ids = {
        commit.id: Target(versions=purge.versions_of(git, set(ids), tip))
        for commit in purges
        if (ids := commit.values(purge.PURGED))
    }
    for commit in purges:
        if commit.id in by_ids:
            targets += [by_ids[commit.id]] if by_ids[commit.id].versions else []
            continue
        strings = _gaps(git, stale, clean, list(by_ids.values())) if strings is None else strings
        for string in sorted(strings, key=len, reverse=True):
            # What the purger still had afterwards is not what this purge was after.
            if not git.text("grep", "-l", "-i", "-F", "-e", native(string), commit.id, "--", check=False):
                targets.append(Target(string))
                strings.remove(string)
    return targets


def _gaps(git: Git, stale: History, clean: History, explained: Sequence[Target]) -> set[str]:
    """What stood where the clean side has a gap that no purge of a memory explains."""
    found: set[str] = set()
    twins = counterparts(stale, clean)
    for old, new in twins.items():
        message = stale[old].message
        for target in explained:
            message = target.scrub_message(message)
        for lines in zip(message.split("\n"), clean[new].message.split("\n"), strict=False):
            found.update(_filling(*lines))
    before, after = (_written(git, next(reversed(side))) for side in (stale, clean))
    for old, new in twins.items():
        pairs = [(before[old][name], file) for name, file in after.get(new, {}).items() if name in before.get(old, {})]
        for one, other in _differing(git, pairs):
            for target in explained:
                one = target.scrub_memory(one)
            for texts in zip(one, other, strict=True):
                found.update(_filling(*texts) if isinstance(texts[0], str) else ())  # type: ignore[arg-type]
    return {string for string in found if len(string.encode()) >= SHORTEST and GAP not in string}


def _filling(whole: str, gapped: str) -> list[str]:
    if GAP not in gapped or whole == gapped or gapped.count(GAP) > 3:
        return []
    parts = gapped.split(GAP)
    match = re.fullmatch("(.+?)".join(map(re.escape, parts)), whole, re.DOTALL)
    # A line that was clipped in the middle of the string has only its start.
    return [text for text, rest in zip(match.groups(), parts[1:], strict=True) if rest[:1] != "…"] if match else []


def _written(git: Git, tip: str) -> dict[str, dict[str, tuple[str, str]]]:
    """For each commit, the path and blob of each entry that it wrote, by lineage."""
    output = git.run("log", "--root", "--raw", "-z", "--no-renames", "--no-abbrev", "--format=%H", tip, "--")
    written: dict[str, dict[str, tuple[str, str]]] = {}
    fields = iter(output.decode(errors="replace").split("\0")[:-1])
    for field in fields:
        if not field.lstrip().startswith(":"):
            files = written[field.strip()] = {}
        elif (path := next(fields)) and field.split()[1].startswith("10") and layout.locate(path):
            files[layout.lineage(path)] = path, field.split()[3]
    return written


def _differing(git: Git, pairs: Sequence[tuple[tuple[str, str], tuple[str, str]]]) -> Iterator[Sequence[Memory]]:
    for pair in pairs:
        if pair[0][1] != pair[1][1] and len(versions := list(parse_all(git, pair))) == 2:
            yield versions
