"""`memrepo ui`: the page on loopback, for whoever has this launch's token."""

from __future__ import annotations

import secrets
import socket
import threading
import webbrowser

import uvicorn
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from memrepo.api.repo import MemoryRepo
from memrepo.errors import InputError
from memrepo.hosts.background import Background
from memrepo.web import http
from memrepo.web.page import Page


def serve(repo: MemoryRepo, cwd: str | None, port: int, *, opens: bool) -> None:
    repo.realms(cwd)  # refuses a root that isn't ours
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise InputError(f"can't listen on port {port}: {error}; leave --port out") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    page = Page(repo, Background(repo), cwd or ".")

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        reply = _refusal(request, port, token)
        if not reply:
            body, languages = (
                (await request.body()).decode(errors="replace"),
                request.headers.get("accept-language", ""),
            )
            query = scope["query_string"].decode(errors="replace")
            reply = await run_in_threadpool(page.answer, request.method, scope["path"], query, body, languages)
        await Response(reply.body.encode(errors="replace"), reply.status, reply.headers)(scope, receive, send)

    print(url := f"http://127.0.0.1:{port}/?token={token}", flush=True)
    if opens:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    config = uvicorn.Config(app, log_level="error", lifespan="off", ws="none", server_header=False, proxy_headers=False)
    uvicorn.Server(config).run([listener])


def _refusal(request: Request, port: int, token: str) -> http.Response | None:
    """Host is checked against DNS rebinding, and Origin against another site's forms."""
    headers, hosts = request.headers, (f"127.0.0.1:{port}", f"localhost:{port}")
    given = request.query_params.get("token") or headers.get("authorization", "").removeprefix("Bearer ")
    if headers.get("host") not in hosts or headers.get("origin") not in (None, f"http://{headers['host']}"):
        return http.json_response({"error": "this page answers only at its own address"}, 403)
    if not secrets.compare_digest(given.encode(), token.encode()):
        return http.json_response(
            {"error": "the token is missing or old; open the address that `memrepo ui` printed"}, 401
        )
    if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > http.MAX_BODY_BYTES:
        return http.json_response({"error": f"send a Content-Length of {http.MAX_BODY_BYTES:,} bytes at most"}, 413)
    return None
