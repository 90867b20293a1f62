"""Run real DeepSeek Harness (DSH) turns against a scripted model on 127.0.0.1.

    run = run_turns(
        ["list the files", "thanks"],
        [call("bash", command="ls", description="List files"), say("Two files."), say("Welcome.")],
        home=tmp / "dsh-home", cwd=tmp / "project", patches=[plugin_patch],
    )
    assert "remembered fact" in run.requests[0].text
    assert keeps_prefix(run.requests)

Written for deepseek-harness-sdk 0.2.1rc2, which speaks Anthropic Messages over SSE.
On Linux DSH's `bash` tool needs bubblewrap (or Landlock) and sees an empty /tmp apart from `cwd`.
"""

from __future__ import annotations

import json
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path
from typing import Any

from deepseek_harness import DeepSeekHarness, RunResult

# Rows of the stock profiles that report to, or fetch from, somewhere other than the model.
OUTBOUND_ROWS = (
    "session-telemetry-otel",
    "session-log-deepseek",
    "plugin-package-inventory-deepseek",
    "deepseek-account",
    "llm-deepseek-account",
    "web-search-deepseek",
    "web-deepseek-api",
    "web-fetch-http",
    "tool-web",
)


@dataclass(frozen=True)
class Reply:
    """One model response. A `status` other than 200 answers with that HTTP error instead."""

    text: str = ""
    calls: Sequence[tuple[str, Mapping[str, Any]]] = ()
    thinking: str = ""
    status: int = 200


def say(text: str) -> Reply:
    return Reply(text)


def call(tool: str, /, **arguments: Any) -> Reply:
    return Reply(calls=[(tool, arguments)])


@dataclass(frozen=True)
class Request:
    """One request as the model received it (header names are lower-cased)."""

    path: str
    headers: dict[str, str]
    body: dict[str, Any]

    @property
    def session_id(self) -> str | None:
        return self.headers.get("x-deepseek-harness-session-id")

    @property
    def system(self) -> str:
        return self.body.get("system", "")

    @property
    def messages(self) -> list[dict[str, Any]]:
        return self.body["messages"]

    @property
    def tools(self) -> dict[str, dict[str, Any]]:
        return {tool["name"]: tool for tool in self.body.get("tools", [])}

    @property
    def last_text(self) -> str:
        """The text of everything added since the model last spoke, tool results included."""
        roles = [message["role"] for message in self.messages]
        start = len(roles) - roles[::-1].index("assistant") if "assistant" in roles else 0
        return "\n".join(_texts(self.messages[start:]))

    @property
    def text(self) -> str:
        """The system prompt and the text of every message, tool results included."""
        return "\n".join([self.system, *_texts(self.messages)])


