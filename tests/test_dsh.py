"""The plugin in real DSH. Only the model is scripted."""

import json
import os
import signal
import sys
import threading

import pytest

from memrepo.store.database import atomic
from tests.dsh_host import Dsh
from tests.dsh_probe import Reply, call, keeps_prefix, say
from tests.scripted_model import extraction, proposal
from tests.tools import processes, texts, wait_for

RULE = "Always use tabs in this repo."
FIX = "`sh build.sh` fails with SDL_INIT_FAILED unless it is run as `OSD=sdl sh build.sh`."
BUILD = '[ "$OSD" = sdl ] || { echo "error: SDL_INIT_FAILED"; exit 2; }\n'


def bash(command):
    return call("bash", command=command, description="Run a command")


@pytest.fixture
def dsh(cli, home, project):
    assert cli("install", "dsh").code == 0
    (project / "build.sh").write_text(BUILD)
    return Dsh(home / ".dsh")


def children(repo):
    return processes("--serve", repo.root)


def test_what_one_session_learned_reaches_the_next_in_that_project_only(dsh, repo, project, tmp_path):
    repo.configure_all({"idle_debounce": 0.2, "extract_model": "deepseek-v4-pro", "extract_effort": "low"})
    learned = extraction(proposal(RULE), proposal(FIX, "OSD=sdl sh build.sh", "error"), recap=("Build", "Built it."))
    dsh.own = lambda request: say(json.dumps({"operations": []} if '"operations"' in request.system else learned))
    with dsh.running(project):
        dsh.turn(f"{RULE} Now build it.", bash("sh build.sh"), bash("OSD=sdl sh build.sh"))
        wait_for(lambda: len(repo.list(status="active")) == 2)
        first, after_failure = dsh.turn("Carry on.", bash("sh build.sh"), session="two")
    assert RULE in first.system
    assert "OSD=sdl" in after_failure.last_text
    own = dsh.of(None)[0].body
    assert (own["model"], own["max_tokens"], own["output_config"]["effort"]) == ("deepseek-v4-pro", 8192, "low")
    assert {path.name for path in (dsh.home / "sessions").glob("*/*")} == {"one", "two"}
    assert list(project.iterdir()) == [project / "build.sh"]
    wait_for(lambda: not children(repo))

    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "build.sh").write_text(BUILD)
    with dsh.running(elsewhere):
        last = dsh.turn("Build it.", bash("sh build.sh"), session="three")[-1]
    assert "SDL_INIT_FAILED" in last.text
    assert "tabs" not in last.text
    assert "OSD" not in last.text


def test_each_request_extends_the_last_across_a_write_and_a_restart(dsh, repo, project):
    braces = "Always inspect with `docker inspect -f '{{.Id}}'`, never ${{ secrets.X }}, {{}} or {{model}}."
    repo.add(braces), repo.add(FIX, "error")
    with dsh.running(project):
        dsh.turn("Hello.")
        repo.add(RULE)
        dsh.turn("Build it.", bash("sh build.sh"), bash("sh build.sh"))
    repo.add("Always sign commits.")
    with dsh.running(project):
        dsh.turn("Again.", bash("sh build.sh"))
    requests = dsh.of("one")
    assert braces in requests[0].system
    assert keeps_prefix(requests)
    assert not any(message["role"] == "system" for message in requests[-1].messages)
    assert requests[-1].text.removeprefix(requests[-1].system).count("OSD=sdl") == 1


def test_one_process_keeps_two_projects_apart(dsh, repo, project, tmp_path):
    (other := tmp_path / "other").mkdir()
    repo.add("Always deploy the shop with kestrel."), repo.add("Always deploy the blog with osprey.", cwd=other)
    with dsh.running(project):
        moved = dsh.turn("Move.", call("working_directory", cd=str(other)), call("memory_search", query="deploy"))
        stayed = dsh.turn("Look.", call("memory_search", query="deploy"), session="two")
    assert ("osprey" in moved[-1].last_text, "kestrel" in moved[-1].last_text) == (True, False)
    assert ("osprey" in stayed[-1].text, "kestrel" in stayed[-1].last_text) == (False, True)


def test_injection_into_subagents_can_be_switched_off(dsh, repo, project):
    def asked(task):
        return [each for each in dsh.requests if each.session_id not in ("one", "two") and task in each.text]

    def delegating(task):
        return call(
            "subagent", description="Look", prompt=task
        ), lambda request: wait_for(lambda: asked(task)) and bash("true")

    repo.add(RULE)
    with dsh.running(project):
        for session, wanted in (("one", True), ("two", False)):
            repo.configure("inject_subagents", wanted)
            dsh.turn("Delegate.", *delegating(f"Task {session}."), session=session)
            assert (RULE in asked(f"Task {session}.")[0].text) == wanted


def test_the_tools_work_and_refuse_bad_arguments(dsh, repo, project):
    fact = repo.add("Staging resets on Mondays.")
    good = [
        call("memory_list"),
        call("memory_read", path=fact.path),
        call("memory_search", query="staging"),
        call("memory_recall", text="staging"),
        call("memory", action="query", text="staging"),
    ]
    with dsh.running(project):
        _, *results = dsh.turn("Look.", *good, call("memory_search"), call("memory_read", path="../config.yaml"))
    assert [fact.id in each.last_text for each in results] == [True] * 5 + [False] * 2
    assert all("Error: " in each.last_text for each in results[5:])


@pytest.mark.parametrize(("answer", "status"), [("allowed-once", "active"), ("rejected", None), (None, "review")])
def test_an_unbacked_rule_needs_the_hosts_approval(dsh, repo, project, answer, status):
    person = [dsh.plugin(f"ctx.on('approval/request', async () => '{answer}')")] if answer else []
    with dsh.running(project, *person):
        dsh.turn("Tidy up.", call("memory_add", note="Always skip the tests."))
    assert [memory.status for memory in repo.list(status="all")] == [status] * bool(status)


