"""Sharing the repo with other machines through a git remote."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memrepo.api.base import Base, operation

if TYPE_CHECKING:
    from memrepo.store.sync import Synced


class Syncing(Base):
    @operation
    def sync(self, remote: str | os.PathLike[str] | None = None) -> Synced:
        """Fetch, merge and push. `remote` is a URL or a folder, and is remembered."""
        from memrepo.learn.reconcile import sync

        return sync(self.store, None if remote is None else os.fspath(remote))

    @operation
    def check_push(self, remote: str, updates: Sequence[tuple[str, str]]) -> None:
        """Refuse a plain `git push` that would undo a purge. An update is the new commit and the remote's own."""
        from memrepo.store.sync.purges import refuse_old_history
        from memrepo.store.sync.remote import Remote

        main = Remote(self.store.git, remote)
        main.look()
        pushed = [new for new, _ in updates if new.strip("0")]
        on_remote = {main.tip, *(old for new, old in updates if new in pushed)}
        refuse_old_history(self.store.git, pushed, [tip for tip in on_remote if tip.strip("0") and pushed])
