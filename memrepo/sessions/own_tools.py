"""memrepo's own tools, as hosts name them. What they return is memory already, and never evidence."""

_NAMES = frozenset({"memory", "memory_list", "memory_read", "memory_search", "memory_add", "memory_recall"})


def is_own_tool(name: str) -> bool:
    return name in _NAMES or name.startswith("mcp__memrepo__")
