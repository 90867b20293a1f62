import os
import time

import pytest

from memrepo.store.database import file_lock
from tests.logs import user
from tests.scripted_model import Raw, extraction, proposal

RULE = "Always use tabs in this repo."


@pytest.fixture
def session(log):
    """A log that has been idle for ten minutes."""

    def write(name, text=RULE, idle=600, **header):
        path = log(user(text), session=name, started=time.time() - idle, **header)
        os.utime(path, (time.time() - idle,) * 2)
        return path

    return write


def later(monkeypatch, seconds):
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + seconds)


def test_a_session_is_read_once_it_is_idle_or_has_ended(repo, model, session):
    busy = session("busy", idle=10)
    assert 160 < repo.tend([busy]).next_in <= 170
    assert model.requests == []
    repo.tend([], ended=[busy])
    assert len(model.requests) == 1


def test_subagents_tiny_and_old_sessions_are_skipped_but_not_by_hand(repo, model, session):
    logs = [session("child", subagent=True), session("tiny", "hi there"), session("old", idle=40 * 86400)]
    assert repo.tend(logs) == ([], None)
    assert len(repo.extract(logs)) == 3


def test_a_run_takes_a_few_sessions_newest_first(repo, model, session):
    logs = [session(f"s{n}", idle=1000 - n) for n in range(5)]
    first = repo.tend(logs)
    assert ({run.subject for run in first.runs}, first.next_in) == ({"s2", "s3", "s4"}, 60)
    assert len(repo.tend(logs).runs) == 2
    assert repo.tend(logs).runs == []


def test_consolidation_waits_for_its_cooldown_and_less_after_a_failure(repo, model, session, monkeypatch):
    def learn(n):
        model.extract = extraction(proposal(rule := f"Always use port {n} for service {n}."))
        return repo.tend([session(f"s{n}", rule)])

    learn(1)
    assert learn(2).next_in > 21_000
    assert len(model.asked("consolidate")) == 1
    later(monkeypatch, 21_601)
    model.consolidate = ["no JSON", {"operations": []}]
    assert repo.tend([]).next_in == 900
    later(monkeypatch, 901)
    repo.tend([])
    assert repo.list(status="pending") == []


def test_the_daily_budget_is_a_hard_cap(repo, model, session, monkeypatch):
    repo.configure("daily_token_budget", 5000)
    log = session("s1")
    repo.tend([log])
    assert model.requests == []
    assert "daily_token_budget" in repo.inject()
    repo.configure("daily_token_budget", 50_000)
    later(monkeypatch, 61)
    repo.tend([log])
    assert repo.status()["tokens"]["background_today"] == 120
    assert repo.status()["failures"] == []


def test_a_failure_pauses_the_background_and_a_clock_set_back_does_not_stall_it(repo, model, session, monkeypatch):
    model.extract, log = Raw(status=401), session("s1", idle=7200)
    repo.tend([log]), repo.tend([log])
    assert len(model.requests) == 1
    later(monkeypatch, -3600)
    repo.tend([log])
    assert len(model.requests) == 2


def test_what_rules_read_is_read_again_once_there_is_a_model(repo, session, request):
    log = session("s1")
    repo.tend([log])
    model = request.getfixturevalue("model")
    repo.tend([log]), repo.tend([log])
    assert (len(model.asked("extract")), len(repo.list())) == (1, 1)


def test_one_process_learns_at_a_time(repo, model, session):
    repo.init()
    with file_lock(repo.store.learn_lock):
        assert repo.tend([session("s1")]) == ([], 60)
        assert repo.status()["learning"]


def test_background_sync_is_off_until_asked_for_and_tells_of_a_failure(repo):
    repo.init()
    repo.tend([])
    assert repo.status()["failures"] == []
    repo.configure("background_sync", True)
    repo.tend([])
    assert "memrepo sync" in repo.inject()
