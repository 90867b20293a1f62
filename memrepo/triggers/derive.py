"""The triggers that a text implies, and those that a person types."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from memrepo.language.patterns import lazy, words
from memrepo.memory import headline
from memrepo.triggers.commands import Command, commands, program_name
from memrepo.triggers.failures import MAX_PHRASE_WORDS, is_error_name, phrase_words, signs_of_failure
from memrepo.triggers.filenames import extension_glob, is_absolute, is_path, normal_path, without_position
from memrepo.triggers.programs import AMBIGUOUS, GROUPS, INTERPRETERS, PROGRAMS, SUBCOMMANDS, UTILITIES

_MAX_TRIGGERS = 40
_MAX_TRIGGER_CHARS = 300
_QUOTED_WORDS = 5  # of a message; what follows is mostly one occasion's names and numbers

# Run all day long, so that by themselves they say nothing about a step.
EVERYDAY = frozenset(f"cmd:{name}" for name in (*INTERPRETERS, *UTILITIES, "git", "docker", "go", "npx"))

_RUN_WORDS = words("run runs running ran rerun re-run execute invoke call calling plain bare")
_CHINESE_RUN_WORDS = ("运行", "执行", "跑", "敲")
_USE_WORDS = words("use using not never prefer over of avoid")
_NEVER_BARE = words("go just task next type date source export less sort head tail touch which env mix dir diff tree")
_KEYWORDS = words("import from const let def class async await return new as")
_STOCK_MESSAGES = (  # noqa: SIM905
    "permission denied|connection refused|connection reset|address already in use|no space left|out of memory"
    "|segmentation fault|command not found|no such file|too many open files|too many connections|exec format error"
    "|database is locked|deadlock detected|broken pipe|certificate verify failed|context deadline exceeded"
    "|undefined reference|port is already allocated|bad gateway|too many requests|dubious ownership"
    "|read-only file system|bad interpreter|non-fast-forward"
).split("|")
_NAMED_TOOLS = words("apply_patch WebFetch WebSearch web_fetch web_search MultiEdit NotebookEdit TodoWrite")

_token = lazy(r"[\w.~*@%$/\\+:=-]++|[^\x00-\x7f]++|[,;!?()`\n]", 0)
_code = lazy(r"```[\w-]{0,20}\n([^`]{1,2000})```|`([^`\n]{1,400})`")
_quoted = lazy(r"""["“「]([^"”」\n]{4,200})["”」]|(?<!\w)['‘]([^'’\n]{6,200})['’](?!\w)|`([^`\n]{6,200})`""", 0)
_report_verb = lazy(
    r"(?:(?:fail|die|crash|exit|abort|error|stop)\w{0,3}(?: out)? with|says?|prints?|reports?|throws?|raises?|error"
    r"|报错?|提示|出现|遇到):? ?\Z"
)


def triggers_of(text: str) -> tuple[str, ...]:
    """Every trigger that the text implies."""
    found = list(_in_code(text)) if "`" in text else []
    tokens = _token().findall(text)
    in_code = False
    follows_run = False
    for at, (trigger, may_be_named, says_run) in enumerate(map(_reading, tokens)):
        if trigger == "`":
            in_code = not in_code
        elif trigger:
            found.append(trigger)
        elif may_be_named and not in_code:
            found += _in_prose(tokens[at - 1] if at else "", tokens[at], tokens[at + 1 : at + 6])
        elif follows_run and not in_code:
            found += _unknown_program(tokens[at - 1], tokens[at], tokens[at + 1 : at + 2])
        follows_run = says_run
    found += _messages(text)
    return _telling(found) if found else ()


def normal_trigger(text: str) -> str:
    """A typed trigger as it is stored. Raises ValueError if it is none."""
    kind, _, value = unicodedata.normalize("NFKC", text[: _MAX_TRIGGER_CHARS * 2]).partition(":")
    kind, value = kind.strip().lower(), " ".join(value.split()).strip("`'\" ")
    normal = {"file": normal_path, "tool": str.lower, "err": _typed_error, "cmd": _typed_command}.get(kind)
    if normal and len(text) <= _MAX_TRIGGER_CHARS and value.isprintable() and (value := normal(value)):
        return f"{kind}:{value}"
    raise ValueError(
        f"{headline(text, 40)!r} is not a trigger; write file:, tool:, err: or cmd: and then a short name, "
        "such as `cmd:git push`"
    )


