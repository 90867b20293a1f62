import sqlite3
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memrepo.memory import STATUSES, Memory
from memrepo.recall import bitsets
from memrepo.recall.periods import periods
from memrepo.recall.search import Filters, rank, reason, snippet
from memrepo.store import postings, schema

ALL = Filters(None)


class Index:
    """The tables that search reads, filled as the store fills them."""

    def __init__(self, *memories, stride=1):
        self.db = sqlite3.connect(":memory:", isolation_level=None)
        self.db.executescript("CREATE TABLE entries (doc INTEGER PRIMARY KEY, record);" + postings.SCHEMA)
        self.docs, self.last, self.stride = {}, 0, stride
        self.change(add=[Memory(f"m{n}", m) if isinstance(m, str) else m for n, m in enumerate(memories)])

    def __del__(self):
        self.db.close()

    def change(self, add=(), drop=()):
        dropped = [self.docs.pop(id) for id in {*drop, *(m.id for m in add)} if id in self.docs]
        for memory in add:
            self.last += self.stride
            self.docs[memory.id] = self.last, memory
        added = [self.docs[memory.id] for memory in add]
        self.db.executemany("DELETE FROM entries WHERE doc = ?", [(doc,) for doc, _ in dropped])
        self.db.executemany("INSERT INTO entries VALUES (?, ?)", [(d, schema.to_record(m)) for d, m in added])
        postings.update(self.db, dropped, added)

    def rank(self, query, filters=ALL, limit=10, **options):
        return rank(self.db, query, filters, limit, **options)

    def ids(self, query, filters=ALL, limit=10):
        return [match.memory.id for match in self.rank(query, filters, limit)]

    def texts(self, query):
        return [match.memory.text for match in self.rank(query)]


NOTES = [
    "Never run rm -rf on the build folder",
    "Use rm to delete one file",
    "The engine is written in C++",
    "The driver is written in C",
    "The entry point is src/a.py",
    "Helpers live in src/b.py and lib/a.py",
    "Tag images as foo:bar",
    "Both foo and bar are placeholders",
    "Call getUserName before rendering",
    "Chain the steps with &&",
    "数据库迁移之前先备份",
    "她养了一只猫",
    "The configuration is in PostgreSQL",
]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("rm -rf", 0),
        ("C++", 2),
        ("C", 3),
        ("src/a.py", 4),
        ("src\\a.py", 4),
        ("b.py", 5),
        ("foo:bar", 6),
        ("get_user_name", 8),
        ("user name", 8),
        ("&&", 9),
        ("迁移数据库要注意什么？", 10),
        ("猫", 11),
        ("我的猫呢", 11),
        ("postgres config", 12),
        ("Who wrote the engines?", 2),
    ],
)
def test_questions_code_and_chinese_find_their_memory(query, first):
    assert Index(*NOTES).texts(query)[0] == NOTES[first]


def test_stop_words_count_only_when_they_are_the_whole_query():
    index = Index(*NOTES)
    assert set(index.texts("AND")) == {NOTES[5], NOTES[7]}
    assert index.texts("the zebra and the yak") == []


@pytest.mark.parametrize("query", ["", "  ", '"', "'", "*", "NEAR(", "\0", "\ud800", "9999-99-99 0月0日"])
def test_a_query_with_nothing_stored_finds_nothing(query):
    assert Index(*NOTES).texts(query) == Index().texts(query) == []


@given(st.text())
def test_any_text_is_a_query_that_finds_itself(text):
    index = Index("something else", text)
    if text.strip():
        first = index.rank(text)[0]
        assert first.memory.text == text
        assert reason(first).startswith("matches ")


def test_a_huge_paste_is_searched_by_its_telling_words():
    noise = " ".join(f"line{n}" for n in range(50_000))
    assert Index(*NOTES).texts(f"{noise} which folder?") == [NOTES[0]]


def test_the_whole_text_ranks_first_among_closer_rivals():
    rivals = [f"deploy staging, deploy staging {n}" for n in range(100)]
    assert Index(*rivals, "Deploy it to staging.").texts("deploy it to staging")[0] == "Deploy it to staging."


