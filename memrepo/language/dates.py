"""Relative dates, which mean nothing once the day they were said on is forgotten."""

import re
from datetime import date, timedelta

from memrepo.language.patterns import lazy, mask_code

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DAYS = {
    "the day before yesterday": -2,
    "the day after tomorrow": 2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tomorrow": 1,
    "大前天": -3,
    "前天": -2,
    "昨天": -1,
    "昨晚": -1,
    "今天": 0,
    "今晚": 0,
    "今早": 0,
    "明天": 1,
    "明早": 1,
    "明晚": 1,
    "后天": 2,
    "大后天": 3,
}
_STEPS = {"last": -1, "this": 0, "next": 1, "上上": -2, "上": -1, "去": -1, "下": 1, "下下": 2, "明": 1}
_UNITS = {"天": "day", "周": "week", "星期": "week", "礼拜": "week", "月": "month", "年": "year"}
_COUNT = rf"\d{{1,3}}|an?|{'|'.join(_NUMBERS)}"
_WEEKDAY = "|".join(_WEEKDAYS)
_relative = lazy(
    rf"(?<![\w/.$-])(?:(?P<day>{'|'.join(name for name in _DAYS if name.isascii())})"
    rf"|(?<!the )(?P<step>last|this|next) (?:(?P<weekday>{_WEEKDAY})|(?P<unit>week|month|year))"
    rf"|(?P<count>{_COUNT}) (?P<span>day|week|month|year)s? (?P<way>ago|from now))(?![\w/(=-]|\.\w|'s)"
    rf"|(?!(?<=[之以目提当然最])[前后])(?!(?<=[如说])[今明])(?P<zday>{'|'.join(n for n in _DAYS if not n.isascii())})"
    r"|(?<![以线晚早马加一之如版脚成基样文])(?P<zstep>上上|下下|上|下|本|这)个?"
    r"(?:(?:周|星期|礼拜)(?P<zweekday>[一二三四五六日天])(?![次直般定律些起共])|(?P<zunit>周(?![期边围末])|星期|礼拜"
    r"|月))"
    r"|(?<![过失说证声])(?P<zyear>[去今明])年"
    r"|(?<![\d十第每])(?P<zcount>\d{1,3}|[一两二三四五六七八九十]) ?个?(?P<zspan>天|周|星期|月"
    r"|年)(?P<zway>前)(?![的端台])"
)
_anchor = lazy(r" ?[(（](?:week of )?\d{4}")
_absolute = lazy(
    r"(?<!\d)(?:\d{4}[-/.]\d\d?[-/.]\d|\d\d?[/.]\d\d?[/.]\d{4}|\d{4} ?年|\d\d? ?月 ?\d\d? ?[日号]|(?:19|20)\d\d-\d\d\b)"
    r"|[(（]\d{4}[)）]|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? (?:\d\d?(?:st|nd|rd"
    r"|th)?,? )?\d{4}"
)


def resolve_dates(text: str, day: date) -> str:
    """The same words, with the absolute date after each relative one that was said on `day`."""
    parts, done = [], 0
    for phrase in _relative().finditer(mask_code(text)):
        if not _anchor().match(text, phrase.end()):
            resolved = _resolve(phrase, day)
            parts += [
                text[done : phrase.end()],
                f" ({resolved})" if phrase[0].isascii() else f"（{resolved}）",
            ]
            done = phrase.end()
    return "".join(parts) + text[done:]


def unanchored_date(text: str) -> str | None:
    """The first relative date of a text that has no absolute one."""
    phrase = _relative().search(mask_code(text))
    return phrase[0] if phrase and not _absolute().search(text) else None


def _resolve(phrase: re.Match[str], day: date) -> str:
    part = {name.removeprefix("z"): value.lower() for name, value in phrase.groupdict().items() if value}
    if "day" in part:
        return _shifted(day, _DAYS[part["day"]], "day")
    if "year" in part:
        return _shifted(day, _STEPS.get(part["year"], 0), "year")
    if "count" in part:
        count = _number(part["count"]) * (1 if part["way"] == "from now" else -1)
        unit = _UNITS.get(part["span"], part["span"])
        return _shifted(day, count * 7, "day") if unit == "week" else _shifted(day, count, unit)
    step = _STEPS.get(part["step"], 0)
    if "weekday" in part:
        return _shifted(day, _days_to(part["weekday"], step, day), "day")
    unit = _UNITS.get(part["unit"], part["unit"])
    if unit != "week":
        return _shifted(day, step, unit)
    monday = _shifted(day, 7 * step - day.weekday(), "day")
    return f"week of {monday}" if phrase[0].isascii() else f"{monday} 当周"


def _days_to(weekday: str, step: int, day: date) -> int:
    """Chinese counts by calendar weeks; "last Friday" and "next Friday" are the nearest ones."""
    if weekday not in _WEEKDAYS:
        return min("一二三四五六日天".index(weekday), 6) - day.weekday() + 7 * step
    ahead = _WEEKDAYS.index(weekday) - day.weekday()
    return step * ((step * ahead) % 7 or 7) if step else ahead


def _number(word: str) -> int:
    if word.isdigit():
        return int(word)
    if word in _NUMBERS:
        return _NUMBERS.index(word) + 1
    return 1 if word.isascii() else "一二三四五六七八九十".index(word.replace("两", "二")) + 1


def _shifted(day: date, count: int, unit: str) -> str:
    if unit == "day":
        return (day + timedelta(days=count)).isoformat()
    if unit == "year":
        return str(day.year + count)
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return f"{year}-{month + 1:02}"
