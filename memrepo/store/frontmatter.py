"""A memory's file: YAML front matter, then the text. People edit these, so little is required."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import yaml

from memrepo.errors import InputError
from memrepo.language.classify import memory_type
from memrepo.memory import TRUST_RANK, TYPES, Memory, clean, headline, parse_date
from memrepo.rendering import render, yaml_value
from memrepo.store.layout import Place, id_for, lineage
from memrepo.triggers import normal_trigger, triggers_of

MAX_FILE_BYTES = 1_000_000
_MAX_DEPTH = 20
_TEXTS = ("key", "topic", "quote", "host", "session", "title", "description", "reason", "replaced_by")
_LISTS = ("keywords", "merged", "retires")
_KNOWN = {"id", "name", "type", "date", "trust", "pinned", "position", "triggers", *_TEXTS, *_LISTS}
_TRUTH = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}
_FENCE = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class FileProblem(InputError):
    """What is wrong with a file, and where."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


class _Field(NamedTuple):
    line: int  # within the front matter, from 0
    values: list[str]
    is_list: bool


def render_file(memory: Memory) -> bytes:
    named = {"name": memory.title} if memory.type == "skill" else {}
    values = {**named, **{name: getattr(memory, name) for name in (*_TEXTS, *_LISTS)}}
    if named:
        del values["title"]
    optional = [f"{name}: {yaml_value(value)}" for name, value in values.items() if value]
    return render("files/memory.md", **memory._asdict(), optional=optional).encode()


def parse_file(path: str, place: Place, content: bytes) -> Memory:
    if len(content) > MAX_FILE_BYTES:
        raise FileProblem(1, f"the file is over {MAX_FILE_BYTES:,} bytes; split it")
    try:
        whole = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise FileProblem(content.count(b"\n", 0, error.start) + 1, "not UTF-8; save it as UTF-8") from None
    if "\0" in whole:
        raise FileProblem(1, "not UTF-8 text; save it as UTF-8")
    first_line = whole[: len(whole) - len(whole.lstrip())].count("\n") + 2
    header, text = _split(clean(whole), first_line - 1)
    if not text:
        raise FileProblem(first_line - 1, "the memory has no text; write some, or delete the file")
    fields, extra = _read_header(header, first_line)
    values = _defaults(path, place, text, fields)
    for name, field in fields.items():
        try:
            values.update(_convert(name, field, place))
        except ValueError as error:
            raise FileProblem(first_line + field.line, f"{name}: {error}") from None
    return Memory(text=text, project=place.project, status=place.status, extra=extra, path=path, **values)


def _split(whole: str, line: int) -> tuple[str, str]:
    opening = _FENCE.match(whole)
    if not opening:
        return "", whole
    closing = _FENCE.search(whole, opening.end())
    if not closing:
        raise FileProblem(line, "the front matter never ends; close it with a line of ---")
    return whole[opening.end() + 1 : closing.start()], whole[closing.end() :].strip()


def _read_header(header: str, first_line: int) -> tuple[dict[str, _Field], str]:
    """The fields that we know, and the source lines of all others, which are written back as they are."""
    try:
        entries = _top_level(header, first_line)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = headline(getattr(error, "problem", None) or str(error))
        raise FileProblem(first_line + (mark.line if mark else 0), f"invalid YAML ({cause}); quote the value") from None
    lines = re.split("[\n\u2028\u2029]", header)
    ends = [field.line for _, field in entries[1:]] + [len(lines)]
    fields: dict[str, _Field] = {}
    extra: list[str] = []
    for (name, field), end in zip(entries, ends, strict=False):
        if name in fields:
            raise FileProblem(first_line + field.line, f"{name} is given twice; keep one")
        if name in _KNOWN:
            fields[name] = field
        else:
            extra += lines[field.line : end]
    margin = len(extra[0]) - len(extra[0].lstrip()) if extra else 0
    return fields, "\n".join(line[margin:] if line[:margin].isspace() else line for line in extra).rstrip()


