import json

import pytest

from bench import recall as labelled
from bench.tools import Workshop
from memrepo.triggers import triggers_of
from tests.tools import holders

OSD = "Run `make` only with OSD=sdl."


@pytest.fixture
def grown(repo, tmp_path):
    """Past the size at which the cold start applies."""
    lines = (json.dumps({"text": f"Ledger l{n} belongs to unit u{n}."}) for n in range(30))
    (tmp_path / "lines.jsonl").write_text("\n".join(lines))
    repo.import_jsonl(tmp_path / "lines.jsonl")
    return repo


def run(repo, command, output="", session=None):
    return repo.recall(tool="bash", args={"command": command}, output=output, session=session)


def shown(result):
    return [hit.memory.text for hit in result.hits]


@pytest.mark.parametrize(
    ("text", "trigger"),
    [
        ("Keep the Dockerfile small.", "file:dockerfile"),
        ("Never commit .env", "file:.env"),
        ("A TypeError here means a stale build.", "err:typeerror"),
        ("ENOENT means no cache.", "err:enoent"),
        ("Ignore TS2345 in tests.", "err:ts2345"),
        ("Run `docker compose up` first.", "cmd:docker compose up"),
        ("修改config.py之后要重启", "file:config.py"),
    ],
)
def test_a_text_implies_its_triggers(text, trigger):
    assert trigger in triggers_of(text)


def test_words_that_only_look_like_triggers():
    assert triggers_of("We NEVER use 3.12, e.g. in v1.2, i.e. ALWAYS ask. Go figure; make sure.") == ()


def test_a_windows_path_fires_a_file_trigger(grown):
    added = grown.add(r"C:\shop\src\billing.py is generated; don't edit it.")
    assert shown(grown.recall(tool="Edit", args={"file_path": r"c:\Shop\src\Billing.py"})) == [added.text]


def test_a_rule_shows_beside_its_call_late_in_a_session_once_and_again_after_compaction(grown):
    grown.add(OSD)
    grown.inject(session="s")
    assert not any(run(grown, f"ls src/{n}", "a.c", "s").text for n in range(50))
    assert shown(run(grown, "make", "make: *** Error 2", "s")) == [OSD]
    assert run(grown, "make", session="s").text == ""
    assert shown(run(grown, "cd src && make -j4", session="parallel")) == [OSD]
    grown.compacted("s")
    assert shown(run(grown, "make", session="s")) == [OSD]


def test_a_result_fires_an_error_trigger(grown):
    added = grown.add("EADDRINUSE means that the old dev server is still up.")
    assert shown(run(grown, "node server.js", "Error: listen EADDRINUSE :::3000")) == [added.text]
    assert run(grown, "node server.js", "listening").text == ""


def test_recent_calls_fire_a_memory_that_arrives_later_but_only_the_last_twelve(grown):
    for session, gap in (("near", 3), ("far", 12)):
        run(grown, "terraform apply", session=session)
        for _ in range(gap):
            run(grown, "ls", session=session)
    added = grown.add("Run `terraform apply` only from CI.")
    assert [shown(run(grown, "ls", session=session)) for session in ("near", "far")] == [[added.text], []]


def test_a_broad_trigger_doesnt_flood(grown):
    for n in range(10):
        grown.add(f"Note n{n} about widgets.", triggers=["tool:bash"])
    assert sum(len(run(grown, f"ls {n}", session="s").hits) for n in range(10)) == 0


def test_order_and_budget(grown):
    for type in ("fact", "decision", "error", "workflow"):
        grown.add(f"A {type}.", type, triggers=["cmd:helm upgrade"])
    assert shown(run(grown, "helm upgrade shop")) == ["A workflow.", "A error.", "A decision.", "A fact."]
    grown.add("Long " * 1000, "workflow", triggers=["cmd:helm upgrade"])
    assert len(run(grown, "helm upgrade shop").hits) == 5
    for n in range(10):
        grown.add(f"Chart c{n} is v{n}.", "fact", triggers=["cmd:helm upgrade"])
    result = run(grown, "helm upgrade shop")
    assert 4 <= len(result.hits) <= 8 and len(result.text) <= 1200


def test_more_than_three_lessons_make_a_chain_that_a_removal_leaves(grown):
    steps = [grown.add(f"Step s{n} of it.", "workflow", triggers=["cmd:helm upgrade"]) for n in range(12)]
    text = run(grown, "helm upgrade shop").text
    assert "How it went last time" in text and text.index("s10") < text.index("s11") and "4 more" in text
    for step in steps[3:]:
        grown.remove(step.id)
    text = run(grown, "helm upgrade shop").text
    assert "last time" not in text and "s11" not in text and "s2" in text


def test_a_prompt_recalls_only_strong_matches(grown):
    added = grown.add("Refund webhooks from Stripe are retried for three days.")
    assert shown(grown.recall("Why are Stripe refund webhooks arriving twice?")) == [added.text]
    assert grown.recall("Let's spend three minutes on the footer.").text == ""


def test_the_rule_channel_and_cold_start_repeat_nothing_and_can_be_switched_off(repo):
    rule, fact = repo.add("Prefer early returns."), repo.add("Staging is in Frankfurt.")
    repo.inject(session="given")
    assert repo.recall("hello", session="given").text == ""
    assert [shown(repo.recall("hello", session="s")) for _ in range(3)] == [[rule.text], [fact.text], []]
    repo.add(OSD)
    for name in ("rule_channel_max", "cold_start_max", "recall_triggers", "recall_prompts"):
        repo.configure(name, 0)
    assert repo.recall("Is staging in Frankfurt?", session="t").text == run(repo, "make", session="t").text == ""


def test_a_running_session_gets_a_retraction_once(grown):
    removed, replaced = grown.add("Always squash merges."), grown.add("Always use npm.", key="pm")
    grown.inject(session="s")
    grown.remove(removed.id)
    grown.add("Always use pnpm.", key="pm")
    text = run(grown, "ls", session="s").text
    assert "Retracted" in text and removed.id in text and replaced.id in text and "use pnpm" in text
    assert "squash" not in text and run(grown, "ls", session="s").text == run(grown, "ls", session="t").text == ""


def test_use_is_a_hit_or_a_read_and_a_preview_records_nothing(grown, cli):
    added = grown.add(OSD)
    assert OSD in cli("recall", "--tool", "bash", "--args", '{"command": "make"}').out
    grown.inject()
    assert (grown.why(added.id).uses, grown.why(added.id).last_recalled) == (0, "")
    run(grown, "make", session="s")
    assert grown.why(added.id).uses == 0 and grown.why(added.id).last_recalled
    grown.search("OSD"), grown.show(added.id), grown.used(added.id)
    assert grown.why(added.id).uses == 3


def test_why_says_why_not(grown, cli, tmp_path):
    added = grown.add(OSD)
    assert "another project" in cli("why", added.id, "--cwd", tmp_path).out
    assert "cmd:make shows" in cli("why", added.id[:5], "--tool", "bash", "--args", '{"command": "make"}').out
    grown.remove(added.id)
    assert "memrepo restore" in cli("why", added.id).out


def test_a_sessions_signals_are_not_kept_as_text(grown):
    run(grown, "deploy secretproject.yaml", "Error: hunter2", "s")
    assert holders(grown.root, "secretproject") == []


def test_the_labelled_steps(tmp_path):
    outcomes = labelled.labelled_outcomes(Workshop(tmp_path, None))
    relevant, others = ([o.is_right for o in outcomes if bool(o.wanted) is wanted] for wanted in (True, False))
    assert sum(relevant) >= 0.9 * len(relevant) and sum(others) >= 0.95 * len(others)
