import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path

from bench.tools import Workshop

PARTS = ("search", "rules", "recall", "speed", "history", "learning", "peer", "package")

parser = argparse.ArgumentParser("python -m bench", description="Print the tables of docs/benchmarks.md.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000], help="memories to time among")
parser.add_argument("--seed", type=int, default=0, help="of the made-up memories and queries")
parser.add_argument("--sets", type=Path, default=Path("../shared/search-sets"), help="the labelled search sets")
parser.add_argument("--misses", action="store_true", help="list what rules and recall got wrong")
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"there is no part {min(unknown)}")

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
    for name in [
        name for name in os.environ if name.startswith(("MEMREPO_", "DSH_", "CLAUDE_", "CODEX_", "XDG_", "PYTHONDONT"))
    ]:
        del os.environ[name]
    os.environ.update(HOME=home, USERPROFILE=home)
    workshop = Workshop(Path(home), options)
    for part in options.parts or PARTS:
        print(f"\n## {part}\n", flush=True)
        import_module(f"bench.{part}").report(workshop)
