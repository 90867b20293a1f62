import json

import pytest

from memrepo import MemoryRepo, MemrepoError
from tests.logs import STARTED, user
from tests.tools import assert_sound, checkout, subjects, texts


@pytest.mark.parametrize(
    ("text", "type"),
    [
        ("I prefer small pull requests.", "preference"),
        ("We decided to drop Python 3.9.", "decision"),
        ("To release, run `make dist` and then `make upload`.", "workflow"),
        ("`npm test` fails with ENOENT unless .env exists.", "error"),
        ("Staging is in Frankfurt.", "fact"),
        ("以后都用中文写注释", "preference"),
        ("我们决定用 PostgreSQL", "decision"),
        ("构建报错是因为缺少 libvips", "error"),
    ],
)
def test_a_memory_is_typed(repo, text, type):
    assert repo.add(text).type == type


def test_an_exact_duplicate_is_reported_and_a_near_one_left_to_consolidation(repo, cli):
    first = repo.add("Always use tabs for indentation.")
    again = cli("add", "always use  tabs for indentation", "--json")
    assert (again.code, again.json["id"], again.json["duplicate"]) == (0, first.id, True) and "duplicate" in again.err
    assert repo.add("Use tabs for indentation.").status == "pending"
    repo.consolidate()
    assert [memory.id for memory in repo.list()] == [first.id]


def test_two_texts_with_one_opening_both_stay(repo):
    for ending in ("staging", "production"):
        repo.add(f"The database connection pool size for the service differs in {ending}.")
    assert len(repo.list()) == 2


def test_a_key_supersedes_within_its_realm_but_never_a_pin(repo, tmp_path):
    old, elsewhere = repo.add("Use npm.", key="pm"), repo.add("Use yarn.", key="pm", cwd=tmp_path)
    new = repo.add("Use pnpm.", key="PM", pin=True)
    assert repo.show(old.id).replaced_by == new.id and repo.show(elsewhere.id).live
    assert "pinned" in repo.add("Use bun.", key="pm").warnings[-1] and repo.show(new.id).live


@pytest.mark.parametrize(
    ("text", "warns"), [("We froze the API yesterday.", 1), ("昨天冻结了接口", 1), ("Frozen yesterday, 2026-05-01.", 0)]
)
def test_a_relative_date_is_saved_with_a_warning(repo, text, warns):
    added = repo.add(text)
    assert (added.text, len(added.warnings)) == (text, warns)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["  "], "empty"),
        (["x" * 50_001], "over 50,000"),
        (["Fine.", "--type", "idea"], "no type 'idea'"),
        (["Fine.", "--realm", "world"], "no realm"),
        (["Fine.", "--trigger", "make"], "cmd:"),
        (["Fine.", "--bogus"], "--bogus"),
    ],
)
def test_bad_input_is_one_line_and_stores_nothing(repo, cli, arguments, cause):
    outcome = cli("add", *arguments)
    assert outcome.code and cause in outcome.err and outcome.err.count("\n") == 1 and not repo.root.exists()


def test_import_is_one_commit_that_keeps_every_distinct_line_in_order(repo, cli, tmp_path):
    lines = [{"text": text, "session": "a", "date": "2024/3/9"} for text in ("Yes.", "No.", "Yes!")]
    lines += [lines[0], {"text": "Yes.", "session": "b"}]
    file = tmp_path / "in.jsonl"
    file.write_bytes(("\ufeff" + "\r\n\r\n".join(map(json.dumps, lines))).encode())
    assert cli("import", "jsonl", file, "--dry-run", "--json").json["imported"] == 4 and not repo.root.exists()
    assert cli("import", "jsonl", file, "--json").json["skipped"] == 1
    assert cli("import", "jsonl", file, "--json").json["imported"] == 0
    dumped = [json.loads(line) for line in repo.dump("jsonl").splitlines()]
    assert [(line["text"], line["date"]) for line in dumped[:3]] == [
        (text, "2024-03-09") for text in ("Yes.", "No.", "Yes!")
    ]
    assert len(subjects(repo.root)) == 3
    assert_sound(repo.root)


@pytest.mark.parametrize(
    "line",
    [b"{oops", b"[1]", b'{"txt": "x"}', b'{"text": 3}', b'{"text": "x", "date": "1/2/2024"}', b"\xff", b"[" * 99_999],
    ids=range(7),
)
def test_a_bad_line_is_named_and_nothing_is_imported(repo, tmp_path, line):
    (tmp_path / "in.jsonl").write_bytes(b'{"text": "Fine."}\n\n' + line)
    with pytest.raises(MemrepoError, match=r"line 3.*Nothing was imported"):
        repo.import_jsonl(tmp_path / "in.jsonl")
    assert not repo.root.exists()


