"""Level curves of values on a grid."""

from typing import cast

import numpy as np
from contourpy import ContourGenerator, contour_generator

from descent_explorer.engine.arrays import Array
from descent_explorer.progress import checkpoint


def _generator(x: Array, y: Array, values: Array) -> ContourGenerator:
    checkpoint()
    return contour_generator(x, y, np.ma.masked_invalid(values), fill_type="OuterOffset", line_type="Separate")


def regions_below(x: Array, y: Array, values: Array, levels: list[float]) -> list[list[Array]]:
    """For each level, the closed rings round the region at or below it; holes are rings too."""
    generator = _generator(x, y, values)
    regions = []
    for level in levels:
        polygons, offsets = cast(tuple[list[Array], list[Array]], generator.filled(-np.inf, level))
        regions.append(
            [
                ring
                for points, cuts in zip(polygons, offsets, strict=True)
                for ring in np.split(points, cuts[1:-1].tolist())
            ]
        )
    return regions


def zero_lines(x: Array, y: Array, values: Array) -> list[Array]:
    return cast(list[Array], _generator(x, y, values).lines(0.0))
