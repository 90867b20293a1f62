"""A command that failed, with the change that made it pass."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import PureWindowsPath
from typing import NamedTuple

from memrepo.language.classify import topic_of
from memrepo.language.patterns import lazy, words
from memrepo.learn.proposal import Proposal
from memrepo.learn.rules.commands import Step, error_line, steps
from memrepo.sessions.transcript import Event

_REACH = 30  # calls after a failure within which a success can still be its fix
_MAX_COMMAND_CHARS = 240  # a longer one is a script written for the moment
_ALTERNATIVES = [
    words(family)
    for family in (
        "npm pnpm yarn bun",
        "python python3 python2 py",
        "pip pip3 uv poetry pipx conda",
        "docker docker-compose podman",
        "make gmake just",
        "gradle gradlew gradlew.bat",
        "mvn mvnw",
        "sh bash zsh",
        "node tsx ts-node bun deno",
        "gcc clang cc g++ clang++",
    )
]
_QUIET_FLAGS = words("-v -vv -vvv -q -s -x --verbose --quiet --silent --no-color --tb --reporter --debug --maxfail")
_dodge = lazy(
    r"^(?:--(?:no-verify|force|force-with-lease|deselect|ignore|insecure|passWithNoTests|dry-run|exit-zero)|-[kf]"
    r"|-DskipTests)$",
    0,
)
_own_mistake = lazy(
    r"\bassert|SyntaxError|IndentationError|NameError|\bexpected\b.{0,80}\b(?:got|received|to (?:be|equal))\b"
    r"|^(?:--- )?FAIL"
    r"|\d+ (?:tests? )?fail|did you mean|most similar command|pathspec|nothing to commit|file or directory not found"
    r"|could not apply|merge conflict|non-fast-forward|unmerged"
)
_transient = lazy(r"timed? ?out|ETIMEDOUT|ECONNRESET|EAI_AGAIN|temporar|rate limit|\b(?:429|50[234])\b|try again")
_setting = lazy(
    r"(?:^|[\\/])(?:\.env[\w.]*|\.[\w-]+rc(?:\.\w+)?|\.[\w-]+-versions?|[\w.-]*(?:config|settings|conftest)[\w.-]*"
    r"|package\.json"
    r"|requirements[\w-]*\.txt|setup\.py|go\.mod|pom\.xml|CMakeLists\.txt|(?:Docker|Make|Gem|Pip|just)file"
    r"|[\w.-]+\.(?:toml|ini|cfg|conf|ya?ml|properties|gradle|kts|csproj))$"
)
_environment = lazy(
    r"environment|env var|not set|ECONNREFUSED|refused|EADDRINUSE|already in use|denied|out of memory|certificate"
    r"|ERR_[A-Z]"
    r"|Unicode\w+Error|codec|环境变量"
)
_prepares = lazy(
    r"\b(?:install|i|ci|add|sync|generate|codegen|gen|migrate|upgrade|up|start|restart|build|rebuild|compile|export"
    r"|source|unset|set"
    r"|activate|use|chmod|chown|mkdir|cp|ln|rm|kill|fuser|clean|init|update|tidy|download|vendor|login|config"
    r"|configure|setup"
    r"|bootstrap|seed|createdb|create|restore|prune|ulimit|venv|prepare|pull|fetch|run -d|cmake|protoc)\b|^\. |^\$env:"
)
_WORDING = {
    False: {
        "failure": "`{command}` failed with: {error}\nFix: {fix}.",
        "command": "run `{}`",
        "setup": "run `{}` first",
        "edit": "edit {}",
        "and": " and ",
    },
    True: {
        "failure": "`{command}` 失败，报错：{error}\n解决办法：{fix}。",
        "command": "改为运行 `{}`",
        "setup": "先运行 `{}`",
        "edit": "修改 {}",
        "and": "，并",
    },
}


class _Run(NamedTuple):
    event: Event
    steps: list[Step]
    main: Step | None  # the last step that does more than look around


def find_fixes(events: Sequence[Event], *, chinese: bool) -> list[Proposal]:
    runs = [_run(event) for event in events if event.kind == "call"]
    found: dict[str, Proposal] = {}
    for index, run in enumerate(runs):
        if run.event.failed and run.main and (error := error_line(run.event.text)) and error not in found:
            lesson = _lesson(run, run.main, error, runs[index + 1 : index + 1 + _REACH], _WORDING[chinese])
            if lesson:
                found[error] = lesson
    return list(found.values())


def _run(event: Event) -> _Run:
    parts = steps(event.command) if len(event.command) <= _MAX_COMMAND_CHARS and "<<" not in event.command else []
    acting = [step for step in parts if step.words and not step.looks]
    inline = (
        acting and acting[-1].flags & {"-c", "-e"} and acting[-1].core[0].startswith(("python", "node", "ruby", "perl"))
    )
    return _Run(event, parts, acting[-1] if acting and not inline else None)


def _lesson(failed: _Run, job: Step, error: str, later: list[_Run], wording: dict[str, str]) -> Proposal | None:
    attempts = [index for index, run in enumerate(later) if run.main and _same_job(job, run.main, error)]
    cured = next((index for index in attempts if error not in later[index].event.text), None)
    if cured is None or _own_mistake().search(error) or all(later[i].event.failed for i in attempts if i >= cured):
        return None
    # Whatever was tried before the error last showed didn't help.
    since = max((index + 1 for index in attempts if index < cured), default=0)
    retry, between = later[cured], later[since:cured]
    changes = list(_changes(failed, retry, between, error, wording))
    if not changes:
        return None
    fix = wording["and"].join(changes)
    text = wording["failure"].format(command=failed.event.command.strip(), error=error, fix=fix)
    quoted, quote = (failed, error) if retry.event.failed else (retry, retry.event.command.strip())
    return Proposal(
        text,
        "error",
        "project",
        quote,
        quoted.event.position,
        topic=topic_of(f"{fix} {failed.event.command}"),
    )


def _changes(failed: _Run, retry: _Run, between: list[_Run], error: str, wording: dict[str, str]) -> Iterator[str]:
    setups = [run.event.command.strip() for run in between if _is_setup(run)]
    edited = list(
        dict.fromkeys(_portable(path) for run in between if not run.event.failed for path in run.event.edited)
    )
    if _changed(failed, retry):
        yield wording["command"].format(retry.event.command.strip())
    elif _transient().search(error) and not any("start" in line or " up" in line for line in setups):
        return
    elif setups:
        yield from (wording["setup"].format(line) for line in list(dict.fromkeys(setups))[-2:])
    elif settings := [path for path in edited if _setting().search(path)]:
        yield wording["edit"].format(", ".join(settings[-3:]))
    elif len(edited) == 1 and _environment().search(error):
        yield wording["edit"].format(edited[0])


def _portable(path: str) -> str:
    """An absolute path is wrong in the next clone or worktree."""
    return PureWindowsPath(path).name if PureWindowsPath(path).anchor else path


def _is_setup(run: _Run) -> bool:
    if run.event.failed or not run.steps:
        return False
    acting = [step for step in run.steps if not step.looks and step.core[:2] not in (("git", "add"), ("git", "commit"))]
    return any(
        step.variables[:1] if not step.words else _prepares().search(" ".join(step.words[:4])) for step in acting
    )


def _same_job(failed: Step, other: Step, error: str) -> bool:
    """Whether the other command does all that the failed one set out to do."""
    old, new = failed.core[0], other.core[0]
    kept = [word for word in other.operands if word in failed.operands]
    if old == new:
        # An operand more is a flag's value, or else narrows the job to a part that may never have failed.
        # One with `=` is a setting, as in `make CC=clang`.
        added = [word for word in other.operands if word not in kept and "=" not in word]
        return tuple(kept) == failed.operands and len(added) <= len(other.flags - failed.flags - _QUIET_FLAGS)
    if any(old in family and new in family for family in _ALTERNATIVES):
        return set(failed.operands) - {"install", "i"} <= set(other.operands) and bool(failed.operands) == bool(
            other.operands
        )
    if failed.words[0] in other.words[1:] and set(failed.operands) <= set(other.operands):
        return True  # the same command, under a launcher
    typo = (SequenceMatcher(None, old, new).ratio() >= 0.75 and not new.startswith(f"{old}3")) or sorted(old) == sorted(
        new
    )
    return not typo and old in error and bool(failed.operands) and failed.operands == other.operands


def _changed(failed: _Run, retry: _Run) -> bool:
    """Whether the command line gained something that matters, and isn't just a way around the check."""
    before = {word for step in failed.steps for word in (*step.variables, *step.words)}
    acting = [step for step in retry.steps if not step.looks or (step.core[0] == "cd" and not _is_absolute(step))]
    added = {word for step in acting for word in (*step.variables, *step.words)} - before
    flags = {word.partition("=")[0] for word in added if retry.main and word in retry.main.flags}
    if any(map(_dodge().match, flags)) or (retry.main and "timeout" in added):
        return False
    misspelt = {
        word
        for word in added
        for old in before - {w for s in retry.steps for w in s.words}
        if word.startswith("-")
        and old.startswith("-")
        and "=" not in word
        and SequenceMatcher(None, old, word).ratio() >= 0.85
    }
    return any(word.partition("=")[0] not in _QUIET_FLAGS for word in added - misspelt)


def _is_absolute(step: Step) -> bool:
    """Agents often restate the folder that they are already in."""
    return any(word.strip("\"'").startswith(("/", "~")) or word.strip("\"'")[1:2] == ":" for word in step.operands)
