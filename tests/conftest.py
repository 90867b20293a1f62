import json
import os
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from memrepo import MemoryRepo
from memrepo.cli import main
from tests.logs import write_log
from tests.scripted_model import ScriptedModel

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the developer's own agents, git setup or memory."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("MEMREPO_", "DSH_", "DEEPSEEK_", "CLAUDE_", "CODEX_", "GIT_", "XDG_", "PYTHONDONT")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    return folder


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The folder that the user works in."""
    folder = tmp_path / "shop"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def repo(tmp_path, project, home, monkeypatch):
    """Not made yet. Commands find it through MEMREPO_ROOT."""
    monkeypatch.setenv("MEMREPO_ROOT", str(tmp_path / "memory"))
    return MemoryRepo()


@pytest.fixture
def model(home, monkeypatch):
    scripted = ScriptedModel()
    monkeypatch.setenv("MEMREPO_BASE_URL", scripted.url)
    monkeypatch.setenv("MEMREPO_MODEL", "scripted")
    yield scripted
    scripted.close()


@pytest.fixture
def log(tmp_path, project):
    """`log(user("Use tabs."), session="s2")` writes a DSH log of this project under tmp_path/logs."""
    return lambda *steps, **header: write_log(tmp_path / "logs", steps, **{"cwd": project, **header})


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(repo, capsys):
    """`cli("add", "Use tabs.", "--json").json`, in this process."""

    def run(*arguments):
        capsys.readouterr()
        return Outcome(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return run
