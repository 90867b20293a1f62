"""Damaged and outsized input gives a clear error or a correct skip. `make stress` runs these at full size."""

import json
import random
import resource
import shutil
import subprocess
from contextlib import suppress

import pytest
import zstandard

from memrepo import MemoryRepo, MemrepoError
from memrepo.learn.model import Reply
from memrepo.learn.replies import Consolidation, Extraction, parse_reply
from memrepo.store.frontmatter import parse_file
from memrepo.store.layout import locate
from tests.host_logs import claude_log, codex_log, event, item, said, used
from tests.logs import shell, user, write_log
from tests.scripted_model import extraction, proposal
from tests.test_host_logs import CALL, OUTPUT, SHELL
from tests.test_import import files, layer
from tests.tools import MEMREPO, STRESS, assert_sound

ROUNDS = 3000 if STRESS else 100
RULE = "Always use tabs in this repo."
ODD = [None, True, -1, 1e308, 10**30, "", "\ud800", "\0", "a" * 5000, "../..", [], [[]], [None], {}, {"type": {}}]


def reshaped(rng, value):
    """With one part, at any depth, replaced by something odd."""
    if not isinstance(value, dict | list) or not value or rng.random() < 0.1:
        return rng.choice(ODD)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value = value.copy()
    value[key] = reshaped(rng, value[key])
    return value


def damaged(rng, content):
    lines = content.splitlines()
    with suppress(ValueError, IndexError):
        if rng.random() < 0.8:
            at = rng.randrange(len(lines))
            lines[at] = json.dumps(reshaped(rng, json.loads(lines[at]))).encode()
            return b"\n".join(lines)
    at = rng.randrange(len(content) + 1)
    noise = rng.choice([b"", b"\n", b"\xff", b"\0", b"---\n", b": ", b"&a *a ", b"```", b'"', b"[", rng.randbytes(3)])
    return content[:at] + noise + content[at + rng.choice([0, 1, 9, 10**6]) :]


def a_log(host, folder):
    if host == "dsh":
        return write_log(
            folder, [user(RULE), shell("make", "error: x", 2), shell("make -j1", "")], cwd=folder, compressed=False
        )
    if host == "claude-code":
        return claude_log(folder / "s.jsonl", folder, said(RULE), used("Bash", {"command": "make"}, "x", True))
    rows = [item("UserMessage", content=[{"text": RULE}]), CALL, OUTPUT, event("exec_command_end", **SHELL)]
    return codex_log(folder / "r.jsonl", folder, *rows, item("FileChange", changes={"a": {}}))


@pytest.mark.parametrize("host", ["dsh", "claude-code", "codex"])
def test_log_readers(repo, tmp_path, host):
    rng, log = random.Random(host), a_log(host, tmp_path / "logs")
    whole, outcomes = log.read_bytes(), set()
    for _ in range(ROUNDS * 3):
        log.write_bytes(damaged(rng, whole))
        outcomes.update(run.outcome for run in repo.extract(log, dry_run=True))
    assert "would commit" in outcomes


def test_the_front_matter_reader(repo):
    rng, added = random.Random(0), repo.add("Run `make`.", key="k", pin=True, keywords=["a"])
    whole, read = (repo.root / added.path).read_bytes(), 0
    for _ in range(ROUNDS * 20):
        with suppress(MemrepoError):
            read += bool(parse_file(added.path, locate(added.path), damaged(rng, damaged(rng, whole))).text)
    assert read


@pytest.mark.parametrize("shape", [Extraction, Consolidation])
def test_the_model_reply_parser(shape):
    rng, read = random.Random(0), 0
    whole = json.dumps(extraction(proposal(RULE), recap=("a", "b")) | {"operations": [{"op": "drop", "id": "p1"}]})
    for _ in range(ROUNDS * 20):
        with suppress(MemrepoError):
            read += bool(parse_reply(Reply(damaged(rng, whole.encode()).decode(errors="replace"), "m"), shape))
    assert read


