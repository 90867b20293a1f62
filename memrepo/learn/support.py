"""Whether a text says only what its evidence says. Extraction, merges and skills all answer to this."""

from __future__ import annotations

import re

from memrepo.language.compare import contradicts, overlap
from memrepo.language.prose import is_chinese
from memrepo.memory import fold, headline
from memrepo.triggers import triggers_of

_CODE = re.compile(r"```[^\n`]*\n(.*?)```|``(.+?)``|`([^`\n]+)`", re.DOTALL)
_WORD = re.compile(r"[A-Za-z0-9_.~$:/\\@%=+?&#-]+")
_LOCATION = re.compile(
    r"://|^(?:~|\.{1,2}|[A-Za-z]:)?[/\\][\w.]|\w[/\\].*[/\\.]\w|\w/$|^--?[A-Za-z][\w-]+|^[A-Z_]{2,}="
)
_NUMBER = re.compile(r"\d+")
_CLAUSE_END = re.compile(r"[.!?;,:]\s|[。！？；，：\n]| and (?=(?:always|never|also|do not|don't) )", re.IGNORECASE)
_ENOUGH, _ENOUGH_IN_A_CLAUSE = 0.5, 0.25


def code_in(text: str) -> list[str]:
    """Each code span, and each line of a fenced block."""
    blocks = ("".join(groups) for groups in _CODE.findall(text))
    return [line.strip().removeprefix("$ ") for block in blocks for line in block.splitlines() if line.strip()]


def commands_in(text: str) -> set[str]:
    return {trigger.removeprefix("cmd:") for trigger in triggers_of(text) if trigger.startswith("cmd:")}


def missing_literal(text: str, evidence: str) -> str | None:
    """The first command, path or URL of the text that the evidence lacks."""
    exact = fold(evidence)
    words = (word.rstrip(".:?") for word in _WORD.findall(text))
    for literal in (*code_in(text), *(word for word in words if _LOCATION.search(word[:300]))):
        if not all(piece.strip() in exact for piece in fold(literal).split("...")):  # an ellipsis stands for a cut
            return headline(literal)
    lowered = exact.lower()
    for trigger in triggers_of(_CODE.sub(" ", text)):
        kind, _, name = trigger.partition(":")
        is_spelled = all(word.lstrip("*") in lowered for word in name.split())
        if kind in ("cmd", "file") and not is_spelled and trigger not in triggers_of(evidence):  # `npm i`, say
            return name
    return None


def doubt(text: str, statement: str, context: str = "") -> str | None:
    """Why the statement doesn't plainly support the text; None if it does. `context` may lend words."""
    evidence = f"{statement}\n{context}"
    if literal := missing_literal(text, evidence):
        return f"`{literal}` is not in the evidence"
    if numbers := set(_NUMBER.findall(fold(text))) - set(_NUMBER.findall(fold(evidence))):
        return f"the value {min(numbers)} is not in the evidence"
    if is_chinese(text) != is_chinese(statement) and fold(text) not in fold(evidence):
        return "it is not in the language of the evidence"
    if contradicts(text, statement):
        return "it changes a negation or a value"
    clauses = [
        clause
        for clause in _CLAUSE_END.split(text)
        if len(clause.split()) > 2 or (is_chinese(clause) and len(clause) > 5)
    ]
    if (
        overlap(text, evidence) < _ENOUGH
        or overlap(text, statement) < _ENOUGH_IN_A_CLAUSE
        or any(overlap(clause, evidence) < _ENOUGH_IN_A_CLAUSE for clause in clauses)
    ):
        return "it says more than the evidence"
    return None
