"""The programs that the checker was developed on. See capture.py."""

SCALINGS = {
    "none": "{0}",
    "standard": "({0} - {0}.mean(axis=0)) / {0}.std(axis=0)",
    "minmax": "({0} - {0}.min(axis=0)) / ({0}.max(axis=0) - {0}.min(axis=0))",
    "mean_range": "({0} - {0}.mean(axis=0)) / ({0}.max(axis=0) - {0}.min(axis=0))",
    "max": "{0} / {0}.max(axis=0)",
}
LOAD = (
    'import numpy as np\ndata = np.loadtxt("data.csv", delimiter=",", skiprows=1)\nraw, y = data[:, :-1], data[:, -1]\n'
)


def common(rng):
    scaling = rng.choice(list(SCALINGS))
    rate = rng.choice([0.001, 0.003, 0.01, 0.02] if scaling == "none" else [0.01, 0.05, 0.1, 0.3, 0.025])
    steps, every = rng.choice([(8, 1), (12, 1), (100, 10), (200, 20), (1000, 100)])
    about = f"{scaling}, rate {rate}, {steps} steps"
    return scaling, rate, steps, every, {"about": about, "wide": scaling != "none"}


def vectorised(rng):
    scaling, rate, steps, every, facts = common(rng)
    show = rng.choice(
        [
            "print(i, theta)",
            'print(f"Iteration {i + 1}: theta = {theta}, cost = {cost:.6f}")',
            'print("iter", i, "| J =", cost, "| theta =", theta.tolist())',
            'print(f"Step {i}\\n  theta: {np.round(theta, 5)}\\n  cost: {cost}")',
            'print(f"Cost after iteration {i}: {cost:f}")',
            "print(theta.reshape(-1, 1))",
        ]
    )
    source = f"""{LOAD}
X = np.c_[np.ones(len(y)), {SCALINGS[scaling].format("raw")}]
m = len(y)
np.random.seed({rng.randrange(99)})
theta = {rng.choice(["np.zeros(X.shape[1])"] * 3 + ["np.random.randn(X.shape[1])", "np.ones(X.shape[1])"])}
grad = 0
print("X shape:", X.shape)
for i in range({steps}):
    error = X @ theta - y
    cost = (error ** 2).mean() {rng.choice(["", "/ 2"])}
    grad = {rng.choice(["2", "1"])} / m * X.T @ error
    theta = theta - {rate} * grad
    if i % {every} == 0:
        {show}
print("Final parameters:", theta)
"""
    bugs = [
        ("flipped_sign", "theta - 0", "theta + 0"),
        ("flipped_sign", "X @ theta - y", "y - X @ theta"),
        ("assignment", "theta = theta - ", "theta = -"),
        ("accumulator_not_reset", "    grad = ", "    grad += "),
        ("stale_gradient", "    grad = ", "    if i == 0: grad = "),
        ("missing_feature", "X.T @ error", "error.sum()"),
        ("raw_feature", "X.T @ error", "np.c_[np.ones(m), raw].T @ error"),
        ("rows_skipped", "X.T @ error", "X[1:].T @ error[1:]"),
        ("broadcast", "X.T @ error", "(X.T @ ((X @ theta)[:, None] - y)).mean(axis=1)"),
    ]
    return facts | {"source": source, "bugs": bugs, "features": rng.choice([1, 1, 2, 4])}


