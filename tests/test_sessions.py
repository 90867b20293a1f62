import json
from pathlib import Path

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from memrepo.errors import InputError, LogError
from memrepo.sessions import lines
from memrepo.sessions.find import default_log_folders, find_logs, open_log
from tests import dsh_probe
from tests.logs import STARTED, assistant, row, shell, tool, user, write_log
from tests.record_demo import DEMO, SESSIONS, SHOWN_FOLDER

SAMPLES = Path(__file__).parents[2] / "shared" / "samples" / "dsh-sessions"
STORY = [
    user("测试为什么失败？"),
    shell("pytest", "1 failed", 1),
    tool("edit", {"file_path": "app.py"}, "Updated."),
    shell("pytest", "1 passed"),
    assistant("Fixed."),
]
FORKED_HERE = row("session/end-seed", {"inherited": True})


@pytest.fixture
def log(tmp_path):
    return lambda steps, **options: write_log(tmp_path, steps, cwd="/code/博客", **options)


def events(path):
    return list(open_log(path).events())


def texts(path):
    return [event.text for event in events(path)]


def test_a_session_with_real_dsh_reads_back(tmp_path, home):
    def bash(command, **more):
        return dsh_probe.call("bash", command=command, description="Run", **more)

    script = [
        bash("echo missing >&2; exit 3"),
        dsh_probe.call("write", file_path="笔记.txt", content="hi\n"),
        bash("cat 笔记.txt"),
        dsh_probe.call("edit", file_path="absent.txt", old_string="a", new_string="b"),
        bash("sleep 60", run_in_background=True),
        dsh_probe.say("Done."),
    ]
    run = dsh_probe.run_turns(["写个笔记"], script, home=home / ".dsh", cwd=tmp_path / "my 项目")

    (path,) = find_logs(default_log_folders(["dsh"]))
    assert open_log(path)[:3] == ("dsh", run.session_id, str(tmp_path / "my 项目"))
    assert [(e.kind, e.tool, e.command, e.edited, e.failed) for e in events(path)] == [
        ("user", "", "", (), False),
        ("call", "bash", "echo missing >&2; exit 3", (), True),
        ("call", "write", "", ("笔记.txt",), False),
        ("call", "bash", "cat 笔记.txt", (), False),
        ("call", "edit", "", (), True),
        ("call", "bash", "", (), False),
        ("assistant", "", "", (), False),
    ]
    assert texts(path)[0] == "写个笔记"


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="no samples beside the checkout")
def test_logs_of_every_format_read():
    found = {path.parent.name: events(path) for path in find_logs([SAMPLES])}
    assert len(found) == 11
    for name in ("session-01-failing-tests", "session-08-format-v3", "session-09-format-v0"):
        assert any(event.failed and event.command for event in found[name])
    assert [event.kind for event in found["48706b2f-9f1f-48d0-a2f3-0a628eca6ad2"]] == ["task", "assistant"]
    assert sum(event.kind == "user" for event in found["session-07-compacted"]) == 3


def test_the_demo_holds_its_story_and_nothing_of_the_machine_that_recorded_it():
    for path, turns in zip(find_logs([DEMO]), SESSIONS.values(), strict=True):
        assert open_log(path).cwd == SHOWN_FOLDER
        assert [event.text for event in events(path) if event.kind == "user"] == [turn[0] for turn in turns]
        assert b"/tmp" not in path.read_bytes()
    failed = [event.command for path in find_logs([DEMO]) for event in events(path) if event.failed]
    assert failed == ["python3 scripts/build_stations.py"]


def test_events_are_numbered_and_timed(log):
    assert [(event.position, event.time - STARTED) for event in events(log(STORY))] == [(n, n) for n in range(1, 6)]


@pytest.mark.parametrize("compressed", [True, False])
def test_a_log_cut_at_any_byte_gives_the_first_events_unchanged(log, compressed):
    header = log([], compressed=compressed).stat().st_size
    path = log(STORY, compressed=compressed)
    whole, data, counts = events(path), path.read_bytes(), set()
    for size in range(header, len(data), 7):
        path.write_bytes(data[:size])
        some = events(path)
        assert some == whole[: len(some)]
        counts.add(len(some))
    assert counts >= set(range(5))


def test_a_log_saved_on_windows_with_a_damaged_line_reads_the_same(log):
    path = log(STORY, compressed=False)
    clean, rows = events(path), path.read_bytes().splitlines()
    rows[2:2] = [b'{"type":"user/message","da\xff\x00', b"[1]", b""]
    path.write_bytes(b"\xef\xbb\xbf\r\n" + b"\r\n".join(rows))
    assert events(path) == clean


def test_only_the_human_is_the_user(log):
    injected = [user("x", kind) for kind in ("plugin:memrepo", "runtime-context", "compact-checkpoint")]
    queued = row("agent/inbox/spliced", {"inserted": [{"content": [{"type": "text", "text": "hi"}]}]})
    assert texts(log([queued, user("hi"), *injected])) == ["hi"]
    assert [event.kind for event in events(log([user("Find it."), assistant("Here.")], subagent=True))] == [
        "task",
        "assistant",
    ]


