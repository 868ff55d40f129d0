"""What the real page asks of the server, and when, as a student loads it and drags."""

import asyncio
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

import numpy as np
from playwright.async_api import Request

from benchmarks.browser import EXPLORER, chromium, new_tab
from benchmarks.client import message

DRAG_EVERY = 2
"""Seconds: the hand comes near, drags for one, and rests."""
ROUNDS = 2

Burst = list[tuple[float, bytes]]
"""Requests, each with its seconds since the load or the drag began."""


@dataclass(frozen=True)
class Recording:
    load: Burst
    drags: list[Burst]


async def record(url: str) -> Recording:
    bursts: list[Burst] = []
    began, cached = 0.0, set[str]()

    def begin() -> None:
        nonlocal began
        began = time.perf_counter()
        bursts.append([])

    def note(request: Request) -> None:
        address = urlsplit(request.url)
        path = f"{address.path}?{address.query}".rstrip("?")
        if path in cached:
            return
        if "/assets/" in path:
            cached.add(path)
        bursts[-1].append((time.perf_counter() - began, message(path, request.post_data_buffer)))

    random = np.random.default_rng(3)
    async with chromium() as browser, new_tab(browser) as tab:
        tab.page.on("request", note)
        begin()
        await tab.visit(url)
        await asyncio.sleep(DRAG_EVERY)
        for slider in (EXPLORER.rate, EXPLORER.condition, None) * ROUNDS:
            track = await (tab.along(slider, 0.1, random.uniform(0.3, 0.7)) if slider else tab.round_the_start())
            begin()
            async with tab.holding(track(0)):
                await tab.glide(map(track, np.linspace(0, 0.8, 60).tolist()), 60)
            await asyncio.sleep(began + DRAG_EVERY - time.perf_counter())
    return Recording(bursts[0], bursts[1:])
