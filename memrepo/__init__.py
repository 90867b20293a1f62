"""Long-term memory for coding agents, kept as plain text in a git repository."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memrepo.errors import MemrepoError

if TYPE_CHECKING:
    from memrepo.api.repo import MemoryRepo

__all__ = ["MemoryRepo", "MemrepoError"]


def __getattr__(name: str) -> object:
    """Loaded on first use, so that a hook pays only for what it needs."""
    if name != "MemoryRepo":
        raise AttributeError(f"module 'memrepo' has no attribute {name!r}")
    from memrepo.api.repo import MemoryRepo

    return MemoryRepo
