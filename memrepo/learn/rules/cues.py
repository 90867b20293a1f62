"""What a language's rules for telling a lasting statement from a passing one are made of."""

import re
from collections.abc import Callable
from typing import NamedTuple

Cue = Callable[[], re.Pattern[str]]


class Cues(NamedTuple):
    lead_in: Cue  # opens a clause and says nothing: "No,", "Also"
    remember: Cue  # asks in so many words to keep what follows
    heading: Cue  # introduces a list of rules
    boundary: Cue  # where one clause ends
    frame: Cue  # a clause that only sets the scene for the next: "When you commit,"
    request: Cue  # a clause that asks for today's work
    continuation: Cue  # a sentence that gives the reason for the last, or finishes it
    passing: Cue  # limits a clause to the moment, or only sounds like a rule
    explicit: Cue  # says that it holds from here on
    general: Cue  # has the form of a rule, and is one unless it names something particular
    particular: Cue  # points at the work in hand
    sign_off: Cue  # closes a statement and says nothing: ", thanks"
