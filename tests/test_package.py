"""The project as it is shipped."""

import ast
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import memrepo
from memrepo.cli.dispatch import COMMANDS
from tests.tools import assert_sound, git

CHECKOUT = Path(__file__).parents[1]
# Imports point from later rows to earlier ones.
LAYERS = [
    "errors memory config config_file redaction rendering language terms triggers",
    "store",
    "recall",
    "sessions learn importers",
    "api",
    "cli hosts web",
]


def test_the_wheel_runs_the_demos_logs_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=CHECKOUT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = "import sys, memrepo.cli; assert 'site' in memrepo.__file__; sys.exit(memrepo.cli.main())"
    for command in (
        ["run", CHECKOUT / "docs" / "demo"],
        ["install", "dsh"],
        ["install", "codex"],
        ["doctor"],
        ["inject"],
    ):
        done = subprocess.run([sys.executable, "-c", script, *command], cwd=tmp_path / "site", capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr
    assert b"short answers" in done.stdout


def test_the_demo(home):
    shown = subprocess.run([sys.executable, CHECKOUT / "docs/demo/show.py"], capture_output=True, check=True).stdout
    assert (b"extract: " in shown, b"<memrepo-memory>" in shown, list(home.iterdir())) == (True, True, [])


def test_imports_point_one_way():
    rows = {part: number for number, parts in enumerate(LAYERS) for part in parts.split()}
    for path in (CHECKOUT / "memrepo").rglob("*.py"):
        part = path.relative_to(CHECKOUT).parts[1].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("memrepo.") and part in rows:
                assert rows[node.module.split(".")[1]] <= rows[part], f"{path} imports {node.module}"


@pytest.mark.parametrize("name", [name for names in COMMANDS.values() for name in names])
def test_every_command_has_help_and_is_in_the_manual(cli, capsys, name):
    with pytest.raises(SystemExit):
        cli(name, "--help")
    assert "--root" in capsys.readouterr().out
    assert any(f"memrepo {name}" in page.read_text() for page in CHECKOUT.glob("docs/*.md"))


def test_the_public_names():
    assert memrepo.__all__ == ["MemoryRepo", "MemrepoError"]
    jobs = [name for job, names in COMMANDS.items() for name in names if job != "Connect"]
    assert all(callable(getattr(memrepo.MemoryRepo, name)) for name in [*jobs, "init", "config", "sync"])


def test_links_in_the_docs_lead_somewhere():
    for page in (*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_a_search_loads_no_heavy_library(repo):
    repo.add("Always answer briefly."), repo.configure("recall_max", 5), repo.inject()
    for command in (["search", "briefly"], ["inject"], ["recall", "--tool", "bash"]):
        done = subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "memrepo", *command], capture_output=True, text=True
        )
        assert done.returncode == 0
        assert not re.findall(r"\| +(yaml|jinja2|pydantic|httpx|subprocess)\n", done.stderr)


def test_nothing_is_contacted_unasked(repo, log, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "made-up"), monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    script = """
import os, sys, memrepo.cli
sys.addaudithook(lambda name, _: name in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
sys.exit(max(memrepo.cli.main(each) for each in (["run", sys.argv[1]], ["install", "dsh"], ["doctor"], ["compact"])))
"""
    assert subprocess.run([sys.executable, "-c", script, CHECKOUT / "docs" / "demo"]).returncode == 0


def test_a_repo_in_the_first_released_format_opens_whole(repo):
    repo.root.mkdir()
    git(repo.root, "init", "-q", "-b", "main")
    stream = (CHECKOUT / "tests" / "data" / "format-1.txt").read_bytes()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.root, input=stream, check=True)
    git(repo.root, "reset", "-q", "--hard")
    status = repo.status()
    assert status["by_status"] == {"active": 6, "pending": 0, "review": 1, "retired": 1, "removed": 1}
    assert (status["failures"], repo.why("zb6uuxd6").uses, repo.show("zb6uuxd6").pinned) == ([], 1, True)
    assert "Celsius" in repo.inject(project="weather-cli")
    assert repo.run(CHECKOUT / "docs" / "demo")[0].outcome == "nothing to keep"
    assert repo.add("Always sign commits.").commit
    assert_sound(repo.root)
