"""What every API route does: read a bounded body, run a job, answer or refuse in JSON."""

from asyncio import CancelledError
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from descent_explorer.api.encoding import as_json
from descent_explorer.api.refusals import RequestError, refuse
from descent_explorer.errors import InputError
from descent_explorer.routes.route import Call, Route
from descent_explorer.web.content import accepts
from descent_explorer.web.intake import StalledError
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


async def answer(request: Request, route: Route) -> Response:
    lang, state = language_of(request), request.app.state
    try:
        with state.intake.place() as place:
            body = await state.intake.read(place, request, route)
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
        return _try_again(InputError("request.busy"), lang)
    except StalledError:
        return _try_again(InputError("request.stalled"), lang, Connection="close")
    except CancelledError:  # uvicorn cancels a request only when the server stops
        return _try_again(InputError("request.stopping"), lang)


def _try_again(cause: InputError, lang: str, **headers: str) -> Response:
    return refusal(refuse(cause, lang), lang, 503, **{"Retry-After": "2"}, **headers)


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
