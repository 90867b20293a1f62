"""Finding session logs, and opening each with its host's reader."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from memrepo.errors import InputError, LogError
from memrepo.sessions import claude_code, codex, dsh
from memrepo.sessions.lines import read_rows
from memrepo.sessions.transcript import Transcript

# A reader is a module with `HOST`, `default_folders()`, and `open_log(path, first_row)`: None for another host's log.
_READERS = (dsh, codex, claude_code)
_NOT_LOGS = ("history.jsonl", "session_index.jsonl", "journal.jsonl")  # hosts keep these beside their logs
_LOG_ENDINGS = (".jsonl", ".jsonl.zstd", ".jsonl.zst")


def default_log_folders(hosts: Collection[str]) -> list[Path]:
    folders = (folder for reader in _READERS if reader.HOST in hosts for folder in reader.default_folders())
    return [folder for folder in folders if folder.is_dir()]


def find_logs(paths: Sequence[Path]) -> list[Path]:
    """The files named, and the logs anywhere under the folders named, each once."""
    logs: dict[Path, Path] = {}
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises for a name that is too long
            raise InputError(f"{path} doesn't exist. Give a session log, or a folder of logs.")
        for log in sorted(_logs_under(path)) if path.is_dir() else [path]:
            logs.setdefault(log.resolve(), log)
    return list(logs.values())


def open_log(path: Path) -> Transcript:
    first = next(read_rows(path), None)
    if first is None:
        raise LogError(f"{path} holds no line of JSON. Give a session log, saved as UTF-8.")
    for reader in _READERS:
        transcript: Transcript | None = reader.open_log(path, first)
        if transcript:
            return transcript
    raise LogError(f"{path} doesn't start as a known host's session log does. Give the whole log.")


def _logs_under(top: Path) -> Iterator[Path]:
    for folder, _, names in os.walk(top):
        for name in set(names) - dsh.outdated(names):
            # macOS adds a hidden "._" twin to each file that it archives.
            if name.lower().endswith(_LOG_ENDINGS) and not name.startswith("._") and name not in _NOT_LOGS:
                yield Path(folder, name)
