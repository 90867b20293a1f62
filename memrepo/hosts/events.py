"""What each hook event of Claude Code and Codex gets. A reply only ever adds context, or a line for the user."""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from memrepo.api.use import Using
from memrepo.sessions.own_tools import is_own_tool

_PATIENCE = 0.3
_CALLS = ("PreToolUse", "PostToolUse", "PostToolUseFailure")
_PAUSES = {"Stop": False, "PreCompact": True, "SessionEnd": True}  # whether its log is to be read at once
# Past its cap, a host shows the model only a preview. Codex's is 2,500 tokens, which it counts as 4 bytes each.
_FULLNESS: dict[str, Callable[[str], float]] = {
    "claude-code": lambda text: len(text.encode("utf-16-le", "replace")) / 2 / 9900,
    "codex": lambda text: (len(text.encode(errors="replace")) + sum(not c.isascii() for c in text)) / 9000,
}
_RECALL_CHARS = {"claude-code": 4900, "codex": 1800}  # what fits, whatever the characters are


class Hook:
    def __init__(self, host: str, root: str | None, cwd: str | None, event: dict[str, Any]) -> None:
        self._host, self._event = host, event
        self._repo = Using(root, patience=_PATIENCE)  # the other operations would only take time to load
        self._name, self._cwd = self._text("hook_event_name"), self._text("cwd") or cwd
        self._session = "/".join(filter(None, (self._text("session_id"), self._text("agent_id"))))
        self._owes_summary = self._name == "SessionStart"

    def answer(self) -> dict[str, Any]:
        try:
            context = self._context().strip() if self._repo.settings.enabled else ""
            self._repo.store.fold_logs()
        except Exception as error:
            return self._failed(error)
        return {"hookSpecificOutput": {"hookEventName": self._name, "additionalContext": context}} if context else {}

    def give_up(self) -> None:
        """The index is far behind, most likely. The worker catches it up, and the next prompt brings the summary."""
        from memrepo.hosts.worker import summon

        if self._owes_summary:
            self._late_mark().touch()
        summon(Using(self._repo.root, patience=0.05), self._host)

    def _context(self) -> str:
        repo, name = self._repo, self._name
        if name in _PAUSES:
            self._learn()
        elif self._text("agent_id") and not repo.settings.inject_subagents:
            pass
        elif name == "SessionStart":
            return self._start()
        elif name == "UserPromptSubmit":
            from memrepo.sessions.typed import typed

            if self._late_mark().exists():
                return self._summary()
            return self._recall(prompt=prompt) if (prompt := typed(self._text("prompt"))) else ""
        elif name in _CALLS and not is_own_tool(tool := self._text("tool_name")):
            arguments, response = self._event.get("tool_input"), self._event.get("tool_response")
            failed = name == "PostToolUseFailure"  # Codex sends a command's output alone, with no exit code
            output = "\n".join([self._text("error"), *_texts_in(response)]).strip()
            arguments = arguments if isinstance(arguments, dict) else {"command": self._text("tool_input")}
            return self._recall(tool=tool, args=arguments, output=output, failed=failed)
        return ""

    def _start(self) -> str:
        source = self._text("source")
        if source in ("compact", "clear"):
            self._repo.compacted(self._session)
        elif source == "fork":
            idle = self._event.get("seconds_since_last_response")
            self._repo.forked(
                self._session, self._text("transcript_path"), idle if isinstance(idle, int | float) else None
            )
        # The host replays what a resumed session, or a fork's parent, was given.
        summary = "" if source in ("resume", "fork") and self._repo.has_summary(self._session) else self._summary()
        self._repo.store.state.set_failure("hook", "")  # it has now been told
        if self._repo.store.exists:
            self._learn()
        return summary

    def _summary(self) -> str:
        self._owes_summary = True
        summary = self._repo.inject(self._cwd, session=self._session, fullness=_FULLNESS[self._host])
        self._late_mark().unlink(missing_ok=True)
        return summary

    def _recall(self, **step: Any) -> str:
        session, limit = self._session or None, _RECALL_CHARS[self._host]
        return self._repo.recall(**step, cwd=self._cwd, session=session, max_chars=limit).text

    def _learn(self) -> None:
        from memrepo.hosts.worker import summon

        log = self._text("transcript_path") if self._name in _PAUSES else ""
        summon(self._repo, self._host, os.path.abspath(log) if log else "", has_ended=_PAUSES.get(self._name, False))  # noqa: PTH100

    def _failed(self, error: Exception) -> dict[str, Any]:
        from memrepo.hosts.guard import cause_of, record_failure
        from memrepo.store.database import Busy

        record_failure(self._repo, "hook", error)
        if self._name == "SessionStart" and isinstance(error, Busy):
            self._late_mark().touch()
        elif self._name == "SessionStart":
            return {"systemMessage": f"memrepo is not working: {cause_of(error)}"}
        return {}

    def _late_mark(self) -> Path:
        """A file, since the local state may be what is locked."""
        return self._repo.store.local / f"late-{zlib.crc32(self._session.encode())}"

    def _text(self, name: str) -> str:
        value = self._event.get(name)
        return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def _texts_in(response: object) -> Iterator[str]:
    """Each tool shapes its response in its own way."""
    if isinstance(response, str):
        yield response
    elif isinstance(response, list):
        for item in response[:50]:
            yield from _texts_in(item)
    elif isinstance(response, dict):
        yield from _texts_in(
            [response.get(name) for name in ("stdout", "stderr", "output", "text", "content", "error")]
        )