def _typed_error(value: str) -> str:
    return " ".join(phrase_words(value)[:MAX_PHRASE_WORDS])


def _typed_command(value: str) -> str:
    """Keeps a flag, so that `cmd:git push --force` can be narrower than `cmd:git push`."""
    found = [command for command in commands(value) if not command.wraps and command.program != "cd"]
    if not found:
        return value.lower() if value.isalnum() else ""
    return " ".join([found[0].program, *found[0].subcommands[:3], *found[0].flags[:1]])


def _telling(found: list[str]) -> tuple[str, ...]:
    distinct = [trigger for trigger in dict.fromkeys(found) if len(trigger) <= _MAX_TRIGGER_CHARS]
    if any(trigger not in EVERYDAY and not trigger.startswith("cmd:") for trigger in distinct):
        distinct = [trigger for trigger in distinct if trigger not in EVERYDAY]
    return tuple(distinct[:_MAX_TRIGGERS])


@lru_cache(maxsize=1 << 16)
def _reading(token: str) -> tuple[str, bool, bool]:
    """All that can be told from a word by itself. Most words come up again and again."""
    if len(token) > _MAX_TRIGGER_CHARS:
        return "", False, _says_run(token)
    return token if token == "`" else _alone(token), _may_be_named(token), _says_run(token)


def _alone(token: str) -> str:
    """The trigger that a word is, wherever it stands."""
    if not token.isascii():
        return ""
    word = token.rpartition("=")[2].rstrip(".:")
    if word.startswith("**") and word.endswith("**"):  # bold, not a glob
        word = word.strip("*")
    name = word.rpartition(".")[2].rpartition(":")[2]
    if is_error_name(name):
        return f"err:{_typed_error(name)}"
    if word in _NAMED_TOOLS or (word.startswith("mcp__") and word.isidentifier()):
        return f"tool:{word.lower()}"
    word = without_position(word)
    if not is_path(word):
        return ""
    path = extension_glob(word) or normal_path(word)
    if is_absolute(word):  # the start of such a path differs from machine to machine
        parts = path.rstrip("/").split("/")
        path = "/".join(parts[-1 if "." in parts[-1] else -2 :])
    return f"file:{path}" if path else ""


def _may_be_named(token: str) -> bool:
    name = program_name(token.rstrip(".:")) if "/" not in token else ""
    return name in PROGRAMS or name in ("docker-compose", "tool") or token.startswith("工具")


def _says_run(token: str) -> bool:
    return token.lower() in _RUN_WORDS or token.endswith(_CHINESE_RUN_WORDS)


def _in_prose(before: str, token: str, after: list[str]) -> list[str]:
    word = token.rstrip(".:")
    if word == "tool" or not word.isascii():
        is_name = "_" in before or before in ("Bash", "Edit", "Write", "Read", "Grep", "Glob", "Task")
        return [f"tool:{before.lower()}"] if is_name else []
    following = [] if word != token else [part.rstrip(".:") for part in after]
    program, *arguments = ["docker", "compose"] if word == "docker-compose" else [program_name(word)]
    arguments += following
    first = arguments[0] if arguments else ""
    is_target = program == "make" and first.isascii() and "-" in first[1:] and first[0].isalpha()
    if is_target or first in SUBCOMMANDS.get(program, ()):
        if word == "Make" or (program in ("just", "next", "task") and not _says_run(before)):
            return []
        is_group = first in GROUPS and (first != "run" or program != "uv")
        named = [part for part in arguments[: 1 + is_group] if part.isascii()]
        return [] if named == ["run"] and program != "docker" else [f"cmd:{Command(program, named).name}"]
    has_flag = len(first) > 1 and first.startswith("-")
    if program in AMBIGUOUS and not (word.islower() and _is_run(before, program, first, has_flag)):
        return []
    return [f"cmd:{Command(program, [first] if has_flag else []).name}"]


