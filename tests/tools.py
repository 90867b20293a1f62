"""What a user has at hand beside memrepo: git, and a way to search every byte."""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

SHARED = Path(__file__).parents[2] / "shared"
STRESS = bool(os.environ.get("MEMREPO_STRESS"))  # `make stress` runs the fault tests at full size
MEMREPO = (sys.executable, "-m", "memrepo")
GIT_VERSION = tuple(map(int, re.findall(r"\d+", subprocess.check_output(["git", "version"], text=True))[:2]))
_PERSON = {
    **dict.fromkeys(("GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"), "Test"),
    **dict.fromkeys(("GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"), "test@example.invalid"),
}


def try_git(folder, *arguments, **variables):
    environment = {**os.environ, **_PERSON, **variables}
    return subprocess.run(
        ["git", *map(str, arguments)], cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )


def git(folder, *arguments, **variables):
    done = try_git(folder, *arguments, **variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def lose_local_file(repo, name):
    """Windows deletes no file that is open."""
    if os.name == "nt":
        repo.store.close()
    (repo.store.local / name).unlink()


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def wait_for(condition, seconds=60):
    """Its first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def processes(*words):
    """The ids of those whose command line has all these words. Linux only."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if set(map(os.fsencode, words)) <= set(path.read_bytes().split(b"\0")):
                found.append(int(path.parent.name))
    return found


def checkout(folder, remote=None):
    """A project under git, with a first commit of its own."""
    folder.mkdir(parents=True)
    git(folder, "init", "-q", "-b", "main")
    git(folder, "commit", "-q", "--allow-empty", "-m", f"Start {folder}")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder


def subjects(root):
    """Newest first."""
    return git(root, "log", "--format=%s").splitlines()


def texts(memories):
    return sorted(memory.text for memory in memories)


def assert_sound(root):
    assert git(root, "status", "--porcelain") == ""
    git(root, "fsck", "--strict", "--no-dangling")


def holders(root, text):
    """The files under a root, and the git objects, that hold this text in any letter case."""
    wanted = text.lower().encode()
    found = [
        str(path.relative_to(root))
        for path in Path(root).rglob("*")
        if wanted in os.fsencode(path.name).lower() or (path.is_file() and wanted in path.read_bytes().lower())
    ]
    objects = subprocess.run(
        ["git", "cat-file", "--batch-all-objects", "--batch"], cwd=root, capture_output=True, check=True
    )
    return found + ["a git object"] * (wanted in objects.stdout.lower())
