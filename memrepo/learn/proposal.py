"""What a model or the built-in rules suggest remembering, before it is checked."""

from typing import Literal, NamedTuple


class Proposal(NamedTuple):
    text: str
    type: str
    realm: Literal["user", "project"]
    quote: str
    position: int = 0  # of the event that holds the quote; 0 when unknown
    key: str = ""
    topic: str = ""
    triggers: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
