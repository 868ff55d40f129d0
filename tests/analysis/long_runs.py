"""An independent judge of fates: textbook loops, run for a long time. It shares no code with the package."""

import json
from collections import defaultdict
from dataclasses import dataclass

import numpy as np


def size(z):
    """|z|, in a form that the complex step can differentiate."""
    return z * np.sign(z.real)


# The cost, and a point near each of its minima.
FORMULAS = {
    "x^4 - 3x^2 + x": (lambda x: x**4 - 3 * x**2 + x, [[-1.3], [1.13]]),
    "exp(x) - 2x": (lambda x: np.exp(x) - 2 * x, [[0.7]]),
    "ln(1 + x^2)": (lambda x: np.log(1 + x**2), [[0]]),
    "1 - exp(-x^2)": (lambda x: 1 - np.exp(-(x**2)), [[0]]),
    "x + 0.5sin(x)": (lambda x: x + 0.5 * np.sin(x), []),
    "abs(x - 1)": (lambda x: size(x - 1), [[1]]),
    "x^4 + y^2": (lambda x, y: x**4 + y**2, [[0, 0]]),
    "abs(x) + y^2": (lambda x, y: size(x) + y**2, [[0, 0]]),
    "sqrt(1 + x^2 + 4y^2)": (lambda x, y: np.sqrt(1 + x**2 + 4 * y**2), [[0, 0]]),
    "x^2 + 3sin(x) + y^2": (lambda x, y: x**2 + 3 * np.sin(x) + y**2, [[-0.9, 0]]),
    "(x^2 - 1)^2 + y^2 + 0.3x": (lambda x, y: (x**2 - 1) ** 2 + y**2 + 0.3 * x, [[-1.04, 0], [0.96, 0]]),
    "(1 - x)^2 + 10(y - x^2)^2": (lambda x, y: (1 - x) ** 2 + 10 * (y - x**2) ** 2, [[1, 1]]),
    "(x^2 + y - 11)^2 + (x + y^2 - 7)^2": (
        lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2,
        [[3, 2], [-2.8, 3.13], [-3.78, -3.28], [3.58, -1.85]],
    ),
    "cosh(x) + 0.5x": (lambda x: np.cosh(x) + 0.5 * x, [[-0.48]]),
    "x^6 - 2x^2": (lambda x: x**6 - 2 * x**2, [[-0.9], [0.9]]),
    "sqrt(1 + x^2) - 0.5x": (lambda x: np.sqrt(1 + x**2) - 0.5 * x, [[0.58]]),
    "x^3 - 3x": (lambda x: x**3 - 3 * x, [[1]]),
    "x^2 + 2sin(2x)": (lambda x: x**2 + 2 * np.sin(2 * x), [[-0.63], [1.8]]),
    "exp(x + y) + x^2 + 2y^2": (lambda x, y: np.exp(x + y) + x**2 + 2 * y**2, [[-0.3, -0.15]]),
    "x^2 - y^2 + y^4/4": (lambda x, y: x**2 - y**2 + y**4 / 4, [[0, 1.41], [0, -1.41]]),
    "x^4 + y^4 - 4x*y": (lambda x, y: x**4 + y**4 - 4 * x * y, [[1, 1], [-1, -1]]),
    "ln(1 + x^2 + 5y^2)": (lambda x, y: np.log(1 + x**2 + 5 * y**2), [[0, 0]]),
    "abs(x) + 2abs(y)": (lambda x, y: size(x) + 2 * size(y), [[0, 0]]),
    "2x^2 - 1.05x^4 + x^6/6 + x*y + y^2": (
        lambda x, y: 2 * x**2 - 1.05 * x**4 + x**6 / 6 + x * y + y**2,
        [[0, 0], [1.75, -0.87], [-1.75, 0.87]],
    ),
}


