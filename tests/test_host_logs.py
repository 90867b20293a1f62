import json

import pytest

from memrepo.sessions.find import open_log
from tests.host_logs import claude_log, codex_log, event, item, said, used
from tests.tools import SHARED, texts

RULE = "Always use tabs in this repo."


def read(path):
    return [(each.kind, each.command or each.text) for each in open_log(path).events()]


@pytest.mark.parametrize(
    "row",
    [
        said(RULE, isMeta=True),
        said(RULE, isCompactSummary=True),
        said(RULE, isSidechain=True),
        said(RULE, origin={"kind": "task-notification"}),
        said(RULE, forkedFrom={"sessionId": "parent"}),
        said(f"<task-notification>\n<summary>{RULE}</summary>\n</task-notification>"),
        said(f"<local-command-stdout>{RULE}</local-command-stdout>"),
        said(f"<bash-stdout>{RULE}</bash-stdout><bash-stderr></bash-stderr>"),
        said([{"type": "text", "text": f"<system-reminder>{RULE}</system-reminder>"}]),
        said("[Request interrupted by user]"),
        said(f"Implement the following plan:\n\n# Plan\n\n{RULE}"),
        {"type": "attachment", "attachment": {"type": "hook_additional_context", "content": RULE}},
        {"type": "attachment", "attachment": {"type": "queued_command", "commandMode": "task", "prompt": RULE}},
        used("mcp__memrepo__memory_search", {}, RULE),
    ],
)
def test_claude_code_text_that_no_human_typed_is_no_event(tmp_path, row):
    assert read(claude_log(tmp_path / "s.jsonl", tmp_path, said("Hello."), row)) == [("user", "Hello.")]


@pytest.mark.parametrize(
    "row",
    [
        said(RULE, origin={"kind": "human"}),
        said(f"<command-name>/note</command-name>\n<command-args>{RULE}</command-args>"),
        said(f"<ide_opened_file>a.py</ide_opened_file>{RULE}<system-reminder>Be nice.</system-reminder>"),
        {"type": "attachment", "attachment": {"type": "queued_command", "commandMode": "prompt", "prompt": RULE}},
    ],
)
def test_claude_code_text_that_the_human_typed(tmp_path, row):
    assert read(claude_log(tmp_path / "s.jsonl", tmp_path, said("Hello."), row))[1:] == [("user", RULE)]


@pytest.mark.parametrize(("tool", "is_human"), [("Bash", True), ("mcp__docs__fetch", False)])
def test_the_reason_for_refusing_a_call_is_the_humans(tmp_path, tool, is_human):
    refusal = f"The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n{RULE}"
    events = read(claude_log(tmp_path / "s.jsonl", tmp_path, used(tool, {}, refusal, error=True)))
    assert (("user", RULE) in events) == is_human


def test_a_tag_that_the_human_names_is_text(tmp_path):
    text = "<date-picker> is deprecated."
    assert read(claude_log(tmp_path / "s.jsonl", tmp_path, said(text))) == [("user", text)]


def test_a_summarisers_prompt_and_a_subagents_task_are_not_the_humans(tmp_path):
    summary = claude_log(tmp_path / "s.jsonl", tmp_path, said(f"Sum this up.\n\nUser: {RULE}\n\nAgent: Will do."))
    child = claude_log(tmp_path / "agent-1.jsonl", tmp_path, said(RULE, isSidechain=True), session="s")
    assert [read(summary)[0][0], read(child)[0][0]] == ["task", "task"]
    assert open_log(child).id != open_log(summary).id


def test_a_forks_copy_of_its_parent_is_skipped(tmp_path):
    fork = claude_log(tmp_path / "fork.jsonl", tmp_path, said(RULE, sessionId="parent"), said("Go on."))
    assert (open_log(fork).id, read(fork)) == ("fork", [("user", "Go on.")])