def test_a_fork_leaves_out_what_it_copied_and_a_resume_leaves_out_nothing(log):
    resumed = row("session/end-seed", {})
    steps = [
        user("grandparent"),
        FORKED_HERE,
        user("parent"),
        FORKED_HERE,
        user("own"),
        resumed,
        user("later"),
    ]
    assert texts(log(steps, isSeeded=True)) == ["own", "later"]
    assert texts(log(steps[:1], isSeeded=True)) == []
    assert texts(log([user("parent"), user("own")], version=0, seedLength=1)) == ["own"]


def test_a_result_that_compaction_shortened_is_not_read_again(log):
    path = log([user("hi")], compressed=False)
    again = json.loads(path.read_bytes().splitlines()[1]) | {"surfaceOp": {"op": "replace"}}
    path.write_bytes(path.read_bytes() + json.dumps(again).encode())
    assert texts(path) == ["hi"]


@pytest.mark.parametrize("name", ["bash", "pwsh"])
@pytest.mark.parametrize(
    ("output", "failed"),
    [
        ("[exit code: -1073741819]", True),
        ("slow\n[timed out after 100ms]\n[killed by signal: SIGTERM]", True),
        ("slow\n[timed out after 100ms]", True),
        ("no\n[Command finished with exit code 2]", True),
        ("[shell exited: code 1]\nThe persistent bash shell was reset; the next call starts afresh.", True),
        ("yes\n[Command finished with exit code 0]", False),
        ("old.log:\n[exit code: 1]\nend of file\n", False),
    ],
)
def test_a_command_fails_by_the_verdict_at_its_end(log, name, output, failed):
    (event,) = events(log([tool(name, {"command": "make"}, output)]))
    assert (event.command, event.failed) == ("make", failed)


def dispatched(name, arguments, text, **more):
    return row(
        "tool/ptc-dispatch",
        {"name": name, "arguments": arguments, "content": [{"type": "text", "text": text}], **more},
    )


def test_a_call_from_inside_a_script_is_an_event(log):
    (event,) = events(log([dispatched("bash", {"command": "make"}, "[exit code: 2]")]))
    assert (event.command, event.failed) == ("make", True)


def test_what_memrepo_itself_returned_is_no_event(log):
    def script(n):
        *call, result = tool("run_code", {}, "remembered")(n)
        return [*call, *dispatched("memory_search", {}, "remembered", rootCallId=f"call_{n}")(n), result]

    own = [tool(name, {}, "remembered") for name in ("memory", "memory_read", "mcp__memrepo__search")]
    assert texts(log([*own, script, tool("memory_profile", {}, "12 MB")])) == ["12 MB"]


def test_half_a_character_can_still_be_saved(log):
    assert texts(log([user("cut \ud83d")])) == ["cut ?"]


KEYS = st.sampled_from(["type", "content", "text", "source", "kind", "message", "name", "arguments", "callId"])
WORDS = st.sampled_from(["user", "text", "tool-result", "bash", "edit", ""])
JUNK = st.recursive(
    st.none() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner),
    max_leaves=6,
)
KINDS = st.sampled_from(["user/message", "assistant/message", "tool/call", "tool/result", "tool/ptc-dispatch"])


@given(st.lists(st.builds(row, KINDS, JUNK), max_size=3))
def test_rows_of_an_odd_shape_do_not_hide_the_rest(tmp_path, junk):
    assert texts(write_log(tmp_path, [*junk, user("last")], cwd="/code"))[-1] == "last"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no line of JSON"),
        (b'{"name": "app"}', "doesn't start as"),
        (b'{"type": "session", "version": 5}', "format 5.*Upgrade memrepo"),
        (b'{"type": "session", "version": 4}', "no session id"),
        (zstandard.compress(b"\n") + b"not a frame", "is damaged"),
        pytest.param(b"[" * 100_000, "line 1 is nested more than 200 deep", id="very deep"),
        pytest.param(b'{"a":' * 201 + b"1" + b"}" * 201, "nested more than 200 deep", id="deep"),
    ],
)
def test_what_is_no_readable_log_is_refused(tmp_path, content, message):
    (tmp_path / "session.jsonl").write_bytes(content)
    with pytest.raises(LogError, match=message):
        open_log(tmp_path / "session.jsonl")


def test_a_line_past_the_limit_is_refused(log):
    path = log([])
    path.write_bytes(path.read_bytes() + zstandard.compress(b" " * (lines.MAX_LINE_BYTES + 1)))
    with pytest.raises(LogError, match="line 2 is longer than 64 MB"):
        events(path)


def test_a_folder_gives_each_session_s_newest_log_once(log, tmp_path):
    first, second = log(STORY), log(STORY, session="s2", compressed=False)
    for name in ("session.jsonl.zstd", "session.v3.jsonl.zstd", "session.lock", "NOTICE.txt", "._a.jsonl"):
        first.with_name(name).touch()
    assert find_logs([tmp_path, first]) == [first, second]
    with pytest.raises(InputError, match="doesn't exist"):
        find_logs([tmp_path / "absent"])


def test_the_default_folder_follows_dsh_home(tmp_path, monkeypatch):
    monkeypatch.setenv("DSH_HOME", str(tmp_path))
    assert default_log_folders(["dsh"]) == []
    (tmp_path / "sessions").mkdir()
    assert default_log_folders(["dsh"]) == [tmp_path / "sessions"]