def test_an_exact_token_in_a_long_memory_beats_its_parts_in_short_ones():
    long = "Raise retry_budget when " + " ".join(f"word{n}" for n in range(300))
    assert Index(long, *(f"retry budget {n}" for n in range(100))).texts("retry_budget")[0] == long


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "Zebra"},
        {"description": "for zebras"},
        {"keywords": ("zebra",)},
        {"topic": "zebra"},
        {"key": "zebra-policy"},
        {"triggers": ("file:zebra.py",)},
    ],
)
def test_labels_are_searched(fields):
    assert Index(Memory("a", "Feed them daily", **fields), "Feed the cat").ids("zebra") == ["a"]


def test_a_recap_ranks_below_an_equal_memory():
    text = "Moved the queue to Redis"
    assert Index(Memory("a", text, type="recap"), Memory("b", text)).ids("redis queue") == ["b", "a"]


def test_filters_apply_before_the_cut():
    crowd = [Memory(f"c{n}", "cache", project="big", date="2024-06-01") for n in range(500)]
    text = "The cache is one of many things that this longer note is about"
    index = Index(
        *crowd,
        Memory("small", text, project="small", date="2024-06-01"),
        Memory("user", text, type="error", date="2024-01-31T23:30:00-08:00"),
        Memory("gone", text, project="small", status="retired", date="2024-02-01"),
        Memory("undated", text, project="big"),
    )
    assert set(index.ids("cache", Filters(("", "small")))) == {"small", "user"}
    assert index.ids("cache", Filters(())) == []
    assert index.ids("cache", Filters(None, statuses=("retired",))) == ["gone"]
    assert index.ids("cache", Filters(None, types=("error",))) == ["user"]
    assert index.ids("cache", Filters(None, STATUSES, until="2024-01-31")) == ["user"]
    assert index.ids("cache", Filters(None, STATUSES, since="2024-02-01", until="2024-05-31")) == ["gone"]
    assert len(index.ids("cache", limit=1000)) == 503
    assert index.ids("cache", limit=0) == []


def talk(**question):
    return Index(
        Memory("a", "We picked Mollie", session="s1", position=7),
        Memory("b", "We picked Adyen", session="s2", position=40),
        Memory("q", "Billing needs a provider", session="s2", position=12)._replace(**question),
        Memory("z", "Lunch is at noon", session="s2", position=90),
    )


def test_a_neighbour_lifts_a_memory_but_makes_no_hit_of_it():
    assert talk().ids("billing provider picked") == ["q", "b", "a"]


@pytest.mark.parametrize("outside", [{"project": "other"}, {"status": "removed"}, {"status": "pending"}])
def test_a_memory_outside_the_filters_lends_nothing(outside):
    a, b = talk(**outside).rank("billing provider picked", Filters(("",), ("active",)))
    assert a.score == b.score


def test_other_projects_do_not_move_scores():
    own = Index(*NOTES).rank("written engine", Filters(("",)))
    crowded = Index(*NOTES, *(Memory(f"x{n}", "engine", project="other") for n in range(50)))
    assert [m.score for m in crowded.rank("written engine", Filters(("",)))] == [m.score for m in own]


@pytest.mark.parametrize("when", ["in March 2023", "on 5 March, 2023", "2023-03-05", "2023年3月", "in march"])
def test_a_named_date_lifts_the_memories_of_that_time(when):
    days = ["2023-01-05", "2023-03-05", "2023-08-05"]
    index = Index(*(Memory(day, "Upgraded the cluster", date=day) for day in days))
    assert index.ids("cluster upgrade")[0] == "2023-08-05"
    assert index.ids(f"cluster upgrade {when}")[0] == "2023-03-05"


@pytest.mark.parametrize("text", ["you may retry", "port 12024", "python 3.12", "2023-02-30", "marching"])
def test_other_words_and_numbers_name_no_date(text):
    assert periods(text, lambda: range(2023, 2024)) == []


