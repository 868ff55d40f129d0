"""A slow network between the browser and a server. Chromium's own bandwidth limit sometimes stalls a load for good."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress

from benchmarks.servers import HOST, Server

CHUNK_BYTES = 8192
READ_AHEAD_SECONDS = 0.02


@asynccontextmanager
async def slow_link(server: Server, megabits: float, round_trip: float) -> AsyncIterator[str]:
    """Gives the address of a relay whose connections share the bandwidth, with each answer `round_trip` s late."""
    loop, free_at = asyncio.get_running_loop(), 0.0

    async def upward(browser: asyncio.StreamReader, origin: asyncio.StreamWriter) -> None:
        with closing(origin), suppress(ConnectionError):
            while chunk := await browser.read(CHUNK_BYTES):
                origin.write(chunk)

    async def downward(origin: asyncio.StreamReader, browser: asyncio.StreamWriter) -> None:
        nonlocal free_at
        while chunk := await origin.read(CHUNK_BYTES):
            free_at = max(free_at, loop.time()) + 8e-6 * len(chunk) / megabits
            loop.call_at(free_at + round_trip, deliver, browser, chunk)
            await asyncio.sleep(free_at - loop.time() - READ_AHEAD_SECONDS)

    def deliver(browser: asyncio.StreamWriter, chunk: bytes) -> None:
        if not browser.is_closing():
            browser.write(chunk)

    async def relay(from_browser: asyncio.StreamReader, to_browser: asyncio.StreamWriter) -> None:
        with closing(to_browser), suppress(ConnectionError, asyncio.CancelledError):
            from_origin, to_origin = await asyncio.open_connection(HOST, server.port)
            await asyncio.gather(upward(from_browser, to_origin), downward(from_origin, to_browser))

    with closing(await asyncio.start_server(relay, HOST, 0)) as listener:
        yield f"http://{HOST}:{listener.sockets[0].getsockname()[1]}/"
