"""Finding what a purge must change, in every version of every file."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import NamedTuple

from memrepo.errors import InputError
from memrepo.memory import Memory
from memrepo.store import layout
from memrepo.store.frontmatter import parse_file
from memrepo.store.git import Git
from memrepo.store.purge.target import Target
from memrepo.store.versions import all_versions


class Found(NamedTuple):
    paths: dict[str, str]  # each that changes, with its new name; empty if it goes
    contents: dict[tuple[str, str], bytes]  # by path and blob
    doomed: set[str]  # the blobs that must not survive
    sessions: set[str]  # those that it came from
    spared: set[str]  # the other memories that say it, or once did


def scan(git: Git, target: Target) -> Found:
    versions = all_versions(git) if target.string or target.versions else []
    found = Found({}, {}, set(), {memory.session for memory in target.versions}, set())
    misnamed: dict[str, str] = {}  # lineage to id, where a file is named for the string
    kept = set()
    for (path, blob), content in zip(versions, git.blobs(blob for _, blob in versions), strict=True):
        if target.owns(path):
            found.paths[path] = ""
        elif (scrubbed := target.scrub_file(path, content)) != content:
            found.contents[path, blob] = scrubbed
            if target.string and (memory := _parsed(path, content)):
                found.sessions.add(memory.session)
                if memory.type != "skill" and layout.slug(memory.text) != layout.slug(target.scrub(memory.text)):
                    misnamed[layout.lineage(path)] = memory.id
        else:
            kept.add(blob)
            may_be_spared = not target.string and target.is_in(content.decode(errors="replace"))
            if may_be_spared and (memory := _parsed(path, content)) and target.spares(memory):
                found.spared.add(memory.id)
            continue
        found.doomed.add(blob)
    found.doomed.difference_update(kept)
    found.sessions.discard("")
    for path in {path for path, _ in versions} if target.string else ():
        named = f"{path.rpartition('/')[0]}/note-{id}.md" if (id := misnamed.get(layout.lineage(path))) else path
        if (new := scrub_path(named, target)) != path:
            found.paths[path] = new
    return found


def scrub_path(path: str, target: Target) -> str:
    """The string as it is, or as a slug, leaves every name that isn't the layout's own."""
    spellings = {target.string.lower(), layout.slug(target.string, 4 * len(target.string))}
    pattern = "|".join(re.escape(spelling) for spelling in spellings if len(spelling.encode()) >= 4)
    if not pattern or not re.search(pattern, path, re.IGNORECASE):
        return path

    def scrubbed(name: str) -> str:
        stem, ending = re.fullmatch(r"(.*?)((?:-[0-9a-z]{8})?(?:\.\w+)?)", name, re.DOTALL).groups()  # type: ignore[union-attr]
        if re.search(pattern, ending, re.IGNORECASE) and len(target.string) >= 8:
            stem, ending = name.removesuffix(".md"), ".md" * name.endswith(".md")
        return name if layout.is_fixed_name(name) else re.sub(pattern, "purged", stem, flags=re.IGNORECASE) + ending

    return "/".join(map(scrubbed, path.split("/")))


def _parsed(path: str, content: bytes) -> Memory | None:
    with suppress(InputError):
        if place := layout.locate(path):
            return parse_file(path, place, content)
    return None
