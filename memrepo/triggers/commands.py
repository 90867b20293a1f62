"""Reading a shell line, POSIX or Windows, as far as telling which programs it runs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memrepo.language.patterns import lazy, words
from memrepo.triggers.programs import (
    GROUPS,
    INTERPRETERS,
    PROGRAMS,
    SAME_PROGRAM,
    SCRIPT_RUNNERS,
    SUBCOMMANDS,
    UTILITIES,
)

_MAX_COMMANDS = 24
_MAX_WORDS = 60
_MAX_DEPTH = 4

_piece = lazy(r"""#[^\n]*|\d?>&\d|[;&|()`\n]|(?:"(?:[^"\\]|\\.)*+"?|'[^']*+'?|[^\s;&|()`'"<>])++""")
_heredoc = lazy(r"""(?s)<<-? ?['"]?(\w{1,40}+)['"]?([^\n]*+).*?(?:\n[ \t]*+\1\b|\Z)""")
_continuation = lazy(r"[\\`^]\r?\n")

_SHELL_WORDS = words("if then else elif do while until ! { } $ call")
_PREFIXES = words("sudo doas env time nohup nice exec timeout xargs watch npx bunx pnpx uvx cross-env xvfb-run wsl")
_RUNNERS = {
    *((program, "run") for program in words("uv poetry pdm pipenv hatch pipx conda mamba")),
    *((program, verb) for program in (*SCRIPT_RUNNERS, "bundle") for verb in ("exec", "dlx")),
}
_HOSTS = words("docker podman kubectl ssh")
_INLINE_FLAGS = words("-c -lc -ic -ec /c -command")
_VALUE_FLAGS = words(
    "-C -c -n -f -F -p -u -w -X -W -pl --filter --context --namespace --prefix --profile --project --file --env-file"
    " --with --python --cwd --dir --directory --workspace --region --kubeconfig --group --extra --from --package"
)
_SAME_SUBCOMMAND = {"i": "install", "t": "test", "run-script": "run"}


class Command(NamedTuple):
    program: str
    arguments: Sequence[str]
    wraps: bool = False  # it only starts the command that follows it
    path: str = ""  # the program as it was written

    @property
    def subcommands(self) -> list[str]:
        """The plain words that come first among its arguments, flags aside."""
        found: list[str] = []
        for _, word in _operands(self.arguments):
            if not _is_name(word):
                break
            found.append(word.lower())
        if found and self.program in SCRIPT_RUNNERS:
            found[0] = _SAME_SUBCOMMAND.get(found[0], found[0])
        return found[:4]

    @property
    def flags(self) -> list[str]:
        return [word.partition("=")[0].lower() for word in self.arguments if word.startswith("-")]

    @property
    def name(self) -> str:
        """The program and its subcommand: `git push`, `npm run build`, `pytest`, `rm -rf`."""
        if self.program in UTILITIES:
            return " ".join([self.program, *self.flags[:1]])
        if self.program in PROGRAMS and self.program not in SUBCOMMANDS:
            return self.program
        named = self.subcommands
        grouped = named and named[0] in GROUPS and (named[0] != "run" or self.program in SCRIPT_RUNNERS)
        return " ".join([self.program, *named[: 2 if grouped else 1]])


def commands(line: str, depth: int = 0) -> list[Command]:
    """Each command of the line. What is quoted, a comment or a here-document is not run."""
    if "<<" in line:
        line = _heredoc().sub(r"\2", line)
    if "\n" in line:
        line = _continuation().sub(" ", line)
    groups: list[list[str]] = [[]]
    for piece in _piece().findall(line):
        if len(piece) == 1 and piece in ";&|()`\n":
            groups.append([])
        elif not piece.startswith("#") and ">&" not in piece:
            groups[-1].append(piece.strip("'\""))
    simple = [group[:_MAX_WORDS] for group in groups if group][:_MAX_COMMANDS]
    return [command for group in simple for command in _unwrapped(group, depth)]


def program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    if not name.isalpha():
        name = name[:1] + name[1:].partition("@")[0]  # `prettier@3`
        name = name[:-4] if name.endswith((".exe", ".cmd", ".bat")) else name
        name = bare if (bare := name.rstrip("0123456789.")) in ("python", "pip") else name
    return SAME_PROGRAM.get(name, name)


def _is_name(word: str) -> bool:
    letters = word.replace(":", "").replace("-", "").replace("+", "")
    return letters.isascii() and letters.isidentifier()


def _is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.rpartition(":")[2].isidentifier()


def _unwrapped(group: Sequence[str], depth: int) -> Iterator[Command]:
    while group and (group[0] in _SHELL_WORDS or group[0][:1].isdigit() or _is_assignment(group[0])):
        group = group[1:]
    if not group or depth > _MAX_DEPTH:
        return
    program, arguments = program_name(group[0]), group[1:]
    if program == "docker-compose":
        program, arguments = "docker", ["compose", *arguments]
    inner = list(_started_by(program, arguments, depth + 1))
    if program:
        yield Command(program, arguments, bool(inner), group[0])
    yield from inner


def _started_by(program: str, arguments: Sequence[str], depth: int) -> Iterator[Command]:
    operands = list(_operands(arguments))
    first, word = operands[0] if operands else (len(arguments), "")
    if program in INTERPRETERS:
        for at, flag in enumerate(arguments[: first + 1]):
            if flag.lower() in _INLINE_FLAGS or flag == "-e":
                if program in ("bash", "sh", "zsh", "pwsh", "cmd"):
                    yield from commands(" ".join(arguments[at + 1 :]), depth)
                return
        if "-m" in arguments[:first] or "." in word or "/" in word or word in PROGRAMS:
            yield from _unwrapped(arguments[first:], depth)
    elif program in _PREFIXES or (program, word) == ("uv", "pip"):
        yield from _unwrapped(arguments[first:], depth)
    elif (program, word) in _RUNNERS and len(operands) > 1:
        yield from _unwrapped(arguments[operands[1][0] :], depth)
    elif program in SCRIPT_RUNNERS and word in PROGRAMS:
        yield from _unwrapped(arguments[first:], depth)
    elif program in _HOSTS and (program == "ssh" or "exec" in arguments or "run" in arguments):
        for at, word in operands[2 if program != "ssh" else 1 :]:
            if word.partition(" ")[0] in PROGRAMS:
                yield from commands(word, depth) if " " in word else _unwrapped(arguments[at:], depth)
                return


def _operands(arguments: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The arguments that are no flag, flag's value or variable, with their places."""
    for at, word in enumerate(arguments):
        is_value = at and arguments[at - 1] in _VALUE_FLAGS
        if not (is_value or word.startswith(("-", "+")) or "=" in word or word.isdigit()):
            yield at, word