class Cost:
    def __init__(self, problem):
        self.rows, self.is_quadratic = 0, problem["kind"] in ("quadratic", "matrix")
        if problem["kind"] == "formula":
            function, self.minima = FORMULAS[problem["expression"]]
            self.cost = lambda theta: function(*theta.T)
            self.gradient = lambda theta, rows=None: np.transpose(
                [self.cost(theta + 1e-30j * axis).imag * 1e30 for axis in np.eye(theta.shape[1])]
            )
        elif self.is_quadratic:
            a, b = np.array(problem.get("a") or np.diag([2, 2 / problem["condition"]])), np.array(problem.get("b", 0))
            self.cost = lambda theta: (theta * (theta @ a / 2 - b)).sum(axis=1)
            self.gradient, self.minima = lambda theta, rows=None: theta @ a - b, [[0] * len(a)]
        else:
            self._regression(problem)
        minima = np.array(self.minima, dtype=float)
        for _ in range(30 if len(minima) else 0):
            minima = minima - self.newton(minima)
        self.minima = minima

    def _regression(self, problem):
        *x, y = np.array(list(problem["table"].values()), dtype=float)
        x = np.transpose(x)
        x = {"none": x, "standard": (x - x.mean(0)) / x.std(0), "minmax": (x - x.min(0)) / np.ptp(x, 0)}[
            problem["scaling"]
        ]
        x, self.rows, self.is_quadratic = np.column_stack([np.ones(len(y)), x]), len(y), problem["model"] == "linear"
        self.minima = [[0] * x.shape[1]]

        def gradient(theta, rows=slice(None)):
            z = theta @ x[rows].T
            return (2 * (z - y[rows]) if self.is_quadratic else 1 / (1 + np.exp(-z)) - y[rows]) @ x[rows] / z.shape[1]

        def cost(theta):
            z = theta @ x.T
            return ((z - y) ** 2 if self.is_quadratic else np.logaddexp(0, z) - y * z).mean(axis=1)

        self.cost, self.gradient = cost, gradient

    def hessian(self, theta):
        width = 1 + np.abs(theta).max(axis=1, keepdims=True) if self.is_quadratic else 1e-6 * (1 + np.abs(theta))
        columns = [
            self.gradient(theta + width * axis) - self.gradient(theta - width * axis) for axis in np.eye(theta.shape[1])
        ]
        return np.stack(columns, axis=1) / (2 * width[..., None])

    def newton(self, theta):
        hessian = self.hessian(theta)
        return np.matvec(np.linalg.pinv(np.nan_to_num(hessian, posinf=0, neginf=0)), self.gradient(theta))

    def line_search(self, theta, slope, rate):
        squares = (slope**2).sum(axis=1)
        if self.is_quadratic:
            curvature = (slope * np.matvec(self.hessian(theta), slope)).sum(axis=1)
            return np.where(curvature > 0, squares / curvature, 0)[:, None] * slope
        rate, cost = rate[:, 0], self.cost(theta)
        for _ in range(60):
            too_long = ~(self.cost(theta - rate[:, None] * slope) <= cost - rate * squares / 4)
            if not too_long.any():
                break
            rate = np.where(too_long, rate / 2, rate)
        return rate[:, None] * slope


