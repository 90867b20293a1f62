"""`memrepo hook HOST`, as a process: it exits 0 within a second, whatever happens. Exit 2 would block the host."""

from __future__ import annotations

import _thread
import gc
import json
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

_DEADLINE = 0.7
_MAX_INPUT_BYTES = 32 * 2**20


def run_hook(arguments: list[str]) -> NoReturn:
    words = [
        word for argument in arguments for word in (argument.split("=", 1) if argument[:2] == "--" else [argument])
    ]
    values = dict(zip(words, words[1:], strict=False))  # noqa: RUF007 (argparse is slow to load, and exits with 2)
    host, root = next((word for word in words if word in ("claude-code", "codex")), ""), values.get("--root")
    if "--serve" in words:
        from memrepo.hosts.dsh.child import serve

        serve(root)
    with suppress(BaseException):
        if "--work" in words:
            from memrepo.hosts.worker import work

            work(root)
        elif host:
            _answer_in_time(host, root, values.get("--cwd"))
    os._exit(0)


def _answer_in_time(host: str, root: str | None, cwd: str | None) -> None:
    gc.disable()  # the process ends before it could matter
    replies: list[object] = []
    if_late: list[Callable[[], None]] = []
    working = _thread.allocate_lock()

    def answer() -> None:
        with suppress(BaseException):
            from memrepo.hosts.events import Hook

            hook = Hook(host, root, cwd, _read_event())
            if_late.append(hook.give_up)
            replies.append(hook.answer())
        working.release()

    working.acquire()
    _thread.start_new_thread(answer, ())
    if not working.acquire(timeout=_DEADLINE):
        for give_up in if_late:
            give_up()
    elif replies and replies[0]:
        with open(1, "wb", closefd=False) as output:  # ASCII, so that no console encoding can spoil it
            output.write(f"{json.dumps(replies[0])}\n".encode())


def _read_event() -> dict[str, Any]:
    """As soon as it is whole: on Windows, the host may leave the pipe open."""
    received = bytearray()
    while len(received) < _MAX_INPUT_BYTES and (chunk := os.read(0, 2**20)):
        received += chunk
        if chunk.rstrip().endswith(b"}"):
            with suppress(ValueError):
                return dict(json.loads(received.decode(errors="replace").removeprefix("\ufeff"), strict=False))
    return {}