def test_a_dump_brings_everything_into_another_repo(repo, tmp_path):
    other = checkout(tmp_path / "api")
    repo.add("Always answer briefly.", pin=True)
    repo.add("First line.\nSecond\u2028line.", key="k", triggers=["cmd:make"], cwd=other)
    repo.remove(repo.add("Gone.").id)
    (tmp_path / "all.jsonl").write_text(repo.dump("jsonl", all_projects=True, status="all"), encoding="utf-8")
    copy = MemoryRepo(tmp_path / "copy")
    copy.import_jsonl(tmp_path / "all.jsonl")
    assert copy.inject(other) == repo.inject(other) and texts(copy.list(status="removed")) == ["Gone."]
    assert "- Always answer briefly." in copy.dump()


@pytest.mark.parametrize("is_typed", [False, True])
def test_a_second_import_brings_back_nothing_that_was_edited_or_purged(repo, tmp_path, is_typed):
    file = tmp_path / "in.jsonl"
    file.write_text('{"text": "Staging is on port 8080."}')
    repo.import_jsonl(file)
    (port,), debt, _ = repo.list(), repo.add("Zed owes 4000 dollars."), repo.add("Logs go to the kestrel host.")
    if not is_typed:
        file.write_text(repo.dump("jsonl"))
    repo.edit(port.id, "Staging is on port 9090."), repo.purge(debt.id), repo.purge(string="kestrel")
    assert repo.import_jsonl(file).imported == 0
    file.write_text(json.dumps({"id": port.id, "text": "Production is on port 443."}))
    assert repo.import_jsonl(file).imported == 1


def test_a_change_of_mind_back_to_the_first_rule_wins(repo):
    rules = [f"{word} squash commits before merging." for word in ("Always", "Never", "Always")]
    added = [repo.add(rule) for rule in rules]
    assert (added[2].duplicate, repo.list()[0].id) == (True, added[0].id)
    repo.consolidate()
    assert (texts(repo.list()), repo.add(rules[0]).commit) == (rules[:1], "")


def test_a_duplicate_still_takes_a_new_key_and_trigger(repo):
    old, known = repo.add("Install with npm.", key="pm"), repo.add("The lock file is pnpm's.")
    again = repo.add(known.text, key="pm", triggers=["cmd:corepack"])
    assert (again.id, again.triggers[-1], repo.show(old.id).replaced_by) == (known.id, "cmd:corepack", known.id)


def test_a_value_that_is_said_again_is_the_newest(repo):
    first, *_ = (repo.add(f"The staging port is {port}.") for port in (8080, 9090, 8080))
    assert repo.list()[0].id == first.id


def test_a_rule_that_is_said_again_outranks_an_older_session_that_is_read_later(repo, log):
    repo.run(log(user("From now on use pnpm, not npm.")))
    (rule,) = repo.list()
    assert repo.add(rule.text).commit == ""
    repo.run(log(user("From now on use npm, not pnpm."), session="read late", started=STARTED + 86_400))
    assert texts(repo.list()) == [rule.text]


@pytest.mark.parametrize(
    ("type", "text", "is_new"),
    [
        ("fact", "This project uses npm, on port 8080", False),
        ("fact", "This projct uses pnpm on port 8080.", True),
        ("fact", "This projct uses npm on port 8081.", True),
        ("error", "This projct uses pnpm on port 8080.", False),
    ],
)
def test_an_edit_dates_from_today_unless_it_mends_a_typo_or_an_error(repo, tmp_path, type, text, is_new):
    line = {"text": "This projct uses npm on port 8080.", "date": "2024-03-09", "type": type}
    (tmp_path / "in.jsonl").write_text(json.dumps(line))
    repo.import_jsonl(tmp_path / "in.jsonl")
    assert (repo.edit(repo.list()[0].id, text).date != line["date"]) == is_new


def test_import_keeps_a_line_that_it_never_brought(repo, tmp_path):
    file = tmp_path / "in.jsonl"
    repo.edit(repo.add("Staging runs Debian.").id, "The kestrel host runs Debian.")
    repo.purge(string="kestrel")
    file.write_text(repo.dump("jsonl"))
    assert repo.import_jsonl(file, tmp_path).imported == 1
    file.write_text('{"text": "Staging runs Debian."}')
    assert repo.import_jsonl(file).imported == 1
