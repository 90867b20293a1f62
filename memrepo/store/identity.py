"""What identifies a project, and what a folder on this machine has to show for itself."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memrepo.errors import InputError
from memrepo.rendering import render
from memrepo.store.git import ask_checkout


class Identity(NamedTuple):
    """A project's `project.yaml`. `paths` and `links` are `<machine>:<folder>`."""

    name: str
    remotes: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    links: tuple[str, ...] = ()


class Checkout(NamedTuple):
    """A folder, as far as projects go. `top` is the folder itself outside git."""

    folder: Path
    top: Path
    git_folder: Path | None  # shared by all worktrees

    @property
    def main(self) -> Path:
        """The main worktree, which stands for all of them."""
        return self.git_folder.parent if self.git_folder and self.git_folder.name == ".git" else self.top


def joined(one: Identity, other: Identity) -> Identity:
    """With the marks of both, and the first one's name."""
    marks = (tuple(dict.fromkeys((*own, *more))) for own, more in zip(one[1:], other[1:], strict=True))
    return Identity(one.name, *marks)


def render_identity(identity: Identity) -> bytes:
    return render("files/project.yaml", **identity._asdict()).encode()


def parse_identity(content: bytes) -> Identity:
    import yaml

    try:
        values = yaml.load(content, yaml.BaseLoader)
        lists = [values.get(name) or [] for name in Identity._fields[1:]]
        if all(
            type(items) is list and all(type(item) is str for item in items) for items in [[values["name"]], *lists]
        ):
            return Identity(values["name"], *map(tuple, lists))
    except (yaml.YAMLError, AttributeError, KeyError, RecursionError):
        pass
    raise InputError("line 1: expected `name`, and lists for remotes, roots, paths and links; restore it with git")


def find_checkout(cwd: str | Path) -> Checkout:
    """Without starting git, since every hook asks."""
    if os.name != "nt" and re.match(r"[A-Za-z]:[\\/]|\\\\", str(cwd)):  # from a log written on Windows
        folder = Path(str(cwd).replace("\\", "/").lower())
        return Checkout(folder, folder, None)
    folder = Path(os.path.realpath(os.path.expanduser(cwd)))  # noqa: PTH111 (keeps an unknown ~name as it is)
    for top in (folder, *folder.parents):
        # A dotfiles repository in the home folder doesn't make one project of all that lies below it.
        if os.path.exists(top / ".git") and (top == folder or top != Path.home().resolve()):  # noqa: PTH110
            return Checkout(folder, top, _shared_git_folder(top / ".git"))
    return Checkout(folder, folder, None)


def _shared_git_folder(entry: Path) -> Path:
    with suppress(OSError):  # a plain checkout has neither file, and a submodule only the first
        entry = entry.parent / os.fsdecode(entry.read_bytes()).removeprefix("gitdir:").strip()
        entry /= os.fsdecode((entry / "commondir").read_bytes()).strip()
    return entry.resolve()


def read_remotes(top: Path) -> tuple[str, ...]:
    """`origin` alone, if there is one: two projects may well share a second remote, such as a template."""
    urls = dict(
        line.removesuffix(" (fetch)").split("\t", 1)
        for line in ask_checkout(top, "remote", "-v").splitlines()
        if " (fetch)" in line
    )
    chosen = [urls["origin"]] if "origin" in urls else urls.values()
    # A clone of a folder is the same project as that folder, which its root commit shows.
    return tuple(sorted(set(filter(None, (normal_remote(url.split(" (fetch)")[0]) for url in chosen)))))


def read_roots(top: Path) -> tuple[str, ...]:
    """A shallow clone's oldest commit is not its root, so it has none."""
    if ask_checkout(top, "rev-parse", "--is-shallow-repository").strip() != "false":
        return ()
    return tuple(ask_checkout(top, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--").split())


def normal_remote(url: str) -> str:
    """`host/path`, the same over SSH and HTTPS and without credentials; empty for a local folder."""
    if "://" in url:
        authority, _, path = re.sub(r"^[^/]*//(?:.*@)?", "", url).partition("/")
        host = authority.partition(":")[0]
    elif scp := re.match(r"(?:[^/]*@)?([^/\\:]{2,}):(.*)", url):
        host, path = scp.groups()
    else:
        return ""
    path = re.split("[?#]", path)[0].lower().strip("/").removesuffix(".git")
    return f"{host.lower().removeprefix('www.').removeprefix('ssh.')}/{path}" if host else ""
