"""The shipped templates and hooks. A user's text is only ever a template's value, never its source."""

from __future__ import annotations

import json
import re
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memrepo.memory import Memory, clip, headline

if TYPE_CHECKING:
    from jinja2 import Environment

_PACKAGE = Path(__file__).parent
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent  # in a wheel; in a checkout

_ENTRY_CHARS = 600
_FRAMING_TAG = re.compile(r"<(?=[\s/]{0,8}(?:memrepo|system|antml|[|｜]))", re.IGNORECASE)
_PLAIN_SCALAR = r"(?!(?i:true|false|null|yes|no|on|off|y|n)\Z)[^\W\d][\w./-]*\Z"


def render(name: str, /, **values: Any) -> str:
    return _environment().get_template(name).render(values)


@cache
def fixed_text(name: str) -> str:
    """A template with no variables, read without Jinja for the paths that run on every step."""
    return (ASSETS / "templates" / name).read_text(encoding="utf-8")


def inert(text: str) -> str:
    """Text on one line, with no tag that could end our block or pose as the host's."""
    one_line = " ⏎ ".join(line.strip() for line in text.splitlines() if line.strip())
    return defused(one_line)


def defused(text: str) -> str:
    return _FRAMING_TAG.sub("&lt;", text)


def entry_line(memory: Memory, limit: int = _ENTRY_CHARS) -> str:
    """A memory as a model is shown it."""
    label = ", ".join(filter(None, (memory.id, memory.type, memory.day)))
    return f"- [{label}] {clip(inert(memory.text[: limit * 2]), limit)}"


def yaml_value(value: str | tuple[str, ...] | list[str]) -> str:
    """One line that every YAML reader takes for this very string or list."""
    if not isinstance(value, str):
        return f"[{', '.join(map(yaml_value, value))}]"
    if re.match(_PLAIN_SCALAR, value):
        return value
    return json.dumps(value, ensure_ascii=False).replace("\u2028", "\\L").replace("\u2029", "\\P")


@cache
def _environment() -> Environment:
    from jinja2 import FileSystemLoader, StrictUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    environment = ImmutableSandboxedEnvironment(
        loader=FileSystemLoader(ASSETS / "templates"),
        undefined=StrictUndefined,
        autoescape=lambda name: bool(name and name.endswith(".html")),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    to_json = partial(json.dumps, ensure_ascii=False)
    environment.filters.update(yaml=yaml_value, json=to_json, headline=headline, inert=inert)
    return environment
