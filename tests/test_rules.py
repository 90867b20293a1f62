import pytest

from bench import rules as labelled
from memrepo.learn.rules import propose
from memrepo.sessions.transcript import Event


def said(message):
    return propose([Event(1, 0, "user", message)])


def fixes(*calls):
    """Each call is a command, or a command with the output that it failed with."""
    events = [
        Event(n, 0, "call", call[1], "bash", command=call[0], failed=True)
        if isinstance(call, tuple)
        else Event(n, 0, "call", "ok", "bash", command=call)
        for n, call in enumerate(calls, 1)
    ]
    return [found.text for found in propose(events)]


def test_the_labelled_messages():
    missed, lasting, junk, passing = labelled.score(labelled.load())
    assert len(missed) <= 0.2 * lasting and len(junk) <= 0.05 * passing


@pytest.mark.parametrize(
    ("message", "text", "realm"),
    [
        ("Fix the login bug. Also, never log request bodies.", "never log request bodies.", "project"),
        ("Always answer briefly.", "Always answer briefly.", "user"),
        ("Could you please stop using em dashes?", "stop using em dashes", "project"),
        ("记住：以后回答都用中文。", "以后回答都用中文。", "user"),
    ],
)
def test_a_statement_is_cut_from_its_message(message, text, realm):
    assert [(found.text, found.realm) for found in said(message)] == [(text, realm)]


def test_a_failure_with_what_made_it_pass():
    missing = ("pytest", "ModuleNotFoundError: No module named 'shop'")
    assert fixes(missing, "ls", "PYTHONPATH=src pytest") == [
        "`pytest` failed with: ModuleNotFoundError: No module named 'shop'\nFix: run `PYTHONPATH=src pytest`."
    ]


@pytest.mark.parametrize(
    "calls",
    [
        [("pytest", "error: DB_URL is not set")],
        [("pytest", "error: DB_URL is not set"), "pytest"],
        [("gti status", "gti: command not found"), "git status"],
        [("git commit -m x", "error: hook failed"), "git commit -m x --no-verify"],
        [("pytest", "AssertionError: 1 != 2"), "pytest tests/test_other.py"],
    ],
)
def test_no_lesson_from_luck_a_typo_or_a_dodge(calls):
    assert fixes(*calls) == []
