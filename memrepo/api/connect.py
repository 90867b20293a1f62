"""Setting a repo up: its settings and its projects."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from memrepo.api.base import Base, Folder, folder, operation
from memrepo.config import CONFIG_FILE, load_settings
from memrepo.store import projects


class Connecting(Base):
    @operation
    def init(self) -> bool:
        """Make the repo, or renew its git settings and hooks. Whether it is new."""
        from memrepo.store import setup

        is_new = not self.store.exists
        with self.store.write():
            setup.configure(self.store)
        return is_new

    @operation
    def config(self) -> dict[str, Any]:
        """Every setting as it takes effect. Of a key, it says only that there is one."""
        from memrepo.redaction import redact

        settings = load_settings(self.root, with_key=True)
        return settings._replace(api_key=settings.api_key and "(set)", base_url=redact(settings.base_url))._asdict()

    def configure(self, name: str, value: object | None) -> None:
        """Change one setting on this machine. None goes back to the default."""
        self.configure_all({name: value})

    @operation
    def configure_all(self, values: Mapping[str, object | None]) -> None:
        """All of them or, if one is wrong, none."""
        from memrepo.config_file import change_config, check_values, setting_name

        check_values({setting_name(name): str(value) for name, value in values.items() if value is not None})
        with self.store.write():
            for name, value in values.items():
                change_config(self.root / CONFIG_FILE, name, None if value is None else str(value))

    @operation
    def projects(self, cwd: Folder = None) -> list[dict[str, Any]]:
        """Every project, with what identifies it and how many live memories it has."""
        with self.store.read() as index:
            current = self._realms(index, cwd)[-1]
            return [
                {"project": name, **known._asdict(), "memories": index.count([name]), "current": name == current}
                for name, known in projects.identities(index).items()
            ]

    @operation
    def link_project(self, name: str, cwd: Folder = None) -> str:
        """Make `cwd`, and all below it, part of a project."""
        with self.store.write() as tx:
            return projects.link(tx, folder(cwd), name)

    @operation
    def split_project(self, cwd: Folder = None) -> str:
        """Make `cwd`, and all below it, a project of its own."""
        with self.store.write() as tx:
            return projects.split(tx, folder(cwd))
