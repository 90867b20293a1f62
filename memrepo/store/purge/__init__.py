"""The one operation that destroys. Every step can be repeated, so whoever comes after a kill finishes it."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING, Any, NamedTuple

from memrepo.errors import InputError, NotFoundError, StoreError
from memrepo.memory import MAX_TEXT_CHARS, TYPES, Memory, clean, fingerprint, new_id
from memrepo.store import history
from memrepo.store.changes import parse_all
from memrepo.store.purge import traces
from memrepo.store.purge.scan import Found, scan
from memrepo.store.purge.target import SHORTEST, Target
from memrepo.store.transaction import Transaction, move_head, require_idle
from memrepo.store.versions import Listing, all_versions, past_versions, renamed_from, versions_of

if TYPE_CHECKING:
    from memrepo.store.repository import Store

PURGE, PURGED, SCRUBBED = "Purge", "Purged", "Scrubbed"  # trailers: its own mark, and the ids that it reached


class Purge(NamedTuple):
    """By ids alone: this is printed, and perhaps logged."""

    destroyed: list[str]  # some may be in history alone
    scrubbed: list[str]  # memories, recaps and skills that stay, with a gap
    spared: list[str]  # other memories that say the same or more, or once did
    versions: int  # of files, in all of history
    messages: int  # of commits
    out_of_reach: list[str]
    commit: str
    dry_run: bool


def of_string(string: str) -> Target:
    string = clean(string)
    if not SHORTEST <= len(string.encode()) <= MAX_TEXT_CHARS:
        raise InputError(f"a string to purge has {SHORTEST} bytes or more, up to {MAX_TEXT_CHARS:,}; give all of it")
    return Target(string)


def of_memory(tx: Transaction, id: str) -> Target:
    """With its copies, what it was merged from or into, and the skills that repeat it."""
    listing = all_versions(tx.store.git)
    try:
        memory = tx.index.get(id)
    except NotFoundError:
        if not (undone := versions_of(tx.store.git, listing, {id.strip().lower()})):
            raise
        memory = undone[-1]
    family: dict[str, Memory] = {}
    waiting = [memory]
    while waiting:
        if (member := waiting.pop()).id in family:
            continue
        family[member.id] = member
        if member.type in TYPES:
            survivor = tx.index.find(member.replaced_by)
            waiting += [survivor] if survivor and member.id in survivor.merged else []
            waiting += filter(None, map(tx.index.find, member.merged))
            waiting += (twin for twin in tx.index.with_text(member.text) if twin.project == member.project)
    skills = tx.index.select("type = 'skill'") if memory.type in TYPES else []
    family.update({skill.id: skill for skill in skills if family.keys() & skill.merged})
    return Target(versions=list(dict.fromkeys([*family.values(), *_through_history(tx, listing, set(family))])))


def _through_history(tx: Transaction, listing: Listing, ids: set[str]) -> list[Memory]:
    """Every version of these, and of the copies and earlier names that only history still has."""
    git, index = tx.store.git, tx.index
    deleted = [memory for memory in past_versions(git, listing, index) if not index.find(memory.id)]
    while True:
        versions = versions_of(git, listing, ids)
        said = {(version.project, fingerprint(version.text)) for version in versions}
        kin = {memory.id for memory in deleted if (memory.project, fingerprint(memory.text)) in said}
        for version in {version.id: version for version in versions}.values():
            kin.update(old.id for old in renamed_from(git, index, version) if not index.find(old.id))
        if kin <= ids:
            return versions
        ids = ids | kin


def purge(tx: Transaction, target: Target, *, dry_run: bool) -> Purge:
    store = tx.store
    _require_ready(store)
    found = scan(store.git, target)
    messages = store.git.run("log", "--all", "-z", "--format=%B").decode(errors="replace").split("\0")
    report = Purge(
        sorted(target.ids),
        sorted({memory.id for memory in parse_all(store.git, found.contents)}),
        sorted(found.spared),
        len(found.doomed),
        sum(target.scrub_message(message) != message for message in messages),
        _out_of_reach(store, target, found),
        "",
        dry_run,
    )
    if dry_run:
        return report
    _carry_out(store, target, found, mark=new_id(), scrubbed=report.scrubbed)
    return report._replace(commit=store.git.head())


def repeat(store: Store, target: Target, refs: list[str], moves: dict[str, str] | None = None) -> None:
    """Another machine's purge, on the refs that missed it. `moves` are refs whose new commit is known."""
    _require_ready(store)
    _carry_out(store, target, scan(store.git, target), refs=refs, moves=moves)


