"""Heavy work queues within a bound, and never in the way of quick work."""

import asyncio
import json
import multiprocessing
import socket
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import count

import pytest
from starlette.testclient import TestClient

from descent_explorer.api import operations
from descent_explorer.cli import allow_many_connections
from descent_explorer.limits import LIMITS
from descent_explorer.web.app import create_app
from descent_explorer.web.background import Background
from descent_explorer.web.lanes import BusyError, Lane, Lanes, Work

QUICK = {"problem": {"kind": "quadratic"}, "steps": 20}
HEAVY = QUICK | {"optimizer": {"method": "adam"}, "steps": 5000, "max_points": 2}
LONG = HEAVY | {"steps": 500_000}


def work_of(request):
    body = json.dumps(request).encode()
    return Work(partial(operations.run.answer, body), body, "en", "descent", may_gzip=False)


def test_past_the_queue_heavy_work_gets_503_and_quick_work_still_answers(monkeypatch):
    monkeypatch.setattr("descent_explorer.web.lanes.LIMITS", replace(LIMITS, queued_requests=4, queue_seconds=60))
    total = 12
    with TestClient(create_app()) as http, ThreadPoolExecutor(total) as pool:
        pending = [pool.submit(http.post, "/api/v1/descent", json=HEAVY | {"steps": 5000 + n}) for n in range(total)]
        refused = next(each.result() for each in as_completed(pending) if each.result().status_code == 503)
        assert http.post("/api/v1/descent", json=QUICK).status_code == 200
        assert int(refused.headers["Retry-After"]) > 0
        assert {each.result().status_code for each in pending} == {200, 503}


def test_a_lane_whose_process_died_starts_again():
    others = set(multiprocessing.active_children())
    with TestClient(create_app()) as client:
        assert client.post("/api/v1/descent", json=HEAVY).status_code == 200
        (lane,) = set(multiprocessing.active_children()) - others
        lane.kill()
        lane.join()
        assert client.post("/api/v1/descent", json=HEAVY | {"steps": 5001}).status_code == 200
    assert set(multiprocessing.active_children()) == others


def test_work_that_has_begun_stops_when_its_client_leaves():
    async def leave_after_it_begins():
        lanes, asked = Lanes(), count()

        async def has_left():
            return next(asked) > 0

        with lanes.running():
            with pytest.raises(BusyError):
                await lanes.run(work_of(LONG), has_left)
            return await lanes.run(work_of(HEAVY), never)

    async def never():
        return False

    assert json.loads(asyncio.run(leave_after_it_begins()).content)["final"]["step"] == HEAVY["steps"]


def test_a_class_that_opens_one_link_shares_one_answer(monkeypatch):
    run, runs = Lane.run, []
    monkeypatch.setattr(Lane, "run", lambda *given: runs.append(None) or run(*given))
    with TestClient(create_app()) as client, ThreadPoolExecutor(8) as students:
        answers = set(students.map(lambda _: client.post("/api/v1/descent", json=HEAVY).text, range(8)))
        assert (len(answers), len(runs)) == (1, 1)
        assert client.post("/api/v1/descent", json=HEAVY, headers={"accept-language": "fr"}).text not in answers


def test_a_kept_link_is_not_given_to_a_visitor_of_another_address(client, monkeypatch):
    monkeypatch.setattr("descent_explorer.web.lanes.KEPT_FROM_SECONDS", 0)
    for origin in ("http://one.test", "https://one.test", "https://two.test"):
        assert client.post(f"{origin}/api/v1/link", json=QUICK).json()["url"].startswith(origin)


def test_a_crash_in_the_background_is_logged_without_its_message(capfd):
    with closing(Background()) as process:
        with pytest.raises(RuntimeError, match="ValueError"):
            process.call(partial(int, "private"))
        assert process.call(partial(int, "7")) == 7
    log = capfd.readouterr().err
    assert "ValueError" in log and "private" not in log


def test_a_background_process_may_start_while_a_hall_is_connected():
    """Its channel then has a number that `select` refuses."""
    allow_many_connections()
    with ExitStack() as held:
        for _ in range(1100):
            held.enter_context(socket.socket())
        process = held.enter_context(closing(Background()))
        assert [process.call(partial(int, text)) for text in "12"] == [1, 2]
