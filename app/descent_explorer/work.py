"""The work budget of one request.

Code declares its cost before it pays it, in units of about a microsecond. The count depends on the request alone, never
on a clock, so a request is refused or answered alike on every machine.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal

from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS

Lane = Literal["compute", "tables"]


class NotQuickError(Exception):
    """A request that was tried as a quick one must start again in the background, in this lane."""

    def __init__(self, lane: Lane) -> None:
        super().__init__(lane)
        self.lane = lane


@dataclass
class _Budget:
    spent: float = 0


_budget: ContextVar[_Budget | None] = ContextVar("budget", default=None)
_quick_units: ContextVar[float | None] = ContextVar("quick_units", default=None)


@contextmanager
def budget() -> Iterator[None]:
    """Count the work done inside, and refuse it past the limit. A budget inside another is part of it."""
    token = _budget.set(_budget.get() or _Budget())
    try:
        yield
    finally:
        _budget.reset(token)


@contextmanager
def quick(units: float) -> Iterator[None]:
    """Inside, work past this many units raises NotQuickError."""
    token = _quick_units.set(units)
    try:
        yield
    finally:
        _quick_units.reset(token)


def expect(units: float) -> None:
    """Fail now if this much more work would fail later."""
    current = _budget.get()
    if current is None:
        return
    total = current.spent + units
    if total > LIMITS.work_units:
        raise InputError("request.too_much_work", (), needed=round(total), limit=LIMITS.work_units)
    if total > (_quick_units.get() or total):
        raise NotQuickError("compute")


def spend(units: float) -> None:
    expect(units)
    if current := _budget.get():
        current.spent += units


def needs_large_table() -> None:
    """Large tables live in one lane, so that it alone holds them in memory."""
    if _quick_units.get() is not None:
        raise NotQuickError("tables")


def fitting(share: float, units_each: float) -> int:
    """How many items of this cost fit in a share of the limit."""
    return int(share * LIMITS.work_units / units_each)
