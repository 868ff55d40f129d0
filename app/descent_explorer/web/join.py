"""The address at which a class joins, and its QR code."""

import re
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from descent_explorer.addresses import is_loopback
from descent_explorer.page.qr_code import qr_code
from descent_explorer.settings import Settings
from descent_explorer.web.once import Once

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")
_draw = Once(qr_code)


def join_url_for(request: Request) -> str | None:
    """This machine's own address is told only to its own browser and to those who already came by it."""
    settings: Settings = request.app.state.settings
    if settings.public_url or not settings.join_url:
        return settings.join_url
    # A proxy that adds no header, as nginx by default, still shows by speaking HTTP/1.0.
    if request.scope["http_version"] == "1.0" or any(header in request.headers for header in _PROXY_HEADERS):
        return None
    host = re.sub(r":\d+$", "", request.headers.get("host", "")).strip("[]").lower()
    is_local = is_loopback(host) and request.client is not None and is_loopback(request.client.host)
    return settings.join_url if is_local or host == urlsplit(settings.join_url).hostname else None


async def picture(request: Request) -> Response:
    url = join_url_for(request)
    if url is None:
        raise HTTPException(404)
    return Response(await _draw(url), media_type="image/svg+xml", headers={"cache-control": "no-store"})
