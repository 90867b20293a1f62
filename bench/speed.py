"""Each operation through each interface, at each size. Median milliseconds."""

import json
import os
import statistics
import sys
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import anyio
import httpx
from mcp import Client, StdioServerParameters

from bench import corpus
from bench.recall import timed_kinds
from bench.tools import median, resident_megabytes, run, table, timed
from memrepo import MemoryRepo
from tests.browser import memrepo_ui
from tests.dsh_host import Dsh
from tests.dsh_probe import call
from tests.tools import git, processes, wait_for

# Outermost in DSH's chain of listeners, so it times all that the plugin does in a step.
_STOPWATCH = """
const { appendFileSync } = await import('node:fs')
for (const name of ['tools/post-execute', 'agent/pre-step']) {
  ctx.on(name, async (...values) => {
    const start = performance.now(), result = await values.at(-1)()
    appendFileSync(%s, `${name} ${performance.now() - start}\\n`)
    return result
  }, true)
}
"""


def report(workshop):
    sizes = workshop.options.sizes
    columns = [dict(_measure(workshop, size)) for size in sizes]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    table(["median, ms", *(f"{size:,}" for size in sizes)], rows)


def _measure(workshop, size):
    repo, writer = workshop.repo(size), corpus.Writer(f"speed {workshop.options.seed}")
    notes = (f"{line['text']} ({size})" for line in corpus.memories(1000, workshop.options.seed + 1))
    for interface in (_python, _command_line, _command_hook, _dsh, _mcp, _page, _whole_repo):
        yield from interface(workshop, repo, writer, lambda number: [next(notes) for _ in range(number)])
    yield "import jsonl, once", workshop.import_seconds[str(size)] * 1000


def _python(workshop, repo, writer, notes):
    cwd, added = workshop.project, []
    yield "Python: search", median(lambda query: repo.search(query, cwd=cwd), workshop.queries(200))
    for name, make in timed_kinds(writer).items():
        steps = [{**make(), "session": f"{name} {number // 40}"} for number in range(120)]
        yield f"Python: recall, {name}", median(lambda step: repo.recall(**step, cwd=cwd), steps)
    yield "Python: add", median(lambda text: added.append(repo.add(text, cwd=cwd).id), notes(61))
    yield "plain `git add` + `git commit`", _plain_git(repo, notes(11))
    for name in ("pin", "remove", "restore", "why", "show"):
        yield f"Python: {name}", median(getattr(repo, name), added[:11])
    yield "Python: edit", median(lambda id: repo.edit(id, notes(1)[0]), added[11:22])
    yield "Python: undo", median(repo.undo, [repo.add(text, cwd=cwd).commit for text in notes(6)])
    firsts = [repo.add(text, cwd=cwd) and timed(lambda: repo.inject(cwd)) for text in notes(9)]
    yield "Python: inject, first after a write", statistics.median(firsts)
    for name, work in {"inject": repo.inject, "log": lambda _: repo.log(), "status": repo.status}.items():
        yield f"Python: {name}", median(work, [cwd] * 11)


def _plain_git(repo, texts):
    """With the repo's own git settings, and no hook."""

    def commit(text):
        path.with_stem(f"plain-{next(numbers)}").write_text(text, encoding="utf-8")
        git(repo.root, "add", path.parent)
        git(repo.root, "commit", "-qnm", "Add a note")

    path, numbers = repo.root / repo.list(all_projects=True, limit=1)[0].path, count()
    return median(commit, texts)


def _command_line(workshop, repo, writer, notes):
    id = repo.list(all_projects=True, limit=1)[0].id
    yield "bare `python -c pass`", median(lambda _: run(sys.executable, "-c", "pass"), range(31))
    yield "CLI: search", median(lambda query: workshop.command(repo, "search", query), workshop.queries(21))
    yield "CLI: add", median(lambda text: workshop.command(repo, "add", text), notes(6))
    for arguments in (["inject"], ["why", id], ["log"], ["status"]):
        yield f"CLI: {arguments[0]}", median(lambda each: workshop.command(repo, *each), [arguments] * 8)


