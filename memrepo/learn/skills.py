"""Skills: a procedure that worked in two or more sessions, written down for the host to load."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memrepo.language.compare import overlap
from memrepo.language.prose import is_chinese, sentences
from memrepo.learn.check import Rejected
from memrepo.learn.support import code_in, commands_in, missing_literal
from memrepo.memory import TYPES, Memory, headline
from memrepo.rendering import render
from memrepo.store import layout
from memrepo.store.transaction import Transaction

_FILE = re.compile(rf"(?:{'|'.join(layout.SKILL_FOLDERS)})(?:/[A-Za-z0-9_][A-Za-z0-9_.-]{{0,60}}(?<!\.)){{1,3}}")
_SCRIPT = re.compile(r"^scripts/|\.(?:sh|bash|zsh|py|js|mjs|ts|rb|pl|ps1|bat|cmd)$", re.IGNORECASE)
_MAX_FILES, _MAX_CHARS = 10, 20_000


class Draft(NamedTuple):
    name: str
    description: str
    steps: Sequence[str]
    checks: Sequence[str] = ()
    pitfalls: Sequence[str] = ()
    files: Mapping[str, str] | None = None


def draft_by_rules(memory: Memory) -> Draft | None:
    """A fix that takes more than one program is a procedure; a single flag is well served by recall."""
    commands = sorted(commands_in(memory.text))
    if memory.trust != "observed" or not memory.merged or len({command.split()[0] for command in commands}) < 2:
        return None
    name = "-".join(re.findall("[a-z0-9]+", f"fix {' '.join(commands)}"))[:64].strip("-")
    first, *rest = re.split(r"(?<=[.;]) (?=[A-Z])|(?<=[。；])(?=.)", memory.text)
    return Draft(name, headline(first, 300), rest or [first])


def store_skill(tx: Transaction, draft: Draft, sources: Sequence[Memory], known: Sequence[Memory]) -> Memory:
    """Improves the one of `known` that it is about, if any. Raises Rejected, having changed nothing."""
    sources = [source for source in sources if source.type in TYPES]
    ids = [source.id for source in sources]
    old = next((s for s in known if s.title == draft.name), None) or next(
        (s for s in known if set(s.merged) & set(ids)), None
    )
    files = dict(draft.files or {})
    _check_form(draft, files)
    text = render("files/skill.md", **draft._asdict(), chinese=is_chinese(draft.description)).strip()
    known_text = _check_evidence(tx, draft, files, sources, old)
    project = sources[0].project
    name = old.title if old else draft.name
    if old and (old.pinned or tx.is_edited(old)):
        raise Rejected(f"the skill {name} is pinned or being edited")
    for other in tx.index.memories([project], ("active", "review", "removed"), ["skill"]):
        if (not old or other.id != old.id) and (
            other.title == name or (other.status == "removed" and set(other.merged) & set(ids))
        ):
            raise Rejected(f"the skill {other.title} is already there ({other.status})")
    skill = (old or Memory(tx.new_id(), "", "skill", project, title=name))._replace(
        text=text,
        description=headline(draft.description, 1000),
        date=max(sources, key=lambda source: source.order).date,
        trust="observed" if any(source.trust == "observed" for source in sources) else "user",
        merged=tuple(dict.fromkeys([*(old.merged if old else ()), *ids])),
    )
    if reason := _waits_for(files, known_text):
        skill = skill._replace(
            id=tx.new_id(), path="", status="review", reason=reason, retires=(old.id,) if old else ()
        )
    skill = tx.put(skill)
    for path, content in files.items():
        tx.write(f"{skill.path.rpartition('/')[0]}/{path}", f"{content}\n".encode())
    return skill


def _waits_for(files: Mapping[str, str], known: str) -> str:
    """Why a person has to read its files first, if so."""
    if any(_SCRIPT.search(path) or content.startswith("#!") for path, content in files.items()):
        return "it has scripts, which wait for your yes"
    lines = (line for content in files.values() for line in content.splitlines() if re.search(r"\w", line))
    if any(missing_literal(line, known) or overlap(line, known) < 0.5 for line in lines):
        return "its files say more than the evidence, so they wait for your yes"
    return ""


def _check_form(draft: Draft, files: Mapping[str, str]) -> None:
    if not layout.is_skill_name(draft.name):
        raise Rejected("a skill's name is at most 64 lower-case letters, digits and dashes")
    if not draft.description or not any(draft.steps):
        raise Rejected("a skill needs a description and steps")
    lowered = [path.lower() for path in files]
    for path in files:
        clashes = lowered.count(path.lower()) > 1 or any(other.startswith(f"{path.lower()}/") for other in lowered)
        if not _FILE.fullmatch(path) or not layout.is_portable(path) or clashes:
            raise Rejected(f"{headline(path)} is not a plain path under {', '.join(layout.SKILL_FOLDERS)}")
    if (
        len(files) > _MAX_FILES
        or sum(map(len, [*draft.steps, *draft.checks, *draft.pitfalls, *files.values()])) > _MAX_CHARS
    ):
        raise Rejected(f"a skill has at most {_MAX_FILES} files and {_MAX_CHARS:,} characters")


def _check_evidence(
    tx: Transaction, draft: Draft, files: Mapping[str, str], sources: Sequence[Memory], old: Memory | None
) -> str:
    """Gives the evidence, as one text."""
    if not sources or any(source.trust not in ("user", "observed") or not source.live for source in sources):
        raise Rejected("a skill rests only on live memories that the human stated or that were observed")
    sightings = [
        *sources,
        *(found for source in sources for id in source.merged if (found := tx.index.find(id))),
    ]
    sightings = [memory for memory in sightings if memory.trust in ("user", "observed")]
    if not old and len({memory.session for memory in sightings if memory.session}) < 2:
        raise Rejected("a skill needs a procedure that worked in two sessions")
    settled = [old.text if old else "", *files]
    known = "\n".join([*settled, *(f"{memory.text}\n{memory.quote}" for memory in sightings)])
    ran = "\n".join([*settled, *(f"{m.text}\n{m.quote}" for m in sightings if m.trust == "observed")])
    whole = "\n".join([draft.description, *draft.steps, *draft.checks, *draft.pitfalls])
    if literal := missing_literal(whole, known):
        raise Rejected(f"`{literal}` is not in the skill's evidence")
    for code in code_in("\n".join([*draft.steps, *draft.checks])):
        if commands_in(f"`{code}`") and missing_literal(f"`{code}`", ran):
            raise Rejected(f"`{headline(code)}` was never seen to run")
    said = [draft.description[start:end] for start, end in sentences(draft.description)]
    for sentence in (*said, *draft.steps, *draft.checks, *draft.pitfalls):
        if overlap(sentence, known) < 0.25:
            raise Rejected(f"nothing in the evidence says {headline(sentence)!r}")
    return known
