"""Our row in DSH's patch file. It is edited as text: a malformed file stops DSH, and comments and tags must stay."""

from __future__ import annotations

import json
import re
from typing import Any

import yaml

ROW_ID = "memrepo"


def with_row(text: str, row: dict[str, Any]) -> str:
    """First, so that the user's own rows can override it."""
    text, entry = (
        without_row(text, must_boot=False),
        json.dumps({"insert": [{"id": ROW_ID, **row}]}, ensure_ascii=False),
    )
    rows, newline = _rows(text), "\r\n" if "\r\n" in text else "\n"
    if rows is None:
        return f"{_ended(text, newline)}- {entry}{newline}"
    if rows.flow_style:
        at = text.index("[", rows.start_mark.index) + 1
        return text[:at] + entry + ", " * bool(rows.value) + text[at:]
    at = _line_start(text, rows.start_mark.index)
    return f"{text[:at]}{text[at : rows.start_mark.index]}- {entry}{newline}{text[at:]}"


def without_row(text: str, *, must_boot: bool = True) -> str:
    """DSH doesn't boot on a file with no list in it."""
    original = text
    while found := _find(text):
        text = _without(text, *found)
    is_emptied = must_boot and text != original and _rows(text) is None
    newline = "\r\n" if "\r\n" in original else "\n"
    return f"{_ended(text, newline)}[]{newline}" if is_emptied else text


def _rows(text: str) -> yaml.SequenceNode | None:
    try:
        document = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise ValueError(f"line {mark.line + 1 if mark else 1} is not valid YAML") from None
    if document is None or document.value == "":
        return None
    if not isinstance(document, yaml.SequenceNode):
        raise ValueError("it is not a YAML list")
    return document


def _find(text: str) -> tuple[yaml.SequenceNode, int] | None:
    """The list that holds our row, and the row's place in it."""
    rows = _rows(text)
    for number, patch in enumerate(rows.value if rows else ()):
        inserted = _field(patch, "insert")
        for place, row in enumerate(inserted.value if isinstance(inserted, yaml.SequenceNode) else ()):
            if rows and getattr(_field(row, "id"), "value", "") == ROW_ID:
                return (inserted, place) if inserted.value[1:] else (rows, number)
    return None


def _field(node: yaml.Node, name: str) -> Any:
    fields = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((value for key, value in fields if key.value == name), None)


def _without(text: str, rows: yaml.SequenceNode, place: int) -> str:
    start, end = rows.value[place].start_mark.index, _end(rows.value[place])
    if rows.flow_style:
        return text[:start] + re.sub(r"\A\s*, ?", "", text[end:])
    rest = text[end - 1 :].partition("\n")[2]
    return text[: _line_start(text, text.rindex("-", 0, start))] + rest


def _end(node: Any) -> int:
    """A block's own end mark lies past the comments that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.index)


def _line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1 or int(text.startswith("\ufeff"))


def _ended(text: str, newline: str) -> str:
    return text + newline * (text[-1:] not in ("", "\n", "\ufeff"))
