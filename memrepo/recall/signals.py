"""What one step of a session shows: the triggers that it could fire."""

from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Any, NamedTuple

from memrepo.language.patterns import lazy, words
from memrepo.recall.outputs import Report, ends, report_of, says_it_failed
from memrepo.triggers import triggers_of
from memrepo.triggers.commands import Command, commands
from memrepo.triggers.failures import is_error_name, phrase_words
from memrepo.triggers.filenames import is_path, normal_path, without_position
from memrepo.triggers.programs import SCRIPT_RUNNERS, TARGET_RUNNERS, UTILITIES

_COMMAND_END_CHARS = 3000
_PROMPT_END_CHARS = 4000
_PATCH_CHARS = 200_000
_MAX_PATHS = 12
_FAILED_PATHS = 6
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
_EDITING_TOOLS = _FAMILIES[1] | _FAMILIES[2] | {"notebookedit"}
# What these return is somebody's content, and no report on the step.
_VIEWING_TOOLS = frozenset().union(*_FAMILIES[1:-1], words("grep glob ls list_dir list_directory task agent"))
_VIEWING_PROGRAMS = words(
    "ls dir cat type head tail less more grep rg ag find fd tree sed awk nl bat wc sort uniq cut jq diff cd pwd echo"
    " xargs get-content get-childitem select-string"
)
_VIEWING_GIT = words("diff log show status blame grep ls-files branch")
_COMMAND_KEYS = ("command", "cmd", "script")

_PATH_KEYS = ("path", "paths", "file", "files", "filename", "file_name", "glob", "include", "target")
_SEPARATORS = str.maketrans(dict.fromkeys("\"'`()[]<>,;=", " "))

_patched_file = lazy(r"(?m)^(?:\*\*\* (?:\w+ File|Move to):|\+\+\+) (.{1,300})", 0)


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
    names: dict[str, str]  # each trigger that it would fire, and where it shows: prompt, call, edit or result
    paths: dict[str, str]  # the same for paths, which globs are matched against
    messages: list[list[str]]  # the words of each line that may report a failure
    prompt: str  # cut to size
    text: str  # the words that tell which of several memories it is about
    failed: bool


def signals_of(step: Step) -> Signals:
    ran = [command for line in _command_lines(step) for command in commands(line)]
    tool = step.tool.strip().lower()[:200]
    prompt = ends(step.prompt, _PROMPT_END_CHARS)
    report = _report(step, tool, ran)
    touched = list(dict.fromkeys(_paths(step, ran)))[:_MAX_PATHS]
    names: dict[str, str] = {}
    paths: dict[str, str] = {}
    for source, triggers in (
        ("result", _named_in(report)),
        ("prompt", [name for trigger in triggers_of(prompt) for name in _spellings(trigger)] if prompt else []),
        ("edit" if tool in _EDITING_TOOLS else "call", [f"file:{normal_path(path)}" for path in touched]),
        ("call", [*_tool_names(tool), *(name for command in ran for name in _command_names(command))]),
    ):
        for trigger in triggers:
            if trigger.startswith("file:"):
                paths[trigger[5:]] = source
                names.update(dict.fromkeys(_path_names(trigger[5:]), source))
            else:
                names[trigger] = source
    pasted = report_of(prompt, failed=False)
    lines = dict.fromkeys(report.wrong + report.edges + pasted.wrong + pasted.edges)
    call = [word[:80] for command in ran for word in (command.program, *command.arguments)][:40]
    text = " ".join(map(_last_part, " ".join([*call, *touched, *report.wrong]).split()))
    return Signals(names, paths, list(map(phrase_words, lines)), prompt, f"{prompt}\n{text}", bool(report.wrong))


def _report(step: Step, tool: str, ran: list[Command]) -> Report:
    failed = step.failed or says_it_failed(step.output, [command.program for command in ran])
    is_content = tool in _VIEWING_TOOLS or (ran and all(map(_only_views, ran)))
    return report_of(step.output if failed or not is_content else "", failed)


def _named_in(report: Report) -> list[str]:
    """The errors and the files that a failure names."""
    spelled = dict.fromkeys(" ".join(report.wrong + report.frames).translate(_SEPARATORS).split())
    stripped = [word.rstrip(".:") for word in spelled if not word.isalpha() or not word.islower()]
    errors = [name for word in stripped if is_error_name(name := word.rpartition(".")[2])]
    files = [path for word in stripped if is_path(path := without_position(word)) and "node_modules/" not in path]
    return [
        *(f"err:{name.lower()}" for name in errors),
        *(f"file:{normal_path(path)}" for path in files[:_FAILED_PATHS]),
    ]


def _last_part(word: str) -> str:
    """A path's folders say where, not what."""
    return word.rpartition("/")[2].rpartition("\\")[2]


def _command_lines(step: Step) -> Iterator[str]:
    for key in _COMMAND_KEYS:
        value = (step.args or {}).get(key)
        if isinstance(value, list):
            value = " ".join(_quoted(str(word)) for word in value[:100])
        if isinstance(value, str) and not _is_patch(value) and step.tool.lower() not in _FAMILIES[1]:
            yield ends(value, _COMMAND_END_CHARS)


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
                yield from (path.strip() for path in _patched_file().findall(item[:_PATCH_CHARS]))
            elif str(key).lower().endswith(_PATH_KEYS) and len(item) < 1000:
                yield item
    for command in ran:
        for word in (command.path, *command.arguments):
            word = without_position(word.rpartition("=")[2])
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
    if command.program == "docker" and named[:1] in (["buildx"], ["image"], ["container"]):
        forms.append(named[1:])
    flags = _flag_spellings(command)
    for form in forms:
        for size in range(len(form) + 1):
            name = " ".join([f"cmd:{command.program}", *form[:size]])
            yield name
            yield from (f"{name} {flag}" for flag in flags)


def _flag_spellings(command: Command) -> list[str]:
    """`rm -fr` and `rm -r -f` are `rm -rf` too."""
    flags = command.flags[:8]
    if command.program not in UTILITIES:
        return flags
    letters = "".join(flag[1:] for flag in flags if flag[1:].isalpha())[:4]
    return flags + ["-" + "".join(some) for size in (1, 2) for some in permutations(letters, size)]
