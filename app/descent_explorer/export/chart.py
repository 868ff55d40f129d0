"""What a chart is made of. `figure.py` draws it with Plotly, and `still.py` as a picture that needs no script."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from descent_explorer.engine.arrays import Array, Ints

Shape = Literal["band", "line", "dashes", "path", "dots", "rings", "star"]

INK, MUTED, GRID, LEVEL = "#18212f", "#515d70", "#e7ebf1", "#3d84d6"
RUN_COLORS = ("#e0500b", "#0a5fb4", "#007358", "#a62c7c", "#7d6200", "#242b36", "#5f3dc4")
BAND_OPACITY = 0.045
"""Bands lie on one another, so low ground is darker."""
PLOT_ASPECT = 1.2
"""The width of a chart's plot over its height."""


class Axis(NamedTuple):
    label: str
    low: float
    high: float
    is_log: bool = False
    is_whole: bool = False
    """It counts, so it has no ticks between whole numbers."""

    @classmethod
    def around(cls, label: str, values: Array, margin: float = 0.04) -> "Axis":
        low, high = float(values.min()), float(values.max())
        room = margin * (high - low) if high - low > 1e-9 * abs(high) else 0.5 * abs(high) or 1
        return cls(label, low - room, high + room)

    @property
    def ends(self) -> Array:
        """As powers of ten, on a log axis."""
        ends = np.array([self.low, self.high])
        return np.log10(ends) if self.is_log else ends


@dataclass(frozen=True)
class ChartMark:
    shape: Shape
    """A band is filled, and NaN parts its outlines. A path is a line with a dot at each point."""
    x: Array
    y: Array
    color: str
    name: str = ""
    """In the legend."""
    label: str = ""
    """Over its first point."""
    is_label_under: bool = False
    steps: Ints | None = None
    """If it moves as the run plays: the step of each point or, where `y` has rows, of each row."""

    def at(self, step: float = np.inf) -> tuple[Array, Array]:
        if self.steps is None:
            return self.x, self.y
        count = max(int((self.steps <= step).sum()), 1)
        return (self.x, self.y[count - 1]) if self.y.ndim == 2 else (self.x[:count], self.y[:count])


class Chart(NamedTuple):
    title: str
    x: Axis
    y: Axis
    marks: list[ChartMark]
    has_equal_axes: bool = False


def joined(lines: list[Array]) -> Array:
    """As one line, with a gap after each."""
    return np.vstack([np.zeros((0, 2)), *(part for line in lines for part in (line, np.full((1, 2), np.nan)))])
