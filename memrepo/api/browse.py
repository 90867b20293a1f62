"""The repo as files. Everything is read from HEAD by name, so no path can lead elsewhere."""

from __future__ import annotations

from memrepo.api.base import Base, Folder, operation
from memrepo.memory import LIVE, Memory
from memrepo.store import layout, views
from memrepo.store.index import marks


class Browsing(Base):
    @operation
    def realms(self, cwd: Folder = None) -> tuple[str, ...]:
        """What a session in `cwd` may see: "" for the user realm, then its project if it has one."""
        with self.store.read() as index:
            return self._realms(index, cwd)

    @operation
    def entries_under(self, folder: str, cwd: Folder = None, limit: int = -1) -> list[Memory]:
        """The live memories, recaps and skills of `cwd`'s realms. `folder` may leave `projects/NAME/` out."""
        from memrepo.recall.recaps import without_forgotten

        with self.store.read() as index:
            realms = self._realms(index, cwd)
            starts = [f"{layout.realm_path(realm, folder)}/" if folder else "" for realm in (realms[0], realms[-1])]
            clause = f"status IN {marks(LIVE)} AND project IN {marks(realms)} AND 1 IN (instr(path, ?), instr(path, ?))"
            found = index.select(f"{clause} ORDER BY time DESC LIMIT ?", *LIVE, *realms, *starts, limit)
            return [without_forgotten(index, memory) for memory in found]

    @operation
    def read(self, path: str, cwd: Folder = None) -> Memory | str | None:
        """In `cwd`'s realms: an entry, or the text of a view or of a live skill's file. None for any other path."""
        with self.store.read() as index:
            realms = self._realms(index, cwd)
            project, name = layout.split_realm(path)
            if project not in realms:
                return None
            if name == layout.HANDBOOK_VIEW:
                return "\n".join(views.handbook(index, realm) for realm in realms)
            if name == layout.SUMMARY_VIEW:
                return views.summarize(index, realms, self.settings.max_summary_chars, f"views/{name}").text
            for full in (path, layout.realm_path(realms[-1], name)):
                if memory := index.at(full):
                    return memory
                skill = index.at(layout.skill_of(full))
                if skill and skill.live and (blob := index.blob(full)):
                    return next(self.store.git.blobs([blob])).decode(errors="replace")
            return None
