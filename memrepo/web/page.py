"""Routing, and rendering in the reader's language."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import yaml

from memrepo.api.repo import MemoryRepo
from memrepo.errors import MemrepoError, NotFoundError
from memrepo.hosts.background import Background
from memrepo.rendering import fixed_text, render
from memrepo.web import routes
from memrepo.web.actions import act
from memrepo.web.http import Request, Response, fields, json_response, response, status_of
from memrepo.web.views import VIEWS, Models, Views

_STATIC = {"page.css": "text/css", "page.js": "text/javascript"}


class Page:
    def __init__(self, repo: MemoryRepo, background: Background, cwd: str | None, models: Models = dict) -> None:
        """`models` gives the host's providers, each with its models."""
        self._repo, self._background, self._cwd = repo, background, cwd
        self._views = Views(repo, background, cwd, models)

    def answer(self, method: str, path: str, query: str, body: str, languages: str) -> Response:
        request = Request(method, path.strip("/"), fields(query), body, languages)
        if request.path in _STATIC:
            return response(fixed_text(f"pages/{request.path}"), _STATIC[request.path])
        try:
            if request.path.startswith("api/"):
                return json_response(routes.answer(self._repo, self._background, self._cwd, request))
            return self._post(request, fields(body)) if method == "POST" else self._show(request)
        except MemrepoError as error:
            if request.path.startswith("api/"):
                return json_response({"error": str(error)}, status_of(error))
            return _rendered(request, "layout", {"error": str(error)}, status_of(error))

    def _post(self, request: Request, form: Mapping[str, str]) -> Response:
        """A refused form comes back with what was typed."""
        try:
            view, values = act(self._repo, self._background, form)
        except MemrepoError as error:
            refused: dict[str, Any] = {"error": str(error), "typed": form}
            try:
                return self._show(request, status_of(error), **refused)
            except MemrepoError:
                return _rendered(request, "layout", refused, status_of(error))
        return response("", status=303, location=request.url(view, **values))

    def _show(self, request: Request, status: int = 200, **more: Any) -> Response:
        if (view := request.path or "overview") not in VIEWS:
            raise NotFoundError("there is no such page; choose one above")
        return _rendered(request, view, getattr(self._views, view)(request) | more, status)


def _rendered(request: Request, view: str, values: Mapping[str, Any], status: int) -> Response:
    language = "zh-CN" if (request.query.get("lang") or request.languages).lower().startswith("zh") else "en"
    common = {
        "error": "",
        "typed": {},
        "view": view,
        "language": language,
        "t": _translator(language),
        "url": request.url,
        "query": request.query,
        "carried": request.carried,
    }
    return response(render(f"pages/{view}.html", **common | dict(values)), status=status)


@cache
def _translator(language: str) -> Callable[..., str]:
    words = yaml.load(fixed_text(f"pages/{language}.yaml"), getattr(yaml, "CBaseLoader", yaml.BaseLoader))

    def translate(text: str, *values: object) -> str:
        wording: str = words.get(text, text)
        return wording.format(*values) if values else wording

    return translate
