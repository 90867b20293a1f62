"""A repo that grew by 20,000 commits, each a real `add`."""

import statistics

from bench import corpus
from bench.tools import median, megabytes_under, table, timed
from memrepo import MemoryRepo

_COMMITS = 20_000


def report(workshop):
    repo, cwd = MemoryRepo(workshop.folder / "long"), workshop.project
    times, columns = [], []
    for line in corpus.memories(_COMMITS, workshop.options.seed):
        times.append(timed(lambda text=line["text"]: repo.add(text, cwd=cwd)))
        if len(times) in (1000, _COMMITS):
            oldest = repo.list(cwd)[-1].id
            columns.append(
                {
                    "add, median of the last 500": statistics.median(times[-500:]),
                    "add, slowest so far": max(times),
                    "search": median(lambda query: repo.search(query, cwd=cwd), workshop.queries(100)),
                    "inject": median(repo.inject, [cwd] * 11),
                    "why": median(repo.why, [oldest] * 11),
                    "log": median(lambda _: repo.log(), range(11)),
                    "status": median(repo.status, [cwd] * 11),
                    "git objects, MB": megabytes_under(repo.root / ".git" / "objects"),
                    "packs": len(list(repo.root.glob(".git/objects/pack/*.pack"))),
                }
            )
    table(
        ["ms", "1,000 commits", f"{_COMMITS:,} commits"], [[name, *(c[name] for c in columns)] for name in columns[0]]
    )
    print(f"Purging one memory from all of them: {timed(lambda: repo.purge(oldest)) / 1000:.0f} s.")
