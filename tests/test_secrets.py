"""No planted secret reaches a model request, a file, a log, the index or a git object."""

import json

import pytest

from tests.host_logs import claude_log, said, used
from tests.logs import assistant, shell, user
from tests.made_up_secrets import SECRETS
from tests.scripted_model import extraction, proposal
from tests.test_import import files, layer
from tests.tools import holders

SENTENCES = [sentence for sentence, _ in SECRETS.values()]
RULE = "Always use tabs in this repo."


def leaked(repo, *more):
    sent = json.dumps(more, ensure_ascii=False)
    return [kind for kind, (_, secret) in SECRETS.items() if secret in sent or holders(repo.root, secret)]


def test_in_prompts_tool_output_and_model_replies(repo, model, log):
    steps = [step for text in SENTENCES for step in (user(text), shell("make", text, 1), assistant(text))]
    proposals = [proposal(text, RULE, "fact", keywords=[text]) for text in SENTENCES]
    model.extract = extraction(proposal(RULE), *proposals, recap=("Keys", "\n\n".join(SENTENCES)))
    model.consolidate = {"operations": [], "note": SENTENCES}
    assert all(run.commit for run in repo.run(log(user(RULE), *steps)))
    assert leaked(repo, model.requests) == []


def test_in_what_the_rules_read_and_a_running_session_shows(repo, project, tmp_path):
    rows = [
        [said(f"Remember this:\n{text}"), said(f"Remember: {text}"), *used("Bash", {"command": text}, text)]
        for text in SENTENCES
    ]
    assert repo.run(claude_log(tmp_path / "s.jsonl", project, *rows))[0].commit
    for text in SENTENCES:
        repo.recall(text, tool="bash", args={"command": text}, output=text, failed=True, session="s")
        repo.add(text)
    assert leaked(repo) == []


@pytest.mark.parametrize("kind", ["jsonl", "dsh-memory", "dsh-memory-layer", "claude-code"])
def test_in_imports(cli, repo, tmp_path, kind):
    whole = "\n\n".join(SENTENCES)
    names = ("MEMORY.md", "memory_summary.md", "rollout_summaries/a.md", "skills/a/SKILL.md", "skills/a/scripts/b.sh")
    source = files(tmp_path / "store", dict.fromkeys(names, whole))
    if kind == "jsonl":
        source = files(source, {"a": "\n".join(json.dumps({"text": text, "quote": text}) for text in SENTENCES)}) / "a"
    elif kind == "dsh-memory-layer":
        source = layer(source / "a.db", *((text, "user") for text in SENTENCES))
    assert cli("import", kind, source, "--json").json["imported"]
    assert leaked(repo) == []
