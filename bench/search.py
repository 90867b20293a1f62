"""recall@10 on the labelled sets, beside a plain FTS5 baseline; and what pruning costs among many memories."""

import json
import re
import sqlite3
import statistics
from contextlib import closing

from bench import corpus
from bench.tools import table
from memrepo.language.patterns import words
from memrepo.memory import LIVE, TYPES, clean
from memrepo.recall.search import Filters, rank

_SETS = ("locomo-turns", "locomo-facts", "coding-facts", "madial-zh")
_STOP_WORDS = words(
    "a an and are as at be by did do does for from had has have he her his how i in is it its of on or she that "
    "the their they this to was were what when where which who why will with would you"
)


def report(workshop):
    folder = workshop.options.sets
    if not folder.is_dir():
        return print(f"Skipped: there are no labelled sets in {folder}; name their folder with --sets.")
    rows = []
    for name in _SETS:
        ours, baseline = [], []
        for number, store in enumerate(_stores(folder, name)):
            repo = workshop.filled(f"{name}-{number}", _lines(store))
            ours += _recalls(store, lambda query, r=repo: [hit.text for hit in r.search(query, 10, workshop.project)])
            with closing(_fts5(store)) as db:
                baseline += _recalls(store, lambda query, db=db: _fts5_search(db, query))
        rows.append([name, len(ours), 100 * statistics.mean(ours), 100 * statistics.mean(baseline)])
    table(["recall@10, %", "queries", "memrepo", "FTS5 BM25"], rows)
    _report_pruning(workshop, _stores(folder, "locomo-turns")[0])


def _report_pruning(workshop, store):
    size = max(workshop.options.sizes)
    repo = workshop.filled(
        "crowded", _lines(store) + corpus.memories(size - len(store["memories"]), workshop.options.seed)
    )
    with repo.store.read() as index:

        def best(query, prune):
            return rank(index.db, query, Filters(None, LIVE, TYPES), 10, prune=prune, wide=True)

        def top(query, prune):
            return [match.memory.text for match in best(query, prune)]

        labelled = [100 * statistics.mean(_recalls(store, lambda q, p=prune: top(q, p))) for prune in (True, False)]
        pairs = [[best(query, prune) for prune in (True, False)] for query in workshop.queries(30)]
        shared = [sum(match.score >= full[-1].score for match in pruned) / len(full) for pruned, full in pairs if full]
    table(
        [f"among {size:,} memories, %", "as shipped", "no pruning"],
        [
            ["recall@10, one LoCoMo conversation", *labelled],
            ["hits that score as the unpruned top 10 do, made-up queries", 100 * statistics.mean(shared), 100.0],
        ],
    )


def _stores(folder, name):
    with (folder / f"{name}.jsonl").open(encoding="utf-8") as file:
        return list(map(json.loads, file))


def _lines(store):
    return [{name: memory.get(name) for name in ("text", "date", "session")} for memory in store["memories"]]


def _recalls(store, search):
    """A text that occurs twice counts for its first place only."""
    covers = {clean(m["text"]): m.get("covers") or [m["id"]] for m in reversed(store["memories"])}
    for query in store["queries"]:
        found = {id for text in search(query["text"]) for id in covers.get(clean(text), ())}
        yield len(found & set(query["evidence"])) / len(set(query["evidence"]))


def _tokens(text):
    runs = re.findall(r"[\u4e00-\u9fff]+|[a-z0-9]+", text.lower())
    pairs = ([run] if run.isascii() else [run[n : n + 2] for n in range(max(len(run) - 1, 1))] for run in runs)
    return [token for tokens in pairs for token in tokens if token not in _STOP_WORDS]


def _fts5(store):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE notes USING fts5(terms, text UNINDEXED, tokenize = 'porter unicode61')")
    db.executemany(
        "INSERT INTO notes VALUES (?, ?)", [(" ".join(_tokens(m["text"])), m["text"]) for m in store["memories"]]
    )
    return db


def _fts5_search(db, query):
    terms = " OR ".join(f'"{token}"' for token in dict.fromkeys(_tokens(query))) or '""'
    return [
        text for (text,) in db.execute("SELECT text FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 10", (terms,))
    ]
