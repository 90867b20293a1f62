"""The JSON routes, for scripts. docs/page.md lists them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from memrepo.api.repo import MemoryRepo
from memrepo.errors import InputError, NotFoundError
from memrepo.hosts.background import Background
from memrepo.sessions.lines import parse_arguments
from memrepo.web.http import Request


class _Edit(BaseModel):
    model_config = ConfigDict(extra="forbid")
    text: str
    type: str | None = None


class _Add(_Edit):
    project: str = ""
    pin: bool = False


def answer(repo: MemoryRepo, background: Background, cwd: str | None, request: Request) -> Any:
    try:
        match request.method, *request.path.split("/")[1:]:
            case "GET", "status":
                return repo.status(cwd, edits=False) | {"learning": background.is_learning}
            case "GET", "settings":
                return repo.config()
            case "POST", "settings":
                if not (values := parse_arguments(request.body)):
                    raise InputError('send a JSON object, such as {"max_unused_days": 45}')
                shown = repo.config()  # what was only read back, such as the key's stand-in, is not stored
                repo.configure_all({name: value for name, value in values.items() if value != shown.get(name, ...)})
                return repo.config()
            case "GET", "memories":
                limit, offset = request.number("limit", 50, 1000), request.number("offset", 0, 10**6)
                return find_memories(repo, request.query, limit, offset)
            case "POST", "memories":
                new = _Add.model_validate_json(request.body)
                project = "" if new.project == "user" else new.project
                return repo.add(
                    new.text, new.type, realm="project" if project else "user", project=project, pin=new.pin
                )
            case "GET", "memories", id:
                return repo.why(id, project=repo.show(id, count_as_use=False).project)
            case "POST", "memories", id, "edit":
                edit = _Edit.model_validate_json(request.body)
                return repo.edit(id, edit.text, type=edit.type)
            case "POST", "memories", id, "pin" | "unpin" | "remove" | "restore" | "approve" | "reject" as action:
                return getattr(repo, action)(id)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{'.'.join(map(str, first['loc'])) or 'the body'}: {first['msg']}; send a JSON object with `text`"
        ) from None
    raise NotFoundError("there is no such route; use api/status, api/settings or api/memories")


def find_memories(repo: MemoryRepo, query: Mapping[str, str], limit: int, offset: int) -> list[Any]:
    """A person's look at the page is not use."""
    filters: dict[str, Any] = {name: query.get(name) or None for name in ("project", "type", "status")}
    if filters["project"] == "user":
        filters.update(project=None, realm="user")
    if words := query.get("q", "").strip():
        return repo.search(words, offset + limit, all_projects=True, count_as_use=False, **filters)[offset:]
    return repo.list(all_projects=True, limit=limit, offset=offset, **filters)
