"""Rewriting history with git-filter-repo, in a scratch repository that shares our objects.

The tool works on the current folder and environment, so it runs as a process of its own: this module.
"""

from __future__ import annotations

import json
import shutil
import sys
from typing import TYPE_CHECKING, Any

from memrepo.store import fast_import
from memrepo.store.git import Git, blob_id, run_program
from memrepo.store.purge.target import Target

if TYPE_CHECKING:
    from memrepo.store.purge.scan import Found
    from memrepo.store.repository import Store


def refs_of(git: Git) -> dict[str, str]:
    listing = git.text("for-each-ref", "--format=%(if)%(symref)%(then)%(else)%(refname) %(objectname)%(end)")
    return dict(line.split() for line in listing.splitlines() if line)


def rewritten_refs(store: Store, target: Target, found: Found, refs: dict[str, str]) -> dict[str, str]:
    """What each ref must become. The repo itself only gains objects."""
    scratch = Git(store.local / "rewrite")
    shutil.rmtree(scratch.root, ignore_errors=True)
    scratch.root.mkdir()
    scratch.run("init", "--quiet", "--bare", "--template=")
    scratch.variables["GIT_OBJECT_DIRECTORY"] = str(store.git.folder / "objects")
    creations = "".join(f"create {ref} {commit}\n" for ref, commit in refs.items())
    scratch.run("update-ref", "--stdin", stdin=creations.encode())
    blobs = (b"blob\n" + fast_import.data(content) for content in found.contents.values())
    store.git.run("fast-import", "--quiet", stdin=b"".join(blobs))
    plan = {
        "target": target.to_json(),
        "paths": found.paths,
        "blobs": {f"{blob} {path}": blob_id(content) for (path, blob), content in found.contents.items()},
    }
    run_program([sys.executable, "-P", "-m", __name__], scratch.folder, scratch.variables, json.dumps(plan).encode())
    rewritten = refs_of(scratch)
    shutil.rmtree(scratch.root)
    return rewritten


def _filter(plan: dict[str, Any]) -> None:
    import git_filter_repo

    target = Target.from_json(plan["target"])

    def text(content: bytes) -> str:
        return content.decode(errors="surrogateescape")

    def change_commit(commit: Any, _: object) -> None:
        changes = {}
        for change in commit.file_changes:
            path = change.filename.decode(errors="replace")
            if change.type == b"M":
                change.blob_id = plan["blobs"].get(f"{text(change.blob_id)} {path}", text(change.blob_id)).encode()
            if path in plan["paths"]:
                change.filename = plan["paths"][path].encode()
            if change.filename and (change.type == b"M" or change.filename not in changes):
                changes[change.filename] = change
        commit.file_changes = list(changes.values())

    options = ["--force", "--quiet", "--partial", "--prune-empty=never", "--prune-degenerate=never"]
    git_filter_repo.RepoFilter(
        git_filter_repo.FilteringOptions.parse_args([*options, "--replace-refs=update-no-add"]),
        commit_callback=change_commit,
        message_callback=lambda message: target.scrub_message(text(message)).encode(errors="surrogateescape"),
    ).run()


if __name__ == "__main__":
    _filter(json.load(sys.stdin.buffer))
