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


def kept(*turns):
    """A turn is the human's message, or the kind and the text of another event."""
    events = [Event(n, 0, *(("user", turn) if isinstance(turn, str) else turn)) for n, turn in enumerate(turns, 1)]
    return " | ".join(found.text for found in propose(events))


@pytest.mark.parametrize(
    "message",
    [
        "Always use uv. Actually no, scratch that, keep using pip.",
        "always use uv actually no keep using pip",
        "Always use uv, no wait, pip.",
        "Always use uv. Actually, keep using pip.",
        "以后都用 uv，啊不，用 pip",
        "Always use uv... never mind.",
        "Always use uv, thanks. Hmm, I take that back.",
        "Always use uv (actually, forget it).",
        "Always use uv. It's faster. On second thought, pip is fine.",
        "Always use uv. Sorry, I meant pip.",
        "Remember: we use uv.\n\nOh, ignore that.",
        "Always use uv. Scratch that, never use it.",
        "Always use `uv`. Fix the login bug. And forget what I said about `uv`.",
        "Always use uv. Always squash commits. Actually, scratch all of that.",
        "Always use uv. 算了。",
        "以后都用 uv。算了，还是用 pip 吧。",
        "以后都用 uv，不对，用 pip",
        "以后都用 uv 不对不对 还是 pip",
        "记住：我们用 uv。当我没说。",
        "以后都用 uv。哦，我说错了。",
        "以后都用 uv。刚才那句不算。",
        "以后都用 uv。帮我修一下登录。刚才说的 uv 那条作废。",
        "以后都用 uv。提交信息一律用英文。以上都不算。",
    ],
)
def test_a_statement_that_is_taken_back_is_not_kept(message):
    assert "uv" not in kept(message)


@pytest.mark.parametrize(
    ("message", "texts"),
    [
        ("Always use uv. No wait, always use pip.", "always use pip."),
        ("以后都用 uv，算了，以后都用 pip。", "以后都用 pip。"),
        ("Always squash commits. Always use uv. Actually no, scratch that.", "Always squash commits."),
        ("Always use uv. Always squash commits. Forget what I said about uv.", "Always squash commits."),
    ],
)
def test_what_was_not_taken_back_stays(message, texts):
    assert kept(message) == texts


@pytest.mark.parametrize(
    "message",
    [
        "Always use uv. Never mind the failing test.",
        "Always use uv. Fix the login bug. Actually no, scratch that.",
        "Always use uv. There is actually no reason for pip.",
        "Always use uv. Forget that pip exists.",
        "Always use uv. No wait, also pin the versions.",
        "Always use uv, and if it only warns, ignore that.",
        "Always use uv, if it only warns, ignore that.",
        "Always use uv. Forget what I said about the logo.",
        "Always use uv.\n```\nscratch that\n```",
        "Always use uv.\n```\nerror: no such file\n```\nNever mind, found it.",
        "Never mind. Always use uv.",
        "From now on use uv, I changed my mind.",
        "以后都用 uv，就是之前说的 uv",
        "以后都用 uv。我算了一下，能快十倍。",
        "以后都用 uv。算了一下能快十倍。",
        "以后都用 uv，不对的地方告诉我。",
        "以后都用 uv。帮我改一下首页。算了，我自己改。",
        "以后都用 uv，不对 pip 做兼容。",
        "不对，以后都用 uv。",
    ],
)
def test_the_same_words_about_something_else_take_nothing_back(message):
    assert "uv" in kept(message)


NOTED, OFFER, CALL = ("assistant", "Noted."), ("assistant", "Shall I convert the lockfile?"), ("call", "ok")


@pytest.mark.parametrize(
    ("turns", "stays"),
    [
        (["Always use uv.", OFFER, CALL, "Actually no, scratch that."], False),
        (["OK, remember: we use uv. Thanks!", NOTED, "Never mind, pip is fine."], False),
        (["Always use uv.", "No wait, pip."], False),
        (["Always use uv. Fix the login bug.", CALL, "Forget what I said about uv."], False),
        (["以后都用 uv。", NOTED, "算了，还是用 pip。"], False),
        (["以后都用 uv。", CALL, "当我没说"], False),
        (["Always use uv.", OFFER, "Never mind, I'll do it."], True),
        (["Always use uv.", CALL, "Forget it, I'll install it myself."], True),
        (["Always use uv. Fix the login bug.", CALL, "Scratch that, do the backend first."], True),
        (["Always use uv.", NOTED, "Fix the login bug. Actually, scratch that."], True),
        (["Always use uv.", NOTED, "Fix the login bug.", NOTED, "Scratch that."], True),
        (["Always use uv.", NOTED, "Forget what I said about the logo."], True),
        (["以后都用 uv。", CALL, "撤回"], True),
        (["以后都用 uv。", NOTED, "你说错了。"], True),
        (["以后都用 uv。", ("assistant", "好的，它装在 /opt。"), "不对，在 /usr/bin。"], True),
    ],
)
def test_the_next_message_takes_a_statement_back_only_if_it_can_mean_nothing_else(turns, stays):
    assert ("uv" in kept(*turns)) == stays
