"""Claude Code's memory folders, `projects/<slug>/memory`: an index, and a file a memory or a topic."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memrepo.errors import InputError, LogError
from memrepo.importers.handbook import entries
from memrepo.importers.placing import existing
from memrepo.importers.source import PERSONAL, Source, front_matter, notes_in, read_text
from memrepo.language.classify import memory_type
from memrepo.language.compare import overlap
from memrepo.sessions.find import open_log

_INDEX_LINE = re.compile(r"\[[^\]]*\]\(([^)]+)\)")


def read_claude_code(root: Path, cwd: str | None) -> Source:
    """`root` is one memory folder, or any folder above. `cwd` places a folder that was copied out of its project."""
    found = (folder for pattern in ("memory", "*/memory", "projects/*/memory") for folder in root.glob(pattern))
    folders = sorted(found) or ([root] if any(notes_in(root)) else [])
    if not folders:
        raise InputError(f"{root} has no memory folder in it; give ~/.claude/projects, or one project's memory folder")
    source = Source()
    for memory in folders:
        is_in_place = re.match("-|[A-Za-z]--", memory.parent.name)
        folder = next(_folders_named(memory.parent), None) if is_in_place else cwd
        notes = list(notes_in(memory, "**/*"))
        for path in notes:
            fields, text = front_matter(read_text(path))
            if kind := fields.get("type", "").lower():
                type = "preference" if kind in ("user", "feedback") else memory_type(text)
                labels = {"keywords": [fields.get("name", "")], "description": fields.get("description", "")}
                place = PERSONAL if kind == "user" else folder
                source.add(path, text or labels["description"], place, type=type, host="claude-code", **labels)  # type: ignore[arg-type]
                continue
            for entry in entries(text):
                if not _only_points(entry.text, memory, notes):
                    topic = "".join(entry.headings[-1:])
                    source.add(path, entry.with_heading, folder, type=entry.type, topic=topic, host="claude-code")
    return source


def _only_points(line: str, memory: Path, notes: list[Path]) -> bool:
    """Whether it is an index line that says nothing which its file doesn't."""
    link = _INDEX_LINE.match(line)
    target = link and next((path for path in notes if path == memory / link[1]), None)
    hint = line[link.end() :] if link else ""
    return bool(target and (len(hint.encode()) < 30 or overlap(hint, read_text(target)) >= 0.5))


def _folders_named(project: Path) -> Iterator[str]:
    """A slug has lost its separators, so the transcripts beside it are asked first, then the disk."""
    for log in sorted(project.glob("*.jsonl"))[:20]:
        with suppress(LogError):
            if _slug(cwd := open_log(log).cwd) == _slug(project.name):
                yield cwd
    drive = f"{project.name[0]}:/" if project.name[0] != "-" else "/"
    if len(matches := existing(Path(drive), _slug(project.name)[len(drive) :], _slug, "-")) == 1:
        yield str(matches[0])


def _slug(path: str) -> str:
    return re.sub("[^a-z0-9]", "-", path.lower())
