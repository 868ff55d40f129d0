"""Heavy work queues within a bound, and never in the way of quick work."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor, as_completed

import httpx2
from starlette.testclient import TestClient

from descent_explorer.limits import LIMITS
from descent_explorer.web.app import create_app

QUICK = {"problem": {"kind": "quadratic"}, "steps": 20}
HEAVY = QUICK | {"optimizer": {"method": "adam"}, "steps": 5000, "max_points": 2}


def test_past_the_queue_heavy_work_gets_503_and_quick_work_still_answers(start_server):
    count = LIMITS.queued_requests + 20
    with start_server() as (url, _), httpx2.Client(base_url=url, timeout=60) as http, ThreadPoolExecutor(count) as pool:
        pending = [pool.submit(http.post, "/api/v1/descent", json=HEAVY) for _ in range(count)]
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
        assert [client.post("/api/v1/descent", json=HEAVY).status_code for _ in range(2)] == [503, 200]
    assert set(multiprocessing.active_children()) == others
