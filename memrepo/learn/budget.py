"""The hard cap on what background work may spend in a day."""

from __future__ import annotations

import time

from memrepo.errors import ModelUnavailable
from memrepo.learn.model import Model, Reply, Request
from memrepo.store.state import State

_SPENT = "background tokens"
_BYTES_A_TOKEN = 2  # fewer than English, Chinese or code take, so that an estimate errs high


def spent_today(state: State) -> int:
    day, _, tokens = state.get(_SPENT).partition(" ")
    return int(tokens) if day == _today() else 0


def capped(model: Model, state: State, budget: int) -> Model:
    """A call is made only if the most that it could cost is left. That is booked first, in case of a kill."""

    def call(request: Request) -> Reply:
        before, asked = spent_today(state), _estimate(request.system + request.user)
        if before + asked + request.max_tokens > budget:
            raise ModelUnavailable(
                f"daily_token_budget ({budget:,}) has too little left for today; raise it, or run `memrepo run`"
            )
        _book(state, before + asked + request.max_tokens)
        try:
            reply = model(request)
        except ModelUnavailable:
            _book(state, before)
            raise
        _book(state, before + (reply.input_tokens + reply.output_tokens or asked + _estimate(reply.text)))
        return reply

    return call


def _estimate(text: str) -> int:
    return len(text.encode(errors="replace")) // _BYTES_A_TOKEN


def _book(state: State, tokens: int) -> None:
    state.set(_SPENT, f"{_today()} {tokens}")


def _today() -> str:
    return time.strftime("%Y-%m-%d")
