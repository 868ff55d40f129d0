"""Two replicas behind docs/nginx.conf serve a class with tables of its own, and one is stopped halfway."""

import asyncio
import json
import shutil
import time
from contextlib import closing

import numpy as np

from benchmarks import inputs, servers
from benchmarks.client import Answer, Client, post
from benchmarks.report import Row, duration, row

STUDENTS = 30
MOVES = 40
PAUSE_SECONDS = 0.1
ROWS = (20, 3000)
"""A table that is sent each time, and one that is named by its digest."""


async def _student(port: int, seed: int) -> list[tuple[float, bool, bool]]:
    """For each move of η: its seconds, whether it gave this student's own fit, and whether the table was resent."""
    random = np.random.default_rng(seed)
    table = inputs.table(random, ROWS[seed % 2], 1)
    slope, digest, moves = np.polyfit(table["x0"], table["y"], 1)[0], None, []

    async def ask(**source: object) -> Answer:
        body = {"problem": {"kind": "regression", **source}, "optimizer": {"learning_rate": random.uniform(0.01, 0.9)}}
        return await client.send(post("/descent/api/v1/descent", body | {"steps": 30}))

    with closing(Client(port)) as client:
        for _ in range(MOVES):
            await asyncio.sleep(random.uniform(0, 2 * PAUSE_SECONDS))
            start = time.perf_counter()
            answer = await (ask(table_digest=digest) if digest else ask(table=table))
            if resent := answer.status == 409:
                answer = await ask(table=table)
            seconds, is_right = time.perf_counter() - start, False
            if answer.status == 200:
                descent = json.loads(answer.body)
                digest, is_right = descent["table_digest"], np.isclose(descent["best_model"]["coefficients"][0], slope)
            moves.append((seconds, is_right, resent))
    return moves


async def _class(port: int, stopped: servers.Server) -> list[Row]:
    asyncio.get_running_loop().call_later(0.6 * MOVES * PAUSE_SECONDS, stopped.process.terminate)
    seconds, right, resent = np.concatenate(await asyncio.gather(*(_student(port, seed) for seed in range(STUDENTS)))).T
    stopped.process.wait(10)
    lost = int((right == 0).sum())
    return [
        row("moves that were lost or got a wrong fit", f"{lost} in {len(right):,}", "", "0", lost == 0),
        row("tables sent again, to a replica that lacked them", f"{resent.sum():.0f}"),
        row("a move: median, and slowest", f"{duration(float(np.median(seconds)))}, {duration(seconds.max())}"),
    ]


def measure() -> list[Row]:
    if not shutil.which("nginx"):
        return [row("two replicas", "not measured: nginx is not on the PATH")]
    with (
        servers.explorer("--root-path", "/descent") as first,
        servers.explorer("--root-path", "/descent") as second,
        servers.nginx(first, second) as proxy,
    ):
        return asyncio.run(_class(proxy.port, first))
