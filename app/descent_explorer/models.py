"""What requests and results are built from."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, Strict

from descent_explorer.limits import LIMITS

# Strict, so that `true` or "0.5" is refused and not read as a number.
Number = Annotated[float, Strict()]
Positive = Annotated[Number, Field(gt=0)]
Fraction = Annotated[Number, Field(ge=0, lt=1)]
Vector = Annotated[list[Number], Field(min_length=1, max_length=LIMITS.parameters, fail_fast=True)]
Theta = Annotated[list[Number], Field(min_length=1, max_length=LIMITS.network_parameters, fail_fast=True)]
Name = Annotated[str, Field(min_length=1, max_length=LIMITS.name_length)]
Seed = Annotated[int, Field(ge=0, le=2**53)]
Step = Annotated[int, Field(ge=0, le=LIMITS.closed_form_steps)]
Patch = dict[str, Any]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def merge_patch(target: Any, patch: Any) -> Any:
    """Apply a JSON merge patch (RFC 7386) to a dict, or to a model, which is then validated again."""
    if not isinstance(patch, dict):
        return patch
    fields = dict(target) if isinstance(target, dict | Model) else {}
    for name, value in patch.items():
        if value is None:
            fields.pop(name, None)
        else:
            fields[name] = merge_patch(fields.get(name), value)
    return target.model_validate(fields) if isinstance(target, Model) else fields


def patch_at(path: Sequence[str], value: Any) -> Any:
    """The merge patch that sets one field, such as ("optimizer", "learning_rate")."""
    return {path[0]: patch_at(path[1:], value)} if path else value


def _in_json(form: Any) -> GetPydanticSchema:
    return GetPydanticSchema(lambda _, schema: schema(form))


# Results hold floats and arrays, with NaN where a figure does not apply. JSON has lists and null in their place.
Figure = Annotated[float, _in_json(float | None)]
Figures = Annotated[NDArray[np.float64], _in_json(list[float | None])]
FigureRows = Annotated[NDArray[np.float64], _in_json(list[list[float | None]])]
Numbers = Annotated[NDArray[np.float64], _in_json(list[float])]
NumberRows = Annotated[NDArray[np.float64], _in_json(list[list[float]])]
Integers = Annotated[NDArray[np.int64], _in_json(list[int])]
IntegerRows = Annotated[NDArray[np.int64], _in_json(list[list[int]])]
Flags = Annotated[NDArray[np.bool_], _in_json(list[bool])]
