"""dsh-memory's folder and Codex's, which it was modelled on: a handbook, recaps, raw blocks, notes and skills."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import Any

from memrepo.errors import InputError
from memrepo.importers import CODEX_STORES
from memrepo.importers.handbook import Entry, entries
from memrepo.importers.source import (
    PERSONAL,
    Source,
    date_in,
    fields_in,
    front_matter,
    notes_in,
    number,
    read_database,
    read_text,
    seconds_of,
)
from memrepo.language.classify import about_person
from memrepo.memory import Status, date_of
from memrepo.redaction import redact
from memrepo.sessions.lines import object_at, parse_arguments
from memrepo.store import layout
from memrepo.store.frontmatter import MAX_FILE_BYTES
from memrepo.store.state import Use

_SIGNS = ("MEMORY.md", "memory_summary.md", "raw_memories.md", "rollout_summaries", "extensions")
_MERGED = "its store had already merged it into the handbook"
_RECAP_HEADER = re.compile(
    r"<!--(.*?)-->|((?:(?:thread_id|updated_at|rollout_path|cwd|git_branch):.*?(?:\n|\Z))+)", re.S
)
_RAW_START = re.compile(
    r"^<!-- dsh-memory raw: session=(\S*) slug=\S* cwd=(.*) at=(\S*) -->|^## Thread `(.*)`", re.MULTILINE
)
_RAW_LABEL = re.compile(
    r"^(Preference signals|Reusable knowledge|Failures and how to do differently|References):", re.M
)
_RAW_FIELD = re.compile(r"^(?:description|cwd|keywords|task\w*|updated_at|rollout_\w+|git_branch):.*", re.MULTILINE)
_FOLDER = re.compile(r"(?:cwd=|[(（`]|\s|^)((?:~?/|[A-Za-z]:[\\/])[^)）`;\n]+)")
_CITED = re.compile(r"rollout_summaries/([\w.-]+\.md)")
_ABOUT_THE_USER = re.compile(r"(?:the )?user\b|用户(?:的|喜欢|偏好|习惯|希望)", re.IGNORECASE)
_INDEX = re.compile(r"what['’]s in memory", re.IGNORECASE)  # a summary's pointers to other files
_CODEX_LISTS = ("rollout_summary_files", "keywords")


def read_dsh_memory(root: Path) -> Source:
    text = read_text(path := root.parent / "storages" / "dsh_memory.json")
    if not (stored := parse_arguments(text)) and text:
        raise InputError(f"{path} is not a JSON object, so nothing was imported; restore it, or move it away")
    state = object_at(object_at(object_at(stored, "tables"), "state"), "main")
    usage = object_at(state, "usage")
    uses = {
        name: Use(number(used.get("count")), number(used.get("lastAt")) / 1000)
        for name in usage
        if (used := object_at(usage, name))
    }
    _Folder(root, "dsh", source := Source(), uses, number(state.get("lastPhase2At"))).read()
    for session in (processed := object_at(state, "processed")):
        if (record := object_at(processed, session)).get("status") in ("done", "noop") or record.get("lastSeq"):
            source.extracted[session] = number(record.get("at")) / 1000, number(record.get("lastSeq")) or None
    if overrides := object_at(state, "overrides"):
        source.warnings.append(f"its settings stay behind ({redact(', '.join(overrides))}); see `memrepo config`")
    return source


def read_codex(root: Path) -> Source:
    """One store, or each one in Codex's home."""
    source = Source()
    for store in [root / name for name in CODEX_STORES if _is_store(root / name, "codex")] or [root]:
        try:
            uses = _codex_uses(store)
        except InputError as error:
            uses = {}
            source.warnings.append(f"{error}, so its use counts stay behind")
        _Folder(store, "codex", source, uses).read()
    return source


def _codex_uses(store: Path) -> dict[str, Use]:
    """By thread."""
    query = "SELECT thread_id, usage_count, last_usage FROM stage1_outputs"
    for folder in (os.environ.get("CODEX_SQLITE_HOME") or store.parent, store.parent):
        if (path := Path(folder, f"{store.name}_1.sqlite").expanduser()).is_file():
            rows = read_database(path, query)
            return {row["thread_id"]: Use(number(row["usage_count"]), number(row["last_usage"])) for row in rows}
    return {}


def _is_store(root: Path, host: str) -> bool:
    """Codex's home has skills too, which are no memories."""
    return any((root / name).exists() for name in (_SIGNS if host == "codex" else (*_SIGNS, "skills")))


