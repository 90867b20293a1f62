"""What the page's forms do."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

from memrepo.api.repo import MemoryRepo
from memrepo.errors import InputError
from memrepo.hosts.background import Background

Destination = tuple[str, dict[str, str]]  # a view, and its query


def act(repo: MemoryRepo, background: Background, fields: Mapping[str, str]) -> Destination:
    form = defaultdict(str, fields)
    match action := form["action"]:
        case "extract" | "consolidate":
            background.learn_now(action)
            return "", {}
        case "add":
            added = repo.add(form["text"], realm="project" if form["project"] else "user", project=form["project"])
            return "memory", {"id": added.id, "done": "duplicate" if added.duplicate else action}
        case "pin" | "unpin" | "remove" | "restore":
            return "memory", {"id": getattr(repo, action)(form["id"]).id, "done": action}
        case "edit":
            if repo.file(repo.show(form["id"], count_as_use=False).path).version != form["version"]:
                raise InputError("it has changed since you opened it; compare the two, and save again")
            return "memory", {"id": repo.edit(form["id"], form["text"], type=form["type"] or None).id, "done": "save"}
        case "approve":
            repo.approve(form["id"], project=form["project"])
            return "review", {"done": action}
        case "reject":
            repo.reject(form["id"])
            return "review", {"done": action}
        case "save":
            repo.save_file(form["path"], form["text"], form["version"])
            return "files", {"path": form["path"], "done": action}
        case "delete" if form["sure"] != "twice":
            return "files", {"path": form["path"], "confirm": "delete"}
        case "delete":
            if not (memory := repo.file(form["path"]).memory):
                raise InputError("only a memory, a recap or a skill can be deleted here; use git for other files")
            return "files", {"path": repo.remove(memory.id).path, "done": "remove"}
        case "undo":
            return "commit", {"id": repo.undo(form["commit"]).commit, "done": action}
        case "configure":
            repo.configure_all(_changed(form))
            return "settings", {"done": action}
    raise InputError("there is no such action; reload the page")


def _changed(form: Mapping[str, str]) -> dict[str, str | None]:
    """Each field comes with what it showed, so that a change made elsewhere meanwhile isn't put back."""
    shown = {name.removeprefix("was."): value for name, value in form.items() if name.startswith("was.")}
    typed = {name: form.get(name, "false").strip() for name in shown}  # an unticked box sends nothing
    return {name: value or None for name, value in typed.items() if value != shown[name]}
