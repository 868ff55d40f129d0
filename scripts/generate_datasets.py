"""Write the generated data sets again: python scripts/generate_datasets.py"""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

FOLDER = Path(__file__).parents[1] / "data" / "datasets"


def save(name: str, **columns: ArrayLike) -> None:
    table = np.column_stack(list(columns.values()))
    np.savetxt(FOLDER / f"{name}.csv", table, fmt="%.6g", delimiter=",", header=",".join(columns), comments="")


def main() -> None:
    generator = np.random.default_rng(7)
    celsius = np.sort(generator.integers(12, 36, 20))
    save(
        "collinear",
        celsius=celsius,
        fahrenheit=1.8 * celsius + 32,
        sales=generator.normal(6 * celsius - 20, 12).round(),
    )
    x = np.linspace(-1, 1, 20).round(2)
    save("wave", x=x, y=generator.normal(np.sin(3 * x), 0.3).round(2))
    study, sleep = generator.uniform(0, 20, 60).round(1), generator.uniform(4, 10, 60).round(1)
    save("exam", study=study, sleep=sleep, passed=generator.logistic(0.45 * (study - 10) + 1.1 * (sleep - 7)) > 0)


if __name__ == "__main__":
    main()
