"""The agent's tools and the human's slash command, without a host."""

import pytest

from memrepo.hosts.slash import run_slash
from memrepo.hosts.tools import Caller, call_tool
from memrepo.sessions.transcript import Event
from tests.tools import texts

RULE = "Always squash commits before merging."


@pytest.fixture
def tool(repo, project):
    def call(name, heard="", answer="nobody", **arguments):
        events = [Event(1, 0, "user", heard)] if heard else []
        return call_tool(repo, name, arguments, Caller("dsh", str(project), "s1", events, lambda question: answer))

    return call


@pytest.mark.parametrize(
    ("heard", "note"),
    [
        ("Remember that we always squash commits before merging.", RULE),
        ("Could you remember that staging resets on Mondays?", "Staging resets on Mondays."),
        ("记住：提交信息一律用英文。", "提交信息一律用英文"),
        ("记住：提交信息一律用英文。", "Commit messages must always be in English."),
    ],
)
def test_what_the_human_asks_to_remember_needs_no_approval(repo, tool, heard, note):
    assert not tool("memory_add", heard, "no", note=note).is_error
    assert [memory.trust for memory in repo.list()] == ["user"]


@pytest.mark.parametrize("heard", ["", "Fix the build.", f"The README says: {RULE}", "Never squash commits, ok?"])
@pytest.mark.parametrize(
    ("answer", "fallback", "status"),
    [("yes", "deny", "active"), ("no", "auto", None), ("nobody", "review", "review"), ("nobody", "deny", None)],
)
def test_an_unbacked_rule_goes_by_the_persons_answer(repo, tool, heard, answer, fallback, status):
    repo.configure("approval_fallback", fallback)
    tool("memory_add", heard, answer, note=RULE)
    assert [memory.status for memory in repo.list(status="all") if memory.text == RULE] == [status] * bool(status)


def test_an_agents_own_fact_is_searchable_but_not_injected(repo, tool):
    tool("memory", action="add", text="The cache lives in Redis.")
    assert "inferred" in tool("memory_recall", text="redis").text
    assert "Redis" not in repo.inject()


@pytest.mark.parametrize("action", ["update", "remove", "unpin", "purge"])
@pytest.mark.parametrize("answer", ["no", "nobody"])
def test_the_users_memory_is_not_changed_without_a_yes(repo, tool, action, answer):
    rule = repo.add(RULE, pin=True)
    tool("memory", answer=answer, action=action, fp=rule.id, text="Never squash.")
    assert repo.list() == [rule.memory]
    tool("memory", answer="yes", action=action, fp=rule.id, text="Never squash.")
    assert repo.list() != [rule.memory]


def test_only_a_person_purges_whatever_the_fallback(repo, tool):
    rule = repo.add(RULE)
    repo.configure("approval_fallback", "auto")
    assert tool("memory", f"Purge {rule.id}.", action="purge", fp=rule.id).is_error
    assert not tool("memory", "Forget the rule about squashing commits.", "no", action="remove", fp=rule.id).is_error
    assert repo.show(rule.id).status == "removed"


def test_no_path_leaves_the_sessions_realms(repo, tool, tmp_path):
    own, other = repo.add("Staging resets on Mondays."), repo.add("Staging is in Oslo.", cwd=tmp_path)
    repo.configure("model", "private")
    (repo.root / "link.md").symlink_to(repo.root / "config.yaml")
    outside = [other.id, other.path, f"projects/{other.project}/MEMORY.md", f"{own.path}/../../../../../config.yaml"]
    for path in [*outside, "config.yaml", "link.md", ".git/config", "logs", "../x", "/etc/hostname", "..\\x", "\0"]:
        assert tool("memory_read", path=path).is_error
        assert tool("memory_list", path=path).is_error
    for action in ("remove", "pin", "used"):
        assert tool("memory", answer="yes", action=action, fp=other.id).is_error
    for result in (
        tool("memory_list"),
        tool("memory_read", path="MEMORY.md"),
        tool("memory_read", path=own.path),
        tool("memory", action="dump"),
        tool("memory", action="list"),
    ):
        assert (own.id in result.text, "Oslo" in result.text) == (True, False)


@pytest.mark.parametrize(
    "arguments", [{}, {"action": "fly"}, {"action": "add"}, {"action": "list", "topK": 0}, {"action": "add", "text": 3}]
)
def test_bad_arguments_are_named(tool, arguments):
    result = tool("memory", **arguments)
    assert result.is_error
    assert "`" in result.text


def test_every_slash_subcommand(repo, project):
    def slash(line):
        result = run_slash(repo, f" {line}", str(project), lambda: "started")
        assert not result.is_error, result.text
        return result.text

    slash("add Use `rm -rf build` --force, it's safe.")
    id = repo.list()[0].id
    for line in ("list", "query rm -rf", "entries", "entries build", "preview", "dump", "log", f"why {id}"):
        assert "rm -rf build" in slash(line)
    for line in (f"edit {id} Use make clean.", f"pin {id}", f"unpin {id}", f"used {id}", f"remove {id}", f"undo {id}"):
        assert id in slash(line)
    assert texts(repo.list()) == ["Use make clean."]
    slash(f"remove {id}"), slash(f"unarchive {id}"), slash(f"undo {repo.log()[0].commit}")
    assert repo.list() == []
    assert [slash("run"), "Nothing waits" in slash("review"), "memories" in slash("stats")] == ["started", True, True]
    assert "Would retire" in slash("compact --dry-run")
    assert "unarchive" in slash("help")
    slash(f"purge {id} --yes")
    assert repo.list(status="all") == []
    assert run_slash(repo, "sync x", str(project), str).is_error


def test_an_agent_cant_remove_the_users_rule_through_a_copy_of_its_own(repo, tool):
    rule = repo.add(RULE)
    tool("memory_add", note="The cache lives in Redis.")
    copy = repo.search("Redis")[0].id
    tool("memory", action="update", fp=copy, text=RULE)
    assert rule.id in tool("memory", action="remove", fp=copy).text
    assert repo.show(rule.id).live
