"""Kills, crowds and broken machines. `make stress` runs these at full size."""

import os
import random
import resource
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from memrepo import MemoryRepo
from tests.logs import STARTED, user
from tests.tools import MEMREPO, STRESS, assert_sound, git, holders, texts, try_git, wait_for

# Forks a child for each line that it reads, and kills that child's whole group after the given share of the time
# that the operation last took. Forking a warm process puts the kill inside the operation, not inside the imports.
_KILLER = """
import os, select, signal, sys, time
import memrepo.learn.consolidate, memrepo.learn.extract, memrepo.learn.findings, memrepo.learn.reconcile
from memrepo import MemoryRepo

took = {}
for line in sys.stdin:
    share, statement = line.split(" ", 1)
    name, (done, tell) = statement.partition("(")[0], os.pipe()
    start = time.monotonic()
    if not (child := os.fork()):
        os.setpgid(0, 0)
        repo = MemoryRepo()
        exec(statement)
        os.write(tell, b"!")
        os._exit(0)
    os.close(tell)
    ended = select.select([done], [], [], took[name] * float(share) if name in took else None)[0]
    try:
        os.killpg(child, signal.SIGKILL)
    except ProcessLookupError:
        os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    answer = "acknowledged" if os.read(done, 1) else "failed" if ended else "killed"
    os.close(done)
    if answer == "acknowledged":
        took[name] = time.monotonic() - start
    print(answer, flush=True)
"""


@pytest.mark.parametrize("seed", range(20 if STRESS else 1))
def test_kills_at_random_points(repo, log, tmp_path, monkeypatch, seed):
    rng, expected, kills = random.Random(seed), set(), Counter()
    git(tmp_path, "init", "-q", "--bare", remote := tmp_path / "remote.git")
    other = MemoryRepo(tmp_path / "other")

    def rule():
        expected.add(text := f"Always deploy service s{rng.getrandbits(32):x} from branch b{rng.getrandbits(32):x}.")
        return text

    def add():
        return f"repo.add({rule()!r})"

    def extract():
        session = f"s{len(expected)}-{rng.getrandbits(20)}"
        return f"repo.extract({str(log(user(rule()), session=session, started=STARTED + len(expected)))!r})"

    def consolidate():
        exec(extract(), {"repo": repo})
        return "repo.consolidate()"

    def compact():
        with repo.store.write() as tx:
            fact = tx.index.get(min(memory.id for memory in tx.index.memories(None)))
            tx.put(fact._replace(id=tx.new_id(), path="", text="Unused.", type="fact", trust="observed"))
            tx.commit("add", "a fact")
        repo.used(fact.id), repo.configure("max_unused_days", 1e-9)
        return "repo.compact()"

    def purge():
        repo.add("The kestrel password is here.")
        return "repo.purge(string='The kestrel password')"

    def sync():
        repo.add(rule())
        if remote.joinpath("refs/heads/main").exists():
            other.sync(remote), other.add(rule()), other.sync()
        return f"repo.sync({str(remote)!r})"

    with subprocess.Popen([sys.executable, "-c", _KILLER], stdin=-1, stdout=-1, text=True, bufsize=1) as killer:
        operations = [add, extract, consolidate, compact, purge, sync]
        while kills.total() < (50 if STRESS else 12):
            statement = operations[0]()
            print(rng.random(), statement, file=killer.stdin)
            outcome = killer.stdout.readline().strip()
            assert outcome != "failed", statement
            if outcome == "killed":
                kills[operations[0].__name__] += 1
                assert len(repo.list(all_projects=True)) >= len(expected) - 2
                exec(statement, {"repo": repo})
            for memory in repo.search("purged", count_as_use=False) if operations[0] is purge else ():
                repo.remove(memory.id)
            assert texts(repo.list(all_projects=True)) == sorted(expected), statement
            assert_sound(repo.root)
            operations = operations[1:] + operations[:1]
    assert holders(repo.root, "kestrel") == []
    assert len(kills) >= 3


