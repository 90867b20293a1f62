"""The documents that a search may see. Every statistic of ranking is taken among them alone."""

from __future__ import annotations

import math
import sqlite3
from datetime import date
from functools import cached_property
from typing import NamedTuple

from memrepo.memory import LIVE
from memrepo.recall import bitsets
from memrepo.store import postings

_RECENT_YEARS = 5


class Filters(NamedTuple):
    projects: tuple[str, ...] | None  # None for all; the user realm is ""
    statuses: tuple[str, ...] = LIVE
    types: tuple[str, ...] = ()
    since: str = ""  # ISO days, inclusive
    until: str = ""


def idf(holders: int, documents: int) -> float:
    return math.log(1 + (documents - holders + 0.5) / (holders + 0.5))


class Scope:
    """Reads each facet only when a search turns out to need it."""

    def __init__(self, db: sqlite3.Connection, filters: Filters) -> None:
        self.db = db
        self.members = self._with_any("status", filters.statuses)
        if filters.projects is not None:
            self.members &= self._with_any("project", filters.projects)
        if filters.types:
            self.members &= self._with_any("type", filters.types)
        if filters.since or filters.until:
            first, last = filters.since or str(date.min), filters.until or str(date.max)
            self.members = self.between(postings.day_number(first), postings.day_number(last))
        self.count = self.members.bit_count()

    def holders(self, term: str) -> int:
        return postings.holders(self.db, term) & self.members

    def rarity(self, members: int) -> float:
        return idf(members.bit_count(), self.count)

    def between(self, first_day: int, last_day: int) -> int:
        later = bitsets.at_least(self.members, self.days, last_day + 1)
        return bitsets.at_least(self.members, self.days, first_day) & ~later

    def recent_years(self) -> range:
        newest = date.fromordinal(bitsets.maximum(self.members, self.days) or 1).year
        return range(newest, newest - _RECENT_YEARS, -1)

    @cached_property
    def days(self) -> list[int]:
        return [postings.holders(self.db, name) for name in postings.DAY_FACETS]

    @cached_property
    def sizes(self) -> list[tuple[int, float]]:
        """Each class of length that has members, and about how long they are."""
        classes = ((self.holders(postings.facet("size", least)), least * 1.2 + 0.5) for least in postings.SIZES)
        return [(members, length) for members, length in classes if members]

    @cached_property
    def mean_length(self) -> float:
        return sum(members.bit_count() * length for members, length in self.sizes) / self.count

    def _with_any(self, name: str, values: tuple[str, ...]) -> int:
        return bitsets.union(postings.holders(self.db, postings.facet(name, value)) for value in values)
