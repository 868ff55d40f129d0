"""What every API route does: read a bounded body, run a job, answer or refuse in JSON."""

import inspect
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request, Response
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect

from descent_explorer.api.encoding import as_json
from descent_explorer.api.operations import Operation
from descent_explorer.api.refusals import Refusal, RequestError, refuse
from descent_explorer.errors import InputError, TooLargeError
from descent_explorer.limits import LIMITS
from descent_explorer.text.messages import LANGUAGES
from descent_explorer.web.content import accepts
from descent_explorer.web.lanes import BusyError, Job, job_of
from descent_explorer.web.language import language_of

Handler = Callable[[Request], Coroutine[Any, Any, Response]]
JobMaker = Callable[[Request, bytes, str], Job]
Language = Annotated[str | None, Query(description="Of the messages; else `Accept-Language`.", examples=LANGUAGES)]

LARGE_BODY = 100_000
"""A longer body is not even parsed on the event loop."""
_GZIPPED = {"Content-Encoding": "gzip", "Vary": "Accept-Language, Accept-Encoding"}

REFUSALS: dict[int | str, dict[str, Any]] = {
    409: {"model": Refusal, "description": "This server does not hold `table_digest`: send the table."},
    413: {"model": Refusal, "description": "Too large: see `/api/v1/limits`."},
    422: {"model": Refusal, "description": "Bad input; `loc` names the field."},
    503: {"model": Refusal, "description": "Too much heavy work is waiting: retry after `Retry-After` seconds."},
}
NOT_FOUND: dict[int | str, dict[str, Any]] = {404: {"model": Refusal, "description": "It lists the known ids."}}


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
    def reader(self, request: Request, limit: int) -> Iterator[Callable[[], Awaitable[bytes]]]:
        counted = 0

        async def read() -> bytes:
            nonlocal counted
            declared = request.headers.get("content-length", "")
            chunks, size = [], 0
            too_large = TooLargeError("request.body_too_large", (), limit=limit // 2**20)
            if declared.isdecimal() and int(declared) > limit:
                raise too_large
            async for chunk in request.stream():
                size += len(chunk)
                if size > limit:
                    raise too_large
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


async def answer(request: Request, make_job: JobMaker, limit: int = LIMITS.body_bytes) -> Response:
    lang, state = language_of(request), request.app.state
    try:
        with state.intake.reader(request, limit) as read:
            body = await read()
            content, is_gzipped = await state.lanes.run(
                make_job(request, body, lang), len(body) > LARGE_BODY, accepts(request, "gzip"), request.is_disconnected
            )
        return json_response(content, lang, 200, **(_GZIPPED if is_gzipped else {}))
    except RequestError as error:
        return refusal(error, lang)
    except InputError as error:
        return refusal(refuse(error, lang), lang)
    except (BusyError, ClientDisconnect):
        return refusal(refuse(InputError("request.busy"), lang), lang, 503, **{"Retry-After": "2"})


def add_post(
    router: APIRouter, path: str, signature: Callable[..., Any], make_job: JobMaker, limit: int, **documentation: Any
) -> None:
    """FastAPI documents the route from `signature` but never parses the body, as a large one would block the loop."""

    class Route(APIRoute):
        def get_route_handler(self) -> Handler:
            return partial(answer, make_job=make_job, limit=limit)

    responses = REFUSALS | (NOT_FOUND if "{" in path else {})
    router.add_api_route(
        path, signature, methods=["POST"], route_class_override=Route, responses=responses, **documentation
    )


def add_operation(
    router: APIRouter,
    path: str,
    operation: Operation[Any, Any],
    summary: str,
    examples: dict[str, dict[str, Any]],
    make_job: JobMaker | None = None,
) -> None:
    """`make_job` is for an answer that depends on more of the request than its body."""

    def signature(body: Any, lang: Language = None) -> None: ...

    documented = Body(openapi_examples={name: {"summary": name, "value": value} for name, value in examples.items()})
    signature.__annotations__["body"] = Annotated[operation.model, documented]
    add_post(
        router,
        path,
        signature,
        make_job or (lambda _, body, lang: job_of(operation.answer, body, lang=lang)),
        LIMITS.body_bytes,
        summary=summary,
        operation_id=path.strip("/").replace("/", "_"),
        response_model=inspect.signature(operation.function).return_annotation,
    )
