"""Reading memories that were kept elsewhere. A source is only ever read."""

from __future__ import annotations

import os
from pathlib import Path

KINDS = ("dsh-memory", "dsh-memory-layer", "codex", "claude-code")
CODEX_STORES = ("memories", "memories_v2")  # in its home; each has its database there too, as NAME_1.sqlite


def stores_of(host: str) -> list[tuple[str, Path]]:
    """Each kind of store that this host has on this machine, with its path."""
    from memrepo.sessions import claude_code, codex, dsh

    layer = Path(os.environ.get("DSH_BIOMEMORY_DIR") or "~/.dsh/biomemory").expanduser()
    candidates = {
        dsh.HOST: [
            ("dsh-memory", dsh.home() / "memories", "*.md"),
            ("dsh-memory-layer", layer / "biomemory.db", "*"),
        ],
        codex.HOST: [("codex", codex.home() / name, "*.md") for name in CODEX_STORES],
        claude_code.HOST: [("claude-code", claude_code.home() / "projects", "*/memory/*.md")],
    }
    return [(kind, path) for kind, path, sign in candidates[host] if path.is_file() or any(path.glob(sign))]