def asked(text, turn, stamp=None):
    """`--fork-session` restamps every row that it copies with the fork's session and its first prompt."""
    return said(text, promptId=stamp or turn, turnPromptId=turn)


DONE = {"type": "assistant", "message": {"content": "Done."}}
COPY = [asked(RULE, "old", "p1"), *used("Bash", {"command": "ls"}, "a.py"), DONE]


@pytest.mark.parametrize(
    ("copy", "own"),
    [
        (COPY, [asked("Go on.", "p1")]),
        ([*COPY, asked("Never answered.", "older", "p1")], [asked("Go on.", "p1")]),
        (COPY, [said("<command-args>Go on.</command-args>", promptId="p1"), asked("<a-b>x</a-b>", "p2")]),
        ([said(RULE, promptId="p1"), DONE], [asked("Go on.", "p1")]),  # the parent is from an older release
        ([], [said("Go on.", promptId="p1")]),
        ([], [asked("Go on.", "carried on", "p1"), {"type": "api-request"}]),
    ],
)
def test_a_restamped_copy_is_skipped_and_a_sessions_own_turns_never_are(tmp_path, copy, own):
    log = claude_log(tmp_path / "s.jsonl", tmp_path, copy, own, DONE, asked("More.", "other", "p3"), DONE)
    assert [text for _, text in read(log)] == ["Go on.", "Done.", "More.", "Done."]


def test_a_fork_doesnt_bring_back_what_was_purged(repo, project, tmp_path):
    repo.run(claude_log(tmp_path / "parent.jsonl", project, asked(RULE, "old"), DONE))
    repo.purge(repo.list()[0].id)
    repo.run(claude_log(tmp_path / "fork.jsonl", project, COPY))
    repo.run(claude_log(tmp_path / "fork.jsonl", project, COPY, asked("Always sign commits here.", "p1"), DONE))
    assert texts(repo.list()) == ["Always sign commits here."]


def test_a_fix_is_learned_from_claude_code_but_a_refused_call_is_no_failure(repo, project, tmp_path):
    log = claude_log(
        tmp_path / "s.jsonl",
        project,
        used("Bash", {"command": "make"}, "The user doesn't want to proceed with this tool use. Error", error=True),
        used("Bash", {"command": "make OSD=sdl"}, "built"),
        used("Bash", {"command": "npm ci"}, "Exit code 1\nnpm ERR! ERESOLVE unable to resolve", error=True),
        used("Bash", {"command": "npm ci --legacy-peer-deps"}, "added 9 packages"),
    )
    log.write_bytes(log.read_bytes() + b'{"type": "user", "mess')
    repo.run(log)
    (fix,) = repo.list()
    assert "--legacy-peer-deps" in fix.text
    assert fix.host == "claude-code"


def test_a_merge_conflict_and_a_pasted_review_are_not_lessons(repo, project, tmp_path):
    review = "In src/a.ts around lines 7 to 9, the listener awaits cleanup; always avoid returning a promise."
    log = claude_log(
        tmp_path / "s.jsonl",
        project,
        said(review),
        used("Bash", {"command": "git rebase --continue"}, "error: could not apply 004518d... fix", error=True),
        used("Bash", {"command": "git add . && git rebase --continue"}, "Successfully rebased"),
    )
    repo.run(log)
    assert repo.list() == []


def test_a_hard_wrapped_rule_is_kept_whole(repo, project, tmp_path):
    rule = "From now on, always run the database migrations against a disposable local\ncopy before opening a PR."
    repo.run(claude_log(tmp_path / "s.jsonl", project, said(rule)))
    assert repo.list()[0].text.endswith("local copy before opening a PR.")


