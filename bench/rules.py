"""How well the built-in rules tell lasting statements from passing ones, on model-labelled messages.

In tests/data/statements.jsonl, `keep` holds one phrase from each lasting statement of a message.
The rules were improved on these messages, so expect less on new ones. `--misses` lists the mistakes.
"""

import json
from pathlib import Path

from memrepo.language.prose import is_chinese
from memrepo.learn.rules import propose
from memrepo.sessions.transcript import Event

MESSAGES = Path(__file__).parents[1] / "tests" / "data" / "statements.jsonl"


def load():
    return [json.loads(line) for line in MESSAGES.read_text(encoding="utf-8").splitlines()]


def score(cases):
    """The statements that were missed, of how many; and the junk stored, from how many passing messages."""
    missed, junk = [], []
    for case in cases:
        texts = [found.text for found in propose([Event(1, 0, "user", case["message"])])]
        missed += [case["message"] for phrase in case["keep"] if not any(phrase in text for text in texts)]
        if texts and not case["keep"]:
            junk.append(f"{case['message']} => {texts}")
    return missed, sum(len(case["keep"]) for case in cases), junk, sum(not case["keep"] for case in cases)


def report(workshop):
    cases = load()
    groups = {f"batch {n}": [c for c in cases if c["batch"] == n] for n in sorted({c["batch"] for c in cases})}
    groups["English"] = [case for case in cases if not is_chinese(case["message"])]
    groups["Chinese"] = [case for case in cases if is_chinese(case["message"])]
    groups["all"] = cases
    for name, group in groups.items():
        missed, lasting, junk, passing = score(group)
        print(
            f"{name:8} found {lasting - len(missed)}/{lasting} ({1 - len(missed) / lasting:.1%})"
            f"   junk {len(junk)}/{passing} ({len(junk) / passing:.1%})"
        )
    if workshop.options.misses:
        missed, _, junk, _ = score(cases)
        print(*(f"missed {text!r}" for text in missed), *(f"junk   {text!r}" for text in junk), sep="\n")
