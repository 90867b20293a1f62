"""Use counts over all machines: this one's local record, and the files that each has folded into the repo."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memrepo.memory import Memory
from memrepo.store import history, layout
from memrepo.store.index import Index
from memrepo.store.state import State, Use

if TYPE_CHECKING:
    from memrepo.store.transaction import Transaction

DAY = 86400
_FRESH_DAYS = 90


def path_for(state: State) -> str:
    return f"{layout.USAGE_FOLDER}/{state.machine()}.tsv"


def parse(content: bytes) -> dict[str, Use]:
    """Lines of id, uses, last use and last recall, in seconds since the epoch."""
    rows = re.findall(r"^(\S+)\t(\d{1,15})\t(\d{1,15})\t(\d{1,15})\r?$", content.decode("utf-8-sig", "replace"), re.M)
    return {id: Use(int(uses), int(used), int(recalled)) for id, uses, used, recalled in rows}


def total(index: Index, state: State, id: str) -> Use:
    query = "SELECT file, count, last_used, last_recalled FROM usage WHERE id = ?"
    by_machine = {file: Use(*use) for file, *use in index.db.execute(query, (id,))}
    by_machine[path_for(state)] = _latest(state.use(id), by_machine.get(path_for(state), Use()))
    counts, used, recalled = zip(*by_machine.values(), strict=True)
    return Use(sum(counts), max(used), max(recalled))


def idle_days(index: Index, state: State, memory: Memory, now: float) -> float:
    """Since it arrived, was used or was recalled, on any machine."""
    use = total(index, state, memory.id)
    return (now - max(history.arrival(index, memory), use.last_used, use.last_recalled)) / DAY


def may_fade(index: Index, now: float) -> bool:
    """Whether the repo is old enough for any memory to have lost rank."""
    return bool(now - (index.db.execute("SELECT min(time) FROM commits").fetchone()[0] or now) > _FRESH_DAYS * DAY)


def freshness(index: Index, state: State, memory: Memory, now: float) -> float:
    """What its search score is multiplied by: 1 for 90 idle days, then falling toward a half."""
    days = 0 if memory.pinned else idle_days(index, state, memory, now)
    return 1 if days <= _FRESH_DAYS else 0.5 + 0.4 * _FRESH_DAYS / days


def fold_in(tx: Transaction) -> None:
    """Add this machine's counts to the next commit. Call it before gathering anything else."""
    path, local = path_for(tx.state), tx.state.uses()
    if not local:
        return
    if not tx.index.blob(path):
        tx.write(path, b"")
        tx.commit("usage", "start this machine's use counts")
    query = "SELECT id, count, last_used, last_recalled FROM usage WHERE file = ?"
    tx.write(path, combined({id: Use(*use) for id, *use in tx.index.db.execute(query, (path,))}, local))


def combined(one: dict[str, Use], other: dict[str, Use]) -> bytes:
    """The file for two records of one machine."""
    uses = one | {id: _latest(use, one.get(id, Use())) for id, use in other.items()}
    lines = (f"{id}\t{use.uses}\t{int(use.last_used)}\t{int(use.last_recalled)}\n" for id, use in sorted(uses.items()))
    return "".join(lines).encode()


def _latest(one: Use, other: Use) -> Use:
    return Use._make(map(max, one, other))
