"""Shell command lines, and the line of their output that says what went wrong."""

import re
from typing import NamedTuple

from memrepo.language.patterns import lazy, words

_LOOKING = words(
    "ls ll dir cat head tail less more grep egrep rg ag find fd which where whereis type pwd echo printf wc stat file"
    " tree du df ps diff cmp test [ [[ sed awk sort uniq cut jq cd pushd popd env printenv sleep true false date whoami"
    " id uname lsof nl tee man clear command readlink realpath ss netstat pgrep xargs tr get-childitem get-content"
    " select-string test-path findstr"
)
_LOOKING_SUBCOMMANDS = words(
    "status log diff show list ls ps logs grep blame view info help rev-parse ls-files branch freeze"
)
_WRAPPERS = words("sudo time env npx bunx uvx pnpx exec nohup")
_RUNNERS = words("uv poetry pipenv pdm hatch bundle conda")
_token = lazy(r"""&&|\|\|?|[;\n]|(?:"[^"]*"|'[^']*'|[^\s;|&"']|&(?!&)|["'])+""")
_variable = lazy(r"(?:\$env:)?[a-z_]\w*=")
_redirection = lazy(r"[\d&]?>|<")
_colour = lazy(r"\x1b\[[\d;]{0,20}[a-z]")
_SIGNS = (  # most telling first
    lazy(
        r"^(?:E +)?[\w.]{0,80}(?:Error|Exception)\b[^:]{0,30}: \S|\bE[A-Z]{4,}\b(?<!ERROR)(?<!ELIFECYCLE)"
        r"|\bERR_[A-Z_]+",
        0,
    ),
    lazy(
        r"not found|no such|not recognized|denied|refused|cannot|can't|could not|couldn't|unable to|not set|missing"
        r"|no module"
        r"|unsupported|not supported|required|requires|already in use|out of memory|does not exist|must be|找不到"
        r"|不存在|无法|未设置|不是内部"
    ),
    lazy(r"\b(?:error|fatal|panic)\b|错误"),
    lazy(r"\b(?:fail\w*|invalid|unknown|timed out|killed)\b|失败"),
)
_noise = lazy(
    r"^(?:\W*exit(?:ed)?(?: with)? (?:code|status)|Traceback|raise |at |File \"|\W*(?:npm )?warn|hint:|\[stderr\]|>)"
    r"|complete log"
)


class Step(NamedTuple):
    """One program's run within a command line."""

    variables: tuple[str, ...]
    words: tuple[str, ...]

    @property
    def core(self) -> tuple[str, ...]:
        """The program and its arguments, without what only launches it: `uv run`, `python -m`, `sudo`."""
        rest = self.words
        while len(rest) > 1:
            name = _name(rest[0])
            if name in _WRAPPERS or _variable().match(rest[0]):
                rest = rest[1:]
            elif len(rest) > 2 and (
                name == "timeout"
                or (name in _RUNNERS and rest[1] in ("run", "exec"))
                or (name.startswith("py") and rest[1] == "-m")
            ):
                rest = rest[2:]
            else:
                break
        return (_name(rest[0]), *rest[1:]) if rest else ()

    @property
    def operands(self) -> tuple[str, ...]:
        return tuple(word for word in self.core[1:] if not word.startswith("-") and word != "run")

    @property
    def flags(self) -> set[str]:
        return {word for word in self.core[1:] if word.startswith("-")}

    @property
    def looks(self) -> bool:
        """Whether it only reads, so that it neither needs a fix nor is one."""
        if not self.core:
            return False
        if self.core[0] in _LOOKING:
            return not (self.core[0] == "sed" and "-i" in self.flags)
        return bool(self.flags & {"--help", "--version"} or _LOOKING_SUBCOMMANDS.intersection(self.operands[:1]))


def steps(command: str) -> list[Step]:
    """The programs that a line runs, without redirections and what their output is piped to."""
    groups: list[list[str]] = [[]]
    piped = False
    for token in _token().findall(command.replace("\\\n", " ")):
        if token in ("&&", "||", ";", "\n"):
            groups.append([])
            piped = False
        elif token == "|" or _redirection().match(token):
            piped = True
        elif not piped:
            groups[-1].append(token)
    return [_step(group) for group in groups if group]


def error_line(output: str) -> str:
    """The line that best names the cause of a failure, verbatim; empty when none does."""
    lines = output.splitlines()
    pieces = (max(_colour().split(line[:1000]), key=len).strip() for line in lines[:200] + lines[200:][-200:])
    candidates = [line for line in pieces if line and not _noise().search(line)]
    for sign in _SIGNS:
        if telling := [line for line in candidates if sign().search(line)]:
            line = telling[-1] if "Traceback" in output else telling[0]  # Python names the cause last
            line = re.sub(r"^E +", "", line)
            return line if len(line) <= 160 else line[:160].rsplit(" ", 1)[0]
    return ""


def _step(tokens: list[str]) -> Step:
    count = next((index for index, token in enumerate(tokens) if not _variable().match(token)), len(tokens))
    return Step(tuple(tokens[:count]), tuple(tokens[count:]))


def _name(program: str) -> str:
    return program.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
