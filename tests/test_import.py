import json
import re
import shlex
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.host_logs import claude_log, said
from tests.logs import STARTED, user
from tests.tools import SHARED, assert_sound, git, holders, snapshot, subjects, texts

STORES = SHARED / "samples" / "stores"
with_samples = pytest.mark.skipif(not STORES.exists(), reason="the sample stores are not here")


def files(root, contents):
    for name, text in contents.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root


def layer(path, *rows):
    """With only some of the columns, as an early release had."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TABLE entries (entry_id, text, realm, status)")
        db.executemany(
            "INSERT INTO entries VALUES (?, ?, ?, 'active')", [(f"e{n}", *row) for n, row in enumerate(rows)]
        )
    return path


def holding(repo, phrase):
    return [memory for memory in repo.list(all_projects=True, status="all", type="all") if phrase in memory.text]


@with_samples
def test_the_sample_dsh_memory_store(repo, tmp_path):
    source = shutil.copytree(STORES, tmp_path / "source")
    before = snapshot(source)
    planned = repo.import_store("dsh-memory", source / "dsh-memory", dry_run=True)
    assert not repo.root.exists()
    assert repo.import_store("dsh-memory", source / "dsh-memory").by_status == planned.by_status
    for expected in json.loads((source / "manifest.json").read_bytes())["dsh-memory"]:
        assert git(repo.root, "grep", "-lF", "-e", expected["phrase"], "HEAD")
        if expected["kind"] not in ("skill_file", "summary"):
            found = holding(repo, expected["phrase"])
            assert any(memory.live for memory in found) == (expected["status"] in ("active", "pending"))
            assert found[0].project == repo.realms(expected["cwd"])[-1] if "cwd" in expected else found
            assert repo.why(found[0].id).uses == expected.get("use_count", 0)
    assert "pnpm" in repo.inject("/home/dev/shop-web")
    assert "pnpm" not in repo.inject("/home/dev/shop-api")
    assert snapshot(source) == before
    assert_sound(repo.root)


@with_samples
@pytest.mark.parametrize("name", ["dsh-memory-layer", "dsh-memory-layer-live"])
def test_the_sample_layer_store(repo, tmp_path, name):
    source = shutil.copytree(STORES / name, tmp_path / "source")
    before = snapshot(source)
    repo.import_store("dsh-memory-layer", source / "biomemory.db")
    for expected in json.loads((STORES / "manifest.json").read_bytes())["dsh-memory-layer"]["entries"]:
        (memory,) = holding(repo, expected["phrase"])
        assert memory.status == {"deleted": "removed", "archived": "retired"}.get(expected["status"], "active")
        assert (memory.pinned, repo.why(memory.id).uses) == (expected["pinned"], expected["hits"])
        assert bool(memory.project) == (expected["realm"] not in (None, "user"))
        assert (expected["trigger"] in memory.triggers) == (expected["trigger"] not in (None, "file:3.12"))
    assert holders(repo.root, "tunnel-kestrel") == []
    assert snapshot(source) == before


def test_a_folder_recorded_in_lower_case_finds_its_project(repo, tmp_path):
    (here := tmp_path / "Work" / "Shop").mkdir(parents=True)
    later = tmp_path / "Work" / "Later"
    for twin in ("Api", "API"):
        (tmp_path / twin).mkdir()
    rows = [(f"{folder.name} has a port.", f"project:{folder}".lower()) for folder in (here, later, tmp_path / "Api")]
    repo.import_store("dsh-memory-layer", layer(tmp_path / "biomemory.db", *rows))
    later.mkdir()
    assert (texts(repo.list(here)), texts(repo.list(later))) == (["Shop has a port."], ["Later has a port."])
    assert texts(repo.review()) == ["Api has a port."]


def test_a_second_import_changes_nothing_whatever_happened_since(repo, tmp_path):
    handbook = "## User preferences\n\n- Use tabs.\n- Be brief.\n- Ship on kestrel.\n\n## Mystery project\n\nPort 80."
    source = files(tmp_path / "memories", {"MEMORY.md": handbook})
    repo.import_store("dsh-memory", source)
    assert texts(repo.review()) == ["Port 80."]
    assert "Port 80" not in repo.inject()
    brief, kestrel, tabs = sorted(repo.list(), key=lambda memory: memory.text)
    repo.edit(tabs.id, "Use spaces."), repo.remove(brief.id), repo.purge(kestrel.id)
    before = subjects(repo.root)
    files(source, {"MEMORY.md": f"# Memory\n\n{handbook}"})
    assert repo.import_store("dsh-memory", source).imported == 0
    assert subjects(repo.root) == before


def test_sessions_that_were_extracted_are_read_only_from_there_on(repo, log, tmp_path):
    processed = {
        "s1": {"status": "done", "at": (STARTED + 1) * 1000, "lastSeq": 0},
        "s2": {"status": "failed", "at": 9},
    }
    state = json.dumps({"tables": {"state": {"main": {"processed": processed}}}})
    files(tmp_path, {"memories/MEMORY.md": "", "storages/dsh_memory.json": state})
    repo.import_store("dsh-memory", tmp_path / "memories")
    grown = log(user("Always use tabs here."), user("Always sign commits here."))
    repo.run([grown, log(user("Never commit lock files here."), session="s2")])
    assert texts(repo.list()) == ["Always sign commits here.", "Never commit lock files here."]


def test_a_codex_store(repo, project, tmp_path):
    handbook = (
        f"# Task Group: checkout\nscope: shop\napplies_to: cwd={project}; reuse_rule=this repo\n\n## Task 1: fix\n\n"
        "### rollout_summary_files\n\n- rollout_summaries/a.md\n\n### keywords\n\n- cart, xdist\n\n"
        "## User preferences\n\n- Use tabs.\n\n## Failures and how to do differently\n\n- Carts leak between workers.\n"
    )
    contents = {
        "MEMORY.md": "\ufeff" + handbook.replace("\n", "\r\n"),
        "rollout_summaries/a.md": f"thread_id: t1\nupdated_at: 2026-03-01T10:00:00Z\ncwd: {project}\n\n# Fixed carts",
        "raw_memories.md": f"# Raw Memories\n\n## Thread `t1`\ncwd: {project}\n\n- Raw detail.",
        "extensions/ad_hoc/notes/2026-03-02T09-00-00-brief.md": "Always answer briefly.",
        "skills/Fix Carts/SKILL.md": "---\ndescription: When: shop carts leak\n---\nRun the script.",
        "skills/Fix Carts/references/why.md": "Because.",
    }
    assert repo.import_store("codex", files(tmp_path / "memories", contents)).sessions == 1
    assert texts(repo.list(tmp_path)) == ["Always answer briefly."]
    assert {m.type for m in repo.search("xdist")} == {"preference", "error"}
    assert [(m.session, m.day) for m in repo.list(type="recap")] == [("t1", "2026-03-01")]
    assert repo.read("skills/fix-carts/examples/references/why.md") == "Because."
    assert holding(repo, "Raw detail.")


def codex_v2(home, project):
    summary = (
        "v1\n\n## User preferences\n- Wants short answers.\n\n## What's in Memory\n"
        f"### {project}\n#### 2027-01-04\n- rollout_summaries/t1.md — indentation in Go; thread_id=t1\n"
    )
    recaps = {f"rollout_summaries/{id}.md": f"thread_id: {id}\ncwd: {project}\n\n# Recap {id}" for id in ("t1", "t2")}
    return files(home / ".codex" / "memories_v2", {"memory_summary.md": summary, **recaps})


def test_codexs_newer_store_is_offered_and_its_index_is_no_fact(cli, repo, home, project):
    store = codex_v2(home, project)
    assert shlex.split(cli("install", "codex").out.splitlines()[-1])[-3:] == ["import", "codex", str(store)]
    repo.import_store("codex", store)
    assert texts(repo.list()) == ["Wants short answers."]
    assert [memory.status for memory in holding(repo, "indentation in Go")] == ["retired"]


def test_codexs_home_stands_for_each_store_in_it(cli, repo, home, project):
    codex = files(home / ".codex", {"skills/own/SKILL.md": "No memory."})
    assert cli("import", "codex", codex).code == 1
    codex_v2(home, project)
    files(codex / "memories", {"MEMORY.md": "## User preferences\n- Use tabs."})
    repo.import_store("codex", codex)
    assert texts(repo.list()) == ["Use tabs.", "Wants short answers."]


@pytest.mark.parametrize("name", ["memories", "memories_v2"])
@pytest.mark.parametrize("is_moved", [False, True])
def test_codexs_use_counts_come_along_while_it_runs(repo, home, project, monkeypatch, name, is_moved):
    store, folder = codex_v2(home, project).rename(home / ".codex" / name), home if is_moved else home / ".codex"
    monkeypatch.setenv("CODEX_SQLITE_HOME", str(home) * is_moved)
    with closing(sqlite3.connect(folder / f"{name}_1.sqlite")) as db:
        db.executescript(
            """PRAGMA journal_mode = WAL; CREATE TABLE stage1_outputs (thread_id, usage_count, last_usage);
            INSERT INTO stage1_outputs VALUES ('t1', 7, 1700000000), ('t2', NULL, NULL), ('gone', 3, 1);"""
        )
        before = snapshot(home)
        repo.import_store("codex", store)
        assert snapshot(home) == before
    uses = {recap.session: repo.store.state.use(recap.id)[:2] for recap in repo.list(type="recap")}
    assert uses == {"t1": (7, 1_700_000_000), "t2": (0, 0)}


def test_a_damaged_codex_database_costs_only_the_use_counts(repo, home, project):
    store = codex_v2(home, project)
    files(store.parent, {"memories_v2_1.sqlite": "not a database"})
    (warning,) = repo.import_store("codex", store).warnings
    assert "memories_v2_1.sqlite" in warning and len(repo.list(type="recap")) == 2


def test_claude_codes_memory_folders(repo, project, home, tmp_path):
    def note(type, text):
        return f"---\nname: A note\ndescription: About: things\nmetadata:\n  type: {type}\n---\n\n{text}\n"

    own = home / ".claude" / "projects" / re.sub("[^A-Za-z0-9]", "-", str(project))
    index = "- [Role](role.md) — who\n- The API listens on 8443.\n"
    files(
        own / "memory",
        {"MEMORY.md": index, "role.md": note("user", "A Go developer."), "t.md": note("feedback", "No mocks.")},
    )
    files(own.parent / "-gone-api" / "memory", {"a.md": note("project", "The freeze starts in March.")})
    files(own.parent / "-moved-web" / "memory", {"a.md": note("reference", "Bugs are in Linear.")})
    claude_log(own.parent / "-moved-web" / "s.jsonl", "/moved/web", said("hi"))
    repo.import_store("claude-code", home / ".claude")
    assert texts(repo.list()) == ["A Go developer.", "No mocks.", "The API listens on 8443."]
    assert texts(repo.list("/moved/web")) == ["A Go developer.", "Bugs are in Linear."]
    assert texts(repo.review()) == ["The freeze starts in March."]


def test_nothing_in_a_claude_code_folder_is_dropped(repo, project, tmp_path):
    index = (
        "- [Build](build.md) — always build with the sdl option, never with plain make\n\n"
        "## Staging\n- Port 5433\n\n## Production\n- Port 5433\n\n## Never run migrations against prod\n"
    )
    source = files(tmp_path / "memory copy", {"MEMORY.md": index, "build.md": "CI is slow.", "sub/deep.md": "Deep."})
    assert repo.import_store("claude-code", source, project).imported == 6
    assert "Staging: Port 5433" in texts(repo.list())


def test_install_offers_the_older_stores(cli, home):
    files(home / ".dsh" / "memories", {"MEMORY.md": "## User preferences\n- Use tabs."})
    layer(home / ".dsh" / "biomemory" / "biomemory.db", ("Be brief.", None))
    offers = re.findall(r"memrepo (import .*)", cli("install", "dsh").out)
    assert [cli(*shlex.split(offer)).code for offer in offers] == [0, 0]
    assert "import" not in cli("install", "dsh").out


@pytest.mark.parametrize("kind", ["dsh-memory", "dsh-memory-layer", "codex", "claude-code"])
def test_what_is_no_such_store_is_refused(cli, repo, tmp_path, kind):
    for path in (tmp_path / "missing", files(tmp_path / "other", {"a.txt": "x"}), tmp_path / "other" / "a.txt"):
        result = cli("import", kind, path)
        assert (result.code, str(path) in result.err) == (1, True)
    assert not repo.root.exists()
