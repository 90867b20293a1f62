"""The `memrepo` command. A command parses, calls and prints; only the one that was asked for is loaded."""

from __future__ import annotations

import sys
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if arguments[:1] == ["hook"] and "--help" not in arguments:  # on every step of a session, and never failing
        from memrepo.hosts.hook import run_hook

        return run_hook(arguments[1:])
    from memrepo.cli.dispatch import dispatch

    return dispatch(arguments)