def a_store(kind, root):
    if kind == "dsh-memory-layer":
        return layer(root / "biomemory.db", (RULE, "user"), ("Port 80.", "project:/srv/api"))
    if kind == "jsonl":
        line = {
            "text": RULE,
            "date": "2026-01-02",
            "session": "s",
            "triggers": ["cmd:make"],
            "pinned": True,
            "position": 1,
        }
        return files(root, {"in.jsonl": json.dumps(line)}) / "in.jsonl"
    main = {
        "processed": {"s": {"status": "done", "at": 5000, "lastSeq": 3}},
        "usage": {"rollout_summaries/a.md": {"count": 1}},
        "lastPhase2At": 5,
    }
    contents = {
        "storages/dsh_memory.json": json.dumps({"tables": {"state": {"main": main}}}),
        "m/MEMORY.md": f"# Task Group: a\napplies_to: cwd=/api\n\n## api (/api)\n\n- {RULE}\n  ```\n  x\n  ```",
        "m/rollout_summaries/a.md": "<!--\n  session: s\n  cwd: /api\n  processed_at: 2026-01-02T03:04:05Z\n--># A",
        "m/raw_memories.md": "<!-- dsh-memory raw: session=s slug=a cwd=/srv/api at=2026-01-02 -->\nkeywords: a\n- B.",
        "m/skills/a/SKILL.md": "---\nname: a\ndescription: b\n---\nC.",
        "m/note.md": "---\nname: a\ntype: user\n---\nC.",
    }
    return files(root, contents) / "m"


@pytest.mark.parametrize("kind", ["jsonl", "dsh-memory", "dsh-memory-layer", "codex", "claude-code"])
def test_importers(tmp_path, project, kind):
    rng, path = random.Random(kind), a_store(kind, tmp_path / "store")
    originals = {file: file.read_bytes() for file in sorted((tmp_path / "store").rglob("*.*"))}
    for round in range(ROUNDS):
        file, repo = rng.choice(list(originals)), MemoryRepo(tmp_path / "memory")
        file.write_bytes(damaged(rng, originals[file]))
        with suppress(MemrepoError):
            options = {"dry_run": round % 5 > 0}
            repo.import_jsonl(path, **options) if kind == "jsonl" else repo.import_store(kind, path, **options)
        file.write_bytes(originals[file])
        if repo.store.exists:
            assert repo.status()["failures"] == []
            assert_sound(repo.root)
            shutil.rmtree(repo.root)


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


_HEADER = b'{"type":"session","version":4,"id":"s","createdAt":1,"cwd":"/x"}\n'
_LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("command", "name", "content", "told"),
    [
        ("run", "a.jsonl", lambda: _HEADER + b'{"a":' * 100_000, "nested"),
        (
            "run",
            "a.jsonl.zst",
            lambda: zstandard.compress(_HEADER) + zstandard.compress(b"x" * 10**7) * 500,
            "longer than",
        ),
        ("import jsonl", "a.jsonl", lambda: b"[" * 900_000, "not valid JSON"),
        ("import jsonl", "a.jsonl", lambda: b"x" * 10**7, "over 1,000,000"),
        ("import codex", "MEMORY.md", lambda: b"x" * 6 * 10**7, "over 50 MB"),
        ("commit", "memories/a.md", lambda: b"x" * 2 * 10**6, "over 1,000,000"),
        ("commit", "memories/a.md", lambda: b"---\na: " + b"[" * 100_000 + b"\n---\nx", "nest"),
        ("commit", "memories/a.md", lambda: f"---\n{_LAUGHS}keywords: *a60\n---\nx".encode(), "must be text"),
        ("status", "config.yaml", lambda: b"a: " + b"[" * 50_000, "not valid YAML"),
    ],
)
def test_input_past_a_limit_is_refused_in_little_time_and_memory(repo, tmp_path, command, name, content, told):
    repo.init()
    path = (repo.root if command in ("commit", "status") else tmp_path / "input") / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content())
    given = [] if path.is_relative_to(repo.root) else [path.parent if "codex" in command else path]
    done = subprocess.run([*MEMREPO, *command.split(), *given], preexec_fn=capped, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), told in done.stderr) == (1, 1, True), done.stderr
