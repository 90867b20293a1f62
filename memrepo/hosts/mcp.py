"""`memrepo mcp`: the agent's tools, and the summary as a resource, over stdio."""

from __future__ import annotations

import hashlib
from functools import partial
from importlib.metadata import version
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from memrepo.api.repo import MemoryRepo
from memrepo.errors import MemrepoError
from memrepo.hosts.tools import READ_ONLY, TOOLS, Caller, call_tool
from memrepo.hosts.tools.caller import Answer

SUMMARY = "memrepo://summary"

_PATIENCE = 20.0
# Codex in full-access mode accepts a form with no fields by itself, so only a filled field is a person's answer.
_FORM = {"type": "object", "properties": {"approve": {"type": "boolean", "title": "Approve"}}, "required": ["approve"]}
_ASKS_BY_RESULT_FROM = "2026-07-28"  # from this protocol version on, a server sends no requests

Context = ServerRequestContext[Any]


class _Unanswered(Exception):
    """A tool asks before it writes, so it can be stopped here and run again with the answer."""


def serve(root: str | None, cwd: str) -> None:
    repo = MemoryRepo(root, patience=_PATIENCE)
    server: Server[Any] = Server(
        "memrepo",
        version=version("memrepo"),
        instructions=f"Long-term memory for this user and project. {SUMMARY} has what a session should start with.",
        on_list_tools=_list_tools,
        on_call_tool=partial(_call_tool, repo, cwd),
        on_list_resources=_list_resources,
        on_read_resource=partial(_read_resource, repo, cwd),
    )

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)


async def _list_tools(context: Context, params: object) -> types.ListToolsResult:
    def hints(name: str) -> types.ToolAnnotations:
        reads, destroys = name in READ_ONLY, name == "memory"
        return types.ToolAnnotations(read_only_hint=reads, destructive_hint=destroys, open_world_hint=False)

    return types.ListToolsResult(
        tools=[
            types.Tool(
                name=name, description=tool["description"], input_schema=tool["parameters"], annotations=hints(name)
            )
            for name, tool in TOOLS.items()
        ]
    )


async def _call_tool(
    repo: MemoryRepo, cwd: str, context: Context, params: types.CallToolRequestParams
) -> types.CallToolResult | types.InputRequiredResult:
    elicitation = getattr(context.session.client_capabilities, "elicitation", None)
    can_ask = bool(elicitation) and (elicitation.form is not None or elicitation.url is None)  # type: ignore[union-attr]
    replies = {name: _answer_in(reply) for name, reply in (params.input_responses or {}).items()}

    def ask(question: str) -> Answer:
        if can_ask and _name_of(question) not in replies:
            raise _Unanswered(question)
        return replies.get(_name_of(question), "nobody")

    while True:
        try:
            caller = Caller("mcp", cwd, ask=ask)
            result = await anyio.to_thread.run_sync(call_tool, repo, params.name, params.arguments or {}, caller)
            return types.CallToolResult(content=[types.TextContent(text=result.text)], is_error=result.is_error)
        except _Unanswered as stop:
            question = str(stop)
        if context.protocol_version >= _ASKS_BY_RESULT_FROM:
            form = types.ElicitRequestFormParams(message=question, requested_schema=_FORM)
            return types.InputRequiredResult(input_requests={_name_of(question): types.ElicitRequest(params=form)})
        try:
            reply = await context.session.elicit_form(question, _FORM, context.request_id)
            replies[_name_of(question)] = _answer_in(reply)
        except MCPError:
            can_ask = False


def _answer_in(reply: object) -> Answer:
    if not isinstance(reply, types.ElicitResult):
        return "nobody"
    approves = (reply.content or {}).get("approve") if reply.action == "accept" else None
    return "yes" if approves is True else "no" if approves is False or reply.action == "decline" else "nobody"


def _name_of(question: str) -> str:
    """A yes is to these very words."""
    return hashlib.sha256(question.encode(errors="replace")).hexdigest()


async def _list_resources(context: Context, params: object) -> types.ListResourcesResult:
    description = "What is remembered for this user and project: pinned memories, preferences and decisions."
    resource = types.Resource(uri=SUMMARY, name="summary", description=description, mime_type="text/markdown")
    return types.ListResourcesResult(resources=[resource])


async def _read_resource(
    repo: MemoryRepo, cwd: str, context: Context, params: types.ReadResourceRequestParams
) -> types.ReadResourceResult:
    if str(params.uri) != SUMMARY:
        raise MCPError(types.INVALID_PARAMS, f"there is no such resource; read {SUMMARY}")
    try:
        text = await anyio.to_thread.run_sync(repo.inject, cwd) if repo.settings.enabled else ""
    except MemrepoError as error:
        raise MCPError(types.INTERNAL_ERROR, str(error)) from None
    return types.ReadResourceResult(
        contents=[types.TextResourceContents(uri=SUMMARY, text=text, mime_type="text/markdown")]
    )