def shares(request, steps):
    schedule, k = request["optimizer"].get("schedule", {"kind": "constant"}), np.arange(steps)
    return {
        "constant": lambda: np.ones(steps),
        "inverse": lambda: 1 / (1 + schedule.get("decay", 0.05) * k),
        "power": lambda: (k + 1.0) ** -schedule.get("decay", 0.25),
        "step": lambda: schedule.get("factor", 0.5) ** (k // 50),
        "exponential": lambda: schedule.get("factor", 0.99) ** k,
        "cosine": lambda: (1 + np.cos(np.pi * np.minimum(k / request.get("steps", 1000), 1))) / 2,
    }[schedule["kind"]]()


def paths(cost, requests, steps):
    """Requests on one problem with one kind of batch, side by side. Each gives its η and its start."""
    optimizers = [request["optimizer"] for request in requests]
    rates = np.transpose([each["optimizer"]["learning_rate"] * shares(each, steps) for each in requests])[..., None]

    def per_run(otherwise, **values):
        return np.array([[values.get(each["method"], otherwise)] for each in optimizers])

    beta = np.array([[each.get("momentum", 0.9)] for each in optimizers])
    keep = np.where(per_run(False, momentum=True, nesterov=True), beta, per_run(0, adam=0.9, adamw=0.9))
    take, ahead = per_run(1, adam=0.1, adamw=0.1), per_run(False, nesterov=True)
    fade = per_run(0, adagrad=1, rmsprop=0.99, adam=0.999, adamw=0.999)
    add = per_run(0, adagrad=1, rmsprop=0.01, adam=0.001, adamw=0.001)
    eps, is_adam = per_run(1, adagrad=1e-10, rmsprop=1e-8, adam=1e-8, adamw=1e-8), per_run(0, adam=1, adamw=1)
    is_rmsprop = per_run(0, rmsprop=1)
    decay = per_run(0, adamw=1) * [[each.get("weight_decay", 0.01)] for each in optimizers]
    theta = np.array([request["start"] for request in requests], dtype=float)
    path, v, s, method = [theta], 0, 0, optimizers[0]["method"]
    batch, rng = requests[0].get("batch", {}).get("size"), np.random.default_rng(0)
    for k in range(steps):
        if batch:
            first = k % -(-cost.rows // batch) * batch
            order = rng.permutation(cost.rows) if first == 0 else order  # noqa: F821
            g = cost.gradient(theta, order[first : first + batch])
        else:
            g = cost.gradient(theta)
        if method == "newton":
            theta = theta - rates[k] * cost.newton(theta)
        elif method == "line_search":
            theta = theta - cost.line_search(theta, g, rates[k])
        else:
            v, s = keep * v + take * g, fade * s + add * np.where(add > 0, g * g, 0)
            direction = np.where(ahead, g + keep * v, v) / (1 - is_adam * 0.9 ** (k + 1))
            theta = theta * (1 - rates[k] * decay)
            theta = theta - rates[k] * direction / (np.sqrt(s / (1 - is_adam * 0.999 ** (k + 1))) + eps)
        # RMSprop can land exactly on a minimum at which it cannot rest. One rounding error shows that.
        theta = theta + 1e-15 * is_rmsprop * (k % 1000 == 999)
        path.append(theta)
    return np.array(path).swapaxes(0, 1)


@dataclass
class Truth:
    fate: str
    """converge, oscillate, diverge or stall where that is plain; else `closing` on a minimum, or `unclear`."""
    arrival: float
    minimum: np.ndarray | None


def judge(cost, request, path):
    if not np.abs(path[-1]).max() < 1e12:
        return Truth("diverge", np.inf, None)
    if np.abs(path).max() > 1e150:  # its cost overflowed on the way, where a program may or may not go on
        return Truth("unclear", np.inf, None)
    quarter, optimizer = len(path) // 4, request["optimizer"]
    earlier, later = path[quarter : 2 * quarter], path[-quarter:]
    swings = [np.linalg.norm(np.ptp(part, axis=0)) for part in (earlier, later)]
    is_restless = np.linalg.norm(np.diff(later, axis=0), axis=1).sum() > 10 * swings[1]
    has_died_out = shares(request, len(path))[-1] < 1e-12
    if not len(cost.minima):
        return Truth(
            "stall" if has_died_out else "diverge" if swings[1] > 10 and not is_restless else "unclear", np.inf, None
        )
    distances = np.linalg.norm(path[:, None] - cost.minima, axis=-1)
    minimum = cost.minima[np.linalg.norm(cost.minima - later.mean(axis=0), axis=1).argmin()]
    # At a minimum of zero, weight decay has nothing to pull at.
    is_unpulled = optimizer.get("weight_decay") == 0 or np.abs(minimum).max() < 1e-9
    is_adam = optimizer["method"] == "adam" or (optimizer["method"] == "adamw" and is_unpulled)
    is_smooth_adam = is_adam and "batch" not in request and "abs" not in str(request["problem"])
    if is_smooth_adam and len(visited := np.nonzero(distances <= 1e-6 * distances[0])[1]):
        # A later burst can carry Adam to another minimum. The verdict is about the first, and says so.
        minimum = cost.minima[visited[0]]
    left = np.linalg.norm(path - minimum, axis=1) / np.linalg.norm(path[0] - minimum)
    has_arrived = (left[:-1] <= 1e-6) & (left[1:] <= 1e-4)
    arrival = has_arrived.argmax() if has_arrived.any() else np.inf
    before, now = (np.sqrt((part**2).mean()) for part in (left[quarter : 2 * quarter], left[-quarter:]))
    is_constant = shares(request, len(path))[-1] == 1 and optimizer["method"] != "adagrad"
    if optimizer["method"] == "newton" and now > 10 and not cost.hessian(path[-1:]).any():
        fate = "diverge"  # it divides by a curvature too small for a float, which `pinv` takes for no step at all
    elif not is_restless and now > 1e3 and cost.cost(path[-1:]) > cost.cost(path[:1]):
        fate = "diverge" if now > 1e4 and (has_died_out or not cost.rows) else "unclear"
    elif has_died_out:
        near = 1e-2 if "batch" in request else 1e-4
        fate = "converge" if now < near / 1.5 else "stall" if now > near * 1.5 else "unclear"
    elif left[-quarter:].max() <= 1e-6 or (is_smooth_adam and arrival < np.inf):
        # Adam is thrown out of a smooth minimum in bursts, and returns: to have arrived counts as converging.
        fate = "converge"
    elif swings[1] == 0:
        fate = "stall" if now > 1e-3 else "unclear"
    elif now < 0.9 * before:
        fate = "closing"
    elif (
        is_constant
        and is_restless
        and now > 1e-5
        and 0.8 < swings[1] / swings[0] < 1.25
        and swings[1] > now * np.linalg.norm(path[0] - minimum) / 10
    ):
        fate = "oscillate"
    else:
        fate = "unclear"
    return Truth(fate, arrival, minimum)


def truths(requests, steps):
    groups, found = defaultdict(list), {}
    for index, request in enumerate(requests):
        method = request["optimizer"]["method"]
        groups[
            json.dumps([request["problem"], request.get("batch"), method * (method in ("newton", "line_search"))])
        ].append(index)
    with np.errstate(all="ignore"):
        for key, indices in groups.items():
            problem, _, is_costly = json.loads(key)
            cost, group = Cost(problem), [requests[index] for index in indices]
            long_paths = paths(cost, group, 3000 if is_costly else steps)
            for index, path in zip(indices, long_paths, strict=True):
                found[index] = judge(cost, requests[index], path)
            if is_costly == "newton":
                # Where Newton's method is chaotic, the judge's inexact Hessian decides the fate, and so it cannot tell.
                twins = paths(cost, [each | {"start": np.add(each["start"], 1e-7)} for each in group], 3000)
                has_parted = (np.abs(twins - long_paths) > 0.1 * (1 + np.abs(long_paths))).any(axis=(1, 2))
                found |= dict.fromkeys(np.array(indices)[has_parted].tolist(), Truth("unclear", np.inf, None))
    return [found[index] for index in range(len(requests))]
