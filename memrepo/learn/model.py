"""The one interface to a model, and its back end for OpenAI-compatible servers."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from memrepo.config import Effort, Settings
from memrepo.errors import ModelBusy, ModelError, ModelUnavailable
from memrepo.memory import headline
from memrepo.redaction import redact

if TYPE_CHECKING:
    import httpx
    import tenacity

Phase = Literal["extract", "consolidate"]

_DEFAULT_MODEL = "deepseek-flash"
_ATTEMPTS = 3
_MAX_REPLY_BYTES = 10_000_000
_REMEDIES = {
    401: "check api_key",
    402: "the account has no balance",
    403: "check api_key",
    404: "check base_url and model",
}
# Each optional field, and how a refusal of it reads. Only the first that fits is dropped: DeepSeek names two.
_REFUSALS = (
    ("response_format", "response_format"),
    ("reasoning_effort", "reasoning.effort"),
    ("thinking", "thinking"),
    ("reasoning_effort", "reasoning|thinking"),
    ("max_tokens", "max_completion_tokens"),  # OpenAI names the field that it wants
)
_TOO_LARGE = r"(?i)max\w*tokens|context.(?:length|window|size|limit)"
_SMALLEST_OUTPUT, _SMALLEST_CONTEXT = 1024, 2000  # tokens
_MOST_CHARS_A_TOKEN = 6
_INPUT_SETTINGS = {"extract": "max_transcript_chars", "consolidate": "consolidation_batch"}


class Request(NamedTuple):
    phase: Phase
    system: str
    user: str
    model: str
    effort: Effort
    max_tokens: int
    deadline: float  # seconds, for all attempts together
    provider: str = ""  # for a host's model only


class Reply(NamedTuple):
    text: str
    model: str  # as the server names it
    finish: str = "stop"
    input_tokens: int = 0
    output_tokens: int = 0
    flaw: str = ""  # why it can't be used, though it was paid for


Model = Callable[[Request], Reply]


class _Overloaded(ModelBusy):
    retry_after = 0.0


class _Unreachable(ModelUnavailable):
    pass


def make_request(settings: Settings, phase: Phase, system: str, user: str) -> Request:
    model, effort, max_tokens = (getattr(settings, f"{phase}_{name}") for name in ("model", "effort", "max_tokens"))
    provider = getattr(settings, f"{phase}_provider") or settings.provider
    return Request(phase, system, user, model or settings.model, effort, max_tokens, settings.model_deadline, provider)


def configured_model(settings: Settings) -> Model | None:
    """Only an endpoint that the user set for memrepo turns a model on."""
    return ChatCompletions(settings.base_url, settings.api_key) if settings.base_url else None


class ChatCompletions:
    def __init__(self, base_url: str, key: str) -> None:
        self._url = base_url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self._key = key
        self._refused: list[tuple[str, object]] = []  # optional fields that this server doesn't take, with the value
        self._limit_name = "max_tokens"

    def __call__(self, request: Request) -> Reply:
        import httpx
        import tenacity

        end = time.monotonic() + request.deadline
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type((_Overloaded, _Unreachable)),
            wait=_backoff,
            stop=tenacity.stop_after_attempt(_ATTEMPTS) | tenacity.stop_before_delay(request.deadline),
            reraise=True,
        )
        try:
            local = httpx.URL(self._url).host in ("localhost", "127.0.0.1", "::1")  # never through a proxy
            headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
            client = httpx.Client(headers=headers, trust_env=not local)
        except (httpx.InvalidURL, ValueError, ImportError) as error:
            raise ModelUnavailable(
                f"can't call the model ({type(error).__name__}); check base_url, api_key and the proxy"
            ) from None
        with client:
            return retrying(self._attempt, client, request, end)

    def _attempt(self, client: httpx.Client, request: Request, end: float, *, is_lowered: bool = False) -> Reply:
        body = self._body(request)
        response, content = self._post(client, body, end)
        if response.status_code == 200:
            reply = _read_reply(content, request, body["model"])
            if is_lowered and reply.finish == "length":
                return reply._replace(flaw=f"the model had too little room to answer; {_make_room(request)}")
            return reply
        status, said = response.status_code, content[:4000].decode(errors="replace")
        is_too_large = status == 413 or bool(re.search(_TOO_LARGE, said))
        if status in (400, 422):
            if self._give_way(body, said):
                return self._attempt(client, request, end, is_lowered=is_lowered)
            # For this request alone: what is left of a context depends on the prompt.
            if is_too_large and (half := request.max_tokens // 2) >= _SMALLEST_OUTPUT:
                return self._attempt(client, request._replace(max_tokens=half), end, is_lowered=True)
        cause = f"the model answered HTTP {status} ({self._harmless(said)})"
        if status == 429 and "insufficient_quota" in said:  # how OpenAI says 402
            status = 402
        if status in (408, 429) or status >= 500:
            error = _Overloaded(f"{cause}; try again later")
            wait = response.headers.get("retry-after", "")
            error.retry_after = float(wait) if wait.isdecimal() else 0.0
            raise error
        if status in _REMEDIES or status < 400:
            raise ModelUnavailable(f"{cause}; {_REMEDIES.get(status, 'check base_url')}")
        raise ModelError(f"{cause}; {_make_room(request) if is_too_large else 'check model'}")

    def _give_way(self, body: dict[str, Any], said: str) -> bool:
        """Whether the refusal is of a field that we can do without, from now on."""
        name = next((name for name, words in _REFUSALS if name in body and re.search(words, said, re.IGNORECASE)), "")
        if name == "max_tokens":
            self._limit_name = "max_completion_tokens"
        elif name:
            self._refused.append((name, body[name]))
        return bool(name)

    def _body(self, request: Request) -> dict[str, Any]:
        model = request.model or _DEFAULT_MODEL
        body: dict[str, Any] = {
            "model": model,
            "messages": [
                {"role": "system", "content": request.system},
                {"role": "user", "content": request.user},
            ],
            self._limit_name: request.max_tokens,
            "response_format": {"type": "json_object"},
        }
        # DeepSeek thinks unless told not to, and thoughts can use up the whole output limit.
        if request.effort == "off" or (not request.effort and model.startswith("deepseek")):
            body["thinking"] = {"type": "disabled"}
        if request.effort:  # Ollama and OpenAI know only this field
            body["reasoning_effort"] = "none" if request.effort == "off" else request.effort
        return {name: value for name, value in body.items() if (name, value) not in self._refused}

    def _post(self, client: httpx.Client, body: dict[str, Any], end: float) -> tuple[httpx.Response, bytes]:
        import httpx

        too_slow = ModelBusy("the model did not answer within model_deadline; try again, or raise that setting")
        content = bytearray()
        try:
            with client.stream("POST", self._url, json=body, timeout=max(end - time.monotonic(), 0.01)) as response:
                for chunk in response.iter_bytes():  # a queued request gets blank lines, which reset the timeout
                    content += chunk
                    if time.monotonic() > end:
                        raise too_slow
                    if len(content) > _MAX_REPLY_BYTES:
                        raise ModelError(f"the model's reply is over {_MAX_REPLY_BYTES:,} bytes; check base_url")
        except (
            httpx.ConnectError,
            httpx.ConnectTimeout,
            httpx.ProxyError,
            httpx.UnsupportedProtocol,
        ) as error:
            raise _Unreachable(
                f"can't reach the model ({self._harmless(str(error))}); check base_url and the network"
            ) from None
        except httpx.TimeoutException:
            raise too_slow from None
        except httpx.HTTPError as error:
            raise _Overloaded(f"the model's connection broke ({type(error).__name__}); try again later") from None
        return response, bytes(content)

    def _harmless(self, text: str) -> str:
        return headline(redact(text.replace(self._key, "[REDACTED]") if len(self._key) > 3 else text), 200)


def _backoff(state: tenacity.RetryCallState) -> float:
    asked: float = getattr(state.outcome and state.outcome.exception(), "retry_after", 0.0)
    return max(asked, 0.5 * 2.0 ** (state.attempt_number - 1))


def _make_room(request: Request) -> str:
    return f"give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH), or lower {_INPUT_SETTINGS[request.phase]}"


def _was_cut(request: Request, read: int, usage: dict[str, Any], server: object) -> bool:
    """Whether the server dropped part of the prompt to fit its context. Only its count of tokens tells."""
    if read < _SMALLEST_CONTEXT:  # no full context, so it left out what was cached, or didn't count
        return False
    if server == "fp_ollama" and any(abs(read - 2**power) <= 2 for power in range(11, 21)):
        return True  # it fills its context to the token, so even a small cut shows
    cached = [usage.get(f"cache_{kind}_input_tokens") for kind in ("read", "creation")]
    cached.append((usage.get("prompt_tokens_details") or {}).get("cached_tokens"))  # some count these apart
    text = re.sub(r"(\W)\1+", r"\1", request.system + request.user)  # a run of blanks or dashes may be one token
    return read + sum(int(count or 0) for count in cached) < len(text) / _MOST_CHARS_A_TOKEN


def _read_reply(content: bytes, request: Request, asked_for: str) -> Reply:
    try:
        body = json.loads(content)
        choice, usage = body["choices"][0], body.get("usage") or {}
        text = choice["message"].get("content") or ""
        if isinstance(text, list):
            text = "".join(part.get("text", "") for part in text)
        read, written = (int(usage.get(name) or 0) for name in ("prompt_tokens", "completion_tokens"))
        was_cut = _was_cut(request, read, usage, body.get("system_fingerprint"))
        flaw = f"the server cut the prompt to fit the model's context; {_make_room(request)}" if was_cut else ""
        model, finish = str(body.get("model") or asked_for), str(choice.get("finish_reason") or "stop")
        return Reply(str(text), model, finish, read, written, flaw)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise ModelBusy("the server's answer is not a chat completion; check base_url") from None
