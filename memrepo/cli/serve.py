"""mcp, ui."""

from __future__ import annotations

import os

from memrepo.api.repo import MemoryRepo
from memrepo.cli.command import Options, Report, argument, command, count, flag


@command()
def mcp(repo: MemoryRepo, options: Options) -> Report:
    """Serve the memory tools to an MCP client, over stdio."""
    from memrepo.hosts.mcp import serve

    serve(str(repo.root), options.cwd or os.environ.get("CLAUDE_PROJECT_DIR") or ".")
    return Report(None, "")


@command(
    flag("--no-open", "only print the address"),
    argument("--port", "default: any free one", type=count, default=0, metavar="N"),
)
def ui(repo: MemoryRepo, options: Options) -> Report:
    """Open the memory page in a browser."""
    from memrepo.web.server import serve

    serve(repo, options.cwd, options.port, opens=not options.no_open)
    return Report(None, "")
