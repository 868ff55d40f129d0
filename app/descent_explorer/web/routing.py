"""What every API route does: read a bounded body, run a job, answer or refuse in JSON."""

from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from descent_explorer.api.encoding import as_json
from descent_explorer.api.refusals import RequestError, refuse
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS
from descent_explorer.routes.route import Call, Route
from descent_explorer.web.content import accepts
from descent_explorer.web.lanes import BusyError
from descent_explorer.web.language import language_of

Handler = Callable[[Request], Coroutine[Any, Any, Response]]

LARGE_BODY = 100_000
"""A longer body is not even parsed on the event loop."""
_GZIPPED = {"Content-Encoding": "gzip", "Vary": "Accept-Language, Accept-Encoding"}


def json_response(content: bytes, lang: str, status: int = 200, **headers: str) -> Response:
    return Response(
        content, status, {"Content-Language": lang, "Vary": "Accept-Language", **headers}, "application/json"
    )


def refusal(error: RequestError, lang: str, status: int | None = None, **headers: str) -> Response:
    return json_response(as_json({"detail": error.detail}), lang, status or error.status, **headers)


class Intake:
    """Counts the bytes of large bodies in memory, so that many uploads at once cannot exhaust it."""

    def __init__(self) -> None:
        self._held = 0

    @contextmanager
    def reader(self, request: Request, route: Route) -> Iterator[Callable[[], Awaitable[bytes]]]:
        counted = 0

        async def read() -> bytes:
            nonlocal counted
            declared = request.headers.get("content-length", "")
            chunks, size = [], 0
            if declared.isdecimal() and int(declared) > route.most_bytes:
                raise route.too_large()
            async for chunk in request.stream():
                size += len(chunk)
                if size > route.most_bytes:
                    raise route.too_large()
                if size > LARGE_BODY:
                    self._held, counted = self._held + size - counted, size
                    if self._held > 2 * LIMITS.body_bytes:
                        raise BusyError
                chunks.append(chunk)
            return b"".join(chunks)

        try:
            yield read
        finally:
            self._held -= counted


async def answer(request: Request, route: Route) -> Response:
    lang, state = language_of(request), request.app.state
    try:
        with state.intake.reader(request, route) as read:
            body = await read()
            job = route.job(_call_of(request, body, lang))
            content, is_gzipped = await state.lanes.run(
                job, len(body) > LARGE_BODY, accepts(request, "gzip"), request.is_disconnected
            )
        return json_response(content, lang, 200, **(_GZIPPED if is_gzipped else {}))
    except RequestError as error:
        return refusal(error, lang)
    except InputError as error:
        return refusal(refuse(error, lang), lang)
    except (BusyError, ClientDisconnect):
        return refusal(refuse(InputError("request.busy"), lang), lang, 503, **{"Retry-After": "2"})


def _call_of(request: Request, body: bytes, lang: str) -> Call:
    settings = request.app.state.settings
    return Call(
        lang,
        body,
        query={name: value for name, value in request.query_params.items() if name != "lang"},
        id=request.path_params.get("id", ""),
        page_url=str(settings.public_url or request.base_url),
        page_path=f"{settings.root_path}/",
        lessons=request.app.state.lessons,
    )
