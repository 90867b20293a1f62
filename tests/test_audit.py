import pytest

from memrepo import MemrepoError
from tests.logs import STARTED, user
from tests.scripted_model import Raw
from tests.tools import assert_sound, git, lose_local_file, texts

RULE = "Never call the payment API from tests."


@pytest.mark.parametrize(
    "operation",
    [
        lambda repo, id: repo.add("Use pnpm.", key="pm"),
        lambda repo, id: repo.edit(id, "Use yarn."),
        lambda repo, id: repo.edit(id, realm="user"),
        lambda repo, id: repo.pin(id),
        lambda repo, id: repo.remove(id),
    ],
)
def test_any_operation_is_undone_after_later_commits(repo, operation):
    first = repo.add("Use npm.", key="pm")
    done = operation(repo, first.id)
    later = repo.add("Logs rotate weekly.")
    undone = repo.undo(done.commit[:8])
    assert set(repo.list(status="all")) == {first.memory, later.memory}
    with pytest.raises(MemrepoError, match="already undone"):
        repo.undo(done.commit)
    repo.undo(undone.commit)
    assert repo.show(done.id) == done.memory
    assert_sound(repo.root)


def test_undo_names_the_change_in_the_way_and_steps_round_one_that_isnt(repo, cli):
    added = repo.add("Use npm.")
    first, pinned = repo.edit(added.id, "Use pnpm."), repo.pin(added.id)
    second = repo.edit(added.id, "Use bun.")
    assert second.commit[:10] in cli("undo", first.commit).err
    repo.undo(pinned.commit)
    assert (repo.show(added.id).text, repo.show(added.id).pinned) == ("Use bun.", False)
    assert "no commit" in cli("undo", "--", "--all").err


def test_an_undone_extraction_stays_undone_and_brings_back_what_it_replaced(repo, log):
    repo.run(log(user("Always use npm in this repo."), session="old", started=STARTED - 99))
    path = log(user(f"From now on use pnpm instead of npm. {RULE}"))
    extraction, _ = repo.run(path)
    repo.undo(extraction.commit)
    lose_local_file(repo, "state.db")
    repo.run(path), repo.run(path, again=True)
    assert texts(repo.list()) == ["Always use npm in this repo."]


def test_undoing_a_consolidation_makes_its_memories_pending_again(repo, log):
    _, consolidation = repo.run(log(user(RULE)))
    repo.undo(consolidation.commit)
    assert [memory.status for memory in repo.list()] == ["pending"]


def test_a_session_is_read_again_after_a_reset(repo, log):
    repo.add("Use tabs.")
    repo.extract(path := log(user(RULE)))
    git(repo.root, "reset", "-q", "--hard", "HEAD~")
    repo.extract(path)
    assert texts(repo.list()) == [RULE, "Use tabs."]


def test_log_and_diff_by_project_session_and_date(repo, cli, log, tmp_path):
    repo.run(log(user(RULE)))
    added = repo.add("Use npm.", cwd=tmp_path)
    repo.edit(added.id, "Use pnpm.")

    def operations(*options):
        return [entry["operation"] for entry in cli("log", "--json", *options).json]

    assert operations("--session", "s1") == operations("--project", "shop") == ["consolidate", "extract"]
    assert operations(added.id) == ["edit", "add"] and operations("--until", "2020-01-01") == []
    assert "text: Use npm. → Use pnpm." in cli("diff").out
    assert [(c["change"], c["type"]) for c in cli("diff", "--session", "s1", "--json").json] == [
        ("added", "preference"),
        ("added", "recap"),
    ]
    assert len(cli("diff", "--since", "Jan 5 2020", "--json").json) == 3


def test_status(repo, cli, log):
    repo.extract(log(user(RULE)))
    repo.remove(repo.add("Gone.").id)
    edited = repo.add("Always run `make check`.", realm="user")
    (repo.root / edited.path).write_text("Changed.")
    status = cli("status", "--json").json
    assert status["by_status"] == {"active": 1, "pending": 1, "review": 0, "retired": 0, "removed": 1}
    assert (status["by_realm"]["user"], status["trigger_coverage"], status["backlog"]["pending"]) == (1, 0.5, 1)
    assert status["uncommitted"] == [edited.path] and status["last_runs"][0]["outcome"] == "committed"
    assert edited.path in cli("status").out


def test_doctor_gives_the_remedy(repo, cli, model):
    repo.add("Use tabs.")
    assert cli("doctor").code == 0
    model.extract = Raw(status=401, body="no")
    git(repo.root, "switch", "-q", "--detach")
    outcome = cli("doctor")
    assert outcome.code == 1 and "git switch main" in outcome.out and "check api_key" in outcome.out


def test_doctor_without_git(repo, cli, monkeypatch, request):
    from memrepo.store.git import executable

    executable.cache_clear()
    request.addfinalizer(executable.cache_clear)
    monkeypatch.setenv("PATH", "")
    assert "install git" in cli("doctor").out


def test_unmerging_doesnt_bring_back_what_was_removed_since(repo, cli, log):
    log(user(RULE), session="again", started=STARTED + 99)
    merging = repo.run(log(user(RULE)).parents[2])[-1]
    removed = repo.remove(repo.list()[0].id)
    assert (removed.commit[:10] in cli("undo", merging.commit).err, repo.list()) == (True, [])
