"""What the benchmarks share: filled repos, timing and tables."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

from bench import corpus
from memrepo import MemoryRepo

COMMAND = Path(sys.executable).with_name("memrepo")
CHECKOUT = Path(__file__).parents[1]


class Workshop:
    def __init__(self, folder, options):
        self.folder, self.options, self.import_seconds, self._repos = folder, options, {}, {}
        (project := folder / "project").mkdir()
        self.project = str(project)

    def filled(self, name, lines):
        """Through `import jsonl`."""
        repo, path = MemoryRepo(self.folder / name), corpus.write_jsonl(self.folder / f"{name}.jsonl", lines)
        self.import_seconds[name] = timed(lambda: self.command(repo, "import", "jsonl", path)) / 1000
        return repo

    def repo(self, size):
        """All in one project, which is the worst case."""
        if size not in self._repos:
            self._repos[size] = self.filled(str(size), corpus.memories(size, self.options.seed))
        return self._repos[size]

    def queries(self, count):
        return corpus.queries(count, self.options.seed)

    def command(self, repo, *arguments, stdin=b""):
        return run(COMMAND, *arguments, "--root", repo.root, stdin=stdin, cwd=self.project)


def run(*command, stdin=b"", **options):
    return subprocess.run(list(map(str, command)), input=stdin, stdout=subprocess.PIPE, check=True, **options).stdout


def timed(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def median(work, inputs):
    """Milliseconds for each input; the first warms up and isn't counted."""
    return statistics.median([timed(lambda each=each: work(each)) for each in inputs][1:])


def resident_megabytes(pid, field="VmRSS"):
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{field}:")[2].split()[0]) / 1024


def megabytes_under(folder):
    return (
        sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file() and not path.is_symlink()) / 1e6
    )


def table(header, rows):
    def cell(value):
        return (f"{value:.1f}" if value < 100 else f"{value:,.0f}") if isinstance(value, float) else str(value)

    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(cell, row))} |")
    print(flush=True)
