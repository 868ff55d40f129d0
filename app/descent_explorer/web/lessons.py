"""The lessons' routes. Nothing is stored: progress stays in the browser."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Body, FastAPI, Path, Query, Request, Response
from pydantic import ValidationError

from descent_explorer.api.allowance import Allowance
from descent_explorer.api.refusals import RequestError, refuse, refuse_invalid
from descent_explorer.errors import InputError
from descent_explorer.lessons.library import Lesson, load
from descent_explorer.lessons.schema import LessonQuery, LessonSummary, LessonView, Mark, MarkRequest
from descent_explorer.limits import LIMITS
from descent_explorer.text.messages import translated
from descent_explorer.web.lanes import Job
from descent_explorer.web.language import language_of
from descent_explorer.web.routing import NOT_FOUND, REFUSALS, Language, add_post, answer

router = APIRouter(prefix="/api/v1/lessons", tags=["lessons"])
LessonId = Annotated[str, Path(examples=["step-size"])]


def install(app: FastAPI) -> None:
    app.state.lessons = load(app.state.settings.lessons)
    app.include_router(router)


@router.get("", operation_id="lessons")
async def lessons(request: Request, lang: Language = None) -> list[LessonSummary]:
    """The lessons, in the order in which to take them."""
    language, page = language_of(request), f"{request.app.state.settings.root_path}/"
    return [
        {
            "id": lesson.id,
            "title": translated(lesson.file.title, language),
            "url": f"{page}?{urlencode({'lesson': lesson.id, 'lang': language})}",
            "summary": translated(lesson.file.summary, language),
            "steps": len(lesson.file.steps),
            "questions": [index for index, step in enumerate(lesson.file.steps) if step.exercise],
        }
        for lesson in request.app.state.lessons.values()
    ]


@router.get("/{id}", operation_id="lesson", response_model=LessonView, responses={**REFUSALS, **NOT_FOUND})
async def lesson(
    request: Request,
    id: LessonId,
    seed: Annotated[str, Query(description="A whole number, which picks the exercises' numbers.")] = "0",
    lang: Language = None,
) -> Response:
    """One lesson: each step's text, question and experiment, without the answers."""

    def job(request: Request, _: bytes, lang: str) -> Job:
        try:
            query = LessonQuery.model_validate({"seed": seed})
        except ValidationError as error:
            raise refuse_invalid(error, LessonQuery, lang, "query") from None
        return partial(_within_own_allowance, _named(request, lang).view, query.seed, lang)

    return await answer(request, job)


_ANSWERS = {
    "A prediction": {"step": 0, "answer": 2},
    "A number, as typed": {"step": 3, "seed": 0, "answer": "0,25"},
    "The solution": {"step": 3},
}
_MarkBody = Body(openapi_examples={name: {"summary": name, "value": value} for name, value in _ANSWERS.items()})


def _mark_signature(id: LessonId, body: Annotated[MarkRequest, _MarkBody], lang: Language = None) -> None:
    """Gives a hint for a wrong answer, and the worked solution. An unknown lesson is a 404."""


add_post(
    router,
    "/{id}/mark",
    _mark_signature,
    lambda request, body, lang: partial(_within_own_allowance, _named(request, lang).mark, body, lang),
    LIMITS.body_bytes,
    summary="Mark an answer",
    operation_id="mark",
    response_model=Mark,
)


def _within_own_allowance(method: Callable[[Any, str], object], asked: object, lang: str, _: Allowance) -> object:
    return method(asked, lang)


def _named(request: Request, lang: str) -> Lesson:
    known: dict[str, Lesson] = request.app.state.lessons
    name = request.path_params["id"]
    if name not in known:
        error = InputError("lessons.unknown_lesson", ("id",), name=name, known=list(known))
        raise RequestError(refuse(error, lang, "path").detail, 404)
    return known[name]