def _require_ready(store: Store) -> None:
    require_idle(store)
    if store.git.commit_of("refs/stash"):
        raise StoreError(
            f"a purge would lose the git stash in {store.root}; run `git stash pop` or `git stash clear` there"
        )


def _carry_out(store: Store, target: Target, found: Found, **request: object) -> None:
    draft = store.local / "draft"
    with draft.open("w", encoding="ascii") as file:
        json.dump({**request, "target": target.to_json(), "sessions": sorted(found.sessions)}, file)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(store.purge_request)
    finish_purge(store, found)


def finish_purge(store: Store, found: Found | None = None) -> None:
    """Under the write lock. The request is the last thing that holds the text, and the last to go."""
    request = json.loads(store.purge_request.read_bytes())
    target = Target.from_json(request["target"])
    if not found:  # the killed run's git may have left its locks
        for lock in (*store.git.folder.glob("*.lock"), *store.git.folder.glob("refs/**/*.lock")):
            lock.unlink(missing_ok=True)
    require_idle(store)
    found = found or scan(store.git, target)
    _move_refs(store, target, found, request)
    traces.scrub_uncommitted(store, target)
    traces.scrub_logs(store, target, request["sessions"])
    traces.scrub_state(store, target)
    traces.empty_index(store)
    tx = Transaction(store)
    if "mark" in request and not history.has_trailer(tx.index, PURGE, request["mark"]):
        ids = sorted(target.ids)
        trailers = {
            PURGE: request["mark"],
            PURGED: ids,
            SCRUBBED: request["scrubbed"],
            history.PURGED_SESSION: request["sessions"],
        }
        tx.commit("purge", ", ".join(ids) or "a string", trailers=trailers, if_empty=True)
    traces.reset_git_files(store)
    store.git.run("gc", "--quiet", "--force", "--prune=now")
    store.purge_request.unlink()
    # A view is rendered as it was if the string is one of its template's own words.
    doomed = found.doomed.difference(blob for (blob,) in tx.index.db.execute("SELECT blob FROM files"))
    answers = store.git.run("cat-file", "--batch-check", stdin="".join(f"{blob}\n" for blob in doomed).encode())
    if b" blob " in answers and "mark" in request:
        raise StoreError(
            f"history is purged, but git still keeps old objects for another worktree or a .keep pack in {store.root}; "
            "remove that, then run `git gc --prune=now` there"
        )


def _move_refs(store: Store, target: Target, found: Found, request: dict[str, Any]) -> None:
    from memrepo.store.purge.rewrite import refs_of, rewritten_refs

    old, branch = refs_of(store.git), store.git.branch()
    chosen = {ref: commit for ref, commit in old.items() if ref in request.get("refs", old)}
    new = request.get("moves") or rewritten_refs(store, target, found, chosen)
    moved = {ref: commit for ref, commit in new.items() if old.get(ref) != commit}
    for ref in moved:
        if ref.startswith("refs/remotes/") and not store.state.get(f"before purge {ref}"):
            store.state.set(f"before purge {ref}", old[ref])  # what the remote has, for a push with a lease
    others = "".join(f"update {ref} {commit} {old[ref]}\n" for ref, commit in moved.items() if ref != branch)
    store.git.run("update-ref", "--stdin", stdin=others.encode())
    if branch in moved:
        move_head(store, old[branch], moved[branch], "purge")


def _out_of_reach(store: Store, target: Target, found: Found) -> list[str]:
    sessions = f" (of {', '.join(sorted(found.sessions)[:5])})" if found.sessions else ""
    return [
        f"the host's own session logs{sessions}, and anything that was sent to a model",
        *(
            f"the remote {remote} and its other clones until they sync, and old objects that its server keeps"
            for remote in store.git.text("remote").split()
        ),
        *traces.ignored_holders(store, target),
        "backups and copies of this folder",
    ]