SHELL = {"command": ["/bin/zsh", "-lc", "make test"], "aggregated_output": "boom", "exit_code": 2}
CALL = (
    "response_item",
    {"type": "function_call", "name": "exec_command", "call_id": "c", "arguments": json.dumps({"cmd": "make test"})},
)
OUTPUT = (
    "response_item",
    {"type": "function_call_output", "call_id": "c", "output": "Process exited with code 2\nOutput:\nboom"},
)
INJECTED = ("response_item", {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Never."}]})
OLD, NEW = event("user_message", message=RULE), item("UserMessage", content=[{"type": "text", "text": RULE}])


@pytest.mark.parametrize("name", ["rollout.jsonl", "rollout.jsonl.zst"])
@pytest.mark.parametrize(
    "rows",
    [
        [OLD, CALL, event("exec_command_end", call_id="c", **SHELL), OUTPUT],
        [OLD, CALL, OUTPUT, event("exec_command_end", call_id="c", **SHELL)],
        [OLD, CALL, OUTPUT],
        [NEW, item("CommandExecution", id="c", **SHELL), ("compacted", {"replacement_history": [INJECTED[1]]})],
        [OLD, NEW, CALL, item("CommandExecution", id="c", **SHELL), OUTPUT],
    ],
)
def test_every_codex_layout_gives_the_same_events(tmp_path, name, rows):
    log = codex_log(tmp_path / name, tmp_path, INJECTED, *rows)
    assert read(log) == [("user", RULE), ("call", "make test")]
    assert [(each.failed, each.text) for each in open_log(log).events()][1] == (True, "boom")


def test_a_codex_child_starts_after_its_parents_history(tmp_path):
    meta = {"source": {"subagent": {}}, "subagent_history_start_ordinal": 2}
    log = codex_log(tmp_path / "r.jsonl", tmp_path, OLD, event("user_message", message="Find the bug."), **meta)
    assert read(log) == [("task", "Find the bug.")]


def test_a_codex_fork_starts_after_its_copy(tmp_path):
    copy = [("session_meta", {"id": "parent"}), event("task_started", started_at=1_700_000_000), OLD]
    own = [event("task_started", started_at=2**33), event("user_message", message="Go on.")]
    assert read(codex_log(tmp_path / "r.jsonl", tmp_path, *copy, *own, forked_from_id="parent")) == [("user", "Go on.")]


def test_what_is_said_after_a_codex_rewind_is_learned(repo, project, tmp_path):
    name, rewind = "rollout-2027-01-04T14-37-42-thread-1", "01a2e122-872b-7c52-a074-52d83120097b"
    repo.run(codex_log(tmp_path / "logs" / f"{name}.jsonl", project, event("user_message", message="Hello."), OLD))
    later = event("user_message", message="Always sign commits here.")
    codex_log(tmp_path / "logs" / f"{name}_{rewind}.jsonl", project, later, history_base={"thread_id": "thread-1"})
    repo.run(tmp_path / "logs")
    assert texts(repo.list()) == ["Always sign commits here.", RULE]
    assert repo.run(tmp_path / "logs") == []


def test_a_setting_after_the_program_is_a_fix(repo, project, tmp_path):
    failed = used("Bash", {"command": "make"}, "Exit code 2\nerror: SDL_INIT_FAILED", error=True)
    repo.run(claude_log(tmp_path / "s.jsonl", project, failed, used("Bash", {"command": "make OSD=sdl"}, "built")))
    assert "make OSD=sdl" in repo.list()[0].text


def test_a_hosts_logs_are_read_unasked_only_once_it_is_installed(cli, repo, home, project):
    codex_log(home / ".codex" / "archived_sessions" / "rollout.jsonl", project, OLD)
    assert repo.run() == []
    cli("install", "codex")
    repo.run()
    assert texts(repo.list()) == [RULE]


@pytest.mark.skipif(not SHARED.exists(), reason="the public logs are not here")
def test_the_public_logs_are_all_read(repo):
    runs = repo.run(SHARED / "samples" / "transcripts")
    assert len(runs) >= 12
    assert not any(run.error for run in runs)
    assert repo.list(all_projects=True) == []  # nobody in them states a lasting rule
