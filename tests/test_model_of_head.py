"""After any sequence of operations, plain git commands and index deletions, memrepo answers what HEAD says."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import yaml
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from memrepo import MemoryRepo
from memrepo.errors import ConflictError, InputError
from tests.tools import STRESS, assert_sound, git, holders, try_git

FOLDERS = {
    "memories": "active",
    "inbox": "pending",
    "review": "review",
    ".retired": "retired",
    ".tombstones": "removed",
}
LIVE = ("active", "pending")
picks = st.integers(0, 99)
sides = st.sampled_from(["one", "two"])


class Memories(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.repo, self.count = MemoryRepo(self.folder / "memory"), 0
        self.root = self.repo.root

    def teardown(self):
        assert_sound(self.root)
        self.repo.store.close()
        shutil.rmtree(self.folder)

    @initialize()
    def start(self):
        self.projects = {side: self.repo.add(self.text(), cwd=self.folder / side).project for side in ("one", "two")}
        self.first_commits = len(self.commits(0))

    def text(self):
        self.count += 1
        return f"Never touch mark{self.count}x."

    def head(self):
        """By id: status, project, pin and text, read with nothing of memrepo's. The working tree is clean."""
        found = {}
        for path in git(self.root, "ls-tree", "-r", "--name-only", "HEAD").splitlines():
            parts = path.split("/")
            project, folder = (parts[1], parts[2]) if parts[0] == "projects" else ("", parts[0])
            if folder in FOLDERS:
                _, header, text = (self.root / path).read_text().split("---\n", 2)
                fields = yaml.safe_load(header)
                found.setdefault(fields["id"], []).append((FOLDERS[folder], project, "pinned" in fields, text.strip()))
        return found

    def pick(self, n):
        memories = self.repo.list(status="all", all_projects=True)
        return sorted(memories, key=lambda memory: memory.text)[n % len(memories)] if memories else None

    def commits(self, skipped):
        return git(self.root, "rev-list", "--reverse", "HEAD").split()[skipped:]

    def has_history(self):
        return self.commits(self.first_commits)

    @rule(side=sides, realm=st.sampled_from(["user", "project"]), key=st.sampled_from([None, "k"]), pin=st.booleans())
    def add(self, side, realm, key, pin):
        added = self.repo.add(text := self.text(), realm=realm, key=key, pin=pin, cwd=self.folder / side)
        assert self.head()[added.id] == [(added.status, self.projects[side] * (realm == "project"), pin, text)]

    @rule(n=picks, name=st.sampled_from(["remove", "restore", "pin", "unpin", "used", "edit"]))
    def curate(self, n, name):
        if memory := self.pick(n):
            before = self.head()
            with suppress(InputError):
                getattr(self.repo, name)(memory.id, *([self.text()] if name == "edit" else []))
            after = self.head()
            assert after.keys() == before.keys() and {id for id in after if after[id] != before[id]} <= {memory.id}
            assert name != "remove" or after[memory.id][0][0] == "removed"

    @rule()
    def tidy(self):
        before = self.head()
        self.repo.consolidate(), self.repo.compact()
        assert self.head().keys() == before.keys()

    @precondition(has_history)
    @rule(n=picks, by_git=st.booleans())
    def take_back(self, n, by_git):
        commit = (commits := self.has_history())[n % len(commits)]
        if not by_git:
            with suppress(ConflictError, InputError):
                self.repo.undo(commit)
        elif try_git(self.root, "revert", "--no-edit", commit).returncode:
            git(self.root, "reset", "-q", "--hard")

    @precondition(has_history)
    @rule()
    def reset(self):
        git(self.root, "reset", "-q", "--hard", "HEAD~")

    @rule(n=picks, how=st.sampled_from(["edit", "delete", "move"]))
    def by_hand(self, n, how):
        if not (memory := self.pick(n)):
            return
        file = self.root / memory.path
        if how == "edit":
            file.write_text(file.read_text().replace(memory.text, self.text()))
        elif how == "move" and memory.status == "active":
            target = self.root / memory.path.replace("memories/", "inbox/")
            target.parent.mkdir(parents=True, exist_ok=True)
            file.rename(target)
        else:
            file.unlink()
        git(self.root, "add", "-A"), git(self.root, "commit", "-qm", "By hand", "--no-verify")

    @rule(n=picks)
    def purge(self, n):
        if memory := self.pick(n):
            before = self.head()
            destroyed = self.repo.purge(memory.id).destroyed
            assert self.head() == {id: found for id, found in before.items() if id not in destroyed}
            assert holders(self.root, memory.text.split()[-1][:-1]) == []

    @rule(reopen=st.booleans())
    def delete_the_index(self, reopen):
        if reopen:
            self.repo.store.close()
        for file in self.root.glob(".git/memrepo/index.sqlite*"):
            file.unlink()

    @invariant()
    def answers_follow_head(self):
        head = [(id, *version) for id, versions in self.head().items() for version in versions]
        listed = self.repo.list(status="all", all_projects=True)
        assert sorted((m.id, m.status, m.project, m.pinned, m.text) for m in listed) == sorted(head)
        for side, project in self.projects.items():
            visible = sorted(text for _, status, realm, _, text in head if status in LIVE and realm in ("", project))
            hits = self.repo.search("touch", 999, self.folder / side, count_as_use=False)
            lines = self.repo.inject(self.folder / side).splitlines()
            assert sorted(hit.text for hit in hits) == visible
            assert sorted(line.partition("] ")[2] for line in lines if line.startswith("- [")) == visible
        assert [entry.commit for entry in self.repo.log(limit=999)] == self.commits(0)[::-1]


TestMemories = Memories.TestCase
TestMemories.settings = settings(max_examples=150 if STRESS else 10, stateful_step_count=25)
