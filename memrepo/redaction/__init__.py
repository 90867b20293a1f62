"""Finding secrets in text, and taking them out."""

from __future__ import annotations

from typing import NamedTuple

from memrepo.redaction.shapes import by_shape
from memrepo.redaction.statements import by_context
from memrepo.redaction.values import REDACTED

__all__ = ["REDACTED", "Secret", "find_secrets", "redact"]


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


def find_secrets(text: str) -> list[Secret]:
    """The secrets in `text`, in order and without overlap."""
    lowered = text.replace("İ", "I").lower()  # İ is the one letter whose lower case would shift offsets
    secrets: list[Secret] = []
    for start, end, kind in sorted([*by_shape(text), *by_context(text, lowered)], key=lambda span: span[0]):
        if secrets and start <= secrets[-1].end:
            secrets[-1] = secrets[-1]._replace(end=max(end, secrets[-1].end))
        elif text[start:end].replace(REDACTED, "").strip():
            secrets.append(Secret(start, end, kind))
    return secrets


def redact(text: str) -> str:
    """`text` with `[REDACTED]` in place of each secret. `find_secrets` finds nothing in the result."""
    while secrets := find_secrets(text):  # taking one secret out can bring another within a rule's reach
        starts = [0, *(secret.end for secret in secrets)]
        ends = [*(secret.start for secret in secrets), len(text)]
        text = REDACTED.join(text[start:end] for start, end in zip(starts, ends, strict=True))
    return text
