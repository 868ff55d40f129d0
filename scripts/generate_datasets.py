"""Write the generated data sets again: python scripts/generate_datasets.py"""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

FOLDER = Path(__file__).parents[1] / "data" / "datasets"


def save(name: str, **columns: ArrayLike) -> None:
    table = np.column_stack(list(columns.values()))
    np.savetxt(FOLDER / f"{name}.csv", table, fmt="%.6g", delimiter=",", header=",".join(columns), comments="")


def save_classes(name: str, generator: np.random.Generator, noise: float, *classes: ArrayLike) -> None:
    """Each class is a list of points of the complex plane. Rows are shuffled, so that any batch has some of each."""
    points = np.concatenate(classes)
    labels = np.repeat(np.arange(len(classes)), len(points) // len(classes))
    order = generator.permutation(len(points))
    x1, x2 = generator.normal([points.real, points.imag], noise).round(2)[:, order] + 0.0
    save(name, x1=x1, x2=x2, y=labels[order])


def network_sets() -> None:
    generator = np.random.default_rng(16)
    arc, circle = np.exp(1j * np.linspace(0, np.pi, 100)), np.exp(2j * np.pi * np.arange(100) / 100)
    save_classes("moons", generator, 0.1, arc - 0.5 - 0.25j, 0.5 + 0.25j - arc)
    save_classes("circles", generator, 0.07, circle, circle * 0.5 * generator.uniform(size=100) ** 0.5)
    corners = generator.uniform(0.1, 1, (2, 2, 100)) * np.resize([1, -1], 100)
    save_classes("xor", generator, 0.02, corners[0, 0] - 1j * corners[0, 1], corners[1, 0] + 1j * corners[1, 1])
    radii = np.linspace(0.07, 1, 150)
    arm = radii * np.exp(3j * np.pi * radii)
    save_classes("spirals", generator, 0.015, arm, -arm)
    radii = np.linspace(0.12, 1, 70)
    blades = (radii * np.exp(1j * (generator.normal(2.5 * radii, 0.22) + 2 * np.pi * turn / 3)) for turn in range(3))
    save_classes("pinwheel", generator, 0.01, *blades)
    x = np.sort(generator.uniform(-3, 3, 80)).round(2)
    save("curve", x=x, y=generator.normal(np.sin(2 * x) + 0.3 * x, 0.15).round(2))
    x = np.linspace(-1, 1, 20)
    save("quintic", x=x, y=16 * x**5 - 20 * x**3 + 5 * x)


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
    network_sets()


if __name__ == "__main__":
    main()
