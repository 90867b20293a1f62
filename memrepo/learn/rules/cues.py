"""What a language's rules for telling a lasting statement from a passing one are made of."""

import re
from collections.abc import Callable
from typing import NamedTuple

Cue = Callable[[], re.Pattern[str]]
Sign = tuple[int, Cue]  # a weight, and what earns it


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
    forms: tuple[Sign, ...]  # ways to word a rule; the main clause needs one, and its best one counts
    support: tuple[Sign, ...]  # each adds its weight, wherever in the statement it shows
    doubts: tuple[Sign, ...]  # each takes its weight away, if the main clause shows it
    commission: Cue  # orders something new: what follows is its specification, not a rule
    standing: Cue  # marks a rule even amid a specification
    symptom: Cue  # in the rest of a sentence, shows that its start only described today's trouble
    confirmation: Cue  # in the rest of a sentence, says that its start is the custom
    plea: Cue  # opens a rule that is put as a question, for politeness
    norm: Cue  # says how things ought to be done, not only how they are
    sign_off: Cue  # closes a statement and says nothing: ", thanks"


ENOUGH = 3


def weigh(head: str, whole: str, cues: Cues) -> int:
    """The evidence that a statement lasts. `head` is its main clause, with which `whole` starts."""
    if cues.explicit().search(head):
        return 2 * ENOUGH
    starts = ((weight, cue().search(whole)) for weight, cue in cues.forms)
    form = max((weight for weight, found in starts if found and found.start() < len(head)), default=0)
    support = sum(weight for weight, cue in cues.support if cue().search(whole)) if form else 0
    return form + support - sum(weight for weight, cue in cues.doubts if cue().search(head))
