"""The remote. It is reached under the user's own git settings, for their credentials, and never with a prompt."""

from __future__ import annotations

import os
import re
from pathlib import Path

from memrepo.errors import InputError, SyncError
from memrepo.memory import headline
from memrepo.redaction import redact
from memrepo.store.git import Git, ProgramFailed, as_variables, ask_checkout, executable, run_program

NAME = "origin"

_ANSWER_SECONDS, _TRANSFER_SECONDS = 30, 1800
_SSH_OPTIONS = "-o BatchMode=yes -o ConnectTimeout=15 -o ServerAliveInterval=15"
_SETTINGS = {
    "core.hooksPath": os.devnull,
    "core.askPass": "",
    "core.fsync": "committed",
    "credential.interactive": "false",
    "fetch.fsckObjects": "true",
    "gc.auto": "0",
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "60",
    "maintenance.auto": "false",
    "protocol.ext.allow": "never",
    "push.followTags": "false",
    "push.gpgSign": "false",
    "safe.directory": "*",
}


class Remote:
    def __init__(self, git: Git, address: str | None) -> None:
        """`address` is a URL, a folder or the name of a git remote. With none, it is the remembered one."""
        self._git = git
        self.url = _configured(git, address or NAME) or _checked(address)
        self.is_new = self.url != _configured(git, NAME)
        self.shown = redact(re.sub("(?<=://)[^/]*@", "", self.url))
        self.branch = self.tip = ""  # until `look`; the tip stays empty if the remote is

    def look(self) -> None:
        listing = self._run(_ANSWER_SECONDS, "ls-remote", "--heads", "--", self.url)
        heads = {ref: commit for commit, ref in map(str.split, listing.splitlines())}
        # With other branches only, one of them shows whether this is a memory repo at all.
        self.branch = next((ref for ref in (self._git.branch(), "refs/heads/main", *heads) if ref in heads), "")
        self.branch = self.branch or self._git.branch() or "refs/heads/main"
        self.tip = heads.get(self.branch, "")

    @property
    def tracking(self) -> str:
        return self.branch.replace("refs/heads", f"refs/remotes/{NAME}", 1)

    def fetch(self) -> None:
        """Objects only. Refs move under the write lock."""
        options = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
        self._run(_TRANSFER_SECONDS, "fetch", *options, "--", self.url, self.branch)

    def push(self, commit: str) -> None:
        """Only if the remote is still as `look` saw it."""
        lease = f"--force-with-lease={self.branch}:{self.tip}"
        self._run(_TRANSFER_SECONDS, "push", "--quiet", lease, "--", self.url, f"{commit}:{self.branch}")

    def remember(self) -> None:
        """As an ordinary upstream, so that plain git knows it too."""
        local = self._git.branch().removeprefix("refs/heads/")
        settings = {
            f"remote.{NAME}.fetch": f"+refs/heads/*:refs/remotes/{NAME}/*",
            f"branch.{local}.remote": NAME,
            f"branch.{local}.merge": self.branch,
            f"remote.{NAME}.url": self.url,
        }
        (self._git.folder / "config.lock").unlink(missing_ok=True)  # from a sync that was killed
        for name, value in settings.items():
            self._git.run("config", "--replace-all", "--", name, value)
        self.is_new = False

    def _run(self, seconds: int, *arguments: str) -> str:
        theirs = {name: value for name, value in os.environ.items() if name.startswith(("GIT_SSH", "GIT_SSL"))}
        ssh = theirs.get("GIT_SSH_COMMAND") or ask_checkout(self._git.root, "config", "core.sshCommand").strip()
        if not ssh and "GIT_SSH" not in theirs:
            theirs["GIT_SSH_COMMAND"] = f"ssh {_SSH_OPTIONS}"
        variables = {
            **theirs,
            "GIT_DIR": str(self._git.folder),
            "GIT_ASKPASS": "",
            "GCM_INTERACTIVE": "never",
            "SSH_ASKPASS": "",
            "SSH_ASKPASS_REQUIRE": "never",
            **as_variables(_SETTINGS),
        }
        try:
            return run_program([executable(), *arguments], self._git.root, variables, timeout=seconds).decode()
        except ProgramFailed as error:
            cause = headline(redact(error.cause.replace(self.url, self.shown)), 240)
            remedy = (
                "A memory repo uses SHA-1; make the remote with `git init --bare --object-format=sha1`"
                if re.search("hash algorithm|mismatched algorithms", error.cause)
                else "Check the address, and that plain git reaches it without asking for a password"
            )
            raise SyncError(
                f"git {arguments[0]} failed for {self.shown}: {cause}; nothing here was lost. {remedy}"
            ) from None


def _configured(git: Git, name: str) -> str:
    return git.text("config", "--get", "--", f"remote.{name}.url", check=False) if git.head() else ""


def _checked(address: str | None) -> str:
    if not address:
        raise InputError("no remote is remembered yet; give one, as in `memrepo sync git@example.com:me/memory.git`")
    if re.search(r"^-|^\w+::|[\x00-\x1f]", address):
        raise InputError(f"{redact(headline(address))!r} is not a git remote; give a URL or a folder")
    is_url = re.match(r"[^/\\:]{2,}:", address)
    return address if is_url else str(Path(address).expanduser().absolute())