def plain_loops(rng):
    _, rate, steps, every, facts = common(rng)
    scale = rng.choice(["[(v - min(V)) / (max(V) - min(V)) for v in V]", "[v / max(V) for v in V]"])
    show = rng.choice(
        [
            'print("theta0:", t0, "theta1:", t1)',
            'print(f"epoch {k:4d}  t0={t0:.6f}  t1={t1:.6f}")',
            'print(f"itération {k} : a = {t1:.5f} ; b = {t0:.5f}".replace(".", ","))',
            'print("%d,%g,%g" % (k, t0, t1))',
            'print(f"[{k}/1000] price = {t0:.5f} + {t1:.5f} * km")',
        ]
    )
    source = f"""import csv
rows = list(csv.reader(open("data.csv")))[1:]
V = [float(r[0]) for r in rows]
xs = {scale}
V = [float(r[1]) for r in rows]
ys = {rng.choice([scale, "V"])}
m = len(xs)
t0, t1 = 0.0, 0.0
s0 = s1 = 0
for k in range(1, {steps} + 1):
    s0 = s1 = 0.0
    for i in range(m):
        e = t0 + t1 * xs[i] - ys[i]
        s0 += e
        s1 += e * xs[i]
    t0 -= {rate} * s0 / m
    t1 -= {rate} * s1 / m
    if k % {every} == 0:
        {show}
"""
    again = "    s1 = sum((t0 + t1 * a - b) * a for a, b in zip(xs, ys))\n    t1 -="
    bugs = [
        ("sequential_update", "    t1 -=", again),
        ("accumulator_not_reset", "    s0 = s1 = 0.0\n", ""),
        ("last_row_only", "s0 += e", "s0 = e", "s1 += e", "s1 = e"),
        ("rows_skipped", "range(m)", "range(m - 1)"),
        ("rows_skipped", "range(m)", "range(1, m)"),
        ("update_per_row", "s0 += e", f"t0 -= {rate} * e / m", "s1 += e * xs[i]", f"t1 -= {rate} * e * xs[i] / m"),
        ("missing_feature", "e * xs[i]", "e"),
        ("assignment", "t0 -=", "t0 =", "t1 -=", "t1 ="),
        ("frozen_parameter", "t0 -=", "tmp0 = t0 -"),
        ("unknown", "s1 / m", "s1 / m / 2"),
        ("swapped_gradients", "* s0 / m", "* s1  / m", "* s1 / m", "* s0 / m"),
    ]
    return facts | {"source": source, "bugs": bugs, "wide": True, "about": f"rate {rate}, {steps} steps"}


def with_pandas(rng):
    _, rate, steps, every, facts = common(rng)
    shown = rng.choice(["", f".iloc[::{every}]", ".head(8).to_string(index=False)", ".head(9).to_csv()"])
    source = f"""import pandas as pd
df = pd.read_csv("data.csv")
print(df.head())
x = (df.x - df.x.mean()) / df.x.std()
w = b = 0
history = []
for epoch in range({steps}):
    pred = w * x + b
    dw = -2 * (x * (df.y - pred)).mean()
    db = -2 * (df.y - pred).mean()
    history.append(dict(epoch=epoch, w=w, b=b, mse=((df.y - pred) ** 2).mean()))
    w = w - {rate} * dw
    b = b - {rate} * db
print(pd.DataFrame(history){shown})
"""
    bugs = [
        ("flipped_sign", "-2 *", "2 *"),
        ("raw_feature", "(x * (df", "(df.x * (df"),
        ("frozen_parameter", "    w = w -", "    w_new = w -"),
        ("stale_gradient", "    pred = w * x + b", "    pred = 0 * x"),
    ]
    return facts | {"source": source, "bugs": bugs, "wide": True, "about": f"rate {rate}, {steps} steps"}


def with_torch(rng):
    scaling, rate, steps, every, facts = common(rng)
    method = rng.choice(["SGD(", "SGD(", "SGD(momentum=0.9, ", "Adam(", "RMSprop(", "Adagrad("])
    show = rng.choice(
        [
            f'print(f"Epoch [{{epoch + 1}}/{steps}], Loss: {{loss.item():.4f}}")',
            'print("epoch", epoch, "weight", model.weight.data, "bias", model.bias.data, "loss", loss)',
            'print(f"epoch {epoch}: w = {model.weight.item():.5f}, b = {model.bias.item():.5f}, loss = {loss:.6f}")',
        ]
    )
    source = f"""{LOAD}import torch
torch.manual_seed({rng.randrange(99)})
X = torch.tensor({SCALINGS[scaling].format("raw")}, dtype=torch.float32)
Y = torch.tensor(y, dtype=torch.float32).view(-1, 1)
model = torch.nn.Linear(1, 1)
optimizer = torch.optim.{method}params=model.parameters(), lr={rate})
for epoch in range({steps}):
    optimizer.zero_grad()
    loss = torch.nn.functional.mse_loss(model(X), Y)
    loss.backward()
    optimizer.step()
    if (epoch + 1) % {every} == 0:
        {show}
"""
    bugs = [
        ("accumulator_not_reset", "    optimizer.zero_grad()\n", ""),
        ("broadcast", ".view(-1, 1)", ""),
        ("never_updated", "optimizer.step()", "optimizer.step"),
    ]
    return facts | {"source": source, "bugs": bugs, "about": f"{method} {facts['about']}"}