class _Folder:
    def __init__(self, root: Path, host: str, source: Source, uses: dict[str, Use], merged_ms: int = 0) -> None:
        """`uses` has each recap under its path in the store, or under its session."""
        if not _is_store(root, host):
            raise InputError(f"{root} has no MEMORY.md, recaps or notes; give the store's own folder")
        self._root, self._host, self._source, self._uses, self._merged_ms = root, host, source, uses, merged_ms
        self._recaps: dict[str, dict[str, str]] = {}  # each one's header, by file name

    def read(self) -> None:
        root, source = self._root, self._source
        self._read_recaps(root / "rollout_summaries", "active")
        self._read_recaps(root / "rollout_summaries" / ".retired", "retired")
        handbook, summary = root / layout.HANDBOOK_VIEW, root / layout.SUMMARY_VIEW
        self._read_handbook(handbook if handbook.exists() else summary)
        if (digest := read_text(summary)) and (handbook.exists() or _INDEX.search(digest)):
            reason = "it is a digest of its store, whose entries were imported"
            source.add(summary, digest, PERSONAL, type="recap", status="retired", reason=reason)
        # Codex writes the file anew each time, with all that it has merged.
        self._read_raw(root / "raw_memories.md", is_pending=self._host == "dsh" or not handbook.exists())
        self._read_raw(root / "raw_memories.archive.md", is_pending=False)
        for name, fate in (("notes", {"status": "pending"}), ("archive", {"status": "retired", "reason": _MERGED})):
            for path in notes_in(root / "extensions" / "ad_hoc" / name):
                self._read_note(path, fate)
        for path in sorted(root.glob(f"skills/*/{layout.SKILL_FILE}")):
            self._read_skill(path)

    def _read_recaps(self, folder: Path, status: Status) -> None:
        for path in notes_in(folder):
            header = _RECAP_HEADER.match(text := read_text(path))
            fields = self._recaps[path.name] = fields_in(header[0].removesuffix("-->") if header else "")
            session, body = fields.get("session") or fields.get("thread_id", ""), text[header.end() if header else 0 :]
            fields["date"] = date_in(fields.get("processed_at") or fields.get("updated_at"))
            if session and seconds_of(fields["date"]) > self._source.extracted.get(session, (0, None))[0]:
                self._source.extracted[session] = seconds_of(fields["date"]), None
            self._source.add(
                path,
                body,
                _recorded(fields.get("cwd")) or PERSONAL,
                use=self._uses.get(f"rollout_summaries/{path.name}") or self._uses.get(session),
                type="recap",
                status=status,
                title=body.strip().partition("\n")[0].lstrip("# ")[:100],
                keywords=[path.stem],
                date=fields["date"],
                host=self._host,
                session=session,
                reason="retired in its store" * (status == "retired"),
            )

    def _read_handbook(self, path: Path) -> None:
        found = list(entries(read_text(path)))
        if path.name == layout.SUMMARY_VIEW:
            found = [entry for entry in found if not any(map(_INDEX.match, entry.headings))]
        # Codex opens each task group with lines that say where it applies, and lists keywords apart.
        groups = {e.headings[:1]: e.text for e in found if "applies_to" in fields_in(e.text) and not e.headings[1:]}
        merged_on = date_of(self._merged_ms / 1000) if 0 < self._merged_ms < 10**13 else ""
        for entry in found:
            group = groups.get(entry.headings[:1], "")
            if entry.text == group or "".join(entry.headings[-1:]) in _CODEX_LISTS:
                continue
            listed = [e.text for e in found if e.headings[::2] == (*entry.headings[:1], "keywords")] if group else []
            dates = [self._recaps[name]["date"] for name in _CITED.findall(entry.text) if name in self._recaps]
            self._source.add(
                path,
                entry.text,
                self._folder_of(entry, fields_in(group).get("applies_to")),
                type=entry.type,
                topic=entry.headings[0].partition(": ")[2] if group else "".join(entry.headings[2:][-1:]),
                keywords=[word.strip(" `") for words in listed for word in words.split(",")],
                date=max(dates, default="") or merged_on,
                host=self._host,
            )

    def _folder_of(self, entry: Entry, applies_to: str | None) -> str | None:
        if entry.is_preference and about_person(entry.text):
            return PERSONAL
        for place in (applies_to or "", *reversed(entry.headings)):
            if recorded := _FOLDER.search(place):
                return recorded[1].strip()
        if named := self._named_in(" ".join(entry.headings)):
            return named
        if entry.is_preference and applies_to is None and not any(h for h in entry.headings[1:-1]):
            return PERSONAL
        return _only(self._recaps.get(name, {}).get("cwd") for name in _CITED.findall(entry.text))

    def _named_in(self, text: str) -> str | None:
        """The one recorded folder whose name the text has."""
        words = set(re.findall(r"[\w.-]*\w", text.lower(), re.ASCII)) | set(re.findall(r"[\w.-]*\w", text.lower()))
        folders = {item.folder for item in self._source.items if item.folder}
        return _only(folder for folder in folders if PureWindowsPath(folder).name.lower() in words)

    def _read_raw(self, path: Path, *, is_pending: bool) -> None:
        text = re.sub("(?m)^<!-- archived at .*", "", read_text(path))
        starts = list(_RAW_START.finditer(text))
        for stray in (
            entries(text[: starts[0].start() if starts else None]) if is_pending and self._host == "dsh" else ()
        ):
            self._source.add(path, stray.text, None, host=self._host)
        for start, end in zip(starts, [*(each.start() for each in starts[1:]), len(text)], strict=False):
            block = text[start.end() : end].strip()
            fields = fields_in("\n".join(_RAW_FIELD.findall(block)))
            folder = _recorded(start[2]) or _recorded(fields.get("cwd"))
            date, session = date_in(start[3] or fields.get("updated_at")), start[1] or start[4] or ""
            common: dict[str, Any] = {"date": date, "session": session, "host": self._host}
            common["keywords"] = [word.strip() for word in fields.get("keywords", "").split(",")]
            points = entries(_RAW_LABEL.sub(r"#### \1\n", _RAW_FIELD.sub("", block))) if is_pending else ()
            for entry in (entry for entry in points if entry.headings[-1:] != ("References",)):
                is_personal = not folder and (entry.is_preference or _ABOUT_THE_USER.match(entry.text))
                place = PERSONAL if is_personal else folder
                self._source.add(path, entry.text, place, type=entry.type, status="pending", **common)
            fate: dict[str, Any] = {} if is_pending and folder else {"status": "retired", "reason": _MERGED}
            fate |= {"reason": "its points were imported as memories"} if is_pending and fate else {}
            title = fields.get("description", "")[:100]
            self._source.add(path, block, folder or PERSONAL, type="recap", title=title, **fate, **common)

    def _read_note(self, path: Path, fate: dict[str, Any]) -> None:
        header = re.match(r"<!-- ad-hoc note: created_at=(\S*).*?-->", text := read_text(path))
        date = date_in(header[1] if header else path.name[:10])
        text = text[header.end() if header else 0 :]
        self._source.add(path, text, self._named_in(text) or PERSONAL, date=date, host=self._host, **fate)

    def _read_skill(self, path: Path) -> None:
        fields, text = front_matter(read_text(path))
        name = "-".join(re.findall("[a-z0-9]+", redact(path.parent.name).lower()))[:50].strip("-")
        name = name if layout.is_skill_name(name) else f"skill-{len(self._source.items)}"
        description, items = fields.get("description", ""), self._source.items
        citing = _only(item.folder for item in items if f"skills/{path.parent.name}/" in item.memory.text)
        folder, first = self._named_in(description) or citing or PERSONAL, len(items)
        self._source.add(path, text or description, folder, type="skill", title=name, description=description)
        files = {}
        for file in sorted(file for file in path.parent.rglob("*") if file != path and not file.is_dir()):
            inner = file.relative_to(path.parent).as_posix()
            inner = inner if inner.partition("/")[0] in layout.SKILL_FOLDERS else f"examples/{inner}"
            is_usable = layout.belongs(f"skills/x/{inner}") and layout.is_portable(inner) and not file.is_symlink()
            if is_usable and file.stat().st_size <= MAX_FILE_BYTES:
                content = redact(file.read_bytes().decode(errors="surrogateescape"))
                files[inner] = content.encode(errors="surrogateescape")
            else:
                self._source.warnings.append(f"left out {file}: it is a link, hidden, over 1 MB or oddly named")
        if items[first:]:
            items[first] = items[first]._replace(files=files)


def _recorded(cwd: str | None) -> str | None:
    return cwd.strip() if cwd and _FOLDER.match(cwd.strip()) else None


def _only(folders: Iterable[str | None]) -> str | None:
    distinct = set(filter(None, map(_recorded, folders)))
    return distinct.pop() if len(distinct) == 1 else None
