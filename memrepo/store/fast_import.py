"""Writing commits with `git fast-import`: one synced pack, however many files, and no ref moves."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from memrepo.store.git import Git

_SCRATCH_REF = "refs/memrepo/new"


def data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)


def commit(
    mark: str,
    author: str,
    committer: str,
    message: str,
    parents: Sequence[str],
    files: Mapping[str, bytes | str | None],
) -> bytes:
    """A file is given by its content or its blob, or is None if it goes. Only the trees above them are touched."""
    script = [_encoded(f"commit {_SCRATCH_REF}\nmark {mark}\nauthor {author}\ncommitter {committer}\n")]
    script.append(data(_encoded(message)))
    script += (_encoded(f"{'merge' if n else 'from'} {parent}\n") for n, parent in enumerate(parents))
    for path, file in files.items():
        name = _encoded('"{}"'.format(path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")))
        if isinstance(file, bytes):
            script.append(b"M 644 inline %s\n%s" % (name, data(file)))
        else:
            script.append(b"M 644 %s %s\n" % (file.encode(), name) if file else b"D %s\n" % name)
    return b"".join([*script, b"\n"])


def write(git: Git, commits: Iterable[bytes], tip: str) -> str:
    """The id of the one that has the mark `tip`."""
    script = b"".join([*commits, f"get-mark {tip}\nreset {_SCRATCH_REF}\n\ndone\n".encode()])
    return git.run("fast-import", "--quiet", "--done", stdin=script).decode().strip()


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
