"""The one way to run git: never prompting, and deaf to the caller's GIT_* variables."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from memrepo.errors import StoreError
from memrepo.memory import headline

EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
AUTHOR_NAME, AUTHOR_EMAIL = "memrepo", "memrepo@localhost"
NO_FILE = "000000"  # as a mode

_BLOBS_PER_CALL = 2000
_IN_A_REFTABLE = "refs/heads/.invalid"  # all that the HEAD file says in a clone made with git 3's defaults
_BROKEN_INDEX = ("index file smaller", "index file corrupt", "broken index", "entry has null sha1", "sharedindex.")
NO_WINDOW = 0x08000000 if os.name == "nt" else 0
_OWN_SETTINGS = {
    "core.hooksPath": os.devnull,
    "core.attributesFile": os.devnull,
    "core.excludesFile": os.devnull,
    "core.fsmonitor": "false",
    "core.fsync": "committed,reference",
    "core.quotePath": "false",
    "commit.gpgSign": "false",
    "log.showSignature": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "safe.directory": "*",
}


def as_variables(settings: dict[str, str]) -> dict[str, str]:
    """Git's settings, as it takes them from the environment."""
    return {
        "GIT_CONFIG_COUNT": str(len(settings)),
        **{f"GIT_CONFIG_KEY_{n}": name for n, name in enumerate(settings)},
        **{f"GIT_CONFIG_VALUE_{n}": value for n, value in enumerate(settings.values())},
    }


_OWN_VARIABLES = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_DEFAULT_HASH": "sha1",
    "GIT_DEFAULT_REF_FORMAT": "files",
    "GIT_AUTHOR_NAME": AUTHOR_NAME,
    "GIT_AUTHOR_EMAIL": AUTHOR_EMAIL,
    "GIT_COMMITTER_NAME": AUTHOR_NAME,
    "GIT_COMMITTER_EMAIL": AUTHOR_EMAIL,
    **as_variables(_OWN_SETTINGS),
}


class ProgramFailed(StoreError):
    def __init__(self, command: list[str], folder: Path, cause: str) -> None:
        what = f"{Path(command[0]).stem} {command[1]}"
        super().__init__(f"{what} failed in {folder}: {headline(cause[-300:], 300)}; run `memrepo doctor`")
        self.cause = cause


class FileChange(NamedTuple):
    """A path's blob before and after; empty where there is no regular file."""

    path: str
    old: str
    new: str


def raw_changes(output: bytes) -> Iterator[tuple[FileChange, str]]:
    """Git's `--raw -z` listing: each change, with its new mode."""
    fields = output.decode(errors="replace").split("\0")
    for header, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old, new, _ = header.rpartition(":")[2].split()
        yield FileChange(path, old if old_mode[:2] == "10" else "", new if new_mode[:2] == "10" else ""), new_mode


@cache
def executable() -> str:
    import shutil

    # Only absolute folders: Windows would otherwise run a git.exe lying in the user's project.
    folders = (folder for folder in map(Path, os.get_exec_path()) if folder.is_absolute())
    for folder in folders:
        if found := shutil.which(folder / ("git.exe" if os.name == "nt" else "git")):
            return str(found)
    raise StoreError("git was not found on PATH; install git 2.32 or later")


def run_program(
    command: list[str],
    folder: Path,
    variables: Mapping[str, str],
    stdin: bytes = b"",
    *,
    check: bool = True,
    timeout: float | None = None,
) -> bytes:
    """Run git, or a tool that runs it. Without `check`, a failure is an empty answer.

    With a `timeout` it gets no terminal, which ssh would ask for a password on.
    """
    import subprocess

    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment = {**inherited, "LC_ALL": "C", "GIT_TERMINAL_PROMPT": "0", **variables}
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=environment,
            input=stdin,
            capture_output=True,
            timeout=timeout,
            start_new_session=bool(timeout),
            creationflags=NO_WINDOW,
        )
    except subprocess.TimeoutExpired:
        raise ProgramFailed(command, folder, f"no answer in {timeout} seconds") from None
    if done.returncode and check:
        raise ProgramFailed(command, folder, done.stderr[-2000:].decode(errors="replace"))
    return b"" if done.returncode else done.stdout


