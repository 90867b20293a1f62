"""One run of extraction or consolidation: its model calls, its outcome and its log."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memrepo.config import Settings
from memrepo.learn.model import Model, Phase, make_request
from memrepo.memory import Memory, clean, date_of, headline
from memrepo.redaction import redact
from memrepo.rendering import render
from memrepo.store.repository import Store

if TYPE_CHECKING:
    from memrepo.learn.replies import Shape

RULES = "rules"
KEPT_LOGS = 50

Progress = Callable[[str, int, int], None]  # phase, done, total


@dataclass
class Job:
    """What a whole command works with."""

    store: Store
    settings: Settings
    model: Model | None
    dry_run: bool = False
    progress: Progress = lambda phase, done, total: None


@dataclass
class Run:
    """One session extracted, or one batch consolidated."""

    phase: Phase
    subject: str  # the session, or the realm
    outcome: str = "nothing to keep"  # or: committed, would commit, failed, parked, unreadable, empty
    error: str = ""
    commit: str = ""
    model: str = RULES
    effort: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    memories: list[Memory] = field(default_factory=list)  # as they now stand
    notes: list[dict[str, str]] = field(default_factory=list)  # each proposal rejected or changed, and why
    outputs: list[str] = field(default_factory=list)

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def failed(self) -> bool:
        return self.outcome in ("failed", "parked", "unreadable")

    def note(self, proposal: str, reason: str) -> None:
        self.notes.append({"proposal": proposal, "reason": reason})

    def to_json(self) -> dict[str, Any]:
        values = {name: value for name, value in vars(self).items() if name != "outputs"}
        return {**values, "memories": [memory.to_json() for memory in self.memories]}


def ask(job: Job, model: Model, run: Run, shape: type[Shape], **values: Any) -> Shape:
    """One model call from the phase's two prompts, accounted to the run."""
    from memrepo.learn.replies import parse_reply

    # The system prompt never varies, so that the provider's prefix cache holds.
    system, user = render(f"prompts/{run.phase}.md"), render(f"prompts/{run.phase}-input.md", **values)
    request = make_request(job.settings, run.phase, system, user)
    run.model, run.effort = request.model or "default", request.effort
    reply = model(request)
    run.model = headline(redact(clean(reply.model)), 100)
    run.input_tokens += reply.input_tokens
    run.output_tokens += reply.output_tokens
    run.outputs.append(_redact_output(reply.text))
    return parse_reply(reply, shape)


def record(job: Job, run: Run) -> None:
    """Count the run, and write its log if a model, a rejection or a change gives it something to say."""
    if job.dry_run and not run.tokens:
        return
    now = time.time()
    job.store.state.db.execute(
        "INSERT INTO runs VALUES (?, ?, ?, ?, ?)", (now, run.phase, run.model, run.outcome, run.tokens)
    )
    if job.dry_run or not (run.outputs or run.notes or run.error or run.commit):
        return
    folder = job.store.root / "logs"
    folder.mkdir(mode=0o700, exist_ok=True)
    route = redact(job.settings.base_url) or "host" if job.model else RULES
    entry = {"time": date_of(now), "route": route, **run.to_json(), "outputs": run.outputs}
    entry["memories"] = [memory.id for memory in run.memories]
    stamp = time.strftime("%Y%m%dT%H%M%S", time.gmtime(now))
    draft = job.store.local / f"log-{os.getpid()}"
    draft.write_bytes(json.dumps(entry, ensure_ascii=False, indent=1).encode(errors="replace"))
    draft.replace(folder / f"{stamp}.{int(now % 1 * 1e6):06}Z-{run.phase}.json")
    for old in run_logs(job.store.root)[KEPT_LOGS:]:
        old.unlink(missing_ok=True)


def run_logs(root: Path) -> list[Path]:
    """Newest first."""
    return sorted((root / "logs").glob("*Z-*.json"), reverse=True)


def _redact_output(text: str) -> str:
    """JSON escapes would hide a secret from the rules, so each string in the text is redacted as it reads."""
    import re

    def redact_string(literal: re.Match[str]) -> str:
        try:
            return json.dumps(redact(clean(json.loads(literal[0], strict=False))), ensure_ascii=False)
        except ValueError:
            return literal[0]

    return redact(clean(re.sub(r'"(?:[^"\\]|\\.)*+"?', redact_string, text, flags=re.DOTALL)))
