"""A body that stops arriving is given up, and keeps no other out."""

import asyncio

import httpx2
import pytest

from descent_explorer.web import intake
from descent_explorer.web.app import create_app

REQUEST = b'{"problem": {"kind": "quadratic"}}'
STRIDE = 100


@pytest.fixture(autouse=True)
def _small_scale(monkeypatch):
    monkeypatch.setattr(intake, "STRIDE", STRIDE)
    monkeypatch.setattr(intake, "ROOM", 10 * STRIDE)


def with_client(scenario):
    async def run():
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(create_app()), base_url="http://test") as client:
            await asyncio.wait_for(scenario(lambda body: client.post("/api/v1/descent", content=body)), 60)

    asyncio.run(run())


async def stalling(size, sent, trickle=b""):
    yield REQUEST.ljust(size)
    sent.set()
    while True:
        await asyncio.sleep(0.05)
        yield trickle


def cause_of(response):
    return response.status_code, response.json()["detail"][0]["type"]


@pytest.mark.parametrize(("size", "trickle"), [(0, b""), (3 * STRIDE, b""), (3 * STRIDE, b" ")])
def test_a_stalled_or_trickling_body_times_out(monkeypatch, size, trickle):
    monkeypatch.setattr(intake, "PATIENCE_SECONDS", 0.2)

    async def scenario(post):
        response = await post(stalling(size, asyncio.Event(), trickle))
        assert (*cause_of(response), response.headers["connection"]) == (503, "stalled", "close")

    with_client(scenario)


def test_stalled_bodies_give_their_room_to_one_that_arrives(monkeypatch):
    async def scenario(post):
        sent = [asyncio.Event(), asyncio.Event()]
        stalled = [asyncio.create_task(post(stalling(5 * STRIDE, event))) for event in sent]
        for event in sent:
            await event.wait()
        monkeypatch.setattr(intake, "CROWDED_PATIENCE_SECONDS", 1000)
        assert cause_of(await post(REQUEST.ljust(2 * STRIDE))) == (503, "busy")
        monkeypatch.setattr(intake, "CROWDED_PATIENCE_SECONDS", 0.01)
        await asyncio.sleep(0.02)
        assert (await post(REQUEST.ljust(2 * STRIDE))).status_code == 200
        assert [cause_of(await each) for each in stalled] == [(503, "stalled")] * 2

    monkeypatch.setattr(intake, "PATIENCE_SECONDS", 1000)
    with_client(scenario)
