"""Timing a call on inputs that it has not seen before."""

import time
from collections.abc import Callable
from statistics import median
from typing import TypeVar

import numpy as np

InputT = TypeVar("InputT")
Random = np.random.Generator

ENOUGH_SECONDS = 0.4
MOST_CALLS = 30


def timed(call: Callable[[InputT], object], make: Callable[[Random], InputT], calls: int = 3) -> float:
    """The median seconds of at least `calls` calls. Making each input is not counted."""
    random, times, began = np.random.default_rng(2718), list[float](), time.perf_counter()
    while len(times) < calls or (len(times) < MOST_CALLS and time.perf_counter() - began < ENOUGH_SECONDS):
        given = make(random)
        start = time.perf_counter()
        call(given)
        times.append(time.perf_counter() - start)
    return median(times)
