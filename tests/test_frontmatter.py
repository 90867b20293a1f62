import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from memrepo.errors import InputError
from memrepo.memory import TYPES, Memory, clean
from memrepo.store.frontmatter import parse_file, render_file
from memrepo.store.layout import locate

PATH = "memories/2026-05/note-abcdefg2.md"
CLEAN = "---\ntype: decision\ndate: 2026-05-28\npinned: true\ntriggers: [cmd:make]\n---\nUse tabs.\nAlways.\n"
tricky = st.text(st.one_of(st.characters(), st.sampled_from("\n-:#'\"[]{},&*!|>%@` \\"))).map(clean)


def parse(content):
    return parse_file(PATH, locate(PATH), content.encode() if isinstance(content, str) else content)


@given(tricky.filter(bool), tricky, tricky, st.lists(tricky.filter(bool), max_size=3), st.sampled_from(TYPES))
def test_what_is_written_is_read_back_by_us_and_by_any_yaml_reader(text, quote, topic, keywords, type):
    memory = Memory("abcdefg2", text, type, quote=quote, topic=topic, keywords=tuple(keywords), path=PATH)
    content = render_file(memory)
    assert parse(content) == memory
    assert yaml.safe_load(content.split(b"\n---\n")[0]).get("quote", "") == quote


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "\n\n" + CLEAN.replace("true\n", "Yes\n\n") + "\n\n",
        CLEAN.replace("type: decision", "Type: Decision"),
        CLEAN.replace("2026-05-28", "2026/5/28"),
        CLEAN.replace("2026-05-28", "May 28, 2026"),
        CLEAN.replace("2026-05-28", "2026年5月28日"),
        CLEAN.replace("[cmd:make]", "\n  - CMD:make"),
        CLEAN.replace("[cmd:make]", "cmd:make"),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(saved):
    assert parse(saved) == parse(CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("2026-05-28", "03/04/2026"), "line 3: date.*ambiguous"),
        (CLEAN.replace("decision", "idea"), "line 2: type.*not one of"),
        (CLEAN.replace("pinned: true", "type: fact"), "line 4: type is given twice"),
        (CLEAN.replace("pinned: true", "topic: a: b"), "line 4: invalid YAML"),
        ("---\ntype: fact\nUse tabs.", "never ends"),
        ("---\ntype: fact\n---\n", "no text"),
        ("用制表符".encode("gbk"), "not UTF-8"),
        ("Use tabs.".encode("utf-16"), "not UTF-8"),
        pytest.param("x" * 1_000_001, "over 1,000,000 bytes", id="large"),
        pytest.param("---\nx: " + "[" * 100_000 + "\n---\ntext", "nest", id="deep"),
    ],
)
def test_a_broken_file_is_named_with_its_line(content, message):
    with pytest.raises(InputError, match=message):
        parse(content)


def test_no_front_matter_is_needed():
    memory = parse("Never run `terraform apply` by hand.")
    assert (memory.id, memory.type, memory.trust) == ("abcdefg2", "preference", "user")
    assert "cmd:terraform apply" in memory.triggers


def test_aliases_are_not_expanded():
    levels = "\n".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(30))
    assert parse(f"---\na0: &a0 [x]\n{levels}\n---\ntext").text == "text"
