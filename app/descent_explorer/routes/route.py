"""What a route is: from a call, it makes the job that answers it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from pydantic import BaseModel

from descent_explorer.api.allowance import Context
from descent_explorer.api.operations import Operation
from descent_explorer.errors import TooLargeError
from descent_explorer.lessons.library import Lesson
from descent_explorer.limits import LIMITS

PREFIX = "/api/v1"

Job = Callable[[Context], object]
"""Gives the answer, or raises RequestError or InputError. It can be sent to another process."""
Examples = Mapping[str, Mapping[str, Any]]


class Call(NamedTuple):
    """A request, and what its host offers."""

    lang: str
    body: bytes
    query: Mapping[str, str]
    """Without `lang`."""
    id: str
    """What stands for {id} in the path."""
    page_url: Callable[[], str]
    page_path: str
    """The page's address without its origin."""
    lessons: Mapping[str, Lesson]


@dataclass(frozen=True)
class Route:
    """A POST if it takes a body, and else a GET. The fields after `job` describe it, for /docs and the page's types."""

    path: str
    job: Callable[[Call], Job]
    name: str
    summary: str
    answer: Any
    body: type[BaseModel] | type[bytes] | None = None
    query: type[BaseModel] | None = None
    examples: Examples = field(default_factory=dict)
    example_id: str | None = None

    @property
    def method(self) -> str:
        return "POST" if self.body else "GET"

    @property
    def most_bytes(self) -> int:
        return LIMITS.file_bytes if self.body is bytes else LIMITS.body_bytes

    def too_large(self) -> TooLargeError:
        return TooLargeError("request.body_too_large", (), limit=self.most_bytes // 2**20)


def posted(path: str, operation: Operation[Any, Any], summary: str, examples: Examples) -> Route:
    """The route of an operation whose answer depends on the body alone."""
    return Route(
        path,
        lambda call: partial(operation.answer, call.body),
        name=path.strip("/").replace("/", "_"),
        summary=summary,
        answer=inspect.signature(operation.function).return_annotation,
        body=operation.model,
        examples=examples,
    )


def plain_job(function: Callable[..., object], *arguments: object) -> Job:
    """`function(*arguments)`, which is quick or keeps to an allowance of its own."""
    return partial(_without_context, partial(function, *arguments))  # a lambda could not be sent to another process


def _without_context(work: Callable[[], object], _: Context) -> object:
    return work()
