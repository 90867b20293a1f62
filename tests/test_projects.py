import shutil

import pytest

from memrepo.store.identity import normal_remote
from tests.tools import checkout, git, holders, texts

TABS = ["Indent with tabs."]


def test_subfolders_worktrees_and_clones_share_memory(repo, tmp_path):
    main = checkout(tmp_path / "api")
    (main / "src").mkdir()
    repo.add(TABS[0], cwd=main / "src")
    git(main, "worktree", "add", "-q", tmp_path / "feature")
    git(tmp_path, "clone", "-q", main, "renamed")
    for folder in (main, tmp_path / "feature", tmp_path / "renamed", main / "deleted" / "folder"):
        assert texts(repo.list(folder)) == TABS


@pytest.mark.parametrize("make", [checkout, lambda folder: folder.mkdir(parents=True)])
def test_two_folders_of_one_name_dont(repo, tmp_path, make):
    one, other = tmp_path / "a" / "api", tmp_path / "b" / "api"
    make(one), make(other)
    repo.add(TABS[0], cwd=one)
    repo.add("Indent with spaces.", cwd=other)
    repo.add("Always answer briefly.", cwd=one)
    given = repo.inject(other)
    assert "spaces" in given and "briefly" in given and "tabs" not in given
    assert repo.search("tabs", cwd=other) == [] and len(repo.search("tabs", cwd=other, all_projects=True)) == 1


def test_a_project_keeps_its_memory_as_it_gains_git_a_commit_and_a_remote(repo, project, tmp_path):
    repo.add(TABS[0])
    for command in ("init -q", "commit -q --allow-empty -m One", "remote add origin git@example.com:acme/shop.git"):
        git(project, *command.split())
        assert texts(repo.list()) == TABS
    repo.add("Deploy on Tuesdays.")
    elsewhere = checkout(tmp_path / "elsewhere", "https://me:hunter2secret@example.com/Acme/shop")
    assert len(repo.list(elsewhere)) == 2
    repo.add("More.", cwd=elsewhere)
    assert holders(repo.root, "hunter2secret") == []


def test_two_projects_from_one_template_are_told_apart_by_remote(repo, tmp_path):
    one = checkout(tmp_path / "one", "https://example.com/acme/one")
    other = shutil.copytree(one, tmp_path / "other")
    git(other, "remote", "set-url", "origin", "https://example.com/acme/other")
    repo.add(TABS[0], cwd=one)
    assert repo.list(other) == []


def test_another_repository_in_the_same_folder_starts_anew(repo, tmp_path):
    folder = checkout(tmp_path / "scratch")
    repo.add(TABS[0], cwd=folder)
    folder.rename(tmp_path / "old")
    checkout(tmp_path / "new").rename(folder)
    assert repo.list(folder) == []


def test_link_and_split_override(repo, cli, tmp_path):
    main, other = checkout(tmp_path / "api"), checkout(tmp_path / "docs")
    git(main, "worktree", "add", "-q", tmp_path / "experiment")
    repo.add(TABS[0], cwd=main)
    assert cli("project", "link", "api", "--cwd", other).code == 0
    assert cli("project", "split", "--cwd", tmp_path / "experiment").code == 0
    assert [texts(repo.list(folder)) for folder in (main, other, tmp_path / "experiment")] == [TABS, TABS, []]
    assert sorted(each["name"] for each in cli("project", "list", "--json").json) == ["api", "experiment"]
    assert "no project is named" in cli("project", "link", "nope").err


def test_a_dotfiles_repository_at_home_makes_no_project_of_all_below(repo, home):
    git(home, "init", "-q")
    for name in "ab":
        (home / name).mkdir()
    repo.add(TABS[0], cwd=home / "a")
    assert repo.list(home / "b") == []


@pytest.mark.parametrize(
    "url",
    [
        "git@Example.com:Acme/shop.git",
        "ssh://git@example.com:2222/acme/shop",
        "https://u:p@ss@www.example.com/acme/shop.git/",
    ],
)
def test_spellings_of_one_remote(url):
    assert normal_remote(url) == "example.com/acme/shop"


def test_a_linked_folder_brings_its_memories_unless_other_folders_have_them(repo, cli, tmp_path):
    main, plain, cloned = checkout(tmp_path / "api"), tmp_path / "notes", checkout(tmp_path / "docs")
    plain.mkdir()
    rules = {main: "Deploy with rsync.", plain: "Lint with ruff.", cloned: "Spell it in British English."}
    for folder, rule in rules.items():
        repo.add(rule, cwd=folder)
    assert "no longer sees" not in cli("project", "link", "api", "--cwd", plain).out
    assert "no longer sees the 1 memory of docs-" in cli("project", "link", "api", "--cwd", cloned).out
    assert [texts(repo.list(folder)) for folder in rules] == [[rules[main], rules[plain]]] * 3
    assert sorted(each["name"] for each in repo.projects()) == ["api", "docs"]


def test_what_a_linked_folder_repeats_is_settled(repo, cli, tmp_path):
    for folder, port in ((checkout(tmp_path / "api"), 8080), (None, 9090)):
        repo.add("Lint with ruff.", cwd=folder), repo.add(f"The port is {port}.", key="port", cwd=folder)
    assert "Its 2 memories moved with it" in cli("project", "link", "api").out
    repo.consolidate()
    assert sorted(memory.key for memory in repo.list()) == ["", "port"]
