"""Someone who sends the largest requests allowed, one after another. It has a process of its own."""

import asyncio
import itertools
import time
from contextlib import closing

import numpy as np

from benchmarks import inputs
from benchmarks.client import Client, message, post
from descent_explorer.limits import LIMITS


def largest_requests() -> list[bytes]:
    random = np.random.default_rng(4)
    valley, rates = inputs.valley(random), np.linspace(0.01, 0.9, LIMITS.sweep_values)
    adam = valley | {"optimizer": {"method": "adam"}, "steps": LIMITS.loop_steps, "max_points": LIMITS.points}
    points = LIMITS.answer_numbers // (4 * len(rates))
    sweep = {"experiment": valley | {"steps": 10**6, "max_points": points}, "values": rates, "paths": True}
    basins = {"experiment": {"problem": inputs.formula(random)}, "size": LIMITS.grid_size}
    file = inputs.csv(inputs.table(random, LIMITS.rows, 15))[: LIMITS.file_bytes].rpartition(b"\r\n")[0]
    table = post("/api/v1/descent", {"problem": inputs.regression(random, LIMITS.rows, 26)})
    assert len(file) > 0.99 * LIMITS.file_bytes and len(table) > 0.85 * LIMITS.body_bytes
    return [
        post("/api/v1/descent", adam),
        post("/api/v1/sweep", sweep),
        message("/api/v1/tables", file),
        post("/api/v1/basins", basins),
        table,
    ]


def pester(port: int, requests: list[bytes], seconds: float) -> int:
    """How many were answered. One that is refused is an error: it was not an allowed request."""

    async def send() -> int:
        end = time.monotonic() + seconds
        with closing(Client(port)) as client:
            for answered in itertools.count():
                if time.monotonic() > end:
                    break
                await client.expect(requests[answered % len(requests)])
        return answered

    return asyncio.run(send())
