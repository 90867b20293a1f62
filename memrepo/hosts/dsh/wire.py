"""JSON lines to and from the plugin. Either side may call the other; hooks/dsh/child.mjs is the other end."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from itertools import count
from typing import IO, Any

Message = dict[str, Any]


class Wire:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._writing = threading.Lock()
        self._numbers = count(1)
        self._waiting: dict[int, Future[Any]] = {}

    def calls(self) -> Iterator[Message]:
        """The plugin's, until DSH ends."""
        for line in self._incoming:
            message = json.loads(line)
            if "method" in message:
                yield message
            elif waiting := self._waiting.pop(message["id"], None):
                waiting.set_result(message.get("result"))

    def call(self, method: str, params: Message, timeout: float | None) -> Any:
        """None if the plugin failed. Raises TimeoutError."""
        number, answer = next(self._numbers), Future[Any]()
        self._waiting[number] = answer
        self.send({"id": number, "method": method, "params": params})
        return answer.result(timeout)

    def send(self, message: Message) -> None:
        with self._writing:
            self._outgoing.write(f"{json.dumps(message)}\n".encode())
            self._outgoing.flush()
