"""The official MCP client lists and calls the tools, over stdio and over HTTP."""

import json
import subprocess
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

pytestmark = pytest.mark.anyio

SYMPTOMS = "Database connections time out because the connection pool is exhausted"
TRAP = "Restarted postgres"
PAST = {
    "id": "INC-7",
    "started_at": "2025-03-01T10:00:00Z",
    "symptoms": SYMPTOMS,
    "attempts": [{"action": TRAP, "outcome": "worsened"}],
}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def precedent(binary, environment):
    """Runs the command line, as a person would, on a bank that remembers one trap."""

    def run(*arguments, stdin=None):
        command = [binary, *arguments]
        return subprocess.check_output(command, env=environment, input=stdin, text=True).strip()

    run("import", "-", stdin=json.dumps(PAST))
    return run


@asynccontextmanager
async def over_http(url, token, mode="auto"):
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


@pytest.fixture
def connect(request, binary, environment, precedent):
    """Connects with a person's rights, which must not make the agent a person."""

    def connect(transport, mode="auto"):
        if transport == "stdio":
            process = StdioServerParameters(command=str(binary), args=["mcp"], env=environment)
            return Client(process, mode=mode)
        token = precedent("token", "create", "laptop", "--scope", "admin")
        return over_http(f"{request.getfixturevalue('server')}/mcp", token, mode)

    return connect


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content
    return result.content[0].text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_every_tool_is_listed_and_answers(connect, transport, mode):
    async with connect(transport, mode) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        reading = {name for name, tool in tools.items() if tool.annotations.read_only_hint}
        assert reading == {"ask", "check", "recall", "reflect"}
        assert tools.keys() - reading == {"open", "record", "retain"}
        assert "worsened" in tools["record"].input_schema["properties"]["outcome"]["enum"]

        brief = await call(client, "ask", symptoms=SYMPTOMS, environment={"postgres": "16"})
        assert [warning["action"] for warning in brief["avoid"]] == [TRAP]
        finding = await call(client, "check", action="bounce the database", symptoms=SYMPTOMS)
        assert finding["verdict"] == "avoid"

        incident = (await call(client, "open", symptoms=SYMPTOMS))["id"]
        tried = {"incident": incident, "action": "Flushed the cache"}
        assert len((await call(client, "record", outcome="failed", **tried))["avoid"]) == 2

        await call(client, "retain", content="The ledger runs in Dublin.", tags=["ledger"])
        await call(client, "retain", content="The search cluster runs in Oslo.")
        recalled = await call(client, "recall", query="where does it run", tags=["ledger"])
        assert {memory["text"] for memory in recalled["results"]} == {"The ledger runs in Dublin."}
        assert (
            "Dublin" in (await call(client, "reflect", query="Where does the ledger run?"))["text"]
        )


@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_an_agents_success_lifts_no_warning_until_it_is_confirmed(
    connect, precedent, transport
):
    async with connect(transport) as client:
        incident = (await call(client, "open", symptoms=SYMPTOMS))["id"]
        tried = {"incident": incident, "action": TRAP}
        await call(client, "record", outcome="worked", **tried)
        assert (await call(client, "check", **tried))["verdict"] == "avoid"
        [attempt] = json.loads(precedent("show", incident, "--json"))["attempts"]
        assert attempt["reported_by"] == "agent"

        precedent("edit", incident, "--attempt", attempt["id"], "--outcome", "worked")
        assert (await call(client, "check", **tried))["verdict"] == "inspect"


async def test_a_mistake_is_explained_to_the_model(connect):
    async with connect("stdio") as client:
        tried = {"incident": "INC-0", "action": TRAP}
        assert "no incident INC-0" in await refusal(client, "record", outcome="failed", **tried)
        assert "worsened" in await refusal(client, "record", outcome="fixed", **tried)
        assert "symptoms or incident" in await refusal(client, "check", action=TRAP)


async def test_a_token_keeps_its_scope_and_its_bank(precedent, server):
    reader = precedent("token", "create", "reader", "--banks", "default,legal")
    async with over_http(f"{server}/mcp", reader) as client:
        assert (await call(client, "ask", symptoms=SYMPTOMS))["avoid"]
        assert "scope write" in await refusal(client, "open", symptoms=SYMPTOMS)
        assert "scope write" in await refusal(client, "retain", content="A note.")
    async with over_http(f"{server}/mcp?bank=legal", reader) as client:
        assert (await call(client, "ask", symptoms=SYMPTOMS))["precedents"] == []
