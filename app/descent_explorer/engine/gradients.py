"""What a step is given in place of the true gradient: a batch's estimate, noise on top, and a cap on its length."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from descent_explorer.engine.arrays import Array, length

CLIP_GUARD = 1e-6
"""Added to the norm, as `torch.nn.utils.clip_grad_norm_` does."""


@dataclass(frozen=True)
class GradientNoise:
    deviation: float
    seed: int
    dimension: int

    def __iter__(self) -> Iterator[Array]:
        """One vector a step, which every run of a batch shares. Endless, and the same at each call."""
        generator = np.random.default_rng(self.seed)
        while True:
            yield from generator.normal(0, self.deviation, (64, self.dimension))


def clipped(gradient: Array, most: float) -> Array:
    shorter: Array = gradient * np.minimum(1, most / (length(gradient) + CLIP_GUARD))[..., None]
    return shorter
