"""What all request models share."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, Strict

from descent_explorer.limits import LIMITS

# Strict, so that `true` or "0.5" is refused and not read as a number.
Number = Annotated[float, Strict()]
Positive = Annotated[Number, Field(gt=0)]
Fraction = Annotated[Number, Field(ge=0, lt=1)]
Vector = Annotated[list[Number], Field(min_length=1, max_length=LIMITS.parameters, fail_fast=True)]
Name = Annotated[str, Field(min_length=1, max_length=LIMITS.name_length)]
Seed = Annotated[int, Field(ge=0, le=2**53)]
Step = Annotated[int, Field(ge=0, le=LIMITS.closed_form_steps)]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)
