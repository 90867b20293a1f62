"""Arithmetic on every document at once. A set of documents is an integer with one bit for each;
a number for each document is a list of such sets, one for each binary digit (its planes)."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from operator import or_


def total(weighted: Iterable[tuple[int, int]]) -> list[int]:
    """Planes, lowest first, of each document's summed weight over the (set, weight) pairs that hold it."""
    planes: list[int] = []
    for members, weight in weighted:
        digit = carry = 0
        while weight or carry:
            if digit == len(planes):
                planes.append(0)
            plane = planes[digit]
            if weight & 1:
                partial = plane ^ members
                planes[digit], carry = partial ^ carry, plane & members | partial & carry
            elif carry:
                planes[digit], carry = plane ^ carry, plane & carry
            weight >>= 1
            digit += 1
    return planes


def descending(planes: list[int], groups: Iterable[tuple[int, float]]) -> Iterator[int]:
    """Sets of tied documents, by their number times their group's factor, highest first. Skips zeros."""
    top = 2 ** len(planes) - 1
    heap = [(-top * factor, n, top, len(planes), group, factor) for n, (group, factor) in enumerate(groups)]
    heapq.heapify(heap)
    while heap:
        _, n, bound, digit, members, factor = heapq.heappop(heap)
        while digit and members:
            digit -= 1
            ones = members & planes[digit]
            if ones != members and (lower := bound - 2**digit):
                heapq.heappush(heap, (-lower * factor, n, lower, digit, members ^ ones, factor))
            members = ones
        if members:
            yield members


def highest(members: int, planes: Iterable[int], count: int) -> int:
    """The `count` members with the highest numbers, and any that tie with the last. Planes highest first."""
    chosen = 0
    for plane in planes:
        ones = members & plane
        if (size := ones.bit_count()) > count:
            members = ones
            continue
        chosen, members, count = chosen | ones, members ^ ones, count - size
        if not count:
            return chosen
    return chosen | members


def at_least(members: int, planes: list[int], number: int) -> int:
    """The members whose number is this or more. Planes highest first."""
    passing = members
    for digit, plane in enumerate(reversed(planes)):
        passing = passing & plane if number >> digit & 1 else passing | plane & members
    return passing


def maximum(members: int, planes: Iterable[int]) -> int:
    """The highest number among the members. Planes highest first."""
    number = 0
    for plane in planes:
        ones = members & plane
        number, members = number * 2 + bool(ones), ones or members
    return number


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def membership(members: int) -> Callable[[int], bool]:
    """A test that takes constant time, which shifting a long integer does not."""
    bitmap = _bitmap(members)
    return lambda doc: doc >> 3 < len(bitmap) and bitmap[doc >> 3] >> (doc & 7) & 1 == 1


def docs_of(members: int) -> Iterator[int]:
    """The members of a set, in ascending order."""
    bitmap = _bitmap(members)
    occupied = bitmap.translate(b"\0" + b"\1" * 255)
    at = -1
    while (at := occupied.find(1, at + 1)) >= 0:
        byte = bitmap[at]
        while byte:
            lowest = byte & -byte
            yield at * 8 + lowest.bit_length() - 1
            byte ^= lowest


def _bitmap(members: int) -> bytes:
    return members.to_bytes((members.bit_length() + 7) // 8, "little")
