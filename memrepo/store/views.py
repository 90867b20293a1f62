"""Summaries and handbooks: bounded, and rendered from HEAD's memories alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from memrepo.memory import LIVE, RULE_TYPES, TYPES, Memory, clip
from memrepo.rendering import entry_line, inert, render
from memrepo.store import layout
from memrepo.store.index import Index, marks

PINNED, RULE, NEW, STATED, OTHER = range(5)

_VIEW_CHARS = 8000
_HANDBOOK_ENTRIES = 150
_TOPICS = 12
_STATED_ENTRIES = 10
_KEPT_FOR_NEW = 0.2  # of the room, so that a full summary still shows what was just learned
_MISSES = 5  # entries in a row that don't fit, after which the room counts as used


class Summary(NamedTuple):
    text: str
    ids: list[str]


def tier(memory: Memory) -> int | None:
    """Its claim to a place in a summary, the strongest first. OTHER is left to recall and search."""
    if not memory.injectable:
        return None
    if memory.pinned:
        return PINNED
    if memory.type in RULE_TYPES:
        return RULE
    if memory.status == "pending":
        return NEW
    return OTHER if memory.trust == "observed" else STATED


def summarize(index: Index, realms: Sequence[str], limit: int, template: str) -> Summary:
    """As much of the realms as fits in `limit` characters."""
    total = index.count(realms)
    topics = _topics(index, realms)

    def text(sections: dict[int, list[str]], left_out: int) -> str:
        return render(template, sections=sections, topics=topics, left_out=left_out)

    frame = {level: [""] for level in range(OTHER)}
    if len(text(frame, total)) > limit // 2:
        topics = []
    room = limit - len(text(frame, total))
    has_new = any(next(_newest(index, realm, NEW), None) for realm in realms)
    sections: dict[int, list[str]] = {}
    ids: list[str] = []
    for level in range(OTHER):
        # The realms take turns, so that a large project can't crowd out the user's own preferences.
        turns = zip_longest(*(_newest(index, realm, level) for realm in realms))
        candidates = islice(filter(None, chain.from_iterable(turns)), _STATED_ENTRIES if level == STATED else None)
        kept_back = int(room * _KEPT_FOR_NEW) if level == RULE and has_new else 0
        chosen = _fit(candidates, room - kept_back)
        sections[level] = [line for _, line in chosen]
        ids += [memory.id for memory, _ in chosen]
        room -= sum(len(line) + 1 for line in sections[level])
    return Summary(text(sections, total - len(ids)), ids)


def render_views(index: Index, project: str) -> dict[str, bytes]:
    summary = summarize(index, [project], _VIEW_CHARS, f"views/{layout.SUMMARY_VIEW}").text
    return {
        layout.realm_path(project, layout.SUMMARY_VIEW): summary.encode(),
        layout.realm_path(project, layout.HANDBOOK_VIEW): handbook(index, project).encode(),
    }


def handbook(index: Index, project: str) -> str:
    ranked = chain.from_iterable(_newest(index, project, level) for level in range(OTHER + 1))
    chosen = sorted(islice(ranked, _HANDBOOK_ENTRIES), key=lambda m: (not m.topic, m.topic, m.order, m.id))
    by_topic = defaultdict(list)
    for memory in chosen:
        by_topic[memory.topic].append(entry_line(memory, 300))
    return render(f"views/{layout.HANDBOOK_VIEW}", topics=by_topic, left_out=index.count([project]) - len(chosen))


def _newest(index: Index, project: str, level: int) -> Iterator[Memory]:
    return index.select("project = ? AND tier = ? ORDER BY time DESC, position DESC, id DESC", project, level)


def _fit(candidates: Iterator[Memory], room: int) -> list[tuple[Memory, str]]:
    chosen, misses = [], 0
    for memory in candidates:
        line = entry_line(memory, 2000) if memory.pinned else entry_line(memory)
        if len(line) < room:
            chosen.append((memory, line))
            room, misses = room - len(line) - 1, 0
        elif (misses := misses + 1) == _MISSES:
            break
    return chosen


def _topics(index: Index, realms: Sequence[str]) -> list[str]:
    """The largest topics with their sizes. A memory with no topic counts under its type."""
    sizes: Counter[str] = Counter()
    clause = (
        f"project IN {marks(realms)} AND status IN {marks(LIVE)} AND type IN {marks(TYPES)} AND trust != 'inferred'"
    )
    for topic, type, n in index.db.execute(
        f"SELECT topic, type, n FROM counts WHERE {clause}", (*realms, *LIVE, *TYPES)
    ):
        sizes[topic or type] += n
    largest = sorted(sizes.items(), key=lambda item: (-item[1], item[0]))[:_TOPICS]
    return [f"{clip(inert(topic), 40)} ({n})" for topic, n in largest]
