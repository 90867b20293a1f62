"""The days, months and years that a query names, in English, Chinese or ISO 8601."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date

_MONTHS = (
    "jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? sep(?:t|tember)? "
    "oct(?:ober)? nov(?:ember)? dec(?:ember)?"
)
_MONTH = f"(?P<month>{_MONTHS.replace(' ', '|')})"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
# The most exact first: each form takes its text away from the later ones.
_FORMS = (
    rf"(?<!\d){_YEAR}[-/](?P<month>\d\d?)(?:[-/]{_DAY})?(?!\d)",
    rf"(?<!\d)(?:{_YEAR} ?年 ?)?(?P<month>\d\d?) ?月(?: ?{_DAY} ?[日号])?",
    rf"\b{_DAY} (?:of )?{_MONTH}\b(?:,? ?{_YEAR})?",
    rf"\b{_MONTH}\.? {_DAY}\b(?:,? ?{_YEAR})?",
    rf"\b{_MONTH}(?: of|,)? {_YEAR}",
    rf"\b(?:in|during|of|since|last|early|late|mid)[ -]{_MONTH}\b",
    rf"(?<![\d.:-]){_YEAR}(?!\d)",
)
_HINT = r"\d|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec"
_MAX_PERIODS = 4


def periods(query: str, years: Callable[[], range]) -> list[tuple[int, int]]:
    """First and last day of each, as ordinals. One with no year is taken in each of `years`."""
    text = query.lower()
    if not re.search(_HINT, text):
        return []
    named = []
    for form in _FORMS:
        named += [match.groupdict() for match in re.finditer(form, text)]
        text = re.sub(form, "|", text)
    found = []
    for parts in named[:_MAX_PERIODS]:
        for year in [int(parts["year"])] if parts.get("year") else years():
            with suppress(ValueError):  # such as 2024-31, which is no date
                found.append(_period(year, parts.get("month"), parts.get("day")))
    return found


def _period(year: int, month: str | None, day: str | None) -> tuple[int, int]:
    if not month:
        return date(year, 1, 1).toordinal(), date(year, 12, 31).toordinal()
    number = int(month) if month.isdigit() else [name[:3] for name in _MONTHS.split()].index(month[:3]) + 1
    first = date(year, number, int(day or 1)).toordinal()
    return first, first if day else date(year + number // 12, number % 12 + 1, 1).toordinal() - 1
