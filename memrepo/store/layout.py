"""Where things live in the memory repo. A file's folder says its realm and its status."""

import re
import time
from typing import NamedTuple

from memrepo.memory import ID_PATTERN, USER, Memory, Status, new_id

FORMAT = 1
FORMAT_FILE = "memrepo.yaml"
IDENTITY_FILE = "project.yaml"
SUMMARY_VIEW, HANDBOOK_VIEW = "memory_summary.md", "MEMORY.md"
VIEWS = (SUMMARY_VIEW, HANDBOOK_VIEW)
SKILL_FILE = "SKILL.md"
SKILL_FOLDERS = ("scripts", "templates", "examples")
USAGE_FOLDER = "usage"

_TOP_FILES = (FORMAT_FILE, ".gitignore", ".gitattributes", "README.md")
_GONE: dict[str, Status] = {".retired": "retired", ".tombstones": "removed"}
_HOMES: dict[str, tuple[Status, str]] = {
    "memories": ("active", "memory"),
    "inbox": ("pending", "memory"),
    "review": ("review", "memory"),
    "rollout_summaries": ("active", "recap"),
    "skills": ("active", "skill"),
}
_ID_IN_NAME = rf"(?:^|[-/])({ID_PATTERN})\.md\Z"


class Place(NamedTuple):
    project: str
    status: Status
    kind: str  # memory, recap or skill
    name: str  # the part of the path that no move changes
    home: Status  # the status that it had before it was retired or removed


def realm_path(project: str, name: str) -> str:
    return f"projects/{project}/{name}" if project else name


def split_realm(path: str) -> tuple[str, str]:
    """A path's project, and the rest of it."""
    parts = path.split("/", 2)
    return (parts[1], parts[2]) if len(parts) == 3 and parts[0] == "projects" else (USER, path)


def locate(path: str) -> Place | None:
    """Where a memory, recap or skill stands; None for any other file."""
    project, rest = split_realm(path)
    folder, _, name = rest.partition("/")
    gone = _GONE.get(folder)
    if gone:
        folder, _, name = name.partition("/")
    if folder not in _HOMES or not name.lower().endswith(".md") or "/." in f"/{name}":
        return None
    status, kind = _HOMES[folder]
    if folder == "review" and name.startswith("skills/"):
        kind, name = "skill", name.removeprefix("skills/")
    if kind == "skill" and name.partition("/")[2] != SKILL_FILE:
        return None
    return Place(project, gone or status, kind, name, status)


def path_of(memory: Memory) -> str:
    """Where a memory belongs, given its status and project. A move keeps its name."""
    place = locate(memory.path)
    name = place.name if place else _first_name(memory)
    gone = next((folder for folder, status in _GONE.items() if status == memory.status), "")
    home = (place.home if place else "active") if gone else memory.status
    if memory.type == "skill":
        folder = "review/skills" if home == "review" else "skills"
    elif memory.type == "recap":
        folder = "rollout_summaries"
    else:
        folder = {"pending": "inbox", "review": "review"}.get(home, "memories")
    return realm_path(memory.project, "/".join(filter(None, (gone, folder, name))))


def lineage(path: str) -> str:
    """What a file's paths have in common over its life: its id, if its name has it."""
    if found := re.search(_ID_IN_NAME, path):
        return found[1]
    place = locate(path)
    return f"{place.project}/{place.kind}/{place.name}" if place else ""


def id_for(lineage: str) -> str:
    """The id of a file that states none."""
    if re.fullmatch(ID_PATTERN, lineage):
        return lineage
    import hashlib

    return new_id(hashlib.sha256(lineage.encode()).digest())


def format_of(content: bytes) -> int | None:
    """The version that the format file states."""
    stated = re.search(rb"""^(?:\xef\xbb\xbf)?format: +["']?(\d{1,9})\b""", content, re.MULTILINE)
    return int(stated[1]) if stated else None


def belongs(path: str) -> bool:
    """Whether the layout has a place for a tracked file at this path."""
    project, name = split_realm(path)
    if locate(path) or skill_of(path) or name in VIEWS:
        return not re.search(r"(?:^|/)\.(?!retired/|tombstones/)", path)
    if project:
        return name == IDENTITY_FILE and not project.startswith(".")
    return path in _TOP_FILES or bool(re.fullmatch(rf"{USAGE_FOLDER}/\w+\.tsv", path))


def is_fixed_name(name: str) -> bool:
    """Whether a folder or a file has this name from the layout, and not from anybody's text."""
    fixed = (*_GONE, *_HOMES, *_TOP_FILES, *VIEWS, *SKILL_FOLDERS, "projects", IDENTITY_FILE, SKILL_FILE, USAGE_FOLDER)
    return name in fixed or bool(re.fullmatch(r"\d{4}-\d\d", name))


def is_portable(path: str) -> bool:
    """Whether every system can check it out."""
    device = r"(?:^|/)(?:con|prn|aux|nul|com\d|lpt\d)(?:$|[./])"
    return not re.search(rf'[\x00-\x1f\ufffd<>:"\\|?*]|[. ](?:/|$)|{device}', path, re.IGNORECASE)


def is_skill_name(name: str) -> bool:
    return len(name) <= 64 and bool(re.fullmatch("[a-z0-9]+(?:-[a-z0-9]+)*", name)) and is_portable(name)


def skill_of(path: str) -> str:
    """The path of the SKILL.md that a supporting file belongs to; empty for any other file."""
    for supporting in re.finditer(rf"/(?={'/|'.join(SKILL_FOLDERS)}/)", path):
        place = locate(skill := f"{path[: supporting.end()]}{SKILL_FILE}")
        if place and place.kind == "skill":
            return skill
    return ""


def slug(text: str, limit: int = 40) -> str:
    """Words for a file name that is valid on every system."""
    words = re.findall(r"[a-z0-9\u3040-\u30fa\u4e00-\u9fff]+", text[: limit * 4].lower())
    joined = "-".join(words).encode()
    whole_words = joined if len(joined) <= limit else joined[: limit + 1].rpartition(b"-")[0]
    return (whole_words or joined[:limit]).decode(errors="ignore")


def _first_name(memory: Memory) -> str:
    if memory.type == "skill":
        return f"{memory.title}/{SKILL_FILE}"
    # A recap isn't named for its title, which may quote a memory that is removed later.
    words = f"{memory.day} {memory.session[-8:]}" if memory.type == "recap" else memory.text
    return f"{memory.date[:7] or time.strftime('%Y-%m')}/{slug(words) or 'note'}-{memory.id}.md"
