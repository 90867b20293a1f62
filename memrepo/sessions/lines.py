"""Streaming the JSON rows of a log, compressed or not, whichever host wrote it."""

from __future__ import annotations

import io
import json
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

import zstandard

from memrepo.errors import LogError

Row = dict[str, Any]

MAX_LINE_BYTES = 64 * 2**20
MAX_DEPTH = 200
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def read_rows(path: Path, *, skip: Callable[[str], object] | None = None) -> Iterator[Row]:
    """Each line that is a JSON object. Lines that `skip` accepts are not even parsed.

    A line that isn't JSON is passed over: the last may be half-written, and a crash can leave one anywhere.
    """
    for number, line in enumerate(_lines(path), 1):
        if len(line) > MAX_LINE_BYTES:
            raise _past_limit(path, number, f"longer than {MAX_LINE_BYTES // 2**20} MB")
        text = line.decode(errors="replace").removeprefix("\ufeff")
        if skip and skip(text):
            continue
        try:
            row = _parse(text)
        except RecursionError:
            raise _past_limit(path, number, f"nested more than {MAX_DEPTH} deep") from None
        if row is not None:
            yield row


def parse_arguments(text: str) -> Row:
    """A call's arguments, or none where the model wrote no usable JSON object."""
    try:
        return _parse(text) or {}
    except RecursionError:
        return {}


def _parse(text: str) -> Row | None:
    try:
        value = json.loads(text)
    except ValueError:
        return None
    if not isinstance(value, dict):
        return None
    if text.count("{") + text.count("[") > MAX_DEPTH and _too_deep(value):
        raise RecursionError  # as the parser does, but at a depth that is the same on every Python
    return value


def _past_limit(path: Path, line: int, how: str) -> LogError:
    return LogError(f"{path}: line {line} is {how}. Remove it from a copy of the log, and read the copy.")


def object_at(row: Row, key: str) -> Row:
    value = row.get(key)
    return value if isinstance(value, dict) else {}


def text_at(row: Row, key: str) -> str:
    """The string there, or "". Half a character, left where a host cut the text, becomes "?"."""
    value = row.get(key)
    if not isinstance(value, str):
        return ""
    return value if value.isascii() else value.encode(errors="replace").decode()


def blocks_at(row: Row, key: str) -> list[Row]:
    """A message's content, which may be one plain string."""
    content = row.get(key)
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def texts_at(row: Row, key: str) -> list[str]:
    """A message's text blocks."""
    return [text_at(block, "text") for block in blocks_at(row, key) if block.get("type") == "text"]


def content_of(message: Row) -> str:
    return "\n".join(texts_at(message, "content"))


def time_at(row: Row, key: str) -> float | None:
    """An ISO 8601 time, in seconds since the epoch."""
    try:
        moment = datetime.fromisoformat(text_at(row, key))
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if 1970 < moment.year < 9000 else None


def _too_deep(row: Row) -> bool:
    level: list[Any] = [row]
    for _ in range(MAX_DEPTH):
        children = (parent.values() if isinstance(parent, dict) else parent for parent in level)
        level = [child for group in children for child in group if isinstance(child, dict | list)]
        if not level:
            return False
    return True


def _lines(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            stream: IO[bytes] = file
            if file.peek(4).startswith(_ZSTD_MAGIC):
                frames = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
                stream = io.BufferedReader(frames, 2**16)
            yield from iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b"")
    except OSError as error:
        raise LogError(f"{path} can't be read ({error.strerror}). Check the path and its permissions.") from error
    except zstandard.ZstdError as error:
        raise LogError(f"{path} is damaged ({error}). Restore it from a backup, or move it away.") from error
