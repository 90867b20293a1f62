"""`memrepo hook dsh --serve`: one process for all of a DSH's sessions, which ends when its stdin does."""

from __future__ import annotations

import os
import sys
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import count
from typing import TYPE_CHECKING, Any, NoReturn

from memrepo.api.repo import MemoryRepo
from memrepo.hosts.background import Background
from memrepo.hosts.dsh.wire import Message, Wire
from memrepo.hosts.guard import cause_of
from memrepo.learn.model import Reply, Request
from memrepo.recall.outputs import ends
from memrepo.rendering import defused
from memrepo.sessions import dsh
from memrepo.sessions.transcript import Event
from memrepo.store.database import Busy
from memrepo.store.layout import is_skill_name

if TYPE_CHECKING:
    from memrepo.web import Page

_HOOKS = ("summary", "step", "skills", "skill", "idle", "compacted")
_HOOK_PATIENCE, _TOOL_PATIENCE = 0.25, 5.0
_CATCH_UP_AFTER = 1.0
_KEPT_MESSAGES, _KEPT_CALLS, _KEPT_SESSIONS = 5, 15, 50


def serve(root: str | None) -> NoReturn:
    sys.setswitchinterval(0.0002)  # learning shares this process, and must give way to a hook at once
    wire = Wire(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    sys.stdin, sys.stdout = open(os.devnull), sys.stderr  # noqa: PTH123, SIM115
    child = Child(root, wire)
    child.background.start(_CATCH_UP_AFTER)
    # A tool may wait minutes for a person's answer, so hooks have threads of their own.
    hooks, others = ThreadPoolExecutor(2), ThreadPoolExecutor(16)
    hooks.submit(child.warm_up)
    with suppress(ValueError):  # a line cut off as DSH died
        for call in wire.calls():
            if call["method"] == "ping":
                wire.send({"id": call["id"], "result": True})
            else:
                (hooks if call["method"] in _HOOKS else others).submit(child.answer, call)
    os._exit(0)  # every write survives a kill, so none is waited for


class Child:
    """Each public method answers the plugin's call of that name. `at` is the session, its folder and its kind."""

    def __init__(self, root: str | None, wire: Wire) -> None:
        self._wire = wire
        self._hooks, self._repo = (MemoryRepo(root, patience=each) for each in (_HOOK_PATIENCE, _TOOL_PATIENCE))
        self._events = lru_cache(_KEPT_SESSIONS)(
            lambda session: (deque[Event](maxlen=_KEPT_MESSAGES), deque[Event](maxlen=_KEPT_CALLS))
        )
        self._positions = count(1)
        self.background = Background(MemoryRepo(root), dsh.default_folders()[0], self._ask_host)

    def answer(self, call: Message) -> None:
        try:
            reply = {"result": getattr(self, call["method"])(**call["params"])}
        except Busy as error:
            reply = {"result": None} if call["method"] in _HOOKS else {"error": str(error)}
        except Exception as error:
            reply = {"error": cause_of(error)}
        self._wire.send({"id": call["id"], **reply})

    def warm_up(self) -> None:
        """Loads the code, and catches the index up, before the first hook needs them."""
        self._repo.recall("warm up", tool="bash", args={"command": "ls"}, cwd=self._repo.root)

    def summary(self, at: Message) -> str:
        return self._hooks.inject(at["cwd"], session=at["session"]).strip() if self._injects(at) else ""

    def step(self, at: Message, prompt: str = "", call: Message | None = None) -> Message:
        self._note(at, prompt, call)
        if not self._injects(at):
            return {}
        recalled = self._hooks.recall(prompt, **(call or {}), cwd=at["cwd"], session=at["session"])
        return {"text": recalled.text, "head": self._hooks.store.git.head()}

    def compacted(self, at: Message) -> None:
        self._hooks.compacted(at["session"])

    def idle(self) -> None:
        self.background.wake_in(self._hooks.settings.idle_debounce + 0.3)  # the log is written a moment later

    def skills(self, cwd: str) -> list[Message]:
        if not self._hooks.settings.enabled:
            return []
        newest_first = self._hooks.list(cwd, type="skill")
        return [
            {
                "name": skill.title,
                "description": defused(skill.description or skill.text[:200]),
                "locator": skill.id,
                "resourceBase": {"kind": "directory", "path": str((self._hooks.root / skill.path).parent)},
            }
            for skill in sorted(newest_first, key=lambda skill: not skill.project)
            if skill.trust != "inferred" and is_skill_name(skill.title)
        ]

    def skill(self, id: str) -> str | None:
        skill = self._hooks.show(id)
        return defused(skill.text) if skill.live else None

    def tool(self, at: Message, name: str, arguments: object, callId: str) -> Message:
        from memrepo.hosts.tools import Caller, call_tool

        def ask(question: str) -> Any:
            return self._wire.call("approve", {"callId": callId, "reason": question}, None) or "nobody"

        messages, calls = self._events(at["session"])
        events = sorted([*messages, *calls], key=lambda event: event.position)
        return call_tool(self._repo, name, arguments, Caller("dsh", at["cwd"], at["session"], events, ask))._asdict()

    def command(self, at: Message, line: str) -> Message:
        from memrepo.hosts.slash import run_slash

        def learn() -> str:
            self.background.learn_now()
            return "Learning in the background. `/memory stats` shows how it went."

        return run_slash(self._repo, line, at["cwd"], learn)._asdict()

    def page(self, **request: Any) -> Message:
        return self._page.answer(**request)._asdict()

    @cached_property
    def _page(self) -> Page:
        from memrepo.web import Page

        return Page(self._repo, self.background, None, partial(self._wire.call, "models", {}, 2))

    def _ask_host(self, request: Request) -> Reply:
        from memrepo.hosts.dsh.lent_model import ask_host

        return ask_host(self._wire, request)

    def _injects(self, at: Message) -> bool:
        settings = self._hooks.settings
        return settings.enabled and (settings.inject_subagents or not at["subagent"])

    def _note(self, at: Message, prompt: str, call: Message | None) -> None:
        """Kept in memory only, as the evidence for what the agent may ask to store."""
        messages, calls = self._events(at["session"])
        if prompt and not at["subagent"]:
            messages.append(Event(next(self._positions), time.time(), "user", prompt))
        if call and (event := dsh.live_call(call["tool"], call["args"], ends(call["output"], 6000), call["failed"])):
            calls.append(event._replace(position=next(self._positions), time=time.time()))
