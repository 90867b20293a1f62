"""How often recall shows the right memory, and how often it stays silent, on model-labelled steps."""

from __future__ import annotations

import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from bench import corpus
from bench.tools import Workshop

DATA = Path(__file__).parent.parent / "tests/data/steps"

Step = dict[str, Any]


class Outcome(NamedTuple):
    batch: str
    step: Step
    wanted: list[str]
    shown: list[str]

    @property
    def is_right(self) -> bool:
        return bool(set(self.wanted) & set(self.shown)) if self.wanted else not self.shown


def labelled_outcomes(workshop: Workshop) -> list[Outcome]:
    """Each step by itself, as `memrepo recall` previews it."""
    names = {text: name for name, text in _load(DATA / "memories.yaml").items()}
    repo = workshop.filled("labelled", [{"text": text} for text in names])
    outcomes = []
    for batch in sorted(DATA.glob("[0-9]*.yaml")):
        for labelled in _load(batch):
            wanted, step = labelled.pop("want", []), _step(labelled)
            hits = repo.recall(**step, cwd=workshop.project).hits
            outcomes.append(Outcome(batch.stem, step, wanted, [names[hit.memory.text] for hit in hits]))
    return outcomes


def _load(path: Path) -> Any:
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def _step(labelled: Step) -> Step:
    if "run" in labelled:
        labelled |= {"tool": "bash", "args": {"command": labelled.pop("run")}}
    for tool in labelled.keys() & {"edit", "read", "write"}:
        labelled |= {"tool": tool, "args": {"file_path": labelled.pop(tool)}}
    return labelled


def _kind(step: Step) -> str:
    return "prompts" if "prompt" in step else "calls with a result" if "output" in step else "calls"


def _accuracy_row(name: str, outcomes: list[Outcome]) -> str:
    relevant = [outcome for outcome in outcomes if outcome.wanted]
    others = [outcome for outcome in outcomes if not outcome.wanted]
    found, noisy = sum(o.is_right for o in relevant), sum(not o.is_right for o in others)
    shown = statistics.mean(len(outcome.shown) for outcome in relevant)
    return f"| {name} | {_share(found, len(relevant))} | {_share(noisy, len(others))} | {shown:.1f} |"


def _share(count: int, total: int) -> str:
    return f"{count} of {total} ({count / total:.0%})"


def report(workshop: Workshop) -> None:
    outcomes = labelled_outcomes(workshop)
    print(f"Model-labelled steps over {len(_load(DATA / 'memories.yaml'))} memories\n")
    print(
        "| steps | right memory recalled | text with nothing relevant | memories a relevant step |\n|---|---|---|---|"
    )
    for batch in sorted({outcome.batch for outcome in outcomes}):
        print(_accuracy_row(f"batch {batch}", [outcome for outcome in outcomes if outcome.batch == batch]))
    for kind in sorted({_kind(outcome.step) for outcome in outcomes}):
        print(_accuracy_row(kind, [outcome for outcome in outcomes if _kind(outcome.step) == kind]))
    print(_accuracy_row("all", outcomes), end="\n\n")
    for outcome in outcomes if workshop.options.misses else ():
        if not outcome.is_right:
            print(f"- batch {outcome.batch}: wanted {outcome.wanted}, got {outcome.shown} for {outcome.step}")


def timed_kinds(writer: corpus.Writer) -> dict[str, Callable[[], Step]]:
    def lines(pattern: str, count: int) -> str:
        return "".join(writer.fill(pattern) for _ in range(count))

    def run(output: str) -> Step:
        return {"tool": "bash", "args": {"command": writer.fill("{command}")}, "output": output}

    progress = "{verb} the {noun} in {number} ms\n"
    failure = '  File "{file}", line {number}, in {name}\n{error}: could not {verb} the {adjective} {noun} {noun}'
    return {
        "reading a file": lambda: {
            "tool": "read",
            "args": {"path": writer.word("file")},
            "output": lines(progress, 99),
        },
        "editing a file": lambda: {"tool": "edit", "args": {"path": writer.word("file")}},
        "a command, 40 lines of output": lambda: run(lines(progress, 40)),
        "a command that fails": lambda: run(lines(progress, 40) + writer.fill(failure)),
        "a short prompt": lambda: {"prompt": writer.fill("How do we {verb} the {adjective} {noun} {noun}?")},
        "a prompt of 1,000 words": lambda: {
            "prompt": lines("Please {verb} the {adjective} {noun} in {file} with {tool}. ", 112)
        },
    }
