"""Bad input, worded in the reader's language and in FastAPI's usual shape."""

import difflib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, get_args

import numpy as np
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from typing_extensions import TypedDict

from descent_explorer.errors import InputError, TooLargeError, UnknownDigestError
from descent_explorer.text.messages import DEFAULT_LANGUAGE, LANGUAGES, catalogue, say

_MOST_FAULTS = 10  # a long table can have the same fault in every row


class Fault(TypedDict):
    type: str
    """What is wrong, as a code that never changes with the language, such as `greater_than` or `unknown_column`."""
    loc: list[str | int]
    """The path of the field at fault, after `body`, `query` or `path`."""
    msg: str
    """The cause in words."""
    ctx: dict[str, Any]
    """The values that `msg` quotes, by name."""


class Refusal(TypedDict):
    detail: list[Fault]
    """One entry for each fault, up to ten."""


class RequestError(ValueError):
    """A refused request: `detail` and `status` are what the API would answer."""

    def __init__(self, detail: list[Fault], status: int = 422) -> None:
        super().__init__(detail, status)
        self.detail = detail
        self.status = status

    def __str__(self) -> str:
        return "\n".join(
            f"{'.'.join(map(str, fault['loc'][1:])) or 'request'}: {fault['msg']}" for fault in self.detail
        )


@contextmanager
def answering(model: type[BaseModel], lang: str, source: str = "body") -> Iterator[None]:
    if lang not in LANGUAGES:
        raise refuse(InputError("request.choice", ("lang",), expected=LANGUAGES), DEFAULT_LANGUAGE, "query")
    try:
        # Overflow is an outcome that the engine looks for, not an accident to warn of.
        with np.errstate(all="ignore"):
            yield
    except ValidationError as error:
        raise refuse_invalid(error, model, lang, source) from None
    except InputError as error:
        raise refuse(error, lang) from None


def refuse(error: InputError, lang: str, source: str = "body") -> RequestError:
    status = 413 if isinstance(error, TooLargeError) else 409 if isinstance(error, UnknownDigestError) else 422
    return RequestError([_fault(error, [source], lang)], status)


def refuse_unknown(error: InputError, lang: str) -> RequestError:
    """For an id in the path that names nothing."""
    return RequestError([_fault(error, ["path"], lang)], 404)


def refuse_invalid(error: ValidationError, model: type[BaseModel], lang: str, source: str = "body") -> RequestError:
    found = error.errors(include_url=False, include_input=False)[:_MOST_FAULTS]
    faults = [_translate(details, model, lang, source) for details in found]
    # A value that fits no member of a union is reported once for each member.
    return RequestError(list({tuple(fault["loc"]): fault for fault in reversed(faults)}.values())[::-1])


def _fault(error: InputError, place: list[str | int], lang: str) -> Fault:
    values = {name: _plain(value) for name, value in error.values.items()}
    message = say(error.key, lang, **values)
    return {"type": error.key.partition(".")[2], "loc": _plain([*place, *error.loc]), "msg": message, "ctx": values}


def _plain(value: Any) -> Any:
    """Fit for JSON: users' text may be endless, or hold half a surrogate pair."""
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, int | float) or value is None:
        return value
    return str(value)[:300].encode(errors="replace").decode()


def _translate(details: ErrorDetails, model: type[BaseModel], lang: str, source: str) -> Fault:
    kind, context = details["type"], dict(details.get("ctx", {}))
    path, owner = _follow(model, details["loc"])
    if isinstance(error := context.get("error"), InputError):
        return _fault(error, [source, *path], lang)
    key = f"request.{kind}"
    if kind == "extra_forbidden":
        context = {"known": list(owner.model_fields)}
        if close := difflib.get_close_matches(str(path[-1])[:100], context["known"], n=1):
            key, context["close"] = "request.misspelt", close[0]
    elif kind.startswith("union_tag"):
        path.append("kind")
        members = [member for field in owner.model_fields.values() for member in _models_in(field.annotation)]
        key, context = "request.choice", {"expected": [tag for member in members for tag in _tags(member)]}
    elif kind == "literal_error":
        key, context = "request.choice", {"expected": context["expected"].replace(" or ", ", ").replace("'", "")}
    elif key not in catalogue(lang, "api"):
        # Most of the rest come in families: float_type, float_parsing, int_from_float...
        key = f"request.{kind.partition('_')[0]}"
        key = key if key in catalogue(lang, "api") else "request.invalid"
    name = next((part for part in reversed(path) if isinstance(part, str)), source)
    fault = _fault(InputError(key, (), **context, name=name), [source, *path], lang)
    return fault | {"type": kind}


def _follow(model: type[BaseModel], loc: tuple[str | int, ...]) -> tuple[list[str | int], type[BaseModel]]:
    """The path without pydantic's names for union members, and the model that owns its last field."""
    path: list[str | int] = []
    inner, is_past_key = [model], False
    for part in loc:
        if len(inner) > 1:
            inner = [member for member in inner if part in _tags(member)]
            continue
        if inner and isinstance(part, str):
            model = inner[0]
            inner = list(_models_in(model.model_fields[part].annotation)) if part in model.model_fields else []
        elif isinstance(part, str) and path and (is_past_key or isinstance(path[-1], int)):
            continue
        else:
            is_past_key = isinstance(part, str) or is_past_key
        path.append(part)
    return path, model


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


def _tags(model: type[BaseModel]) -> tuple[str, ...]:
    kind = model.model_fields.get("kind")
    return get_args(kind.annotation) if kind and kind.is_required() else ()
