"""What one step of a session shows: the triggers that it could fire."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from memrepo.language.patterns import lazy, words
from memrepo.triggers.commands import Command, commands
from memrepo.triggers.derive import phrase_words, sounds_wrong, triggers_of
from memrepo.triggers.filenames import is_path, normal_path
from memrepo.triggers.programs import SCRIPT_RUNNERS, TARGET_RUNNERS

_END_CHARS = 3000  # read from each end of a result or a command
_PROMPT_END_CHARS = 6000
_LINE_CHARS = 240
_END_LINES = 6
_MAX_PATHS = 12
_MAX_FOLDERS = 8

_SHELLS = words("bash shell exec_command shell_command local_shell run_shell_command run_terminal_cmd terminal")
_FAMILIES = (
    _SHELLS,
    words("edit multiedit apply_patch str_replace_editor str_replace_based_edit_tool edit_file str_replace"),
    words("write write_file create_file"),
    words("read read_file view"),
    words("webfetch web_fetch"),
    words("websearch web_search"),
    words("pwsh powershell"),
)
# What these return is somebody's content, and no report on the step.
_VIEWING_TOOLS = frozenset().union(*_FAMILIES[1:-1], words("grep glob ls list_dir list_directory task agent"))
_VIEWING_PROGRAMS = words(
    "ls dir cat type head tail less more grep rg ag find fd tree sed awk nl bat wc sort uniq cut jq diff cd pwd echo"
    " xargs get-content get-childitem select-string"
)
_VIEWING_GIT = words("diff log show status blame grep ls-files branch")
_COMMAND_KEYS = ("command", "cmd", "script")

_path_key = lazy(r"path|file(?:_?name)?s?$|^glob$|^include$|^target$")
_patched_file = lazy(r"(?m)^(?:\*\*\* (?:\w+ File|Move to):|\+\+\+) (.{1,300})")
_exit_code = lazy(r"\bexit(?:ed with)? (?:code|status):? -?[1-9]")
_colour = lazy(r"\x1b\[[\d;]{0,20}[a-z]")
_passing = lazy(r"\bpassed\b(?!.*fail)|^\W{0,8}(?:ok|pass)\b|✓|\b(?:0|no) (?:error|fail)|(?:errors|failures)\W{1,2}0")
_located = lazy(r'^\s*(?:file "|at |--> )|\.\w{1,5}[:(]\d')
_foreign = lazy(r"site-packages|node_modules|/usr/lib|node:internal|/lib/python|\.cargo/")


class Step(NamedTuple):
    prompt: str = ""
    tool: str = ""
    args: Mapping[str, Any] | None = None
    output: str = ""
    failed: bool = False

    @property
    def is_call(self) -> bool:
        return bool(self.tool or self.args or self.output)


class Signals(NamedTuple):
    names: dict[str, str]  # each trigger that it would fire, and where it shows: prompt, call or result
    paths: dict[str, str]  # the same for paths, which globs are matched against
    messages: list[list[str]]  # the words of each line that reports a failure
    text: str  # the words that tell which of several memories it is about
    failed: bool


def signals_of(step: Step) -> Signals:
    ran = [command for line in _command_lines(step) for command in commands(line)]
    tool = step.tool.strip().lower()[:200]
    failed = step.failed or bool(_exit_code().search(step.output[:200] + step.output[-200:]))
    is_content = tool in _VIEWING_TOOLS or (ran and all(map(_only_views, ran)))
    report = _report(step.output, failed) if failed or not is_content else []
    prompt = ends(step.prompt, _PROMPT_END_CHARS)
    touched = list(dict.fromkeys(_paths(step, ran)))[:_MAX_PATHS]
    names: dict[str, str] = {}
    paths: dict[str, str] = {}
    for source, triggers in (
        ("result", [name for name in triggers_of("\n".join(_own(report))) if not name.startswith("cmd:")]),
        ("prompt", [name for trigger in triggers_of(prompt) for name in _spellings(trigger)]),
        ("call", [f"file:{normal_path(path)}" for path in touched]),
        ("call", [*_tool_names(tool), *(name for command in ran for name in _command_names(command))]),
    ):
        for trigger in triggers:
            if trigger.startswith("file:"):
                paths[trigger[5:]] = source
                names.update(dict.fromkeys(_path_names(trigger[5:]), source))
            else:
                names[trigger] = source
    pasted = _report(prompt, failed=False)
    call = [word[:80] for command in ran for word in (command.program, *command.arguments)][:60]
    text = "\n".join([prompt, " ".join(call + touched), *report])
    return Signals(names, paths, [phrase_words(line) for line in report + pasted], text, failed or bool(report))


def ends(text: str, size: int) -> str:
    return text if len(text) <= 2 * size else f"{text[:size]}\n{text[-size:]}"


def _report(output: str, failed: bool) -> list[str]:
    """The lines that say what went wrong."""
    text = _colour().sub("", ends(output, _END_CHARS))
    lines = [line[:_LINE_CHARS] for line in dict.fromkeys(text.splitlines()) if line.strip()]
    wrong = {line for line in lines if _is_wrong(line)}
    if not wrong and not failed:
        return []
    edge = lines[:2] + lines[-3:] if failed or len(lines) < 4 else []
    chosen = [line for line in lines if line in wrong or line in edge or _located().search(line)]
    return chosen if len(chosen) <= 2 * _END_LINES else chosen[:_END_LINES] + chosen[-_END_LINES:]


def _is_wrong(line: str) -> bool:
    if sounds_wrong().search(line.lower()):
        return " " in line.strip() and not _passing().search(line) if "." in line else not _passing().search(line)
    return bool(_error_code().search(line))


_error_code = lazy(r"\b(?:E[A-Z]{4,}|TS\d{4}|SIG[A-Z]{3,4}|ERR_\w+|\w{1,20}BackOff|[A-Z]\w{1,30}Warning)\b", 0)


def _own(report: list[str]) -> list[str]:
    return [line for line in report if not (_located().search(line) and _foreign().search(line))]


def _command_lines(step: Step) -> Iterator[str]:
    for key in _COMMAND_KEYS:
        value = (step.args or {}).get(key)
        if isinstance(value, list):
            value = " ".join(_quoted(str(word)) for word in value[:100])
        if isinstance(value, str) and not _is_patch(value) and step.tool.lower() not in _FAMILIES[1]:
            yield ends(value, _END_CHARS)


def _quoted(word: str) -> str:
    return "'" + word.replace("'", '"') + "'"


def _is_patch(text: str) -> bool:
    return "*** Begin Patch" in text[:200]


def _only_views(command: Command) -> bool:
    if command.program == "git":
        return not _VIEWING_GIT.isdisjoint(command.subcommands[:1])
    is_log = any(word.endswith(".log") for word in command.arguments)
    return command.wraps or (command.program in _VIEWING_PROGRAMS and not is_log)


def _paths(step: Step, ran: list[Command]) -> Iterator[str]:
    for key, value in (step.args or {}).items():
        for item in value[:_MAX_PATHS] if isinstance(value, list) else [value]:
            if not isinstance(item, str):
                continue
            if _is_patch(item) or key in ("patch", "diff"):
                yield from (path.strip() for path in _patched_file().findall(item[:200_000]))
            elif _path_key().search(str(key)) and len(item) < 1000:
                yield item
    for command in ran:
        for word in (command.path, *command.arguments):
            word = word.rpartition("=")[2].partition("::")[0]
            is_text = " " in word and not ("/" in word.partition(" ")[0] or "\\" in word)
            if len(word) < 300 and not is_text and (is_path(word) or ("/" in word and ":" not in word)):
                yield word


def _path_names(path: str) -> Iterator[str]:
    """Each way to name it: by any ending, or by any run of its folders."""
    parts = path.rstrip("/").split("/")
    yield f"file:{path}"
    parts = parts[-_MAX_FOLDERS:]
    for start in range(len(parts)):
        for end in range(start + 1, len(parts) + 1):
            name = "file:" + "/".join(parts[start:end])
            yield from (name, f"{name}/")
    if parts[-1].startswith((".env.", "dockerfile.")):
        yield "file:" + parts[-1][: parts[-1].index(".", 1)]
    yield "file:" + parts[-1].removesuffix(".md")


def _tool_names(tool: str) -> set[str]:
    own = tool.rpartition("__")[2].rpartition(".")[2]
    names = {tool, own}.union(*(family for family in _FAMILIES if own in family))
    if own in _FAMILIES[-1]:
        names |= _SHELLS
    if own == "apply_patch":
        names |= _FAMILIES[2]
    return {f"tool:{name}" for name in names if name}


def _spellings(trigger: str) -> Iterator[str]:
    kind, _, value = trigger.partition(":")
    program, *arguments = value.split(" ")
    yield from _command_names(Command(program, arguments)) if kind == "cmd" else [trigger]


def _command_names(command: Command) -> Iterator[str]:
    named = command.subcommands
    forms = [named]
    if command.program in SCRIPT_RUNNERS:  # `pnpm build` is `pnpm run build`
        forms.append(named[1:] if named[:1] == ["run"] else ["run", *named] if named else [])
    if command.program in TARGET_RUNNERS:
        forms += [[target.rpartition(":")[2]] for target in named]
    for form in forms:
        for size in range(len(form) + 1):
            name = " ".join([f"cmd:{command.program}", *form[:size]])
            yield name
            yield from (f"{name} {flag}" for flag in command.flags[:8])
