"""`memrepo run` by rules, over many sessions and over one very large log."""

import json
import random
import sys

from bench import corpus, rules
from bench.tools import COMMAND, run, table, timed
from memrepo import MemoryRepo
from tests.logs import STARTED, assistant, shell, user, write_log

_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def report(workshop):
    writer, rng = corpus.Writer(f"sessions {workshop.options.seed}"), random.Random(workshop.options.seed)
    messages, folder = [case["message"] for case in rules.load()], workshop.folder / "sessions"

    def work(lines):
        output = "".join(writer.fill("{verb} the {noun} in {number} ms\n") for _ in range(lines))
        return [
            shell(writer.word("command"), output),
            assistant(writer.fill("I had to {verb} the {adjective} {noun}.")),
        ]

    for number in range(1000):
        steps = [step for _ in range(3) for step in (user(rng.choice(messages)), *work(20), *work(20))]
        write_log(
            folder, steps, cwd=f"{workshop.project}{number % 10}", session=f"s{number}", started=STARTED + number * 3600
        )
    repo = MemoryRepo(workshop.folder / "learned")
    rows = [_row(name, repo, folder) for name in ("1,000 sessions", "the same again")]
    for megabytes in (20, 200):
        turn = [user("Carry on with the build, please."), *work(4000)]
        log = write_log(workshop.folder / f"{megabytes}", turn, cwd=workshop.project, compressed=False)
        header, _, body = log.read_bytes().partition(b"\n")
        log.write_bytes(header + b"\n" + body * (megabytes * 10**6 // len(body)))
        rows.append(_row(f"one log of {megabytes} MB", MemoryRepo(workshop.folder / f"large{megabytes}"), log))
    table(["`memrepo run`", "seconds", "peak RSS, MB"], rows)
    print(f"The sessions gave {json.loads(workshop.command(repo, 'status', '--json'))['memories']:,} memories.")


def _row(name, repo, logs):
    peak = []
    time = timed(lambda: peak.append(run(sys.executable, "-c", _PEAK, COMMAND, "run", logs, "--root", repo.root)))
    return [name, time / 1000, int(peak[0]) / 1024]
