"""A bare HTTP/1.1 client for loopback. It shares the cores with the server, so it must cost far less than it."""

import asyncio
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from benchmarks.servers import HOST

_LENGTH = re.compile(rb"(?i)\r\ncontent-length: *(\d+)")
# What a browser offers on a classroom's network, where there is no HTTPS and so no brotli.
_HEADERS = f"Host: {HOST}\r\nAccept-Encoding: gzip\r\nContent-Type: application/json\r\n"


def message(path: str, body: bytes | None = None) -> bytes:
    """A GET, or with a body a POST, ready to send."""
    start = f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\n{_HEADERS}"
    return f"{start}Content-Length: {len(body or b'')}\r\n\r\n".encode() + (body or b"")


def post(path: str, body: Any) -> bytes:
    return message(path, json.dumps(body, separators=(",", ":"), default=lambda array: array.tolist()).encode())


@dataclass(frozen=True)
class Answer:
    status: int
    """0 when the connection failed."""
    body: bytes = b""
    """As it came, which for a long one is compressed."""


class Client:
    """Like a browser, it keeps up to six connections, and a seventh request waits for one of them."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._turns = asyncio.Semaphore(6)
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def send(self, request: bytes) -> Answer:
        async with self._turns:
            try:
                reader, writer = self._idle.pop() if self._idle else await self._connect()
                writer.write(request)
                head = await reader.readuntil(b"\r\n\r\n")
                length = _LENGTH.search(head)
                body = await reader.readexactly(int(length[1]) if length else 0)
            except (OSError, asyncio.IncompleteReadError):
                return Answer(0)
            self._idle.append((reader, writer))
            return Answer(int(head[9:12]), body)

    async def expect(self, request: bytes) -> bytes:
        """The body of an answer that has to be a success."""
        answer = await self.send(request)
        if answer.status != 200:
            raise RuntimeError(f"{request[:60]!r} got {answer.status}: {answer.body[:300]!r}")
        return answer.body

    async def expect_all(self, requests: Iterable[bytes]) -> None:
        await asyncio.gather(*map(self.expect, requests))

    async def _connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        return await asyncio.open_connection(HOST, self._port, limit=2**20)

    def close(self) -> None:
        for _, writer in self._idle:
            writer.close()
