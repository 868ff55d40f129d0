"""Requests a second from one worker, on inputs that never repeat."""

import time
from collections.abc import Callable
from contextlib import closing
from statistics import median

import numpy as np
import uvloop

from benchmarks import inputs, servers
from benchmarks.client import Client, post
from benchmarks.inputs import Body
from benchmarks.report import Row, row

REQUESTS = 1500
ROUNDS = 3


def _callback(experiment: Body) -> bytes:
    """What Dash's page sends when η moves."""
    outputs = {"plot": "figure", "cost": "figure", "verdict": "children"}
    values = {
        "rate": experiment["optimizer"]["learning_rate"],
        "condition": np.log10(experiment["problem"]["condition"]),
    }
    body = {
        "output": f"..{'...'.join(map('.'.join, outputs.items()))}..",
        "outputs": [{"id": name, "property": part} for name, part in outputs.items()],
        "inputs": [{"id": name, "property": "value", "value": value} for name, value in values.items()],
        "changedPropIds": ["rate.value"],
    }
    return post("/_dash-update-component", body)


async def _rate(port: int, make: Callable[[Body], bytes], seed: int) -> float:
    random = np.random.default_rng(seed)
    requests = [make(inputs.valley(random)) for _ in range(REQUESTS)]
    with closing(Client(port)) as client:
        start = time.perf_counter()
        await client.expect_all(requests)
        return REQUESTS / (time.perf_counter() - start)


def measure() -> list[Row]:
    with servers.explorer() as explorer, servers.dash() as dash:
        contenders = [
            (explorer.port, lambda body: post("/api/v1/descent", body)),
            (explorer.port, lambda body: post("/api/v1/descent", body | {"details": True})),
            (dash.port, _callback),
        ]
        rounds = [[uvloop.run(_rate(port, make, seed)) for port, make in contenders] for seed in range(ROUNDS)]
    plain, detailed, theirs = map(median, zip(*rounds, strict=True))

    def beside_dash(ours: float) -> tuple[str, str]:
        return f"{ours:,.0f}", f"Dash: {theirs:,.0f} ({ours / theirs:.2f}×)"

    return [
        row("the default request, a second", *beside_dash(plain), "2×", plain >= 2 * theirs),
        row("the same with `details`, as the page asks", *beside_dash(detailed)),
    ]