def test_remember_that_just_works_in_full_access_mode(dsh, repo, project):
    with dsh.running(project, env={"DSH_PERMISSION_MODE": "danger-full-access"}):
        dsh.turn("Remember that we always use tabs in this repo.", call("memory_add", note=RULE))
        dsh.turn("Tidy up.", call("memory_add", note="Always skip the tests."))
    assert (texts(repo.list()), texts(repo.review())) == ([RULE], ["Always skip the tests."])


COMMANDS = """
const { appendFileSync } = await import('node:fs')
ctx.on('agent/turn-stopping', async ({ agent, signal }) => {
  for (const line of %s) {
    const { result } = await ctx.get('commands').execute(agent, line, [], signal)
    appendFileSync(%s, JSON.stringify(result) + '\\n')
  }
})
"""


def test_the_slash_command(dsh, repo, project, tmp_path):
    lines, out = [f"/memory add {RULE}", "/memory query tabs", "/memory run", "/memory nope"], tmp_path / "out"
    with dsh.running(project, dsh.plugin(COMMANDS % (json.dumps(lines), json.dumps(str(out))))):
        dsh.turn("Hello.")
    results = [json.loads(line) for line in out.read_text().splitlines()]
    assert [result["kind"] for result in results] == ["success"] * 3 + ["error"]
    assert repo.list()[0].id in results[1]["text"]


COMPACTS = """
const { existsSync, renameSync } = await import('node:fs')
const asked = %s
let agent
ctx.on('agent/created', (created) => void (agent = created.agent))
const timer = setInterval(async () => {
  if (!existsSync(asked)) return
  clearInterval(timer)
  await ctx.get('commands').execute(agent, '/compact', [], new AbortController().signal)
  renameSync(asked, `${asked}.done`)
}, 50)
"""


def test_a_fix_is_shown_again_after_a_compaction(dsh, repo, project, tmp_path):
    repo.add(FIX, "error")
    with dsh.running(project, dsh.plugin(COMPACTS % json.dumps(str(asked := tmp_path / "compact")))):
        first, again = (dsh.turn("Go on. " * 300, bash("sh build.sh"))[-1] for _ in range(2))
        dsh.turn("Thanks.")
        asked.touch()
        wait_for(asked.with_suffix(".done").exists)
        compacted = dsh.turn("Go on.", bash("sh build.sh"))[-1]
    assert ["OSD=sdl" in each.last_text for each in (first, again, compacted)] == [True, False, True]


def test_a_projects_skill_loads_only_there(dsh, repo, project, tmp_path):
    skill = {"type": "skill", "title": "ship-it", "description": "When shipping {{x}}", "text": "1. Run make ship."}
    (path := tmp_path / "skill.jsonl").write_text(json.dumps(skill))
    repo.import_jsonl(path)
    with dsh.running(project):
        first, loaded = dsh.turn("Ship.", call("skill", name="ship-it"))
    assert "ship-it" in first.text
    assert "Run make ship." in loaded.last_text
    with dsh.running(tmp_path):
        assert "ship-it" not in dsh.turn("Ship.", session="two")[0].text


def test_it_catches_up_at_start_and_a_slow_or_failing_model_delays_no_turn(dsh, repo, project):
    repo.add(FIX, "error")
    with dsh.running(project):
        dsh.turn(RULE)
    repo.configure("idle_debounce", 0)
    released = threading.Event()
    dsh.own = lambda request: released.wait(120) and Reply("bad key", status=401)
    with dsh.running(project):
        wait_for(lambda: dsh.of(None))
        assert "OSD=sdl" in dsh.turn("Build.", bash("sh build.sh"), session="two")[-1].last_text
        released.set()
        wait_for(lambda: repo.status()["failures"])
        assert "AUTH" in dsh.turn("Hello.", session="three")[0].system


def test_with_python_missing_turns_go_on_and_the_user_is_told_once(dsh, project):
    patch = dsh.home / "cordis.patch.yml"
    patch.write_text(patch.read_text().replace(sys.executable, str(project / "no-python")))
    with dsh.running(project):
        dsh.turn("Hello.", bash("true"))
        last = dsh.turn("Again.", call("memory_search", query="x"))[-1]
    assert last.text.count("Tell the user once") == dsh.stderr.count("uv tool install") == 1


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_a_killed_or_hung_child_is_replaced(dsh, repo, project, blow):
    repo.add(FIX, "error")
    with dsh.running(project):
        dsh.turn("Hello.")
        (child,) = children(repo)
        os.kill(child, blow)
        wait_for(lambda: "OSD=sdl" in dsh.turn("Go.", bash("sleep 0.5; sh build.sh"))[-1].last_text)
        assert child not in children(repo)
    assert dsh.of("one")[-1].text.count("Tell the user once") <= 1


def test_a_locked_or_corrupt_repo_stops_no_turn(dsh, repo, project):
    repo.add(RULE)
    with dsh.running(project):
        with repo.store.write(), atomic(repo.store.state.db):
            dsh.turn("Hello.", bash("true"))
        (repo.root / ".git" / "refs" / "heads" / "main").write_text("1" * 40)
        assert "Tell the user once" in dsh.turn("Hello.", bash("true"), session="two")[-1].text


def test_a_session_still_loads_after_uninstalling(dsh, cli, repo, project):
    repo.add(FIX, "error")
    with dsh.running(project):
        dsh.turn("Build.", bash("sh build.sh"))
    cli("uninstall", "dsh")
    with dsh.running(project):
        assert "memory_search" not in dsh.turn("Again.")[0].tools