def test_twenty_writers_a_slow_consolidation_readers_and_a_hand_edit(model, repo, log):
    note = repo.add("Staging resets on Mondays.")
    repo.add("Staging resets on all Mondays.")
    released = threading.Event()
    model.consolidate = lambda request: released.wait(200) and {"operations": []}
    rules = [f"Service s{n} listens on port {8000 + n}." for n in range(20)]
    with ThreadPoolExecutor(30) as pool:
        slow = pool.submit(subprocess.run, [*MEMREPO, "consolidate"], check=True)
        wait_for(lambda: model.requests)
        commands = [*(["add", rule] for rule in rules), *[["search", "port"], ["inject"]] * 3]
        done = pool.map(lambda command: subprocess.run([*MEMREPO, *command], check=True), commands)
        (repo.root / note.path).write_text((repo.root / note.path).read_text().replace("Mondays", "Fridays"))
        assert len(list(done)) == 26
        released.set()
        slow.result()
    repo.commit()
    assert texts(repo.list()) == sorted([*rules, "Staging resets on Fridays.", "Staging resets on all Mondays."])
    assert_sound(repo.root)


@pytest.mark.parametrize("room", [0, 100, 300, 1000, 5000, 40_000] + list(range(150, 60_000, 3000)) * STRESS)
def test_a_full_disk(repo, room):
    """No file may grow past `room` bytes, in memrepo or in its git."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    repo.add("Always answer briefly.")
    repo.store.close()
    done = subprocess.run([*MEMREPO, "add", "Always sign commits."], preexec_fn=limit, capture_output=True, text=True)
    assert done.returncode == 0 or (len(done.stderr.splitlines()) == 1 and done.stderr.startswith("memrepo: "))
    repo.add("Always sign commits.")
    assert texts(repo.list()) == ["Always answer briefly.", "Always sign commits."]
    assert_sound(repo.root)


def test_a_read_only_root_can_be_read_and_refuses_a_write(repo):
    repo.add("Always answer briefly.")
    repo.store.close()
    frozen = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", repo.root, repo.root, *MEMREPO]
    for command in (["inject"], ["search", "briefly"]):
        assert b"briefly" in subprocess.run([*frozen, *command], capture_output=True, check=True).stdout
    refused = subprocess.run([*frozen, "add", "Use tabs."], capture_output=True, text=True)
    assert (refused.returncode, refused.stderr.count("\n"), "Read-only" in refused.stderr) == (1, 1, True), (
        refused.stderr
    )


@pytest.mark.parametrize("name", ["index.lock", "HEAD.lock", "refs/heads/main.lock"])
def test_a_stale_git_lock(repo, name):
    repo.add("Always answer briefly.")
    (lock := repo.root / ".git" / name).touch()
    os.utime(lock, (time.time() - 3600,) * 2)
    assert repo.add("Always sign commits.").commit
    assert_sound(repo.root)


@pytest.mark.parametrize("name", ["memrepo/index.sqlite", "memrepo/state.db", "index"])
@pytest.mark.parametrize("size", [0, 50, 5000])
def test_a_truncated_index(cli, repo, name, size):
    repo.add("Always answer briefly.")
    repo.store.close()
    os.truncate(repo.root / ".git" / name, size)
    assert "briefly" in cli("search", "briefly").out
    assert cli("add", "Always sign commits.").code == cli("status").code == 0
    assert_sound(repo.root)


def test_a_detached_head_or_half_done_merge_is_read_but_not_written_to(cli, repo):
    repo.add("Always answer briefly."), repo.add("Always sign commits.")
    git(repo.root, "switch", "-q", "--detach", "HEAD~")
    assert ("git switch main" in cli("add", "Use tabs.").err, "briefly" in cli("inject").out) == (True, True)
    git(repo.root, "switch", "-qc", "side")
    try_git(repo.root, "merge", "--no-ff", "--no-commit", "main")
    assert ("git merge --abort" in cli("add", "Use tabs.").err, "briefly" in cli("inject").out) == (True, True)
    git(repo.root, "merge", "--abort")
    assert cli("add", "Use tabs.").code == 0


def test_a_clock_set_back(repo, monkeypatch):
    repo.add("Install with npm.", key="packages")
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() - 400 * 86400)
    latest = repo.add("Install with bun.", key="packages")
    assert (repo.compact().retired, repo.log()[0].commit) == ([], latest.commit)
    assert texts(repo.search("install")) == ["Install with bun."]
    assert_sound(repo.root)


def test_a_locale_that_is_not_utf_8(repo, tmp_path):
    (lines := tmp_path / "in.jsonl").write_bytes('{"text": "总是用中文回答。"}'.encode())
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([*MEMREPO, "import", "jsonl", lines], env=ascii_only, check=True)
    subprocess.run([*MEMREPO, "pin", repo.list()[0].id], env=ascii_only, check=True)
    assert "总是用中文回答" in repo.list()[0].path
    assert_sound(repo.root)
