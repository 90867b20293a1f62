"""What each view of the page shows. Each method gives the values for the template of its name."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, get_args, get_type_hints

from memrepo.api.repo import MemoryRepo
from memrepo.config import Settings
from memrepo.hosts.background import Background
from memrepo.learn.runs import run_logs
from memrepo.memory import STATUSES, TYPES
from memrepo.web.http import Request
from memrepo.web.routes import find_memories

Values = dict[str, Any]
Models = Callable[[], Mapping[str, Sequence[str]] | None]

VIEWS = (
    "overview",
    "memories",
    "memory",
    "review",
    "preview",
    "files",
    "tree",
    "history",
    "commit",
    "runs",
    "settings",
)

_A_PAGE = 30
_COMPARED_WORDS = 600
_SETTING_GROUPS = {
    "Learning": "enabled idle_debounce consolidation_cooldown sessions_per_run max_session_age_days approval_fallback",
    "Forgetting and budgets": "max_unused_days daily_token_budget max_summary_chars recall_max recall_chars",
    "What sessions are given": "inject_summary recall_triggers recall_prompts inject_subagents rule_channel_max "
    "cold_start_max",
    "Extraction": "extract_provider extract_model extract_effort extract_max_tokens",
    "Consolidation": "consolidate_provider consolidate_model consolidate_effort consolidate_max_tokens",
    "Your own endpoint, and sync": "base_url model api_key background_sync",
}


class Views:
    def __init__(self, repo: MemoryRepo, background: Background, cwd: str | None, models: Models) -> None:
        self._repo, self._background, self._cwd, self._models = repo, background, cwd, models

    def overview(self, request: Request) -> Values:
        root = self._repo.root
        return {
            "status": self._repo.status(self._cwd, edits=False),
            "root": Path("~", root.relative_to(Path.home())) if root.is_relative_to(Path.home()) else root,
            "is_learning": self._background.is_learning,
            "weeks": self._repo.activity(),
            "commits": self._repo.log(limit=5),
        }

    def memories(self, request: Request) -> Values:
        offset = request.number("offset", 0, 10**6)
        found = find_memories(self._repo, request.query, _A_PAGE + 1, offset)
        choices = {"types": (*TYPES, "recap", "skill"), "statuses": (*STATUSES, "all")}
        return {**_paged("memories", found, offset), **choices, "projects": self._projects()}

    def memory(self, request: Request) -> Values:
        memory = self._repo.show(request.query.get("id", ""), count_as_use=False)
        explained = self._repo.why(memory.id, project=memory.project)
        files = {"file": self._repo.file(memory.path), "supporting": self._repo.supporting_files(memory)}
        return {"memory": explained, **files, "types": TYPES, "projects": self._projects()}

    def review(self, request: Request) -> Values:
        waiting = [
            (memory, self._repo.retired_by(memory)[:50], self._repo.supporting_files(memory))
            for memory in self._repo.review(limit=_A_PAGE)
        ]
        inferred = self._repo.review(inferred=True, limit=_A_PAGE)
        return {"waiting": waiting, "inferred": inferred, "projects": self._projects()}

    def preview(self, request: Request) -> Values:
        project = request.query.get("project", self._repo.realms(self._cwd)[-1])
        return {"project": project, "text": self._repo.inject(project=project), "projects": self._projects()}

    def files(self, request: Request) -> Values:
        path = request.query.get("path", "")
        folders = ["/".join(path.split("/")[:depth]) for depth in range(path.count("/") + 1)]
        listings = {folder: self._repo.names_in(folder) for folder in folders}
        return {"listings": listings, "file": self._repo.file(path) if path else None}

    def tree(self, request: Request) -> Values:
        folder = request.query.get("folder", "")
        return {"folder": folder, "listings": {folder: self._repo.names_in(folder)}}

    def history(self, request: Request) -> Values:
        offset = request.number("offset", 0, 10**6)
        return _paged("commits", self._repo.log(limit=_A_PAGE + 1, offset=offset), offset)

    def commit(self, request: Request) -> Values:
        entry, changes = self._repo.commit_details(request.query.get("id", ""))
        return {"commit": entry, "changes": changes, "compared": _compared}

    def runs(self, request: Request) -> Values:
        runs = []
        for path in run_logs(self._repo.root):
            with suppress(OSError, ValueError):  # it was rotated out just now
                runs.append(json.loads(path.read_bytes()))
        return {"runs": runs}

    def settings(self, request: Request) -> Values:
        models: Mapping[str, Sequence[str]] = {}
        with suppress(TimeoutError):
            models = self._models() or {}
        choices = {name: get_args(kind) for name, kind in get_type_hints(Settings).items() if get_args(kind)}
        for phase in ("extract", "consolidate") if models and not self._repo.settings.base_url else ():
            choices[f"{phase}_provider"] = ("", *models)
            choices[f"{phase}_model"] = ("", *dict.fromkeys(name for names in models.values() for name in names))
        groups = {title: names.split() for title, names in _SETTING_GROUPS.items()}
        return {"settings": self._repo.config(), "groups": groups, "choices": choices}

    def _projects(self) -> dict[str, str]:
        """Each by its plain name, unless two share that."""
        names = {each["project"]: each["name"] for each in self._repo.projects(self._cwd)}
        return {project: name if list(names.values()).count(name) == 1 else project for project, name in names.items()}


def _paged(name: str, found: Sequence[object], offset: int) -> Values:
    earlier = max(offset - _A_PAGE, 0) if offset else None
    return {name: found[:_A_PAGE], "earlier": earlier, "later": offset + _A_PAGE if found[_A_PAGE:] else None}


def _compared(old: object, new: object) -> list[tuple[str, str]]:
    """Runs of text, each to be set in `span`, `del` or `ins`."""
    texts = [", ".join(value) if isinstance(value, tuple) else str(value) for value in (old, new)]
    before, after = (re.findall(r"[A-Za-z0-9_]+|.", text, re.DOTALL) for text in texts)
    if max(len(before), len(after)) > _COMPARED_WORDS:
        before, after = (text.splitlines(keepends=True) for text in texts)
    runs = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        runs.append(("span" if kind == "equal" else "del", "".join(before[start:end])))
        runs.append(("ins", "" if kind == "equal" else "".join(after[new_start:new_end])))
    return [run for run in runs if run[1]]