def _top_level(header: str, first_line: int) -> list[tuple[str, _Field]]:
    """From parser events, so that no alias is expanded and no value is typed by YAML's guesses."""
    entries: list[tuple[str, _Field]] = []
    depth, expects_key = 0, True
    for event in yaml.parse(header, _LOADER):
        kind = type(event)
        if kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            depth -= 1
            continue
        if not isinstance(event, yaml.NodeEvent):
            continue
        if depth == 0:
            if kind is not yaml.MappingStartEvent or event.flow_style:  # type: ignore[attr-defined]
                raise FileProblem(first_line, "front matter must be `name: value` lines")
        elif depth == 1 and expects_key:
            line = event.start_mark.line if event.start_mark else 0
            entries.append((getattr(event, "value", "").lower(), _Field(line, [], False)))
            expects_key = False
        else:
            name, field = entries[-1]
            if isinstance(event, yaml.ScalarEvent):
                if event.style or event.value not in ("", "~", "null"):
                    field.values.append(clean(event.value))
            elif depth == 1 and kind is yaml.SequenceStartEvent:
                entries[-1] = name, field._replace(is_list=True)
            elif name in _KNOWN:
                raise FileProblem(first_line + field.line, f"{name} must be text or a list; quote the value")
            expects_key = True
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
            if depth > _MAX_DEPTH:
                raise FileProblem(first_line, f"front matter is nested over {_MAX_DEPTH} deep; flatten it")
    return entries


def _defaults(path: str, place: Place, text: str, fields: dict[str, _Field]) -> dict[str, Any]:
    """What a file written by hand leaves unsaid."""
    given = {name for name, field in fields.items() if field.values or field.is_list}
    values: dict[str, Any] = {}
    if "id" not in given:
        values["id"] = id_for(lineage(path))
    if place.kind != "memory":
        values["type"] = place.kind
    elif "type" not in given:
        values["type"] = memory_type(text)
    if place.kind == "skill":
        values["title"] = place.name.partition("/")[0]
    if place.kind == "memory" and "triggers" not in given:
        values["triggers"] = triggers_of(text)
    return values


def _convert(name: str, field: _Field, place: Place) -> dict[str, Any]:
    if name == "triggers" or name in _LISTS:
        items = field.values if field.is_list else re.split("[,，]", "".join(field.values))
        items = [item.strip() for item in items if item.strip()]
        if name == "triggers":
            return {name: tuple(map(normal_trigger, items))} if items or field.is_list else {}
        return {name: tuple(items)}
    if field.is_list:
        raise ValueError("expected one value, not a list; quote it")
    if not field.values or (name == "type" and place.kind != "memory"):
        return {}
    value = field.values[0]
    if place.kind == "skill" and name in ("name", "title"):
        return {}  # a skill is named by its folder
    return {"title" if name == "name" else name: _scalar(name, value)}


def _scalar(name: str, value: str) -> str | bool | int:
    if name == "date":
        return parse_date(value)
    if name == "pinned":
        return _TRUTH[_one_of(value, tuple(_TRUTH))]
    if name == "type":
        return _one_of(value, (*TYPES, "proposal"))
    if name == "trust":
        return _one_of(value, tuple(TRUST_RANK))
    if name == "position":
        if not re.fullmatch("[0-9]{1,15}", value):
            raise ValueError(f"{headline(value, 40)!r} is not a whole number")
        return int(value)
    if name == "id":
        if not re.fullmatch(r"[\w.-]{1,40}", value):
            raise ValueError("use at most 40 letters, digits, dots and dashes")
        return value.lower()
    return value


def _one_of(value: str, choices: tuple[str, ...]) -> str:
    if value.lower() not in choices:
        raise ValueError(f"{headline(value, 40)!r} is not one of {', '.join(choices)}")
    return value.lower()
