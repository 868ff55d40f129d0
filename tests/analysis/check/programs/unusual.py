"""Programs that the checker has no model of, right and wrong: it may say `unclear`, and nothing false."""

from styles import LOAD, SCALINGS, common

SOUND = {
    "split": ("X, y = X[: len(y) * 4 // 5], y[: len(y) * 4 // 5]", "theta = theta - lr * g"),
    "random split": ("k = np.random.permutation(len(y))[2:]; X, y = X[k], y[k]", "theta = theta - lr * g"),
    "log feature": ("X[:, 1] = np.log(raw[:, 0]); X[:, 1] /= X[:, 1].max()", "theta = theta - lr * g"),
    "robust": (
        "X[:, 1] = (raw[:, 0] - np.median(raw)) / np.ptp(np.percentile(raw, [25, 75]))",
        "theta = theta - lr * g",
    ),
    "unit norm": ("X[:, 1] = raw[:, 0] / np.linalg.norm(raw)", "theta = theta - lr * g"),
    "clipped": ("", "theta = theta - lr * np.clip(g, -5, 5)"),
    "normalised": ("", "theta = theta - lr * g / np.linalg.norm(g)"),
    "lasso": ("", "theta = theta - lr * (g + 0.3 * np.sign(theta) * [0, 1])"),
    "stages": ("", "theta = theta - lr * 0.5 ** (i // 3) * g"),
    "absolute error": ("", "theta = theta - lr * X.T @ np.sign(X @ theta - y) / len(y)"),
    "differences": ("", "theta = theta - lr * np.array([(J(theta + 1e-3 * e) - J(theta)) / 1e-3 for e in np.eye(2)])"),
    "random row": ("", "k = np.random.randint(len(y)); theta = theta - lr * (X[k] @ theta - y[k]) * X[k]"),
    "shuffled rows": ("", "for k in np.random.permutation(len(y)): theta = theta - lr * (X[k] @ theta - y[k]) * X[k]"),
    "shuffled once": (
        "order = np.random.permutation(len(y))",
        "for k in order: theta = theta - lr * (X[k] @ theta - y[k]) * X[k]",
    ),
    "shuffled batches": (
        "",
        "for k in np.array_split(np.random.permutation(len(y)), 3): "
        "theta = theta - lr * X[k].T @ (X[k] @ theta - y[k]) / len(k)",
    ),
}
BUGS = [
    ("X.T @ error", "(X**2).T @ error"),
    ("X.T @ error", "X.T @ np.abs(error)"),
    ("X.T @ error", "X.T @ error**2"),
    ("X.T @ error", "X[::-1].T @ error"),
    ("X.T @ error", "np.array([error.sum(), error @ y])"),
    ("X.T @ error", "np.array([error.sum(), 3 * error @ X[:, 1]])"),
    ("X.T @ error", "X[::2].T @ error[::2]"),
    ("X.T @ error", "X.sum(axis=0) * error.mean()"),
    ("error = X @ theta - y", "error = X @ theta + y"),
    ("error = X @ theta - y", "error = X @ theta[::-1] - y"),
    ("theta - lr * g", "theta - lr * g - lr"),
]


def program(rng, before, update):
    scaling, rate, steps, every, facts = common(rng)
    show = rng.choice(
        [
            'print(f"step {i}: b={theta[0]:.3f} w={theta[1]:.3f}")',
            'print(f"step {i}: theta={theta}, cost={J(theta):.6f}")',
            'print(f"epoch {i + 1} loss {J(theta):.4f}")',
            "print(theta)",
        ]
    )
    source = f"""{LOAD}
np.random.seed({rng.randrange(99)})
X = np.c_[np.ones(len(y)), {SCALINGS[scaling].format("raw")}]
{before}
J = lambda theta: np.mean((X @ theta - y) ** 2)
theta, lr = {rng.choice(["np.zeros(2)", "np.zeros(2)", "np.random.rand(2)"])}, {rate}
for i in range({steps}):
    error = X @ theta - y
    g = 2 * X.T @ error / len(y)
    {update}
    if i % {every} == 0:
        {show}
"""
    return facts | {"source": source}


def sound(rng):
    name = rng.choice(list(SOUND))
    made = program(rng, *SOUND[name])
    return made | {"about": f"{name}, {made['about']}"}


def unknown_bug(rng):
    old, new = rng.choice(BUGS)
    made = program(rng, "", "theta = theta - lr * g")
    return made | {"about": f"{new}, {made['about']}", "bugs": [("unknown", old, new)], "share_wrong": 1}


STYLES = [sound, unknown_bug]