def test_a_wide_tie_goes_to_the_newest_whatever_the_order_of_indexing():
    days = [str(date(2024, 1, 1) + timedelta(n // 100)) for n in range(300)]
    memories = [Memory(f"m{n}", f"cache note{n}", date=day) for n, day in enumerate(days)]
    found = Index(*memories).rank("cache")
    assert [match.memory.date for match in found] == ["2024-01-03"] * 10
    assert Index(*reversed(memories), stride=99).rank("cache") == found


def test_a_hit_says_which_words_matched_and_how_much_of_it_they_cover():
    index = Index(*NOTES)
    match = index.rank("Which engines, if any, need (C++)?")[0]
    assert match.matched == ("engines", "C++")
    assert reason(match) == "matches engines, C++"
    assert 0.6 < match.coverage < 0.9
    assert index.rank("write a C++ engine")[0].coverage == 1
    assert index.rank("怎么做数据库的备份")[0].matched == ("数据库", "备份")


@pytest.mark.parametrize(
    ("filler", "heart", "query"),
    [
        ("Some keys and\nother words. ", "We rotated the signing keys.", "rotate key"),
        ("别的内容", "轮换密钥", "密钥"),
    ],
)
def test_a_snippet_is_one_short_line_around_the_match(filler, heart, query):
    shown = snippet(filler * 100 + heart + filler * 100, query)
    assert heart in shown
    assert shown[0] == shown[-1] == "…"
    assert len(shown) <= 202
    assert "\n" not in shown
    assert snippet(heart, query) == heart


IDS = st.sampled_from([f"m{n}" for n in range(12)])
MEMORIES = st.builds(
    Memory,
    id=IDS,
    text=st.lists(st.sampled_from(["cache", "caching?", "redis", "conf", "config", "缓存", "the"])).map(" ".join),
    project=st.sampled_from(["", "p"]),
    status=st.sampled_from(["active", "removed"]),
    date=st.sampled_from(["", "2024-03-01", "2025-01-01"]),
    session=st.sampled_from(["", "s", "t"]),
    position=st.integers(0, 3),
    type=st.sampled_from(["fact", "recap"]),
    **{name: st.just(()) for name in ("triggers", "keywords")},
)
CHANGES = st.tuples(st.lists(MEMORIES, unique_by=lambda memory: memory.id), st.lists(IDS, max_size=3))


@settings(max_examples=40)
@given(st.lists(CHANGES, max_size=5), st.sampled_from([1, 1000]))
def test_changes_one_by_one_equal_a_rebuild(changes, stride):
    index = Index(*(Memory(f"x{n}", "redis") for n in range(22)), stride=stride)
    for add, drop in changes:
        index.change(add, drop)
    rebuilt = Index(*sorted(memory for _, memory in index.docs.values()))
    for query in ("cache redis", "conf in March 2024", "缓存", "the"):
        assert index.rank(query) == rebuilt.rank(query)
        assert index.rank(query, limit=50) == rebuilt.rank(query, limit=50, prune=False)
    index.change(drop=list(index.docs))
    for table in ("postings", "vocabulary", "passages"):
        assert index.db.execute(f"SELECT * FROM {table}").fetchall() == []


@given(st.lists(st.tuples(st.integers(0, 2**20 - 1), st.integers(1, 30)), min_size=1), st.integers(0, 31))
def test_arithmetic_on_sets_agrees_with_arithmetic_on_each_member(weighted, floor):
    everyone = 2**20 - 1
    sums = [sum(weight for members, weight in weighted if members >> doc & 1) for doc in range(20)]
    planes = bitsets.total(weighted)
    ties = [list(bitsets.docs_of(tied)) for tied in bitsets.descending(planes, [(everyone, 1.0)])]
    levels = sorted(set(sums) - {0}, reverse=True)
    assert ties == [[doc for doc in range(20) if sums[doc] == level] for level in levels]
    highest_first = [0] * 5 + planes[::-1]
    assert bitsets.maximum(everyone, highest_first) == max(sums)
    passing = bitsets.at_least(everyone, highest_first, floor)
    assert list(bitsets.docs_of(passing)) == [doc for doc in range(20) if sums[doc] >= floor]
    best = bitsets.highest(everyone, highest_first, 5)
    assert list(bitsets.docs_of(best)) == [doc for doc in range(20) if sums[doc] >= sorted(sums)[-5]]