def _is_run(before: str, program: str, following: str, has_flag: bool) -> bool:
    """Whether a word that could be plain English is a command here."""
    if has_flag:
        return following != "-m"
    if program in _NEVER_BARE or following[:1].isdigit() or following in ("sure", "a", "an", "the", "it"):
        return False
    if program == "make" and before.lower() in ("not", "never"):
        return False
    in_chinese = not (before + following).isascii() and (program == "make" or before.endswith("用"))
    return in_chinese or _says_run(before) or before.lower() in _USE_WORDS - {"of", "over"}


def _unknown_program(before: str, word: str, after: list[str]) -> list[str]:
    following = after[0] if after else ""
    word = word.rstrip(".:")
    if not (word.isascii() and word.islower() and word[0].isalpha()) or following.startswith("test"):
        return []
    if "/" in word or "=" in word or word in ("with", "it", "them", "using", "without"):
        return []
    is_name = "-" in word or following.startswith("--") or before.endswith(("运行", "执行"))
    return [f"cmd:{word}"] if is_name else []


def _in_code(text: str) -> Iterator[str]:
    for span in _code().finditer(text):
        code = (span[1] or span[2]).strip().removeprefix("$ ")
        before = _token().findall(text[max(span.start() - 12, 0) : span.start()])
        is_run = bool(span[1] or (before and _says_run(before[-1])))
        if text.startswith((" tool", "工具", " 工具"), span.end()) and code.isidentifier():
            yield f"tool:{code.lower()}"
        yield from _in_span(code, is_run)


@lru_cache(maxsize=1 << 12)
def _in_span(code: str, is_run: bool) -> tuple[str, ...]:
    if " " not in code and not is_run and code not in PROGRAMS and not code.startswith("./"):
        is_folder = "/" in code[1:] and not code.startswith(("/", "@", "origin/")) and not _alone(code)
        plain = code.replace("/", "").replace("_", "").replace("-", "").isalnum()
        return (f"file:{normal_path(code)}",) if is_folder and plain else ()
    found = commands(code)
    if not found or (found[0].program not in PROGRAMS and not is_run and not _reads_as_command(code)):
        return ()
    found = [command for command in found if not command.wraps and command.program[0].isalpha()]
    main = [command for command in found if command.program not in UTILITIES]
    return tuple(f"cmd:{command.name}" for command in main or found)


def _reads_as_command(code: str) -> bool:
    first, _, rest = code.partition(" ")
    if "=" in first or first.startswith((".", "bin/", "scripts/", "vendor/")):
        return "(" not in code and (bool(rest) or _alone(first).endswith((".sh", ".ps1", ".py", "gradlew")))
    if not (first.islower() and first.replace("-", "").replace("_", "").isalnum()):
        return False
    plain = rest.replace("-", "").replace(" ", "").isalnum() and rest.islower()
    return first not in _KEYWORDS and (" -" in code or (plain and not signs_of_failure(code)))


def _messages(text: str) -> list[str]:
    """Failures that have no name: stock messages, and those that the text quotes."""
    lowered = text.lower()
    found = [message for message in _STOCK_MESSAGES if message in lowered]
    for quote in _quoted().finditer(text):
        message = quote[1] or quote[2] or quote[3]
        if (" " not in message and message.isascii()) or (quote[3] and _in_span(message.strip(), False)):
            continue
        reported = _report_verb().search(text[max(quote.start() - 20, 0) : quote.start()])
        if reported or signs_of_failure(message):
            clause = max(message.split(": "), key=lambda part: min(part.count(" "), 2))
            if len(said := phrase_words(clause)) > 1 or not clause.isascii():
                found.append(" ".join(said[:_QUOTED_WORDS]))
    return [f"err:{spelled}" for message in found if (spelled := _typed_error(message))]
