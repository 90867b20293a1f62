"""Write a session log as DSH does, without running it.

write_log(tmp_path, [user("Test it."), shell("pytest", "1 failed", 1), assistant("One fails.")], cwd=project)
"""

import json
from pathlib import Path

import zstandard

STARTED = 1_780_000_000  # 2026-05-28


def _text(text):
    return [{"type": "text", "text": text}]


def user(text, source="user"):
    """A message. Any other `source`, such as "plugin:memrepo", makes it one that was injected."""
    return lambda n: [
        ("user/message", {"content": _text(text), "source": {"kind": source}, "role": "user", "id": f"m{n}"})
    ]


def _reply(n, content):
    source = {"kind": "model", "provider": "deepseek-official", "model": "deepseek-flash"}
    message = {"role": "assistant", "content": content, "source": source, "id": f"m{n}"}
    return "assistant/message", {"turn": 1, "step": n, "message": message}


def assistant(text):
    return lambda n: [_reply(n, _text(text))]


def tool(name, arguments, output, error=False):
    def rows(n):
        call_id, call = f"call_{n}", {"name": name, "arguments": json.dumps(arguments, ensure_ascii=False)}
        result = {"role": "tool", "source": {"kind": "tool", "callId": call_id}, "toolCallId": call_id}
        result |= {"content": _text(output), "isError": error, "id": f"r{n}"}
        return [
            _reply(n, [{"type": "tool-call", "id": call_id, **call}]),
            ("tool/call", {"turn": 1, "step": n, "callId": call_id, **call}),
            ("tool/result", {"turn": 1, "step": n, "message": result}),
        ]

    return rows


def shell(command, output, exit_code=0):
    output = output or "(no output)"
    if exit_code:
        output = output.removesuffix("\n") + f"\n[exit code: {exit_code}]"
    return tool("bash", {"command": command, "description": "Run a command"}, output)


def row(kind, data):
    """Any other row."""
    return lambda n: [(kind, data)]


def write_log(folder, steps, *, cwd, session="s1", started=STARTED, subagent=False, compressed=True, **header):
    """Write <folder>/<session>/session.v4.jsonl.zstd, a step a second. More steps give that log, grown."""
    first = {
        "type": "session",
        "version": 4,
        "id": session,
        "createdAt": int(started * 1000),
        "cwd": str(cwd),
    }
    first |= {"isSeeded": False, "delegationDepth": int(subagent)}
    if subagent:
        first |= {"parentSession": "parent", "origin": "subagent"}
    rows = [first | header]
    for n, step in enumerate(steps, 1):
        for kind, data in step(n):
            surface = {"surfaceOp": "append"} if kind.endswith(("/message", "/result")) else {}
            rows.append(
                {
                    "type": kind,
                    "seq": len(rows) - 1,
                    "time": int((started + n) * 1000),
                    "data": data,
                    **surface,
                }
            )
    lines = [json.dumps(each, ensure_ascii=False, separators=(",", ":")) + "\n" for each in rows]
    pack = zstandard.ZstdCompressor(write_content_size=False, write_checksum=True).compress if compressed else bytes
    path = Path(folder, session, "session.v4.jsonl" + (".zstd" if compressed else ""))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"".join(pack(line.encode(errors="backslashreplace")) for line in lines))
    return path
