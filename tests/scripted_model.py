"""An OpenAI-compatible server on loopback that answers as a test tells it to."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

NOTHING = {"recap": None, "memories": []}


class Raw:
    """An answer that isn't a plain completion: another status, body or finish reason."""

    def __init__(self, content="", *, status=200, finish="stop", body=None, headers=None, **fields):
        self.fields = fields  # of the completion
        self.content, self.status, self.finish, self.body, self.headers = content, status, finish, body, headers or {}


def proposal(text, quote=None, type="preference", realm="project", **labels):
    return {"text": text, "quote": text if quote is None else quote, "type": type, "realm": realm, **labels}


def extraction(*memories, recap=None):
    return {"recap": recap and {"title": recap[0], "summary": recap[1]}, "memories": list(memories)}


def entries(request):
    """What a consolidation request shows, by handle."""
    lines = request["messages"][-1]["content"].splitlines()
    return {entry["id"]: entry for entry in map(json.loads, (line for line in lines if line.startswith("{")))}


class ScriptedModel:
    """Set `extract` and `consolidate` to a dict, a text, a Raw, a function of the request, or a list of those."""

    def __init__(self):
        self.extract, self.consolidate, self.requests = NOTHING, {"operations": []}, []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def asked(self, phase):
        return [request for request in self.requests if request["phase"] == phase]

    def answer(self, request):
        request["phase"] = "consolidate" if '"operations"' in request["messages"][0]["content"] else "extract"
        self.requests.append(request)
        script = getattr(self, request["phase"])
        if isinstance(script, list):
            script = script.pop(0) if len(script) > 1 else script[0]
        reply = script(request) if callable(script) else script
        return reply if isinstance(reply, Raw) else Raw(reply if isinstance(reply, str) else json.dumps(reply))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.model.answer({**request, "authorization": self.headers["Authorization"], "path": self.path})
        choice = {"message": {"role": "assistant", "content": reply.content}, "finish_reason": reply.finish}
        usage = {"prompt_tokens": 100, "completion_tokens": 20}
        completion = json.dumps({"model": request["model"], "choices": [choice], "usage": usage, **reply.fields})
        body = (completion if reply.body is None else reply.body).encode()
        with suppress(ConnectionError):  # the client gave up waiting
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(body), **reply.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
