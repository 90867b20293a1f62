"""Checking and editing `config.yaml`."""

from __future__ import annotations

import difflib
import os
from functools import cache
from pathlib import Path
from typing import Any, get_type_hints

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from memrepo.config import Settings
from memrepo.errors import InputError
from memrepo.memory import headline

_LEAST = {
    "max_transcript_chars": 500,
    "max_summary_chars": 500,
    "consolidation_batch": 1,
    "retry_limit": 1,
    "sessions_per_run": 1,
    "extract_max_tokens": 1,
    "consolidate_max_tokens": 1,
    "model_deadline": 0.1,
}
_MAX_BYTES = 100_000


def parse_config(source: bytes, path: Path) -> dict[str, Any]:
    """The settings that the file gives, checked."""
    values = {
        setting_name(key.value, f"{path}, line {key.start_mark.line + 1}: "): node.value
        for key, node in _entries(source, path)
    }
    try:
        return check_values({name: value for name, value in values.items() if value not in ("", "~", "null")})
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def change_config(path: Path, name: str, value: str | None) -> None:
    """Set one setting, or unset it with None. The file's other lines, comments included, stay."""
    source = path.read_bytes() if path.exists() else b""
    entries = [(key, node) for key, node in _entries(source, path) if _spelling(key.value) == _spelling(name)]
    if value is not None or not entries:  # a misspelt name that is in the file can still be unset
        name = setting_name(name)
    lines = source.decode("utf-8-sig").splitlines()
    new = (
        []
        if value is None
        else yaml.safe_dump(check_values({name: value}), allow_unicode=True, width=10**6).splitlines()
    )
    for key, node in reversed(entries):
        lines[key.start_mark.line : node.end_mark.line + bool(node.end_mark.column)] = new
        new = []
    draft = path.with_name(f"{path.name}.new")
    with open(draft, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.writelines(f"{line}\n" for line in lines + new)
    draft.replace(path)


def setting_name(name: object, where: str = "") -> str:
    if (spelled := _spelling(name)) in Settings._fields:
        return spelled
    close = difflib.get_close_matches(spelled, Settings._fields, 1)
    remedy = f"did you mean {close[0]}?" if close else "`memrepo config` lists them"
    raise InputError(f"{where}there is no setting {headline(str(name), 40)!r}; {remedy}")


def _spelling(name: object) -> str:
    return str(name).strip().lower().replace("-", "_")


def _entries(source: bytes, path: Path) -> list[tuple[yaml.Node, yaml.Node]]:
    """As text, not typed by YAML, for which `off` is false."""
    if len(source) > _MAX_BYTES:
        raise InputError(f"{path} is over {_MAX_BYTES:,} bytes; it should hold only `name: value` lines")
    try:
        document = yaml.compose(source.decode("utf-8-sig"), yaml.BaseLoader)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8; save it as UTF-8") from None
    except (
        yaml.YAMLError,
        RecursionError,
    ) as error:  # the error's own text quotes the line, which may be the key
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"{path}, line {mark.line + 1 if mark else 1}: not valid YAML; write `name: value` lines"
        ) from None
    if document is None or document.value == "":
        return []
    if not isinstance(document, yaml.MappingNode):
        raise InputError(f"{path} must hold `name: value` lines, with a space after the colon")
    return list(document.value)


def check_values(values: dict[str, Any]) -> dict[str, Any]:
    hints = get_type_hints(Settings)
    values = {
        name: value if hints[name] is str or not isinstance(value, str) else value.lower()
        for name, value in values.items()
    }
    try:
        checked = _model().model_validate(values).model_dump(exclude_unset=True)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{first['loc'][0]}: {first['msg'].replace('Input', 'the value', 1)}; correct it with `memrepo config set`"
        ) from None
    if not checked.get("base_url", "http://").lower().startswith(("http://", "https://")):
        raise InputError(
            "base_url: the value should start with https:// or http://; correct it with `memrepo config set`"
        )
    return checked


@cache
def _model() -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for name, kind in get_type_hints(Settings).items():
        bounds: dict[str, Any] = {"ge": _LEAST.get(name, 0), "le": 10**9} if kind in (int, float) else {}
        fields[name] = kind, Field(Settings._field_defaults[name], **bounds)
    return create_model("Settings", __config__=ConfigDict(str_strip_whitespace=True), **fields)
