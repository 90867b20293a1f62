"""Bringing in memories that were kept elsewhere."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from memrepo.api.base import Base, Folder, folder, one_of, operation

if TYPE_CHECKING:
    from memrepo.importers.jsonl import Imported
    from memrepo.learn.runs import Progress


class Importing(Base):
    @operation
    def import_jsonl(
        self,
        path: str | os.PathLike[str],
        cwd: Folder = None,
        *,
        realm: str | None = None,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> Imported:
        """One commit, or nothing if a line is bad. A line that names no realm goes to `realm`, else the project."""
        from memrepo.importers.jsonl import import_jsonl

        realm = one_of("realm", realm or "project", ("user", "project"))
        return import_jsonl(self.store, Path(path), folder(cwd), realm, dry_run, progress)

    @operation
    def import_store(
        self, kind: str, path: str | os.PathLike[str], cwd: Folder = None, *, dry_run: bool = False
    ) -> Imported:
        """Another tool's store, as one commit. `kind` is dsh-memory, dsh-memory-layer, codex or claude-code."""
        from memrepo.importers import KINDS
        from memrepo.importers.stores import import_store

        kind, given = one_of("kind", kind, KINDS), os.path.abspath(cwd) if cwd else None  # noqa: PTH100
        return import_store(self.store, kind, Path(os.path.expanduser(path)), given, dry_run)  # noqa: PTH111