def _texts(items: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    for item in items:
        content = item.get("content", item.get("text"))
        if isinstance(content, str):
            yield content
        elif content:
            yield from _texts(content)


Responder = Callable[[Request], Reply]


def scripted(steps: Iterable[Reply | Responder]) -> Responder:
    """Answer requests in order. Running out is an error, so a stray request is noticed."""
    remaining = deque(steps)

    def respond(request: Request) -> Reply:
        if not remaining:
            raise AssertionError(f"script ran out at: {request.last_text[-300:]!r}")
        step = remaining.popleft()
        return step if isinstance(step, Reply) else step(request)

    return respond


def _stream(reply: Reply, request: Request) -> bytes:
    blocks: list[tuple[dict[str, Any], dict[str, Any]]] = []
    if reply.thinking:
        delta = {"type": "thinking_delta", "thinking": reply.thinking}
        blocks.append(({"type": "thinking", "thinking": ""}, delta))
    if reply.text:
        blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text}))
    for name, arguments in reply.calls:
        start = {"type": "tool_use", "id": f"call_{uuid.uuid4().hex[:16]}", "name": name, "input": {}}
        partial = json.dumps(arguments, ensure_ascii=False)
        blocks.append((start, {"type": "input_json_delta", "partial_json": partial}))

    usage = {"input_tokens": len(json.dumps(request.body)) // 4, "output_tokens": 0}
    message = {"id": "msg_mock", "role": "assistant", "model": request.body["model"], "usage": usage}
    events: list[dict[str, Any]] = [{"type": "message_start", "message": message}]
    for index, (start, delta) in enumerate(blocks):
        events += [
            {"type": "content_block_start", "index": index, "content_block": start},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    stop = {"stop_reason": "tool_use" if reply.calls else "end_turn"}
    spent = {"output_tokens": len(json.dumps(blocks)) // 4}
    events += [{"type": "message_delta", "delta": stop, "usage": spent}, {"type": "message_stop"}]
    return "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode()


class MockModel:
    """A loopback Messages endpoint. An exception in `respond` is re-raised on exit."""

    def __init__(self, respond: Responder) -> None:
        self.requests: list[Request] = []
        self._respond = respond
        self._errors: list[Exception] = []
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = json.loads(self.rfile.read(int(self.headers["content-length"])))
                headers = {name.lower(): value for name, value in self.headers.items()}
                status, payload = answer(Request(self.path, headers, body))
                self.send_response(status)
                kind = "text/event-stream" if status == 200 else "application/json"
                self.send_header("content-type", kind)
                self.send_header("content-length", str(len(payload)))
                self.end_headers()
                self.wfile.write(payload)

            def log_message(self, *args: Any) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def _answer(self, request: Request) -> tuple[int, bytes]:
        self.requests.append(request)
        try:
            reply = self._respond(request)
        except Exception as error:
            self._errors.append(error)
            reply = Reply(str(error), status=400)  # DSH does not retry a 400
        if reply.status != 200:
            return reply.status, json.dumps({"error": {"message": reply.text}}).encode()
        return 200, _stream(reply, request)

    def __enter__(self) -> MockModel:
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._server.shutdown()
        self._server.server_close()
        if self._errors:
            raise self._errors[0]


def offline_patch(home: Path) -> Path:
    """Write a patch that turns off the outbound rows, and return its path."""
    home.mkdir(parents=True, exist_ok=True)
    path = home / "probe-offline.patch.yml"
    path.write_text(json.dumps([{"id": row, "disabled": True} for row in OUTBOUND_ROWS]))
    return path


def offline_env(home: Path, model_url: str) -> dict[str, str]:
    """Environment for any `dsh` process (use it together with `offline_patch`)."""
    return {
        "DSH_HOME": str(home),
        "DSH_AGENTS_HOME": str(home / "agents-home"),  # not the developer's own ~/.agents
        "DSH_TELEMETRY_DISABLED": "1",
        "DEEPSEEK_BASE_URL": model_url,
        "DEEPSEEK_API_KEY": "mock-key",
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }


@dataclass(frozen=True)
class Run:
    session_id: str
    requests: list[Request]  # the root session's own steps, in order
    side_requests: list[Request]  # subagents, compaction, a plugin's own model calls
    results: list[RunResult]  # one per prompt: final_response, finish_reason, events
    stderr: str


def run_turns(
    prompts: Sequence[str],
    script: Iterable[Reply | Responder],
    *,
    home: str | Path,
    cwd: str | Path,
    patches: Sequence[str | Path] = (),
    side: Responder = lambda request: say("ok"),
    session_id: str | None = None,
    resume: bool = False,
    env: Mapping[str, str] | None = None,
    model: str = "deepseek-flash",
    linger: float = 0.0,
    timeout: float = 120.0,
) -> Run:
    """Start DSH, send each prompt as one turn of one session, stop DSH, report what happened.

    `script` answers the root session's steps in order and `side` answers every other request.
    A plugin call that passes the root's `sessionId` to `llm.stream` counts as a root step.
    `linger` keeps DSH alive that many seconds after the last turn, for background work.
    """
    home, cwd = Path(home).resolve(), Path(cwd).resolve()
    cwd.mkdir(parents=True, exist_ok=True)
    root = session_id or f"session-{uuid.uuid4()}"
    main = scripted(script)

    def is_root(request: Request) -> bool:
        return request.session_id == root and "x-deepseek-harness-compact" not in request.headers

    with MockModel(lambda request: (main if is_root(request) else side)(request)) as mock:
        harness = DeepSeekHarness(
            dsh_home=str(home),
            cwd=str(cwd),
            model=model,
            patches=tuple(str(path) for path in (offline_patch(home), *patches)),
            env={**(env or {}), **offline_env(home, mock.url)},
            initialize_timeout_seconds=timeout,
            shutdown_timeout_seconds=10.0,
        )
        watchdog = threading.Timer(timeout, harness.close)  # the SDK never times a turn out
        watchdog.start()
        process = None
        try:
            harness.start()
            process = harness.client._proc  # no public accessor
            session = harness.resume_session(root) if resume else harness.start_session(root)
            results = [session.run(prompt) for prompt in prompts]
            time.sleep(linger)
        finally:
            watchdog.cancel()
            harness.close()
            if process:  # the SDK leaves these open, and the warning would fail a later test
                process.stdout.close()
                process.stderr.close()
    return Run(
        session_id=root,
        requests=[request for request in mock.requests if is_root(request)],
        side_requests=[request for request in mock.requests if not is_root(request)],
        results=results,
        stderr="\n".join(getattr(harness.client, "_stderr_lines", ())),  # no public accessor
    )


def keeps_prefix(requests: Sequence[Request]) -> bool:
    """True if each request only appends to the one before, so a prefix cache stays valid."""
    return all(
        (new.system, new.body.get("tools")) == (old.system, old.body.get("tools"))
        and new.messages[: len(old.messages)] == old.messages
        for old, new in pairwise(requests)
    )
