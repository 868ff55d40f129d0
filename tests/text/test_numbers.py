import random

import pytest

from descent_explorer.text.messages import LANGUAGES, number
from descent_explorer.text.numbers import readings


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["28,798"], [(28.798, 0.001), (28798, 1)]),
        (["0,798", "0.798", ".798", "7.98E-1"], [(0.798, 0.001)]),
        (["1.500"], [(1.5, 0.001)]),
        (["28 798", "28'798", "28\u202f798", "28798."], [(28798, 1)]),
        (["-1,234.5", "−1.234,5", "-1 234,5"], [(-1234.5, 0.1)]),
        (["10^-4", "10⁻⁴", "1 × 10^-4", "1e-04"], [(1e-4, 1e-4)]),
        (["1/4", "1 / 4"], [(0.25, 0)]),
        (["1/0", "1e999", "nan", "1.2.3", "1 2", ".", ""], []),
    ],
)
def test_each_reading_comes_with_its_last_digit(texts, expected):
    for text in texts:
        assert [reading[:2] for reading in readings(text)] == expected, text


def test_halves_are_rounded_up():
    assert [number(value) for value in (1234.5, -1.0625, 12_345_000.0, -0.0)] == ["1,235", "−1.063", "1.235×10⁷", "0"]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_any_figure_that_is_written_can_be_read_back(lang):
    rng = random.Random(0)
    for _ in range(2000):
        value = rng.choice([-1, 1]) * 10 ** rng.uniform(-30, 30)
        assert pytest.approx(value, rel=1e-3) in [reading.value for reading in readings(number(value, lang))]
