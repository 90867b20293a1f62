"""init, config, project."""

from __future__ import annotations

import sys

from memrepo.api.repo import MemoryRepo
from memrepo.cli.command import Options, Report, UsageError, argument, command
from memrepo.cli.text import counted


@command()
def init(repo: MemoryRepo, options: Options) -> Report:
    """Make the memory repo, or renew its git settings and hooks."""
    created = repo.init()
    return Report(
        {"root": str(repo.root), "created": created},
        f"{'Made a' if created else 'Renewed the'} memory repo at {repo.root}.",
    )


@command(
    argument("words", "get NAME, set NAME VALUE or unset NAME; a VALUE of - is read from standard input", nargs="*")
)
def config(repo: MemoryRepo, options: Options) -> Report:
    """Show or change this machine's settings."""
    from memrepo.config_file import setting_name

    match options.words:
        case [] | ["list"]:
            settings = repo.config()
            return Report(
                settings, "\n".join(f"{name}: {_spelled(value)}".rstrip() for name, value in settings.items())
            )
        case ["unset", name]:
            repo.configure(name, None)
            return Report({name: None}, f"Unset {name}.")
        case ["get", name] | [name] if name not in ("get", "set", "unset"):
            pass
        case ["set", name, value] | [name, value] if name != "set":
            repo.configure(name, sys.stdin.readline().strip() if value == "-" else value)
        case _:
            raise UsageError("give `get NAME`, `set NAME VALUE` or `unset NAME`; `memrepo config` lists the names")
    name = setting_name(name)
    value = repo.config()[name]
    return Report({name: value}, _spelled(value))


@command(
    argument("action", "default: list", nargs="?", default="list", choices=("list", "link", "split")),
    argument("name", "for link: the project that this folder belongs to", nargs="?"),
)
def project(repo: MemoryRepo, options: Options) -> Report:
    """List projects, link this folder to one, or split it off as its own."""
    if options.action == "list":
        known = repo.projects(options.cwd)
        lines = (
            f"{'*' if each['current'] else ' '} {each['project']}  {counted(each['memories'], 'memory')}  "
            + ", ".join(each["remotes"] or [place.partition(":")[2] for place in each["paths"] + each["links"]])
            for each in known
        )
        return Report(known, "\n".join(lines) or "No projects yet.")
    if (options.action == "link") != bool(options.name):
        raise UsageError("give `link NAME`, or `split` alone; --cwd names the folder")
    former = next((each for each in repo.projects(options.cwd) if each["current"] and each["memories"]), None)
    name = repo.link_project(options.name, options.cwd) if options.name else repo.split_project(options.cwd)
    said = f"This folder now belongs to {name}."
    if former and (old := former["project"]) != name:
        memories = counted(former["memories"], "memory")
        if any(each["project"] == old for each in repo.projects(options.cwd)):
            said += (
                f" It no longer sees the {memories} of {old}; `memrepo list --project {old}` shows what stays there."
            )
        else:
            said += f" Its {memories} moved with it; `memrepo undo HEAD` takes both back."
    return Report({"project": name}, said)


def _spelled(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    return str(value).lower() if isinstance(value, bool) else str(value)
