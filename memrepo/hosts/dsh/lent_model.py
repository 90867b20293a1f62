"""The host's own model, as the plugin lends it."""

from __future__ import annotations

from memrepo.errors import ModelBusy, ModelError, ModelUnavailable
from memrepo.hosts.dsh.wire import Wire
from memrepo.learn.model import Reply, Request
from memrepo.memory import headline
from memrepo.redaction import redact

_GRACE = 5.0
_TOO_LONG = ("CONTEXT_WINDOW_EXCEEDED", "INVALID_REQUEST", "EMPTY_RESPONSE")  # the session's fault, perhaps
_PASSING = ("RATE_LIMIT", "SERVER", "TIMEOUT", "TRANSPORT", "ABORTED")


def ask_host(wire: Wire, request: Request) -> Reply:
    try:
        answer = wire.call("model", request._asdict(), request.deadline + _GRACE)
    except TimeoutError:
        answer = {"finish": "aborted"}
    if not answer:
        raise ModelUnavailable("DSH lent no model; choose a default model in DSH, or set base_url")
    if answer["finish"] == "aborted":
        raise ModelBusy("DSH's model did not answer within model_deadline; try again, or raise that setting")
    if answer["finish"] == "error":
        code = answer["failure"].get("code", "")
        cause = f"DSH's model failed with {code} ({headline(redact(str(answer['failure'].get('message'))), 200)})"
        if code in _PASSING:
            raise ModelBusy(f"{cause}; it will be tried again")
        if code in _TOO_LONG:
            raise ModelError(f"{cause}; check max_transcript_chars against its context")
        raise ModelUnavailable(f"{cause}; check DSH's key, and the provider, model and effort in `memrepo config`")
    finish = "length" if answer["finish"] == "max-tokens" else "stop"
    return Reply(answer["text"], answer["route"], finish, answer["inputTokens"], answer["outputTokens"])
