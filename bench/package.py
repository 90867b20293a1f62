"""The size of a fresh environment with memrepo in it."""

import sys

from bench.tools import CHECKOUT, megabytes_under, run


def report(workshop):
    environment = workshop.folder / "fresh"
    run(sys.executable, "-m", "venv", environment)
    empty = megabytes_under(environment)
    run(environment / "bin" / "pip", "install", "--quiet", CHECKOUT)
    print(f"memrepo with its dependencies: {megabytes_under(environment) - empty:.0f} MB.")
