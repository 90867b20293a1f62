"""What a memory is. Hooks import this on every step, so it stays light."""

import os
import re
import unicodedata
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

Status = Literal["active", "pending", "review", "retired", "removed"]
Trust = Literal["user", "imported", "observed", "inferred"]

STATUSES: tuple[Status, ...] = ("active", "pending", "review", "retired", "removed")
LIVE: tuple[Status, ...] = ("active", "pending")
TYPES = ("preference", "decision", "workflow", "error", "fact")
RULE_TYPES = ("preference", "decision")
DOCUMENT_TYPES = ("recap", "skill", "proposal")  # a proposal is a change that waits in review
TRUST_RANK: dict[Trust, int] = {"inferred": 0, "observed": 1, "imported": 2, "user": 3}
USER = ""  # the `project` of a memory in the user realm
GAP = "[purged]"  # what a purge leaves in a text

MAX_TEXT_CHARS = 50_000
ID_PATTERN = "[a-z][a-z2-7]{6}[2-7]"  # ends in a digit, so that no word in a file name is taken for one
_ID_LETTERS = "abcdefghijklmnopqrstuvwxyz234567"
_UNSTORABLE = "\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]"


class Memory(NamedTuple):
    """One Markdown file of the repo: a memory or, by its `type`, a session's recap or a skill."""

    id: str
    text: str
    type: str = "fact"
    project: str = USER  # the folder under projects/
    status: Status = "active"
    date: str = ""  # ISO 8601: a day, or a time with its offset; empty when unknown
    trust: Trust = "user"
    pinned: bool = False
    key: str = ""
    topic: str = ""
    triggers: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    quote: str = ""
    host: str = ""
    session: str = ""
    position: int = 0  # of its evidence within the session; 0 when unknown
    merged: tuple[str, ...] = ()  # ids of the retired memories whose evidence this one also rests on
    title: str = ""  # a recap's title, or a skill's name
    description: str = ""  # when to use a skill
    reason: str = ""  # why it is retired, removed or waiting for review
    replaced_by: str = ""  # the id of the memory that superseded or absorbed it
    retires: tuple[str, ...] = ()  # in review: the ids that approving it retires
    extra: str = ""  # front matter that memrepo doesn't know, as it was written
    path: str = ""  # within the repo; set by the store

    @property
    def realm(self) -> str:
        return "project" if self.project else "user"

    @property
    def live(self) -> bool:
        return self.status in LIVE

    @property
    def injectable(self) -> bool:
        """Whether it may reach a session that didn't ask for it."""
        return self.live and self.trust != "inferred" and self.type in TYPES

    @property
    def day(self) -> str:
        return self.date[:10]

    @property
    def time(self) -> float:
        """Seconds since the epoch; 0 when the date is unknown."""
        if not self.date:
            return 0.0
        moment = datetime.fromisoformat(self.date)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()

    @property
    def order(self) -> tuple[float, int]:
        """Sorts statements by when they were made, whatever the order they were read in."""
        return self.time, self.position

    def to_json(self) -> dict[str, Any]:
        fields = self._asdict()
        del fields["extra"]
        return {**fields, "realm": self.realm, "session": self.session or None}


def new_id(seed: bytes | None = None) -> str:
    """Random, never a hash of the text: an id outlives the purge of its memory."""
    first, *middle, last = (seed or os.urandom(8))[:8]
    return "".join(_ID_LETTERS[n] for n in (first % 26, *(byte % 32 for byte in middle), 26 + last % 6))


def date_of(time: float) -> str:
    """A time in this machine's zone, so that its day is the day that the person had."""
    return datetime.fromtimestamp(time, UTC).astimezone().isoformat(timespec="seconds")


def clean(text: str) -> str:
    """Text as it is stored: LF line ends, no control characters or colour codes, no outer white space."""
    return re.sub(_UNSTORABLE, "", text).replace("\r\n", "\n").replace("\r", "\n").strip()


def fold(text: str) -> str:
    """Text as quotes are compared: NFKC, with each run of white space as one space."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def fingerprint(text: str) -> str:
    """Equal for exact duplicates. Case counts past the first letter: `-d` is not `-D`."""
    folded = fold(text).rstrip(".。")
    return folded[:1].lower() + folded[1:]


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def headline(text: str, limit: int = 72) -> str:
    """Text as one short line, for a subject, a listing or an error."""
    return clip(" ".join(text[: limit * 8].split()), limit)


def parse_date(text: str) -> str:
    """A date as people spell it, in ISO 8601. Raises ValueError if it is none, or could be two."""
    text = text.strip()
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = _parse_loose_date(text)
    if not 1970 <= moment.year <= 9000:
        raise ValueError(f"the date {headline(text, 40)!r} is out of range; write it as YYYY-MM-DD")
    return moment.isoformat(timespec="seconds") if ":" in text else moment.date().isoformat()


def _parse_loose_date(text: str) -> datetime:
    from dateutil import parser

    spelled = re.sub("[年月]", "-", fold(text[:80])).replace("日", " ")
    may_start_with_day = not re.match(r"\d{4}", spelled)
    try:  # the two readings differ if a part is missing, or if day and month can be swapped
        one = parser.parse(spelled, default=datetime(2000, 1, 1), ignoretz=True)
        other = parser.parse(spelled, default=datetime(2004, 3, 3), ignoretz=True, dayfirst=may_start_with_day)
    except (ValueError, OverflowError):
        raise ValueError(f"{headline(text, 40)!r} is not a date; write it as YYYY-MM-DD") from None
    if one != other:
        raise ValueError(f"the date {headline(text, 40)!r} is ambiguous; write it as YYYY-MM-DD")
    return one
