"""inject, recall, search, list, show."""

from __future__ import annotations

import argparse
import json
from typing import Any

from memrepo.api.repo import MemoryRepo
from memrepo.cli import text
from memrepo.cli.command import (
    ALL_PROJECTS,
    ANY_TYPE,
    ID,
    PERIOD,
    PROJECT,
    REALM,
    STATUS,
    Options,
    Report,
    argument,
    command,
    count,
    flag,
)


def _json_object(source: str) -> dict[str, Any]:
    try:
        value = json.loads(source)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise argparse.ArgumentTypeError("""it is not a JSON object, such as '{"command": "make"}'""")
    return value


STEP = (
    argument("--prompt", "what the user says", default="", metavar="T"),
    argument("--tool", "the tool that is called", default="", metavar="NAME"),
    argument("--args", "its arguments", type=_json_object, metavar="JSON"),
    argument("--output", "its result", default="", metavar="T"),
)
_FILTERS = (ALL_PROJECTS, PROJECT, REALM, ANY_TYPE, STATUS)


def step(options: Options) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("prompt", "tool", "args", "output")}


def _filters(options: Options) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("all_projects", "project", "realm", "type", "status")}


@command()
def inject(repo: MemoryRepo, options: Options) -> Report:
    """Print what a new session in this project is given."""
    summary = repo.inject(options.cwd)
    return Report({"text": summary}, summary)


@command(*STEP, flag("--failed", "the call failed"))
def recall(repo: MemoryRepo, options: Options) -> Report:
    """Preview what is shown beside a prompt, a tool call or a failure."""
    result = repo.recall(**step(options), failed=options.failed, cwd=options.cwd)
    memories = [{**hit.memory.to_json(), "channel": hit.channel, "why": hit.reason} for hit in result.hits]
    return Report({"text": result.text, "memories": memories}, result.text)


@command(
    argument("words", "words, code or a whole question", nargs="*", metavar="QUERY"),
    argument("-n --limit", "how many hits (default: 10)", type=count, default=10, metavar="N"),
    *_FILTERS,
    *PERIOD,
)
def search(repo: MemoryRepo, options: Options) -> Report:
    """Find memories, recaps and skills."""
    query, period = " ".join(options.words), {"since": options.since, "until": options.until}
    hits = repo.search(query, options.limit, options.cwd, **_filters(options), **period)
    lines = (f"{text.line(hit.memory, hit.snippet)}\n{'':10}{hit.why}" for hit in hits)
    return Report(hits, "\n".join(lines) or "No match.")


@command(*_FILTERS, argument("-n --limit", "how many (default: all)", type=count, default=-1, metavar="N"))
def list_(repo: MemoryRepo, options: Options) -> Report:
    """List memories, newest first."""
    memories = repo.list(options.cwd, limit=options.limit, **_filters(options))
    return Report(memories, "\n".join(text.lines(memories)) or "No memories here.")


@command(ID)
def show(repo: MemoryRepo, options: Options) -> Report:
    """Print one memory in full."""
    memory = repo.show(options.id)
    return Report(memory, "\n".join([text.details(memory), *text.files(repo.supporting_files(memory))]))
