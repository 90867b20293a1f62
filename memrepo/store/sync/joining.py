"""One folder a project. Two machines that met a repository by different marks gave it different names."""

from __future__ import annotations

from itertools import combinations

from memrepo.store import layout, projects
from memrepo.store.identity import Identity, joined, render_identity
from memrepo.store.transaction import Transaction


def join_projects(tx: Transaction) -> None:
    while True:
        known = projects.identities(tx.index)
        by_rank = sorted(known, key=lambda project: (not known[project].remotes, project))
        pair = next((pair for pair in combinations(by_rank, 2) if _is_same(*map(known.__getitem__, pair))), None)
        if not pair:
            return
        kept, folded = pair
        projects.fold(tx, folded, kept)
        tx.write(layout.realm_path(kept, layout.IDENTITY_FILE), render_identity(joined(known[kept], known[folded])))
        tx.commit("project", f"join {folded} to {kept}")


def _is_same(one: Identity, other: Identity) -> bool:
    if one.remotes and other.remotes:
        return not set(one.remotes).isdisjoint(other.remotes)
    return not set(one.roots).isdisjoint(other.roots)
