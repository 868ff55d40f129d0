"""For each slip, the lines of Python that make it and the lines that mend it."""

from typing_extensions import TypedDict


class Correction(TypedDict):
    """Typical lines of Python. They are not hers: only her output was seen."""

    wrong: str
    """Lines that have this bug."""
    right: str
    """The same lines, mended."""


_STEP = "theta = theta - lr * grad"
_SLOPE = "grad_w = mean(error * x)"
_BACK = "w_real = w / scale\nb_real = b - w_real * shift"
_LINES = {
    "flipped_sign": ("theta = theta + lr * grad", _STEP),
    "assignment": ("theta = -lr * grad", _STEP),
    "never_updated": ("new_theta = theta - lr * grad", _STEP),
    "sequential_update": (
        "b = b - lr * grad_b(b, w)\nw = w - lr * grad_w(b, w)",
        "db, dw = grad_b(b, w), grad_w(b, w)\nb, w = b - lr * db, w - lr * dw",
    ),
    "accumulator_not_reset": (
        "grad = 0\nfor step in range(steps):\n    grad += ...",
        "for step in range(steps):\n    grad = 0\n    grad += ...",
    ),
    "update_per_row": (
        "for i in range(n):\n    theta -= lr * grad_of(i) / n",
        "grad = sum(grad_of(i) for i in range(n))\ntheta -= lr * grad / n",
    ),
    "stale_gradient": (
        "grad = gradient(theta)\nfor step in range(steps):\n    theta -= lr * grad",
        "for step in range(steps):\n    grad = gradient(theta)\n    theta -= lr * grad",
    ),
    "missing_feature": ("grad_w = mean(error)", _SLOPE),
    "raw_feature": ("grad_w = mean(error * x)", "grad_w = mean(error * x_scaled)"),
    "broadcast": ("error = prediction - y", "error = prediction.ravel() - y.ravel()"),
    "rows_skipped": ("for i in range(n - 1):", "for i in range(n):"),
    "first_row_skipped": ("for i in range(1, n):", "for i in range(n):"),
    "last_row_only": ("total = error[i] * x[i]", "total += error[i] * x[i]"),
    "frozen_parameter": ("w = w - lr * grad_w", "w = w - lr * grad_w\nb = b - lr * grad_b"),
    "frozen_slope": ("b = b - lr * grad_b", "b = b - lr * grad_b\nw = w - lr * grad_w"),
    "integer_truncation": ("theta = np.array([0, 0])", "theta = np.array([0.0, 0.0])"),
    "swapped_gradients": ("b -= lr * grad_w\nw -= lr * grad_b", "b -= lr * grad_b\nw -= lr * grad_w"),
    "missing_intercept": ("prediction = w * x", "prediction = w * x + b"),
    "missing_sigmoid": ("error = X @ theta - y", "error = sigmoid(X @ theta) - y"),
    "no_bias_correction": ("m_hat, v_hat = m, v", "m_hat = m / (1 - beta1**t)\nv_hat = v / (1 - beta2**t)"),
    "intercept_not_converted": ("w_real = w / scale\nb_real = b", _BACK),
    "slope_not_converted": ("w_real = w\nb_real = b - w / scale * shift", _BACK),
    "multiplied_by_scale": ("w_real = w * scale\nb_real = b", _BACK),
    "shift_added": ("w_real = w / scale\nb_real = b + w_real * shift", _BACK),
    "shift_not_scaled": ("w_real = w / scale\nb_real = b - w * shift", _BACK),
    "target_not_converted": (_BACK, "w_real = w * y_scale / scale\nb_real = b * y_scale + y_shift - w_real * shift"),
}


def correction(slip: str) -> Correction | None:
    """`slip` is a cause, or one of its forms."""
    return {"wrong": lines[0], "right": lines[1]} if (lines := _LINES.get(slip)) else None
