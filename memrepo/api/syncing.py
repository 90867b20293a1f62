"""Sharing the repo with other machines through a git remote."""

from memrepo.api.base import Base


class Syncing(Base):
    pass
