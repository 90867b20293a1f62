"""Two histories side by side. A purge gives commits new hashes, so they are matched by what it leaves alone."""

from __future__ import annotations

from typing import NamedTuple

from memrepo.store import fast_import, history
from memrepo.store.git import Git
from memrepo.store.purge import PURGE


class Commit(NamedTuple):
    id: str
    identity: str  # the same before and after a purge
    parents: list[str]
    author: str  # with the time, as git writes it
    committer: str
    message: str
    trailers: list[tuple[str, str]]

    def values(self, trailer: str) -> list[str]:
        return [value for name, value in self.trailers if name == trailer]


History = dict[str, Commit]  # by hash, parents first


def history_of(git: Git, tip: str) -> History:
    layout = "--format=%H %P%n%an <%ae> %ad%n%cn <%ce> %cd%n%B"
    output = git.run("log", "--topo-order", "--reverse", "-z", "--date=raw", layout, tip, "--")
    commits: History = {}
    for record in output.decode(errors="surrogateescape").split("\0")[:-1]:
        hashes, author, committer, message = record.split("\n", 3)
        (id, *parents), trailers = hashes.split(), history.trailers_of(message)
        # A commit made with plain git is known by its author and time, and the change that it follows.
        follows = commits[parents[0]].identity if parents else ""
        identity = dict(trailers).get(history.CHANGE) or str(hash((author, follows)))
        commits[id] = Commit(id, identity, parents, author, committer, message, trailers)
    return commits


def has_purges(git: Git, *tips: str) -> bool:
    return bool(git.text("rev-list", "-1", f"--grep=^{PURGE}: ", *tips, "--"))


def missed_purges(stale: History, clean: History) -> list[Commit]:
    """Those of `clean` that `stale` lacks, or that it has along with the old history, after a plain `git pull`."""
    marks = {mark for commit in stale.values() for mark in commit.values(PURGE)}
    strays = {commit.identity for commit in stale.values() if commit.id not in clean}
    missed, has_old_history = [], False
    for commit in clean.values():
        if commit.values(PURGE) and (commit.values(PURGE)[0] not in marks or (has_old_history and commit.id in stale)):
            missed.append(commit)
        has_old_history = has_old_history or commit.identity in strays
    return missed


def counterparts(stale: History, clean: History) -> dict[str, str]:
    """For each commit of `stale` that a purge rewrote, what it became."""
    by_identity = {commit.identity: commit.id for commit in clean.values()}
    return {id: by_identity[c.identity] for id, c in stale.items() if id not in clean and c.identity in by_identity}


def graft(git: Git, stale: History, clean: History) -> str:
    """The tip of `stale`, with its own commits set on what their parents became. No ref moves."""
    names, stream = counterparts(stale, clean), []
    for number, commit in enumerate(stale.values(), 1):
        if commit.id in names or commit.id in clean or names.keys().isdisjoint(commit.parents):
            continue
        parents = [names.get(parent, parent) for parent in commit.parents]
        files = {path: new or None for path, _, new in git.changes(commit.parents[0], commit.id)}
        names[commit.id] = mark = f":{number}"
        stream.append(fast_import.commit(mark, commit.author, commit.committer, commit.message, parents, files))
    tip = names.get(tip := next(reversed(stale)), tip)
    return fast_import.write(git, stream, tip) if tip.startswith(":") else tip