def _command_hook(workshop, repo, writer, notes):
    def send(event):
        common = {"session_id": "hooked", "cwd": workshop.project}
        run(command, stdin=json.dumps(common | event).encode(), shell=True)

    workshop.command(repo, "install", "claude-code")
    settings = json.loads((workshop.folder / ".claude" / "settings.json").read_bytes())
    command, kinds = "exec " + settings["hooks"]["PostToolUse"][0]["hooks"][0]["command"], timed_kinds(writer)
    yield "command hook: session start", median(send, [{"hook_event_name": "SessionStart"}] * 11)
    wait_for(lambda: not processes("--work", repo.root))
    for name in ("editing a file", "a command, 40 lines of output", "a command that fails"):
        steps = [kinds[name]() for _ in range(31)]
        events = [
            {
                "hook_event_name": "PostToolUse",
                "tool_name": s["tool"],
                "tool_input": s["args"],
                "tool_response": s.get("output"),
            }
            for s in steps
        ]
        yield f"command hook: {name}", median(send, events)
    prompts = [{"hook_event_name": "UserPromptSubmit", **kinds["a short prompt"]()} for _ in range(21)]
    yield "command hook: a short prompt", median(send, prompts)


def _dsh(workshop, repo, writer, notes):
    without, _ = _dsh_steps(workshop, repo, writer, "uninstall")
    installed, children = _dsh_steps(workshop, repo, writer, "install")
    for step in installed:
        yield f"DSH plugin: added to {step}", installed[step] - without[step]
    yield "DSH plugin: the child's RSS, MB", children[0]


def _dsh_steps(workshop, repo, writer, action):
    workshop.command(repo, action, "dsh")
    dsh, times = Dsh(workshop.folder / ".dsh"), repo.root.with_suffix(f".{action}")
    dsh.home.mkdir(exist_ok=True)
    with dsh.running(workshop.project, dsh.plugin(_STOPWATCH % json.dumps(str(times)))):
        for query in workshop.queries(11):
            commands = [writer.fill("echo '{command}' {file}; seq 40") for _ in range(3)]
            steps = [call("bash", command=command, description="Run") for command in commands]
            steps += [call("write", file_path=writer.word("file"), content=query) for _ in range(2)]
            dsh.turn(query, *steps, session=times.name)
        children = list(map(resident_megabytes, processes("--serve", repo.root)))
    lines = [line.split() for line in times.read_text().splitlines()]
    calls, steps = ([float(ms) for name, ms in lines if name.startswith(kind)] for kind in ("tools", "agent"))
    return {"a tool call": statistics.median(calls), "a prompt": statistics.median(steps[::6])}, children


def _mcp(workshop, repo, writer, notes):
    arguments = ["-m", "memrepo", "mcp", "--root", str(repo.root), "--cwd", workshop.project]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    with (
        anyio.from_thread.start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        for tool, name, values in (("memory_search", "query", workshop.queries(51)), ("memory_add", "note", notes(11))):
            yield (
                f"MCP: {tool}",
                median(lambda each, t=tool: portal.call(client.call_tool, t, each), [{name: v} for v in values]),
            )


def _page(workshop, repo, writer, notes):
    memory = repo.list(all_projects=True, limit=300)[-1]
    views = {
        "overview": [{}],
        "memories": [{}, {"status": "all", "type": "error"}, *({"q": query} for query in workshop.queries(2))],
        "memory": [{"id": memory.id}],
        "preview": [{"project": memory.project}],
        "files": [{"path": memory.path}],
        "commit": [{"id": repo.log(limit=1)[0].commit}, {"id": repo.log(memory.id)[-1].commit}],
        **{view: [{}] for view in ("review", "history", "runs", "settings")},
    }
    with memrepo_ui("--root", repo.root) as url, httpx.Client(trust_env=False) as client:
        origin, token = url.partition("?")[0], urlsplit(url).query.partition("=")[2]

        def get(address):
            client.get(address).raise_for_status()

        for view, queries in views.items():
            addresses = [httpx.URL(origin + view, params={**query, "token": token}) for query in queries]
            yield f"page: {view}", max(median(get, [address] * 8) for address in addresses)


def _whole_repo(workshop, repo, writer, notes):
    yield "status --edits", median(lambda _: repo.status(edits=True), range(4))
    yield "compact, once", timed(repo.compact)
    git(workshop.folder, "init", "-q", "--bare", remote := repo.root.with_suffix(".git"))
    repo.sync(remote)
    yield (
        "sync of one new memory",
        statistics.median(repo.add(text, cwd=workshop.project) and timed(repo.sync) for text in notes(3)),
    )
    repo.store.close()
    for file in Path(repo.store.local).glob("index.sqlite*"):
        file.unlink()
    yield "index rebuild, once", timed(lambda: MemoryRepo(repo.root).inject(workshop.project))
