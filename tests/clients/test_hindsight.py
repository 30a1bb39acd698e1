"""Hindsight's official Python client, which checks every reply against its own models."""

import asyncio
from datetime import UTC, datetime

import pytest
from hindsight_client import Hindsight
from hindsight_client_api.exceptions import ApiException, NotFoundException

BANK = "shop"


@pytest.fixture
def client(server):
    with Hindsight(base_url=server) as client:
        client.create_bank(BANK, mission="Know the customers")
        earlier = datetime(2021, 3, 1, tzinfo=UTC)
        client.retain(BANK, "Ines lives in Leeds", timestamp=earlier, tags=["user:ines"])
        client.retain(BANK, "Ines moved to Porto", metadata={"user_id": "ines"}, document_id="move")
        yield client


def test_retain_recall_and_reflect(client):
    found = client.recall(
        BANK,
        "Where does Ines live?",
        tags=["user:ines"],
        include_entities=True,
        include_chunks=True,
        include_source_facts=True,
    )
    observation = found.results[0]
    assert observation.text == "Ines lives in Porto (earlier: Leeds)."
    assert set(found.source_facts) == set(observation.source_fact_ids) == set(found.chunks)
    assert found.entities["Ines"].observations[0].text == observation.text

    answer = client.reflect(BANK, "Where does Ines live?", include_facts=True)
    assert "Porto" in answer.text
    assert answer.based_on.memories[0].id == observation.id


def test_another_customer_sees_nothing(client):
    assert client.recall(BANK, "Where does Ines live?", tags=["user:omar"]).results == []


def test_a_bank_can_be_inspected(client):
    async def inspect():
        assert (await client.banks.list_banks()).banks[0].fact_count == 2
        assert (await client.banks.get_agent_stats(BANK)).total_observations == 1
        assert (await client.documents.list_documents(BANK)).items[0].id == "move"
        assert (await client.documents.list_document_chunks(BANK, "move")).total == 1
        assert (await client.entities.get_entity(BANK, "ines")).mention_count == 2
        assert (await client.entities.get_entity_graph(BANK)).total_edges == 2
        assert (await client.memory.list_tags(BANK)).items[0].tag == "user:ines"
        assert len((await client.memory.get_graph(BANK)).nodes) == 2

    asyncio.get_event_loop().run_until_complete(inspect())


def test_an_asynchronous_retain_is_searchable_once_completed(client):
    async def retain():
        items = [{"content": "Omar plays the oboe"}]
        queued = await client.aretain_batch(BANK, items, retain_async=True)
        status = client.operations.get_operation_status
        while (await status(BANK, queued.operation_id)).status != "completed":
            await asyncio.sleep(0.05)
        assert (await client.operations.list_operations(BANK)).operations[0].items_count == 1

    asyncio.get_event_loop().run_until_complete(asyncio.wait_for(retain(), timeout=60))
    assert client.recall(BANK, "woodwind").results[0].text == "Omar plays the oboe"


def test_what_is_missing_says_so(client):
    with pytest.raises(ApiException) as refusal:
        client.list_mental_models(BANK)
    assert refusal.value.status == 501

    client.delete_bank(BANK)
    with pytest.raises(NotFoundException):
        client.list_memories(BANK)
