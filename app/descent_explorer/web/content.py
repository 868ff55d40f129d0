"""A body that never changes while the server runs, sent in the best encoding that the browser accepts."""

import gzip
import hashlib
import re
from collections.abc import Callable, Mapping
from functools import cached_property, partial

import brotli
from starlette.requests import Request
from starlette.responses import Response

from descent_explorer.web.language import LONGEST_HEADER
from descent_explorer.web.once import Once

# Best first. Browsers offer brotli only over HTTPS and on loopback, so a classroom's network gets gzip.
COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "br": partial(brotli.compress, quality=9),
    "gzip": partial(gzip.compress, mtime=0),
}
_REFUSED = re.compile(r"[\w*-]+\s*;\s*q=0(?:\.0*)?\s*(?:,|$)")


class Content:
    def __init__(self, body: bytes, media_type: str, compressed: Mapping[str, bytes] | None = None) -> None:
        self.body = body
        self._media_type = media_type
        self._compressible = media_type.startswith("text/") or media_type.endswith(("json", "xml"))
        self._precompressed = compressed or {}
        self._compressed = Once(lambda encoding: COMPRESSORS[encoding](body))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.body).hexdigest()[:16]

    async def respond(self, request: Request, cache_control: str = "no-cache", vary: str = "") -> Response:
        etag = f'W/"{self.digest}"'
        headers = {"cache-control": cache_control, "etag": etag, "vary": f"Accept-Encoding, {vary}".rstrip(", ")}
        if etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        body = self.body
        if self._compressible and (encoding := _best_encoding(request)):
            headers["content-encoding"] = encoding
            body = self._precompressed.get(encoding) or await self._compressed(encoding)
        return Response(body, headers=headers, media_type=self._media_type)


def accepts(accept_encoding: str, encoding: str) -> bool:
    offered = accept_encoding[:LONGEST_HEADER].lower()
    return encoding in (_REFUSED.sub("", offered) if "q=0" in offered else offered)


def _best_encoding(request: Request) -> str | None:
    offered = request.headers.get("accept-encoding", "")
    return next((encoding for encoding in COMPRESSORS if accepts(offered, encoding)), None)
