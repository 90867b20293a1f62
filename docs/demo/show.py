"""`make demo`: the sessions in this folder, learned into a throwaway memory repo with no model."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SESSIONS = Path(__file__).parent
PROJECT = "/home/demo/weather-cli"  # where the sessions say that they took place
FAILURE = ["--tool", "bash", "--args", '{"command": "python3 scripts/build_stations.py"}']


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        root = Path(home, "memory")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("MEMREPO_", "GIT_"))}
        environment = {**inherited, "HOME": home, "USERPROFILE": home, "MEMREPO_ROOT": str(root)}

        def show(heading, *command):
            print(f"\n=== {heading}\n", flush=True)
            subprocess.run(command, env=environment, check=True)

        memrepo = (sys.executable, "-m", "memrepo")
        show("memrepo run docs/demo", *memrepo, "run", SESSIONS)
        show("git log", "git", "-C", root, "--no-pager", "log", "--oneline")
        show("What a new session starts with: memrepo inject", *memrepo, "inject", "--cwd", PROJECT)
        show(
            "What it gets beside the command that failed: memrepo recall",
            *memrepo,
            "recall",
            "--cwd",
            PROJECT,
            *FAILURE,
        )


if __name__ == "__main__":
    main()
