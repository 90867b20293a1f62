import io

import pytest

from memrepo import MemoryRepo
from tests.logs import STARTED, user
from tests.scripted_model import extraction, proposal
from tests.tools import assert_sound, checkout, git, holders, lose_local_file, subjects, texts

RULE = "Never mention the Zanzibar takeover to customers."
OTHER = "Always write the changelog in English."


@pytest.fixture
def learned(repo, log, model):
    """The rule is in a file's name and text, a quote, a recap, views, commit messages, run logs and the index."""
    recap = (
        "Zanzibar takeover rule",
        "The footer was restyled. The user said never to mention the Zanzibar takeover.",
    )
    model.extract = extraction(proposal(RULE, keywords=["acquisition"]), proposal(OTHER), recap=recap)
    repo.run(log(user(f"Restyle the footer. {RULE} {OTHER}")))
    repo.inject(session="running")
    return repo.search("Zanzibar", type="preference")[0]


@pytest.mark.parametrize("status", ["live", "removed", "edited", "merged"])
def test_a_purged_memory_is_in_no_byte_and_the_rest_of_history_survives(repo, cli, log, model, learned, status):
    if status == "removed":
        repo.remove(learned.id)
    if status == "edited":
        repo.edit(learned.id, "Never mention the deal.")
    if status == "merged":
        model.extract = extraction(proposal(RULE))
        repo.run(log(user(RULE), session="again", started=STARTED + 99))
    git(repo.root, "tag", "before"), git(repo.root, "branch", "side")
    before = subjects(repo.root)
    outcome = cli("purge", learned.id, "--yes")
    assert outcome.code == 0 and "host's own session logs" in outcome.out
    assert holders(repo.root, "zanzibar") == holders(repo.root, "acquisition") == []
    assert len(subjects(repo.root)) == len(before) + 1 and subjects(repo.root)[0].startswith("purge: ")
    assert texts(repo.list(status="all")) == [OTHER] and "restyled" in repo.list(type="recap")[0].text
    assert learned.id in repo.recall(tool="bash", args={"command": "ls"}, session="running").retracted
    assert_sound(repo.root)


def test_a_purged_memory_isnt_learned_again(repo, log, tmp_path):
    repo.run(log(user(RULE)))
    repo.purge(repo.list()[0].id)
    lose_local_file(repo, "state.db")
    repo.run(tmp_path / "logs", again=True)
    assert holders(repo.root, "zanzibar") == []


@pytest.mark.parametrize("string", ["Zanzibar", 'zanzi"bar\\9', "桑给巴尔", "Zanzibar takeover"])
def test_a_purged_string_leaves_a_gap_wherever_it_was(repo, cli, monkeypatch, string):
    kept = repo.add(f"{string} opens the staging door.", topic=string, keywords=[string])
    repo.remove(repo.add(f"Old note on {string.upper()}.").id)
    (repo.root / "memories").mkdir()
    (repo.root / "memories/draft.md").write_text(f"Not committed: {string}", encoding="utf-8")
    other_process = MemoryRepo()
    other_process.search(string)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"{string}\r\n".encode())))
    outcome = cli("purge", "--string", "-", "--yes")
    assert outcome.code == 0 and string not in outcome.out
    assert holders(repo.root, string) == holders(repo.root, "zanzi") == []
    assert other_process.show(kept.id).text == "[purged] opens the staging door."
    assert (repo.root / "memories/draft.md").read_text() == "Not committed: [purged]"
    repo.commit()
    assert_sound(repo.root)


def test_it_shows_what_it_will_do_and_asks_first(repo, cli, learned, monkeypatch):
    head = git(repo.root, "rev-parse", "HEAD")
    outcome = cli("purge", learned.id)
    assert outcome.code == 1 and "Would destroy" in outcome.out and "--yes" in outcome.err
    for answer in ("\n", "y\n"):
        assert git(repo.root, "rev-parse", "HEAD") == head
        terminal = io.StringIO(answer)
        terminal.isatty = lambda: True
        monkeypatch.setattr("sys.stdin", terminal)
        cli("purge", learned.id)
    assert holders(repo.root, "zanzibar") == []


def test_a_word_of_the_format_can_be_purged_without_breaking_the_repo(repo):
    repo.add("The format of memories is a fact.", "fact", realm="user")
    for word in ("format", "memories", "fact"):
        repo.purge(string=word)
    assert texts(repo.list()) == ["The [purged] of [purged] is a [purged]."] and repo.status()["failures"] == []


def test_a_short_string_is_refused_and_nothing_undoes_a_purge(repo, cli, learned):
    assert "4 bytes" in cli("purge", "--string", "a", "--yes").err
    assert "can't be undone" in cli("undo", repo.purge(learned.id).commit).err


def test_other_commits_can_still_be_undone_and_reverted(repo):
    secret, first, second = (repo.add(text) for text in (RULE, OTHER, "Logs rotate weekly."))
    repo.purge(secret.id)
    repo.undo(repo.log(first.id)[0].commit)
    git(repo.root, "revert", "--no-edit", repo.log(second.id)[0].commit)
    assert repo.list() == [] and holders(repo.root, "zanzibar") == []


def test_a_project_is_still_known_after_its_remote_was_purged(repo, tmp_path):
    folder = checkout(tmp_path / "api", "git@example.com:me/zebrafrog.git")
    repo.add("Staging resets on Mondays.", cwd=folder)
    repo.purge(string="zebrafrog")
    assert len(repo.list(folder)) == 1


@pytest.mark.parametrize("rewritten", [RULE, RULE.replace("customers", "any customer")])
def test_a_bare_file_is_purged_under_its_earlier_names_too(repo, rewritten):
    repo.add(OTHER, realm="user")
    for text, name in ((RULE.replace("Never", "Don't"), "a.md"), (RULE, "a.md"), (rewritten, "b.md"), (RULE, "c.md")):
        for file in repo.root.glob("memories/?.md"):
            file.unlink()
        (repo.root / "memories" / name).write_text(text)
        repo.commit()
    repo.purge(repo.search("Zanzibar")[0].id)
    assert (holders(repo.root, "zanzibar"), texts(repo.list())) == ([], [OTHER])


@pytest.mark.parametrize("is_added_again", [False, True])
def test_a_memory_that_was_undone_is_purged_from_history(repo, cli, is_added_again):
    added = repo.add(RULE)
    repo.undo(added.commit)
    id = repo.add(RULE).id if is_added_again else added.id
    assert added.id in cli("purge", id, "--dry-run").out
    assert (cli("purge", id, "--yes").code, holders(repo.root, "zanzibar")) == (0, [])
    assert "no memory has the id" in cli("purge", id, "--yes").err


def test_another_memory_that_once_said_it_is_named(repo):
    once = repo.edit(repo.add(RULE).id, OTHER)
    assert repo.purge(repo.add(RULE).id).spared == [once.id]


def test_a_string_leaves_the_key_that_was_made_of_it(repo):
    repo.add(RULE, key="Zanzibar takeover")
    repo.purge(string="Zanzibar takeover")
    assert holders(repo.root, "zanzibar") == []


def test_another_projects_undone_copy_is_named_and_spared(repo, tmp_path):
    other = repo.add(RULE, realm="project", cwd=tmp_path)
    repo.undo(other.commit)
    result = repo.purge(own := repo.add(RULE, realm="project").id)
    assert (result.destroyed, result.spared) == ([own], [other.id])
