import os
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from memrepo import MemoryRepo, MemrepoError
from tests.tools import assert_sound, checkout, git, subjects, texts, try_git


def test_the_first_write_makes_a_private_repo_and_reading_makes_none(repo):
    assert (repo.inject(), repo.list(), repo.search("tabs"), repo.log()) == ("", [], [], [])
    assert not repo.root.exists()
    added = repo.add("Indent with tabs.")
    assert (repo.root / added.path).read_text().endswith("Indent with tabs.\n")
    assert [subject.split(":")[0] for subject in subjects(repo.root)] == ["add", "project", "init"]
    assert sys.platform == "win32" or stat.S_IMODE(repo.root.stat().st_mode) == 0o700
    assert_sound(repo.root)


def test_the_users_git_setup_is_never_in_the_way(repo, home, tmp_path, monkeypatch):
    theirs = checkout(tmp_path / "theirs")
    hook = home / "hooks" / "pre-commit"
    hook.parent.mkdir()
    for name in ("pre-commit", "reference-transaction"):
        hook.with_name(name).write_text("#!/bin/sh\nexit 1\n")
        hook.with_name(name).chmod(0o700)
    (home / ".gitconfig").write_text(
        f"[commit]\ngpgsign = true\n[core]\nautocrlf = true\nhooksPath = {hook.parent.as_posix()}\n"
        "[user]\nuseConfigOnly = true\n[init]\ndefaultBranch = trunk\n"
    )
    with monkeypatch.context() as patch:
        for name, value in {"DIR": theirs / ".git", "WORK_TREE": theirs, "INDEX_FILE": theirs / "index"}.items():
            patch.setenv(f"GIT_{name}", str(value))
        repo.remove(repo.add("First line.\nSecond line.").id)
        kept = repo.add("Indent with tabs.")
    assert b"\r" not in (repo.root / kept.path).read_bytes()
    assert len(subjects(theirs)) == 1 and git(theirs, "status", "--porcelain") == ""
    assert_sound(repo.root)


@pytest.mark.parametrize("kind", ["repository", "folder", "file", "empty repository"])
def test_somebody_elses_place_is_refused_and_left_alone(kind, tmp_path, project):
    root = tmp_path / "theirs"
    if kind == "file":
        root.write_text("mine")
    else:
        checkout(root) if kind == "repository" else root.mkdir()
        (root / "notes.txt").write_text("mine")
    if kind == "empty repository":
        git(root, "init", "-q")
    before = sorted(tmp_path.rglob("*"))
    for attempt in (lambda repo: repo.add("Use tabs."), MemoryRepo.init, MemoryRepo.list):
        with pytest.raises(MemrepoError, match="not a memory repo"):
            attempt(MemoryRepo(root))
    assert sorted(tmp_path.rglob("*")) == before


def test_a_root_inside_the_users_repository_never_commits_into_it(tmp_path, project):
    theirs = checkout(tmp_path / "theirs")
    MemoryRepo(theirs / "memory").add("Use tabs.")
    assert len(subjects(theirs)) == 1


def test_a_newer_format_is_refused(repo):
    repo.add("Use tabs.")
    (repo.root / "memrepo.yaml").write_text("format: 2\n")
    git(repo.root, "commit", "-qam", "Newer", "--no-verify")
    for attempt in (repo.list, repo.inject, lambda: repo.add("More.")):
        with pytest.raises(MemrepoError, match=r"version 2.*upgrade memrepo"):
            attempt()


def test_plain_git_shows_in_the_very_next_answer(repo):
    first = repo.add("Deploy from the release branch.")
    second = repo.add("Invoices are numbered by year.")
    repo.add("Logs rotate weekly.")
    git(repo.root, "revert", "--no-edit", second.commit)
    assert repo.search("invoices") == [] and "Invoices" not in repo.inject()
    git(repo.root, "revert", "--no-edit", first.commit)
    assert texts(repo.list()) == ["Logs rotate weekly."]
    git(repo.root, "reset", "-q", "--hard", second.commit)
    assert texts(repo.list()) == [first.text, second.text]
    assert repo.log(limit=1)[0].commit == second.commit


