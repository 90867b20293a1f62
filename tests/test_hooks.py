import json
import os
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from memrepo.store.database import atomic, is_held
from tests.host_logs import claude_log, codex_log, said
from tests.scripted_model import NOTHING
from tests.tools import MEMREPO, STRESS, processes, texts, wait_for

RULE, FIX = "Always answer briefly.", "`make` fails with SDL_INIT_FAILED unless it is run as `make OSD=sdl`."
FAILURE = {"tool_name": "Bash", "tool_input": {"command": "make"}, "error": "Exit code 2\nSDL_INIT_FAILED"}


@pytest.fixture
def hook(repo, project):
    def send(name, host="claude-code", **fields):
        event = {"hook_event_name": name, "session_id": "s1", "cwd": str(project), **fields}
        done = subprocess.run([*MEMREPO, "hook", host], input=json.dumps(event).encode(), capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        reply = json.loads(done.stdout or "{}")
        assert set(reply.get("hookSpecificOutput", {})) <= {"hookEventName", "additionalContext"}
        assert set(reply) <= {"hookSpecificOutput", "systemMessage"}
        return reply.get("hookSpecificOutput", {}).get("additionalContext") or reply.get("systemMessage", "")

    yield send
    wait_for(lambda: not workers(repo))


def workers(repo):
    return processes("--work", repo.root)


def start(hook, **fields):
    """On a busy machine a hook may give up, as it should."""
    return wait_for(lambda: hook("SessionStart", **fields))


def test_a_rule_is_shown_beside_its_failure_once_and_again_after_compaction(repo, hook):
    repo.add(RULE), repo.add(FIX, "error")
    assert RULE in start(hook, source="startup")
    assert "OSD=sdl" in hook("PostToolUseFailure", **FAILURE)
    assert hook("PostToolUseFailure", **FAILURE) == hook("SessionStart", source="resume") == ""
    assert "OSD=sdl" in hook("PostToolUseFailure", **FAILURE, session_id="parallel")
    assert RULE in start(hook, source="compact")
    assert "OSD=sdl" in hook(
        "PostToolUse", "codex", tool_name="Bash", tool_input={"command": "make"}, tool_response="x"
    )


def test_a_running_session_gets_a_retraction(repo, hook):
    rule = repo.add(RULE)
    start(hook)
    repo.remove(rule.id)
    assert rule.id in hook("UserPromptSubmit", prompt="Go on.")


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_a_fork_holds_what_its_parent_was_given(repo, hook, project, tmp_path, host):
    rule, other = repo.add(RULE), repo.add("Always sign commits.")
    start(hook, host=host)
    repo.remove(rule.id)
    start(hook, host=host, session_id="bystander")
    answered, log = time.time() - 600, tmp_path / "fork.jsonl"
    for name, moment in (("s1", answered), ("bystander", answered + 300)):
        reply = {"type": "assistant", "timestamp": datetime.fromtimestamp(moment, UTC).isoformat()}
        claude_log(tmp_path / f"{name}.jsonl", project, said("Hello."), reply, said("/exit"))
    if host == "codex":  # Claude Code writes a fork's log only later
        codex_log(log, project, id="fork", forked_from_id="s1")
    fork = {"host": host, "session_id": "fork", "transcript_path": str(log)}
    assert hook("SessionStart", **fork, source="fork", seconds_since_last_response=time.time() - answered) == ""
    assert f"earlier as: {rule.id}" in hook("UserPromptSubmit", **fork, prompt="Go on.")
    repo.remove(other.id)
    assert f"earlier as: {other.id}" in hook("UserPromptSubmit", **fork, prompt="Go on.")


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_a_fork_of_an_unknown_session_gets_the_summary(repo, hook, tmp_path, host):
    repo.add(RULE)
    fork = {"source": "fork", "transcript_path": str(tmp_path / "fork.jsonl"), "seconds_since_last_response": 5}
    assert RULE in start(hook, host=host, **fork)


def test_subagents_can_be_left_out(repo, hook):
    repo.add(FIX, "error")
    assert "OSD=sdl" in hook("PostToolUseFailure", **FAILURE, agent_id="a")
    repo.configure("inject_subagents", False)
    assert hook("PostToolUseFailure", **FAILURE, agent_id="b") == ""


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_the_summary_fits_the_hosts_cap(repo, hook, tmp_path, host):
    lines = [{"text": f"第{n}条：提交之前总是先运行完整的检查 😀", "type": "preference"} for n in range(2000)]
    (path := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    repo.import_jsonl(path)
    repo.add(RULE, pin=True)
    repo.configure("max_summary_chars", 50_000)
    summary = start(hook, host=host)
    assert RULE in summary
    assert summary.endswith("</memrepo-memory>")
    assert len(summary.encode() if host == "codex" else summary) <= 10_000


@pytest.mark.parametrize("arguments", [[], ["--bogus"], ["nobody"], ["codex", "--root"], ["claude-code", "-x", "1"]])
@pytest.mark.parametrize(
    "sent", [b"", b"[]", b"\xff{", b'{"hook_event_name": "PostToolUse", "tool_input": 3, "cwd": 1}']
)
def test_a_hook_exits_0_with_its_input_left_open(repo, arguments, sent):
    with subprocess.Popen([*MEMREPO, "hook", *arguments], stdin=-1, stdout=-1, bufsize=0) as process:
        process.stdin.write(sent)
        assert (process.wait(30), process.stdout.read()) == (0, b"")
    assert not repo.root.exists()


def test_a_held_lock_only_delays_the_summary_to_the_next_prompt(repo, hook):
    repo.add(RULE)
    with repo.store.write(), atomic(repo.store.state.db):
        assert hook("SessionStart") == hook("PostToolUseFailure", **FAILURE) == hook("Stop") == ""
    assert RULE in wait_for(lambda: hook("UserPromptSubmit", prompt="Go on."))


def test_a_broken_setup_is_told_to_the_user(repo, hook):
    repo.add(RULE)
    (repo.root / "config.yaml").write_text("recall_max: many\n")
    assert "recall_max" in start(hook)


def test_the_installed_command_works_under_an_awkward_home(tmp_path, project):
    (home := tmp_path / "Zoë O'Neil 张").mkdir()
    variables = {**os.environ, "HOME": str(home), "USERPROFILE": str(home), "PYTHONIOENCODING": "cp936", "LC_ALL": "C"}
    for arguments in (["install", "claude-code"], ["add", "总是用中文回答。"], ["inject"]):
        subprocess.run([*MEMREPO, *arguments, "--root", home / "记 忆"], env=variables, check=True, capture_output=True)
    command = json.loads((home / ".claude" / "settings.json").read_bytes())["hooks"]["SessionStart"][0]["hooks"][0]
    event = json.dumps(
        {"hook_event_name": "SessionStart", "session_id": "会话", "cwd": str(project)}, ensure_ascii=False
    )
    (project / "json.py").write_text("raise SystemExit(2)")
    line = [command["command"], *command["args"]] if "args" in command else command["command"]
    done = subprocess.run(line, shell="args" not in command, env=variables, input=event.encode(), capture_output=True)
    assert "总是用中文回答。" in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]
    wait_for(lambda: not processes("--work", home / "记 忆"))


def test_what_is_said_in_one_session_is_known_in_the_next(repo, hook, project, tmp_path):
    hook("Stop", transcript_path=str(claude_log(tmp_path / "s1.jsonl", project, said("Always use tabs in this repo."))))
    wait_for(repo.list)
    assert "Always use tabs" in start(hook, host="codex", session_id="s2")
    assert list(project.iterdir()) == []


def test_a_session_with_no_end_hook_is_picked_up_later(repo, hook, project, home):
    repo.init()
    claude_log(home / ".claude" / "projects" / "x" / "old.jsonl", project, said("Always use tabs in this repo."))
    hook("SessionStart")
    assert texts(wait_for(repo.list)) == ["Always use tabs in this repo."]


def test_one_worker_serves_many_hooks_and_another_takes_over_after_a_kill(repo, hook, model, project, home):
    repo.init()
    folder, released = home / ".claude" / "projects" / "x", threading.Event()
    logs = [claude_log(folder / f"s{n}.jsonl", project, said(f"Always use port {n} here.")) for n in range(3)]
    model.extract = lambda request: released.wait(60) and NOTHING
    wait_for(lambda: hook("SessionEnd", transcript_path=str(logs[0])) or model.requests)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda log: hook("Stop", transcript_path=str(log)), logs * (67 if STRESS else 5)))
    (worker,) = workers(repo)
    os.kill(worker, signal.SIGKILL)
    wait_for(lambda: not is_held(repo.store.local / "worker.lock"))
    released.set()
    for log in logs:
        hook("SessionEnd", transcript_path=str(log))
    wait_for(lambda: not workers(repo) and repo.status()["backlog"]["sessions"] == 0)
    assert len(model.requests) == 4
