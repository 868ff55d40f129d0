"""The first view, with an empty cache, and the second."""

import asyncio
from statistics import median

from playwright.async_api import Browser

from benchmarks import servers
from benchmarks.browser import DASH, EXPLORER, Screen, chromium, new_tab
from benchmarks.link import slow_link
from benchmarks.report import Row, race, row

VISITS = 3
_TRANSFERS = """() => [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")]
  .map(({ name, startTime, transferSize }) => [name, startTime / 1000, transferSize])"""


async def _cold(browser: Browser, screen: Screen, server: servers.Server, delay: float = 0) -> tuple[float, float]:
    """The median seconds to the picture, and the kilobytes that were asked for before it."""
    times, sizes = [], []
    for _ in range(VISITS):
        async with new_tab(browser, screen) as tab, slow_link(server, 10, delay) as url:
            times.append(await tab.visit(url))
            sizes.append(sum(size for _, start, size in await tab.page.evaluate(_TRANSFERS) if start < times[-1]))
    return median(times), median(sizes) / 1000


async def _assets_fetched_again(browser: Browser, url: str) -> int:
    async with new_tab(browser) as tab:
        for _ in range(2):
            await tab.page.goto("about:blank")
            await tab.visit(url)
            await tab.page.wait_for_selector("[data-chart=plot].at-rest")
        return sum("/assets/" in name and size > 0 for name, _, size in await tab.page.evaluate(_TRANSFERS))


async def _measure(explorer: servers.Server, dash: servers.Server, light_dash: servers.Server) -> list[Row]:
    async with chromium() as browser:
        ours, size = await _cold(browser, EXPLORER, explorer)
        theirs, their_size = await _cold(browser, DASH, dash)
        light, _ = await _cold(browser, DASH, light_dash)
        far, _ = await _cold(browser, EXPLORER, explorer, 0.04)
        their_far, _ = await _cold(browser, DASH, dash, 0.04)
        again = await _assets_fetched_again(browser, explorer.url)
    return [
        race("first view, cold, at 10 Mbit/s", ours, "Dash", theirs, 3),
        race("the same", ours, "Dash with our cut-down Plotly", light),
        race("the same, with 40 ms of delay", far, "Dash", their_far),
        row("before the picture", f"{size:.0f} kB", f"Dash: {their_size:,.0f} kB", "500 kB", size <= 500),
        row("assets fetched again at a second visit", str(again), "", "0", again == 0),
    ]


def measure() -> list[Row]:
    with servers.explorer() as ours, servers.dash() as dash, servers.dash(small_plotly=True) as light:
        return asyncio.run(_measure(ours, dash, light))
