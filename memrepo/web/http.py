"""A request and its response, whichever server carries them."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from memrepo.api.results import jsonable
from memrepo.errors import ConflictError, InputError, MemrepoError, NotFoundError

MAX_BODY_BYTES = 10 * 2**20

_CARRIED = ("token", "lang", "theme")
_HEADERS = {
    "content-security-policy": "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
    "img-src data:; form-action 'self'; frame-ancestors 'self'; base-uri 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


class Request(NamedTuple):
    method: str
    path: str  # below the page's own address, with no leading slash
    query: Mapping[str, str]
    body: str
    languages: str  # its Accept-Language

    @property
    def carried(self) -> dict[str, str]:
        """What every link passes on. A cookie would go to every other port on this machine too."""
        return {name: self.query[name] for name in _CARRIED if name in self.query}

    def url(self, view: str, **values: object) -> str:
        query = urlencode({name: value for name, value in {**self.carried, **values}.items() if value})
        return f"./{view}?{query}".rstrip("?")

    def number(self, name: str, default: int, most: int) -> int:
        value = self.query.get(name) or str(default)
        if not (value.isdecimal() and len(value) < 10 and int(value) <= most):
            raise InputError(f"`{name}` must be a whole number up to {most:,}")
        return int(value)


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: str


def fields(encoded: str) -> dict[str, str]:
    return dict(parse_qsl(encoded, keep_blank_values=True))


def response(body: str, kind: str = "text/html", status: int = 200, **headers: str) -> Response:
    return Response(status, {**_HEADERS, "content-type": f"{kind}; charset=utf-8", **headers}, body)


def json_response(value: Any, status: int = 200) -> Response:
    return response(json.dumps(jsonable(value)), "application/json", status)


def status_of(error: MemrepoError) -> int:
    kinds = ((NotFoundError, 404), (InputError, 400), (ConflictError, 409))
    return next((status for kind, status in kinds if isinstance(error, kind)), 503)
