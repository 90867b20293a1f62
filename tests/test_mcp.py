import os
import sys

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters, types

from tests.tools import texts

RULE = "Always squash commits before merging."


def connected(story, **options):
    async def run():
        server = StdioServerParameters(command=sys.executable, args=["-m", "memrepo", "mcp"], env=dict(os.environ))
        async with Client(server, **options) as client:
            await story(client)

    anyio.run(run)


def test_tools_hints_and_the_summary(repo, tmp_path):
    fact, other = repo.add("Staging resets on Mondays."), repo.add("Staging is in Oslo.", cwd=tmp_path)

    async def story(client):
        hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
        assert (hints["memory_search"].read_only_hint, hints["memory"].destructive_hint, len(hints)) == (True, True, 6)
        found = (await client.call_tool("memory_search", {"query": "staging"})).content[0].text
        assert (fact.id in found, other.id in found) == (True, False)
        assert (await client.call_tool("memory_search", {})).is_error
        (resource,) = (await client.list_resources()).resources
        assert (await client.read_resource(resource.uri)).contents[0].text == repo.inject()
        with pytest.raises(MCPError):
            await client.read_resource("file:///etc/hostname")
        assert "review" in (await client.call_tool("memory_add", {"note": RULE})).content[0].text

    connected(story)
    assert texts(repo.review()) == [RULE]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_person_is_asked_where_the_client_can(repo, mode):
    answers = [("decline", None), ("accept", {"approve": False}), ("accept", {}), ("accept", {"approve": True})]

    async def answer(context, params):
        assert RULE in params.message
        action, content = answers.pop(0)
        return types.ElicitResult(action=action, content=content)

    async def story(client):
        for _ in range(2):
            assert (await client.call_tool("memory_add", {"note": RULE})).is_error
        assert repo.list(status="all") == []
        await client.call_tool("memory_add", {"note": RULE})  # accepted by the client itself
        assert (repo.list(), len(repo.review())) == ([], 1)
        await client.call_tool("memory_add", {"note": RULE})

    connected(story, mode=mode, elicitation_callback=answer)
    assert RULE in repo.inject()
