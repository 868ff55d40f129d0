"""Training a small network beside torch, and how soon and how smoothly the page shows it."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from statistics import median

import numpy as np
import torch

from benchmarks import servers
from benchmarks.browser import PATIENCE_MS, Tab, chromium, new_tab
from benchmarks.inputs import Body, Table
from benchmarks.peers.loops import torch_network
from benchmarks.report import Row, duration, figure, race, row
from benchmarks.timing import Random, timed
from descent_explorer import RequestError, run

STEPS, ROWS, RATE = 1000, 200, 0.01
BOUNDARY = ["[data-chart=boundary] > svg[role=img] path"]
PLAYED_SECONDS = 4


def _table(has_classes: bool, random: Random) -> Table:
    a, b, noise = random.normal(size=(3, ROWS))
    y = np.sin(2 * a) + b * b / 2 - 0.5 + noise / 10
    return {"a": a, "b": b, "y": (y > 0).astype(np.float64) if has_classes else y}


def _training(table: Table, **problem: object) -> Body:
    optimizer = {"method": "adam", "learning_rate": RATE}
    return {"problem": {"kind": "network", "table": table, **problem}, "optimizer": optimizer, "steps": STEPS}


def _against_torch(has_classes: bool) -> Row:
    make = partial(_table, has_classes)
    ours = timed(lambda table: run(_training(table)), make, 9)
    theirs = timed(lambda table: torch_network(table, has_classes, RATE, STEPS), make, 5)
    what = f"`run()`: 1,000 Adam steps, 2-8-8-1, 200 rows, {'two classes' if has_classes else 'a quantity'}"
    return race(what, ours, "`torch.optim`", theirs, 3)


def _refuse(table: Table) -> None:
    with suppress(RequestError):
        run(_training(table, hidden=[1000, 1000]))


async def _first_picture(tab: Tab, change: Body) -> float:
    await tab.page.evaluate("(parts) => probe.watch(parts)", BOUNDARY)
    began = await tab.page.evaluate("performance.now()")
    await tab.call("core/store.js", "patchExperiment", change)
    return float(await tab.page.evaluate(f"probe.painted({PATIENCE_MS})") - began) / 1000


async def _on_the_page(url: str) -> list[Row]:
    async with chromium() as browser, new_tab(browser) as tab:
        await tab.visit(url)
        await tab.page.click("[data-tab=network]")
        await tab.page.wait_for_selector("#explorer[data-status=ready] #neurons")
        rows = []
        for name, problem in (("2-8-8-1", {"hidden": [8, 8]}), ("2-40-40-1", {"hidden": [40, 40]})):
            soon = median([await _first_picture(tab, {"problem": problem | {"seed": seed}}) for seed in range(1, 6)])
            rows.append(row(f"a change to its first picture, {name}", duration(soon), "", "300 ms", soon <= 0.3))
            await tab.page.click("#play")
            await tab.page.evaluate("(parts) => probe.watch(parts)", BOUNDARY)
            began = time.perf_counter()
            await asyncio.sleep(PLAYED_SECONDS)
            pace = await tab.page.evaluate("probe.paints.length") / (time.perf_counter() - began)
            await tab.page.click("#play")
            rows.append(row(f"redraws a second while it plays, {name}", figure(pace), "", "55", pace >= 55))
        return rows


def measure() -> Iterator[Row]:
    torch.set_num_threads(1)  # its quickest, on matrices this small
    yield from map(_against_torch, (True, False))
    yield row("refusing a million parameters", duration(timed(_refuse, partial(_table, True))))
    with servers.explorer() as server:
        yield from asyncio.run(_on_the_page(server.url))