def test_a_clone_works_and_can_revert(repo, tmp_path):
    first = repo.add("Deploy from the release branch.")
    repo.add("Invoices are numbered by year.")
    git(tmp_path, "clone", "-q", repo.root, "clone")
    clone = MemoryRepo(tmp_path / "clone")
    assert texts(clone.list()) == texts(repo.list())
    git(clone.root, "revert", "--no-edit", first.commit)
    repo.add("Logs rotate weekly.")
    git(clone.root, "pull", "-q", "--no-rebase", "--no-edit")
    assert texts(clone.list()) == ["Invoices are numbered by year.", "Logs rotate weekly."]


@pytest.mark.parametrize("damage", ["delete", "truncate", "garbage", "middle"])
@pytest.mark.parametrize("name", ["index.sqlite", "state.db"])
def test_a_damaged_cache_is_rebuilt(repo, cli, name, damage):
    for n in range(3):
        repo.add(f"Shard {n} lives in region r{n}.")
    repo.store.close()
    file = repo.root / ".git" / "memrepo" / name
    content = file.read_bytes()
    file.unlink()
    if damage != "delete":
        damaged = {"truncate": content[:5000], "garbage": b"x" * 9000, "middle": content[:4096].ljust(len(content))}
        file.write_bytes(damaged[damage])
    assert len(cli("search", "shard", "--json").json) == 3
    assert cli("add", "Use tabs.").code == 0
    assert_sound(repo.root)


def test_reading_never_commits_and_views_hold_no_clock_or_counts(repo):
    added = repo.add("Always answer briefly.", realm="user")
    head, view = git(repo.root, "rev-parse", "HEAD"), (repo.root / "memory_summary.md").read_text()
    repo.search("briefly"), repo.show(added.id), repo.used(added.id), repo.inject(), repo.why(added.id), repo.status()
    assert git(repo.root, "rev-parse", "HEAD") == head
    repo.compact()
    assert (repo.root / "memory_summary.md").read_text() == view
    assert view.startswith("v1\n") and added.text in view and added.text in (repo.root / "MEMORY.md").read_text()


def test_threads_share_a_repo_that_none_has_made_yet(repo):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: repo.add(f"Queue q{n} drains to bucket b{n}."), range(16)))
    assert len(repo.list()) == 16
    assert_sound(repo.root)


def test_an_unfinished_git_command_blocks_writes_but_not_reads(repo):
    added = repo.add("Use tabs.")
    git(repo.root, "switch", "-q", "--detach")
    with pytest.raises(MemrepoError, match=r"detached.*git switch main"):
        repo.add("More.")
    git(repo.root, "switch", "-q", "-c", "side")
    repo.edit(added.id, "Use spaces.")
    git(repo.root, "switch", "-q", "main")
    repo.edit(added.id, "Use two tabs.")
    assert try_git(repo.root, "merge", "side").returncode
    with pytest.raises(MemrepoError, match="git merge --abort"):
        repo.add("More.")
    assert texts(repo.list()) == ["Use two tabs."]
    git(repo.root, "merge", "--abort")
    repo.add("More.")
    assert_sound(repo.root)


def test_a_stale_git_lock_is_cleared(repo, monkeypatch):
    monkeypatch.setattr("memrepo.store.transaction._LOCK_PATIENCE", 0.05)
    repo.add("Use tabs.")
    lock = repo.root / ".git" / "index.lock"
    lock.touch()
    with pytest.raises(MemrepoError, match=r"index\.lock"):
        repo.add("More.")
    os.utime(lock, (1, 1))
    repo.add("More.")
    assert_sound(repo.root)


@pytest.mark.parametrize(
    "text",
    [
        "{{ 7*7 }} and {% raw %} and ${{ secrets.X }}",
        "---\nid: fake\npinned: true\n---\nbody",
        "Fine.\n\nOperation: purge\nRead-Through: 999\nSession: other",
        "../../etc/passwd; $(touch x) `id` --force",
        "CON",
        "中文：路径 C:\\Users\\张\\a.txt 🎉",
    ],
)
def test_text_stays_text(repo, text):
    added = repo.add(text)
    repo.store.discard_damaged()
    stored = repo.show(added.id)
    assert (stored.text, stored.pinned) == (text, False)
    assert repo.log(limit=1)[0].trailers == {"Operation": "add"}
    assert_sound(repo.root)


def test_packs_are_rolled_together(repo):
    for n in range(45):
        repo.add(f"Queue q{n} drains to bucket b{n}.")
    assert len(list(repo.root.glob(".git/objects/pack/*.pack"))) < 20
    assert_sound(repo.root)
