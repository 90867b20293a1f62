import os
import time

import pytest

from memrepo import MemoryRepo
from tests.logs import STARTED, shell, user
from tests.scripted_model import entries, extraction, proposal
from tests.tools import assert_sound, git, subjects, texts

RULE = "Never run `make deploy` from the Zanzibar laptop."
FACT = "`make doctor` prints cluster zanzibar ready"


@pytest.fixture
def wait(monkeypatch):
    """Move the clock on by some days."""

    def move(days):
        then = time.time
        monkeypatch.setattr(time, "time", lambda: then() + days * 86_400)

    return move


def everything_shown(repo):
    views = "".join(path.read_text() for name in ("MEMORY.md", "memory_summary.md") for path in repo.root.rglob(name))
    recalled = repo.recall(tool="bash", args={"command": "make deploy"}).text
    found = [hit.to_json() for query in ("Zanzibar laptop", "footer") for hit in repo.search(query)]
    return f"{views}{repo.inject()}{recalled}{found}{repo.dump(type='all')}"


def test_a_removal_holds_everywhere_in_one_commit_and_can_be_taken_back(repo, log, model):
    summary = f"The footer was restyled. The user said: {RULE}"
    model.extract = extraction(proposal(RULE), recap=("Restyle the footer", summary))
    repo.run(log(user(f"Restyle the footer. {RULE}")))
    (memory,) = repo.list()
    before = len(subjects(repo.root))
    removed = repo.remove(memory.id, "wrong")
    assert len(subjects(repo.root)) == before + 1 and removed.path == memory.path.replace(
        "/memories/", "/.tombstones/memories/"
    )
    assert "Zanzibar" not in everything_shown(repo) and "restyled" in everything_shown(repo)
    assert texts(repo.search("Zanzibar", status="removed")) == [RULE]
    assert repo.restore(memory.id).memory == memory and texts(repo.list(type="recap")) == [summary]
    life = git(repo.root, "log", "--follow", "--format=%s", "--", memory.path).splitlines()
    assert [subject.split(":")[0] for subject in life] == ["restore", "remove", "consolidate", "extract"]
    assert_sound(repo.root)


def test_a_removed_memory_isnt_learned_again_but_can_be_said_again(repo, log, model, monkeypatch):
    path = log(user(RULE))
    with monkeypatch.context() as patch:
        patch.delenv("MEMREPO_BASE_URL")
        repo.run(path)
    repo.remove(repo.list()[0].id)
    model.extract = extraction(proposal("Never run `make deploy` on the Zanzibar laptop", RULE))
    repo.run(path, again=True)
    model.extract = extraction(proposal(RULE))
    repo.run(log(user(RULE), session="older", started=STARTED - 99))
    assert len(model.asked("extract")) == 2 and repo.list() == []
    repo.run(log(user(RULE), session="later", started=time.time() + 99))
    assert texts(repo.list()) == [RULE]
    repo.remove(repo.list()[0].id)
    assert repo.add(RULE).live


def test_edit_pin_and_unpin(repo, cli):
    added = repo.add("Run `npm test` first.", triggers=["file:cart.js"])
    edited = cli("edit", added.id, "Run `pnpm test` first.", "--realm", "user", "--json").json
    assert (edited["id"], edited["realm"]) == (added.id, "user")
    assert {"file:cart.js", "cmd:pnpm test"} <= set(edited["triggers"]) and "cmd:npm test" not in edited["triggers"]
    assert [cli(verb, added.id, "--json").json["pinned"] for verb in ("pin", "pin", "unpin")] == [True, True, False]
    assert [subject.split(":")[0] for subject in subjects(repo.root)[:4]] == ["unpin", "pin", "edit", "add"]
    assert "no memory has the id" in cli("remove", "zzzzzzzz").err


@pytest.fixture
def fact(repo, log, model):
    model.extract = extraction(
        proposal(FACT, "cluster zanzibar ready", "fact"), recap=("Check", "The cluster was checked.")
    )
    repo.run(log(shell("make doctor", "cluster zanzibar ready")))
    return repo.list()[0]


def test_only_an_extracted_fact_leaves_by_age(repo, cli, fact, wait):
    stated = [repo.add(f"A {type}.", type) for type in ("preference", "decision", "error", "workflow", "fact")]
    os.utime(repo.root / fact.path, (1, 1))
    assert repo.compact().retired == []  # its date and its file are old, but it only just arrived
    wait(31)
    assert "unused for 31 days" in cli("compact", "--dry-run").out and repo.show(fact.id, count_as_use=False).live
    assert [memory.id for memory in repo.compact().retired] == [fact.id]
    wait(400)
    assert repo.compact().retired == [] and texts(repo.list()) == texts(stated)
    repo.restore(fact.id)
    assert repo.compact().retired == []


@pytest.mark.parametrize(
    "keep",
    [
        lambda repo, fact: repo.search("zanzibar"),
        lambda repo, fact: repo.pin(fact.id),
        lambda repo, fact: repo.recall(tool="bash", args={"command": "make doctor"}, session="s"),
        lambda repo, fact: repo.configure("max_unused_days", 0),
    ],
)
def test_what_postpones_retirement(repo, fact, wait, keep):
    wait(20)
    keep(repo, fact)
    wait(20)
    assert repo.compact().retired == []


def test_use_on_another_machine_counts(repo, fact, wait, tmp_path):
    git(tmp_path, "clone", "-q", repo.root, "laptop")
    laptop = MemoryRepo(tmp_path / "laptop")
    laptop.init()
    laptop.store.state.set("machine", "laptop")
    wait(20)
    laptop.used(fact.id)
    laptop.compact()
    git(repo.root, "pull", "-q", laptop.root)
    wait(20)
    assert repo.compact().retired == [] and repo.why(fact.id).uses == 1


def test_an_unused_memory_loses_rank_by_time_and_not_per_run(repo, wait):
    def scores():
        return {hit.id: hit.score for hit in repo.search("deploy", count_as_use=False)}

    idle, used = repo.add("Deploy alpha on Mondays."), repo.add("Deploy beta on Fridays.")
    fresh = scores()
    wait(120)
    repo.used(used.id)
    faded = scores()
    assert faded[idle.id] < faded[used.id] == fresh[used.id]
    repo.compact(), repo.compact()
    assert scores() == pytest.approx(faded)


def test_only_unused_recaps_are_offered_to_consolidation(repo, log, model, fact, wait):
    model.consolidate = {"operations": [{"op": "drop", "id": "r1"}]}
    for days, session in ((1, "soon"), (40, "late")):
        wait(days)
        model.extract = extraction(proposal(f"Always deploy {session}."))
        repo.run(log(user(f"Always deploy {session}."), session=session))
        assert ("r1" in entries(model.requests[-1])) == (session == "late") == (not repo.list(type="recap"))
