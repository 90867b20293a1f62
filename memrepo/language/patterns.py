"""Regular expressions that cost nothing until they are used."""

import re
from collections.abc import Callable
from functools import cache

HAN = "\u3400-\u9fff"
CODE = r"`[^`\n]{1,400}`"


def lazy(source: str, flags: int = re.IGNORECASE) -> Callable[[], re.Pattern[str]]:
    """ASCII matching, so that `\\b` holds between a Latin word and a Chinese character."""
    return cache(lambda: re.compile(source, flags | re.ASCII))


_code = lazy(CODE)


def mask_code(text: str) -> str:
    """The same length, with the inside of each inline code span turned into one plain word."""
    return _code().sub(lambda span: f"`{'x' * (len(span[0]) - 2)}`", text) if "`" in text else text


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())
