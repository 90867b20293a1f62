import pytest

from memrepo import MemrepoError
from tests.logs import STARTED, user
from tests.tools import assert_sound, git, holders, texts, try_git


def write(repo, path, text):
    (repo.root / path).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / path).write_bytes(text.encode())


@pytest.mark.parametrize("by", ["memrepo", "git"])
def test_an_edit_a_bare_file_and_a_move_are_taken(repo, cli, by):
    edited, moved = repo.add("Use npm."), repo.add("Use tabs.", realm="user")
    file = repo.root / edited.path
    file.with_suffix(".tmp").write_text(file.read_text().replace("Use npm", "Use pnpm"))
    file.with_suffix(".tmp").replace(file)
    file.with_name(f".{file.name}.swp").write_bytes(b"\0")
    write(repo, "memories/我的笔记.md", "\ufeffNever run `terraform apply` by hand.\r\n")
    (repo.root / ".tombstones" / moved.path).parent.mkdir(parents=True)
    git(repo.root, "mv", moved.path, f".tombstones/{moved.path}")
    assert texts(repo.list()) == ["Use npm.", "Use tabs."]
    if by == "git":
        git(repo.root, "add", "-A"), git(repo.root, "commit", "-qm", "Tidy")
    else:
        assert cli("commit").code == 0
    assert texts(repo.list()) == ["Never run `terraform apply` by hand.", "Use pnpm."]
    assert repo.search("pnpm")[0].id == edited.id and repo.show(moved.id).status == "removed"
    bare = repo.recall(tool="bash", args={"command": "terraform apply"}).hits[0].memory
    assert repo.restore(repo.remove(bare.id).id).text == bare.text
    assert_sound(repo.root)


def test_unknown_keys_survive_consolidation(repo):
    repo.init()
    own = "reviewed:\n  by: me  # and nobody else\n  tags: [a, b]"
    write(repo, "inbox/note.md", f"---\n{own}\ntype: fact\n---\nStaging is in Frankfurt.\n")
    repo.commit()
    repo.consolidate()
    stored = (repo.root / "memories/note.md").read_text()
    assert own in stored and stored.count("---") == 2


def test_no_write_overwrites_an_uncommitted_edit(repo):
    added = repo.add("Use npm.", key="pm")
    write(repo, added.path, "Half-way through an edit")
    for attempt in (lambda: repo.pin(added.id), lambda: repo.remove(added.id), lambda: repo.add("Use bun.", key="pm")):
        with pytest.raises(MemrepoError, match="memrepo commit"):
            attempt()
    repo.add("Logs rotate weekly.")
    assert (repo.root / added.path).read_text() == "Half-way through an edit"
    assert texts(repo.list()) == ["Logs rotate weekly.", "Use npm."] and repo.status()["uncommitted"] == [added.path]


@pytest.mark.parametrize(
    ("path", "text", "problem"),
    [
        ("memories/a.md", "---\ndate: soon\n---\nText.", "memories/a.md, line 2: date"),
        ("memories/a.md", "Fine.\nDB_PASSWORD=Zx9kQ2mLp7", "memories/a.md, line 2: it holds a secret"),
        ("notes.txt", "Text.", "notes.txt, line 1: memrepo keeps no file here"),
        ("projects/nope/memories/a.md", "Text.", "there is no project nope"),
    ],
)
def test_both_ways_to_commit_name_the_file_and_line(repo, cli, path, text, problem):
    repo.init()
    write(repo, path, text)
    write(repo, "memories/good.md", "Use tabs.")
    outcome = cli("commit")
    assert outcome.code == 1 and problem in outcome.err and texts(repo.list()) == ["Use tabs."]
    assert "a git object" not in holders(repo.root, text)
    git(repo.root, "add", "-A")
    refused = try_git(repo.root, "commit", "-m", "Mine")
    assert refused.returncode and problem in refused.stdout + refused.stderr


def test_a_broken_file_in_head_is_reported_and_the_rest_keeps_working(repo, cli):
    broken, good = repo.add("Use npm."), repo.add("Use tabs.")
    write(repo, broken.path, "---\ntype: [oops\n---\nUse npm.")
    git(repo.root, "commit", "-qam", "Oops", "--no-verify")
    repo.add("Logs rotate weekly."), repo.compact()
    assert good.text in repo.inject() and "can't be read" in repo.inject()
    assert broken.path in cli("status").out and broken.path in cli("doctor").out
    assert "oops" in (repo.root / broken.path).read_text()


def test_a_symlink_is_never_read(repo, cli, tmp_path):
    repo.add("Use tabs.", realm="user")
    (tmp_path / "private").write_text("Private words.")
    (repo.root / "memories/link.md").symlink_to(tmp_path / "private")
    assert "is a link" in cli("commit").err
    git(repo.root, "add", "-A"), git(repo.root, "commit", "-qm", "Link", "--no-verify")
    assert texts(repo.list()) == ["Use tabs."]


@pytest.mark.parametrize("how", ["command", "file", "new file"])
def test_text_that_is_written_today_outranks_an_older_session(repo, log, how):
    first, older, today = "Always rebase branches.", "Never squash commits.", "Always squash commits."
    repo.run(log(user(first)))
    (memory,) = repo.list()
    source = (repo.root / memory.path).read_text()
    if how == "command":
        repo.edit(memory.id, today)
    elif how == "new file":
        repo.remove(memory.id)
        write(repo, f"projects/{memory.project}/memories/mine.md", today)
    else:
        write(repo, memory.path, source.replace(first, today))
    repo.commit()
    repo.run(log(user(older), session="read late", started=STARTED + 86_400))
    assert texts(repo.list()) == [today]


def test_a_hand_edit_that_leaves_the_text_leaves_its_date(repo, log):
    repo.run(log(user("Always squash commits.")))
    (memory,) = repo.list()
    write(repo, memory.path, (repo.root / memory.path).read_text().replace("trust:", "by: me\ntrust:"))
    repo.commit()
    repo.run(log(user("Never squash commits."), session="read late", started=STARTED + 86_400))
    assert texts(repo.list()) == ["Never squash commits."]
