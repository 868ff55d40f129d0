"""The JSON API over HTTP: read a bounded body, run a job, answer or refuse.

This is plain ASGI. FastAPI's layers would slow every small request, and would parse a large body on the event loop.
"""

from asyncio import CancelledError
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from descent_explorer.api import catalog
from descent_explorer.api.encoding import as_json
from descent_explorer.api.refusals import RequestError, refuse, refuse_unknown
from descent_explorer.errors import InputError
from descent_explorer.lessons.library import load
from descent_explorer.routes.route import PREFIX, Call, Route
from descent_explorer.settings import Settings
from descent_explorer.web.content import accepts
from descent_explorer.web.headers import API_HEADERS
from descent_explorer.web.intake import Body, Intake, StalledError
from descent_explorer.web.lanes import BusyError, Lanes, Work
from descent_explorer.web.language import language_from, language_of

Reply = tuple[int, bytes, list[tuple[bytes, bytes]]]
"""A status, JSON, and the headers that not every reply has."""

THUMBNAIL_PATH = f"{PREFIX}/gallery/{{name}}.svg"
_ALWAYS = [*API_HEADERS, (b"content-type", b"application/json"), (b"vary", b"Accept-Language, Accept-Encoding")]
_GZIPPED = [(b"content-encoding", b"gzip")]
_RETRY = [(b"retry-after", b"2")]


class Api:
    def __init__(self, settings: Settings) -> None:
        self.lanes = Lanes()
        self._intake = Intake()
        self._lessons = load(settings.lessons)
        self._public_url, self._page_path = settings.public_url, f"{settings.root_path}/"

    async def answer(self, route: Route, id_in_path: str, scope: Scope, receive: Receive, send: Send) -> None:
        headers: dict[bytes, bytes] = dict(scope["headers"])
        query = dict(parse_qsl(asked.decode("latin-1"), True)) if (asked := scope["query_string"]) else {}
        lang = language_from(query.pop("lang", ""), headers.get(b"accept-language", b"").decode("latin-1"))
        body = Body()
        try:
            declared = headers.get(b"content-length", b"")
            if declared.isdigit() and int(declared) > route.most_bytes:
                raise route.too_large()
            received = await self._intake.read(body, receive, route)
            call = Call(
                lang, received, query, id_in_path, lambda: self._page_url(scope), self._page_path, self._lessons
            )
            address = route.name, id_in_path, asked, scope["scheme"], headers.get(b"host")
            may_gzip = accepts(headers.get(b"accept-encoding", b"").decode("latin-1"), "gzip")
            work = Work(route.job(call), received, lang, address, may_gzip)
            content, is_gzipped = await self.lanes.run(work, lambda: Request(scope, receive).is_disconnected())
            status, added = 200, _GZIPPED if is_gzipped else []
        except (RequestError, InputError, BusyError, StalledError, CancelledError) as error:
            status, content, added = _refusal(error, lang)
        except Exception:
            await _crashed(scope, receive, send)
            raise  # for the log
        finally:
            self._intake.release(body)
        own = [(b"content-length", b"%d" % len(content)), (b"content-language", lang.encode())]
        await send({"type": "http.response.start", "status": status, "headers": _ALWAYS + own + added})
        await send({"type": "http.response.body", "body": content})

    def _page_url(self, scope: Scope) -> str:
        return str(self._public_url or Request(scope).base_url)


def _refusal(error: BaseException, lang: str) -> Reply:
    match error:
        case RequestError():
            return error.status, as_json({"detail": error.detail}), []
        case InputError():
            return _refusal(refuse(error, lang), lang)
        case StalledError():
            cause, added = InputError("request.stalled"), [*_RETRY, (b"connection", b"close")]
        case CancelledError():  # uvicorn cancels a request only when the server stops
            cause, added = InputError("request.stopping"), _RETRY
        case _:
            cause, added = InputError("request.busy"), _RETRY
    return 503, as_json({"detail": refuse(cause, lang).detail}), added


async def _crashed(scope: Scope, receive: Receive, send: Send) -> None:
    response = PlainTextResponse("Internal Server Error", 500)
    response.raw_headers += API_HEADERS
    await response(scope, receive, send)


async def thumbnail(request: Request) -> Response:
    try:
        picture = catalog.thumbnail(request.path_params["name"])
    except InputError as error:
        lang = language_of(request)
        status, content, _ = _refusal(refuse_unknown(error, lang), lang)
        return Response(content, status, {"Content-Language": lang, "Vary": "Accept-Language"}, "application/json")
    return Response(picture, media_type="image/svg+xml", headers={"Cache-Control": "max-age=86400"})
