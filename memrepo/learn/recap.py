"""A session's recap where there is no model: what was asked, changed and concluded."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import PureWindowsPath

from memrepo.language.prose import is_chinese, own_words, sentences
from memrepo.memory import fold, headline
from memrepo.rendering import render
from memrepo.sessions.transcript import Event

_ITEMS = 12


class Digest:
    """Gathers a recap part by part, in bounded room."""

    def __init__(self) -> None:
        self._requests: list[str] = []
        self._edited: dict[str, None] = {}
        self._conclusion = ""

    def add(self, events: Sequence[Event], quotes: Iterable[str]) -> None:
        """Sentences that became memories are left out: they have a life of their own, and can be removed."""
        kept = [fold(quote) for quote in quotes]
        worked = False
        for event in events:
            if event.kind in ("user", "task") and len(self._requests) < _ITEMS:
                own = own_words(event.text)
                said = (own[start:end] for start, end in sentences(own))
                asked = " ".join(s for s in said if not any(quote in fold(s) or fold(s) in quote for quote in kept))
                if len(asked.encode()) > 20:
                    self._requests.append(headline(asked, 200))
            elif event.kind == "call":
                worked = True
                if len(self._edited) < _ITEMS:
                    self._edited.update({PureWindowsPath(path).name: None for path in event.edited})
            elif event.kind == "assistant" and worked:  # not its "understood" after a statement
                self._conclusion, worked = headline(event.text, 500), False

    def title_and_text(self) -> tuple[str, str]:
        chinese = is_chinese(" ".join([*self._requests, self._conclusion]))
        text = render(
            "files/recap.md",
            requests=self._requests,
            edited=list(self._edited),
            conclusion=self._conclusion,
            chinese=chinese,
        )
        return headline(next(iter(self._requests), self._conclusion), 60), text.strip()
