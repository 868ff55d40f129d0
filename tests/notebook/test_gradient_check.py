import numpy as np
import pytest
from pytest import approx

from descent_explorer import check_gradient

KM = np.array([240_000, 139_800, 150_500, 185_530, 61_789, 22_899.0])
PRICE = np.array([3650, 3800, 4400, 4450, 8290, 7990.0])


def errors(w):
    return w[0] + w[1] * KM - PRICE


def mse(w):
    return np.mean(errors(w) ** 2)


def slopes(w):
    return 2 * np.array([errors(w).mean(), (errors(w) * KM).mean()])


@pytest.mark.parametrize(
    ("gradient", "components", "factors", "words"),
    [
        (lambda w: slopes(w) / 2, [0, 1], [0.5, 0.5], "Every component is 0.5 times"),
        (lambda w: slopes(w) * 6, [0, 1], [6, 6], "a sum where the other takes a mean"),
        (lambda w: -slopes(w), [0, 1], [-1, -1], "Every component has the wrong sign"),
        (lambda w: slopes(w) * [1, 2], [1], [2], "gradient[1] is 2 times"),
        (lambda w: slopes(w) * [0, 1], [0], [0], "gradient[0] is always zero"),
        (lambda w: slopes(w) * [1, 1.001], [1], [1.001], "gradient[1] is 1.001 times"),
        (lambda w: slopes(w)[::-1], [0, 1], [np.nan, np.nan], "are swapped"),
        (lambda w: slopes(w)[[0, 0]], [1], [np.nan], "no one factor explains it"),
        (lambda w: slopes(w) * [np.nan, 1], [0], [np.nan], "gradient[0] is ?"),
    ],
)
def test_the_component_and_the_factor_are_named(gradient, components, factors, words):
    result = check_gradient(mse, gradient, [0, 0])
    assert not result and result.components == components
    assert result.factors == approx(factors, rel=1e-5, nan_ok=True)
    assert words in repr(result)


def test_a_slip_that_the_given_point_hides_is_found():
    result = check_gradient(lambda x, y: x**2 + y**3, lambda x, y: (2 * x, 3 * y), at=[0, 0])
    assert result.components == [1] and "∂J/∂y" in result.message


@pytest.mark.parametrize(
    ("cost", "gradient", "at"),
    [
        (mse, slopes, [0, 0]),
        (mse, slopes, np.polyfit(KM, PRICE, 1)[::-1]),
        (lambda w: np.abs(w).sum(), np.sign, [0, 1]),
        (lambda w: np.maximum(w, 0).sum(), lambda w: w > 0, [0, 1e-6]),
        (lambda x: np.sqrt(x), lambda x: 0.5 / np.sqrt(x), 1e-4),
        (lambda x: 1e12 + x**2, lambda x: 2 * x, 1),
        (lambda w: np.float32(w @ w), lambda w: np.float32(2 * w), [1, 2]),
        (
            lambda w: np.logaddexp(0, w[0] + w[1] * KM).mean(),
            lambda w: [np.mean(p := np.exp(-np.logaddexp(0, -w[0] - w[1] * KM))), np.mean(p * KM)],
            [0, 0],
        ),
    ],
)
def test_a_right_gradient_passes_on_kinks_and_awkward_scales(cost, gradient, at):
    assert check_gradient(cost, gradient, at)


@pytest.mark.parametrize("seed", range(30))
def test_a_random_factor_on_a_random_component(seed):
    random = np.random.default_rng(seed)
    count = random.integers(2, 12)
    a, at = random.normal(size=(20, count)) * 10.0 ** random.integers(-2, 2, count), random.normal(size=count) / 10
    factors = np.ones(count)
    factors[index := random.integers(count)] = random.choice([-1, 0.5, 2, 20, 1.02])

    def cost(w):
        return np.logaddexp(0, a @ w).sum()

    def gradient(w):
        return a.T @ (1 / (1 + np.exp(-a @ w)))

    assert check_gradient(cost, gradient, at)
    result = check_gradient(cost, lambda w: factors * gradient(w), at)
    assert result.components == [index] and result.factors == approx([factors[index]], rel=1e-4)
