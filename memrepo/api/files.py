"""HEAD's tracked files, for the person who owns the repo: every realm, and editable."""

from __future__ import annotations

from typing import NamedTuple

from memrepo.api.base import Base, operation
from memrepo.errors import ConflictError, InputError, NotFoundError
from memrepo.memory import Memory, clean, headline
from memrepo.store import layout, views


class File(NamedTuple):
    path: str
    text: str
    version: str
    is_editable: bool
    memory: Memory | None


class Files(Base):
    @operation
    def names_in(self, folder: str, limit: int = 500) -> list[str]:
        """Its folders, each with a closing slash, then its files."""
        start, names = f"{folder}/" if folder else "", list[str]()
        query, after = "SELECT min(path) FROM files WHERE path > ?", start
        with self.store.read() as index:
            while len(names) < limit and (path := index.db.execute(query, (after,)).fetchone()[0]):
                if not path.startswith(start):
                    break
                name, slash, _ = path[len(start) :].partition("/")
                names.append(name + slash)
                after = f"{start}{name}/\U0010ffff" if slash else path
        return sorted(names, key=lambda name: (name[-1] != "/", name[0] == ".", name))

    @operation
    def file(self, path: str) -> File:
        with self.store.read() as index:
            if not (blob := index.blob(path)):
                raise NotFoundError(f"HEAD has no file {headline(path, 100)!r}; it may have moved")
            project, name = layout.split_realm(path)
            content = (
                views.render_views(index, project)[path] if name in layout.VIEWS else next(self.store.git.blobs([blob]))
            )
            text = content.decode(errors="replace")
            is_text = bool(layout.locate(path) or layout.skill_of(path)) or name in (layout.IDENTITY_FILE, "README.md")
            return File(path, text, blob, is_text and "\ufffd" not in text, index.at(path))

    @operation
    def save_file(self, path: str, text: str, version: str) -> str:
        """Check and commit new text for the `version` that it was based on. Gives the commit."""
        from memrepo.store.edits import commit_files

        if not self.file(path).is_editable:
            raise InputError(f"{path} is kept by memrepo; edit a memory instead")
        with self.store.write() as tx:
            if tx.index.blob(path) != version:
                raise ConflictError(f"{path} has changed since you opened it; compare the two, and save again")
            edits = commit_files(tx, {path: f"{clean(text)}\n".encode()}, "")
        if edits.problems:
            raise InputError(edits.problems[0])
        return edits.commit
