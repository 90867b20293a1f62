"""The tools that an agent calls, in DSH and over MCP. hooks/dsh/tools.json declares them."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from memrepo.api.repo import MemoryRepo
from memrepo.errors import InputError, MemrepoError
from memrepo.hosts.tools.caller import Caller
from memrepo.hosts.tools.reads import Reads
from memrepo.hosts.tools.writes import Writes
from memrepo.memory import headline
from memrepo.rendering import ASSETS

__all__ = ["READ_ONLY", "TOOLS", "Caller", "ToolResult", "call_tool"]

TOOLS: dict[str, dict[str, Any]] = {
    tool["name"]: tool for tool in json.loads((ASSETS / "hooks" / "dsh" / "tools.json").read_bytes())
}
READ_ONLY = ("memory_search", "memory_recall", "memory_read", "memory_list")
_KINDS = {"string": str, "integer": int, "boolean": bool}


class ToolResult(NamedTuple):
    text: str
    is_error: bool = False


def call_tool(repo: MemoryRepo, name: str, arguments: object, caller: Caller) -> ToolResult:
    try:
        if name not in TOOLS:
            raise InputError(f"there is no tool {headline(name, 40)!r}; choose one of {', '.join(TOOLS)}")
        if not repo.settings.enabled:
            raise InputError("memory is switched off; the user can run `memrepo config set enabled true`")
        given = _checked(TOOLS[name]["parameters"], arguments)
        return ToolResult(_run(Reads(repo, caller.cwd), Writes(repo, caller), name, given))
    except MemrepoError as error:
        return ToolResult(str(error), is_error=True)


def _run(reads: Reads, writes: Writes, name: str, given: Mapping[str, Any]) -> str:
    def needed(argument: str) -> str:
        if not given.get(argument, "").strip():
            raise InputError(f"{given.get('action', name)} needs `{argument}`; give it")
        return str(given[argument])

    jobs: dict[str, Callable[[], str]] = {
        "memory_search": lambda: reads.search(given["query"], given.get("maxResults", 15)),
        "memory_recall": lambda: reads.search(given["text"], 20),
        "memory_read": lambda: reads.read(needed("path")),
        "memory_list": lambda: reads.listing(given.get("path", ""), given.get("maxResults", 200)),
        "memory_add": lambda: writes.add(needed("note"), keyword=given.get("slug", "")),
        "add": lambda: writes.add(needed("text"), given.get("type"), is_users=given.get("track") == "user"),
        "query": lambda: reads.search(
            needed("text"), given.get("topK", 20), given.get("type"), with_retired=given.get("includeArchived", False)
        ),
        "list": lambda: reads.memories(given.get("topK", 200), given.get("type")),
        "update": lambda: writes.update(reads.visible(needed("fp")), needed("text")),
        "remove": lambda: writes.remove(reads.visible(needed("fp"))),
        "restore": lambda: writes.restore(reads.visible(needed("fp"))),
        "purge": lambda: writes.purge(reads.visible(needed("fp"))),
        "pin": lambda: writes.pin(reads.visible(needed("fp"))),
        "unpin": lambda: writes.unpin(reads.visible(needed("fp"))),
        "used": lambda: reads.used(needed("fp")),
        "compact": lambda: writes.compact(given.get("dryRun", False)),
        "dump": reads.dump,
    }
    return jobs[given.get("action", name)]()


def _checked(schema: Mapping[str, Any], arguments: object) -> dict[str, Any]:
    """DSH validates nothing. An unknown argument, such as one that an older plugin took, is left out."""
    if not isinstance(arguments, dict):
        raise InputError("the arguments must be a JSON object; give them by name")
    arguments = {"fp": arguments.get("id"), "path": arguments.get("id"), **arguments}
    given = {name: arguments[name] for name in schema["properties"] if arguments.get(name) is not None}
    if missing := [name for name in schema.get("required", ()) if name not in given]:
        raise InputError(f"`{missing[0]}` is required; give it")
    for name, value in given.items():
        rule = schema["properties"][name]
        if type(value) is not _KINDS[rule["type"]]:
            raise InputError(f"`{name}` has the wrong type; give a JSON {rule['type']}")
        if value not in rule.get("enum", [value]):
            raise InputError(f"`{name}` can't be {headline(str(value), 40)!r}; choose one of {', '.join(rule['enum'])}")
        if "maximum" in rule and not rule["minimum"] <= value <= rule["maximum"]:
            raise InputError(f"`{name}` is out of range; give a number from {rule['minimum']} to {rule['maximum']}")
    return given