def ask_checkout(folder: Path, *arguments: str, variables: Mapping[str, str] | None = None) -> str:
    """Read something from one of the user's own repositories, under their own settings."""
    command = [executable(), "-c", "safe.directory=*", *arguments]
    return run_program(command, folder, variables or {}, check=False).decode(errors="replace")


def version() -> str:
    return ask_checkout(Path(__file__).parent, "version").strip()


def native(text: str) -> str:
    """A name or an argument, such that the system gets the UTF-8 that git has, whatever the locale."""
    return text if text.isascii() else os.fsdecode(text.encode())


def blob_id(content: bytes) -> str:
    import hashlib

    return hashlib.sha1(b"blob %d\0%s" % (len(content), content), usedforsecurity=False).hexdigest()


class Git:
    """The memory repo's git, cut off from the user's global identity, signing, hooks and line ends."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / ".git"
        self.variables = {**_OWN_VARIABLES, "GIT_DIR": str(self.folder)}

    def run(self, *arguments: str, stdin: bytes = b"", check: bool = True) -> bytes:
        command = [executable(), *arguments]
        try:
            return run_program(command, self.root, self.variables, stdin, check=check)
        except ProgramFailed as error:
            if arguments[0] == "read-tree" or not any(sign in error.cause for sign in _BROKEN_INDEX):
                raise
        self.renew_index()
        return run_program(command, self.root, self.variables, stdin)

    def renew_index(self) -> None:
        """Git's own, from HEAD. It isn't synced to disk, so a power cut can leave it cut short."""
        for path in (self.folder / "index", *self.folder.glob("sharedindex*")):
            path.unlink(missing_ok=True)
        self.run("read-tree", "HEAD")
        self.run("update-index", "-q", "--refresh", check=False)

    def text(self, *arguments: str, check: bool = True) -> str:
        return self.run(*arguments, check=check).decode(errors="replace").strip()

    def branch(self) -> str:
        """The ref that HEAD names; empty when it is detached."""
        named = self._named_in_head_file()
        return self.text("symbolic-ref", "-q", "HEAD", check=False) if named == _IN_A_REFTABLE else named

    def _named_in_head_file(self) -> str:
        head = (self.folder / "HEAD").read_text(encoding="utf-8").strip()
        return head.removeprefix("ref: ") if head.startswith("ref: ") else ""

    def head(self) -> str:
        """HEAD's commit, or empty before the first. Every answer starts here, so git isn't started for it."""
        try:
            branch = self._named_in_head_file()
        except (FileNotFoundError, NotADirectoryError):
            return ""
        try:
            return (self.folder / (branch or "HEAD")).read_text(encoding="utf-8", errors="replace").strip()
        except (FileNotFoundError, NotADirectoryError):  # the ref is packed, in a reftable, or unborn
            return self.commit_of("HEAD")

    def commit_of(self, name: str) -> str:
        """The commit that a name stands for; empty if there is none."""
        return self.text("rev-parse", "-q", "--verify", "--end-of-options", f"{name}^{{commit}}", check=False)

    def changes(self, old: str, new: str) -> list[FileChange]:
        return [change for change, _ in self.changes_with_modes(old, new)]

    def changes_with_modes(self, old: str, new: str) -> Iterator[tuple[FileChange, str]]:
        return raw_changes(self.run("diff-tree", "-r", "-z", "--no-renames", old or EMPTY_TREE, new))

    def blobs(self, ids: Iterable[str]) -> Iterator[bytes]:
        """The content of each blob, in order."""
        wanted = list(ids)
        for start in range(0, len(wanted), _BLOBS_PER_CALL):
            batch = wanted[start : start + _BLOBS_PER_CALL]
            output = self.run("cat-file", "--batch", "--buffer", stdin="\n".join([*batch, ""]).encode())
            offset = 0
            for name in batch:
                body = output.index(b"\n", offset) + 1
                size = output[offset:body].split()[-1]
                if not size.isdigit():
                    raise StoreError(f"git object {name} is missing from {self.root}; run `git fsck` there")
                yield output[body : body + int(size)]
                offset = body + int(size) + 1