def logistic(rng):
    scaling, rate, steps, every, facts = common(rng)
    show = rng.choice(
        [
            'print(f"Iteration {i:4}: Cost {cost:8.6f} w: {w}, b: {b:0.6f}")',
            'print(f"it {i} loss {cost:.5f} accuracy {((p > 0.5) == y).mean():.2%}")',
            "print(i, b, *w)",
        ]
    )
    source = f"""{LOAD}
X = {SCALINGS[scaling].format("raw")}
w, b = np.zeros(X.shape[1]), 0.0
for i in range({steps}):
    p = 1 / (1 + np.exp(-(X @ w + b)))
    cost = -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))
    b -= {rate} * np.mean(p - y)
    w -= {rate} * X.T @ (p - y) / len(y)
    if i % {every} == 0:
        {show}
"""
    bugs = [
        ("flipped_sign", "(p - y)", "(y - p)"),
        ("frozen_parameter", "    b -=", "    db ="),
        ("missing_feature", "X.T @ (p - y)", "np.sum(p - y)"),
        ("assignment", "b -=", "b =", "w -=", "w ="),
    ]
    return facts | {"source": source, "bugs": bugs, "classes": True, "features": rng.choice([1, 2, 3])}


def by_hand(rng):
    scaling, rate, steps, every, facts = common(rng)
    adam = "v = 0.9 * v + 0.1 * g; s = 0.999 * s + 0.001 * g * g; "
    name, update = rng.choice(
        [
            ("momentum", "v = 0.8 * v - lr * gradient(theta); theta = theta + v"),
            ("averaged momentum", "v = 0.9 * v + 0.1 * g; theta = theta - lr * v"),
            ("look-ahead", "v = 0.9 * v - lr * gradient(theta + 0.9 * v); theta = theta + v"),
            ("rmsprop", "s = 0.9 * s + 0.1 * g * g; theta = theta - lr * g / np.sqrt(s + 1e-6)"),
            ("adam", adam + "theta = theta - lr * v / (1 - 0.9**t) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)"),
            ("keras adam", adam + "theta = theta - lr * np.sqrt(1 - 0.999**t) / (1 - 0.9**t) * v / (s**0.5 + 1e-7)"),
            ("decay", "theta = theta - lr / (1 + 0.01 * (t - 1)) * g"),
            ("ridge", "theta = theta - lr * (g + 0.1 * np.r_[0, theta[1:]])"),
        ]
    )
    source = f"""{LOAD}
X = np.c_[np.ones(len(y)), {SCALINGS[scaling].format("raw")}]
gradient = lambda theta: 2 * X.T @ (X @ theta - y) / len(y)
theta, v, s, lr = np.zeros(2), 0, 0, {rate}
for t in range(1, {steps} + 1):
    g = gradient(theta)
    {update}
    if t % {every} == 0:
        print(f"t={{t}} theta={{theta}}")
"""
    bugs = [("no_bias_correction", " / (1 - 0.9**t)", "", " / (1 - 0.999**t)", "")] if name == "adam" else []
    return facts | {"source": source, "bugs": bugs, "about": f"{name}, {facts['about']}"}


def in_batches(rng):
    scaling, rate, _, _, facts = common(rng)
    size, shuffled = rng.choice([1, 2, 4, 8]), rng.random() < 0.3
    source = f"""{LOAD}
X = np.c_[np.ones(len(y)), {SCALINGS[scaling].format("raw")}]
theta = np.zeros(2)
rng = np.random.default_rng(42)
for epoch in range(8):
    order = {"rng.permutation" if shuffled else "np.arange"}(len(y))
    for start in range(0, len(y), {size}):
        rows = order[start:start + {size}]
        theta -= {rate} * 2 * X[rows].T @ (X[rows] @ theta - y[rows]) / len(rows)
    print(f"Epoch {{epoch + 1}} - loss: {{np.mean((X @ theta - y) ** 2):.5f}} - theta: {{theta}}")
"""
    return facts | {"source": source, "about": f"{scaling}, rate {rate}, size {size}, shuffled {shuffled}"}


