"""The numbers that one of a lesson's `[variants]` may take: a list, a range, or both."""

from decimal import Decimal
from random import Random
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from descent_explorer.errors import InputError
from descent_explorer.models import Model, Number

_DRAWN_FOR_PRACTICE = 6
"""Of a range that lists none, how many variants the page offers. Each is rehearsed at start-up."""


class Candidates(Model):
    low: Annotated[int | Number | None, Field(alias="from")] = None
    high: Annotated[int | Number | None, Field(alias="to")] = None
    step: Annotated[int | Number, Field(gt=0)] | None = None
    practice: Annotated[list[int | Number], Field(min_length=1)] | None = None
    """Those of the page. A plain list is short for this alone."""

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, given: Any) -> Any:
        return {"practice": given} if isinstance(given, list) else given

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if self.practice and self.low is self.high is self.step is None:
            return self
        if self.low is None or self.high is None or self.step is None or self.low + self.step > self.high:
            raise InputError("lessons.not_a_range")
        return self

    @property
    def is_range(self) -> bool:
        return self.step is not None

    @property
    def practice_count(self) -> int:
        return len(self.practice) if self.practice else _DRAWN_FOR_PRACTICE

    def listed(self, index: int) -> float:
        assert self.practice
        return self.practice[index % len(self.practice)]

    def drawn(self, random: Random) -> float:
        """In decimal, so that it is 0.3 and not 0.30000000000000004. Whole numbers stay whole."""
        low, high, step = (Decimal(repr(end)) for end in (self.low, self.high, self.step))
        value = low + step * random.randint(0, int((high - low) / step))
        return int(value) if isinstance(self.low, int) and isinstance(self.step, int) else float(value)
