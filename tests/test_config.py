import re
from pathlib import Path

import pytest

from memrepo.config import Settings
from tests.tools import git, holders


def test_set_get_and_unset_keep_the_users_lines(repo, cli):
    repo.init()
    file = repo.root / "config.yaml"
    file.write_bytes("\ufeff# 我的设置\r\n\r\nRecall-Max: 4\r\nextract_effort: off\r\n".encode())
    assert (repo.settings.recall_max, repo.settings.extract_effort) == (4, "off")
    assert cli("config", "set", "recall_max", "5").out == "5\n"
    cli("config", "unset", "extract_effort")
    assert file.read_text(encoding="utf-8") == "# 我的设置\n\nrecall_max: 5\n"
    assert git(repo.root, "status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("recal_max: 3", "line 1.*did you mean recall_max"),
        ("recall_max: many", "recall_max.*integer"),
        ("recall_max: -1", "recall_max.*greater"),
        ("base_url: api.example.com", "https://"),
        ("recall_max:3", "space after the colon"),
        ("api_key: [made-up-key", "not valid YAML"),
    ],
)
def test_a_bad_setting_is_named(repo, cli, line, message):
    repo.init()
    (repo.root / "config.yaml").write_text(line)
    outcome = cli("inject")
    assert outcome.code == 1 and re.search(message, outcome.err) and "made-up" not in outcome.err


def test_the_key_is_never_shown_or_cached(repo, cli):
    outputs = [cli("config", "set", "api_key", "made-up-key"), cli("config", "--json"), cli("status"), cli("inject")]
    assert "made-up-key" not in str(outputs) and holders(repo.root, "made-up-key") == ["config.yaml"]


def test_every_setting_is_documented():
    page = (Path(__file__).parents[1] / "docs" / "configuration.md").read_text(encoding="utf-8")
    assert [name for name in Settings._fields if f"`{name}`" not in page] == []