def on_a_formula(rng):
    rate, start = rng.choice([0.01, 0.02, 0.05]), rng.choice(["2, 1", "-1.5, 0.5", "0.3, -1.2"])
    source = f"""x, y = {start}
for k in range({rng.choice([6, 15])}):
    dx = 4 * x**3 - 4 * x + y
    dy = 2 * y + x
    x = x - {rate} * dx
    y = y - {rate} * dy
    print(f"k = {{k}}, x = {{x:.6f}}, y = {{y:.6f}}, f(x, y) = {{x**4 - 2 * x**2 + y**2 + x * y:.6f}}")
"""
    bugs = [
        ("sequential_update", "* dy\n", "* (2 * y + x)\n"),
        ("flipped_sign", "x = x -", "x = x +", "y = y -", "y = y +"),
        ("unknown", "4 * x + y", "2 * x + y"),
    ]
    problem = {"kind": "formula", "expression": "x^4 - 2x^2 + y^2 + x*y"}
    return {"source": source, "bugs": bugs, "problem": problem, "about": f"rate {rate}, from {start}"}


def in_r(rng):
    _, rate, steps, every, facts = common(rng)
    show = rng.choice(
        [
            'cat("Iteration", i, ": theta =", theta, " cost =", cost, "\\n")',
            "print(c(i, theta))",
            'print(paste("iter", i, "intercept", theta[1], "slope", theta[2]))',
            'cat("iteration", i, "\\n"); print(theta)',
        ]
    )
    source = f"""d <- read.csv("data.csv")
X <- cbind(1, {rng.choice(["as.vector(scale(d$x))", "d$x / max(d$x)"])})
theta <- matrix(0, 2, 1)
for (i in 1:{steps}) {{
  error <- X %*% theta - d$y
  theta <- theta - {rate} * t(X) %*% error / nrow(X)
  cost <- sum((X %*% theta - d$y)^2) / (2 * nrow(X))
  if (i %% {every} == 0) {{ {show} }}
}}
"""
    bugs = [
        ("flipped_sign", "theta <- theta -", "theta <- theta +"),
        ("missing_feature", "t(X) %*% error", "sum(error)"),
        ("assignment", "theta <- theta -", "theta <- -"),
    ]
    return facts | {"source": source, "bugs": bugs, "language": "R", "wide": True, "about": f"{rate}, {steps} steps"}


def in_octave(rng):
    _, _, steps, every, facts = common(rng)
    show = rng.choice(
        [
            "iter, theta",
            "fprintf('%d\\t%f\\t%f\\t%f\\n', iter, theta(1), theta(2), J)",
            "fprintf('Iteration %d | Cost: %e\\n', iter, J)",
            "disp([iter theta'])",
        ]
    )
    source = f"""data = dlmread('data.csv', ',', 1, 0);
y = data(:, 2); m = length(y);
X = [ones(m, 1), data(:, 1)];
theta = zeros(2, 1); alpha = {rng.choice([0.01, 0.03])};
for iter = 1:{steps}
  h = X * theta;
  theta(1) = theta(1) - alpha / m * sum(h - y);
  theta(2) = theta(2) - alpha / m * sum((h - y) .* X(:, 2));
  J = sum((X * theta - y) .^ 2) / (2 * m);
  if mod(iter, {every}) == 0
    {show}
  end
end
fprintf('Theta found by gradient descent: %f %f\\n', theta(1), theta(2));
"""
    bugs = [
        ("sequential_update", "sum((h - y) .*", "sum((X * theta - y) .*"),
        ("missing_feature", " .* X(:, 2)", ""),
        ("frozen_parameter", "theta(1) = theta(1) -", "temp = theta(1) -"),
    ]
    return facts | {"source": source, "bugs": bugs, "language": "octave", "wide": False, "about": f"{steps} steps"}


STYLES = [
    *(vectorised, plain_loops, with_pandas, with_torch, logistic, by_hand),
    *(in_batches, on_a_formula, in_r, in_octave, vectorised, plain_loops),
]
