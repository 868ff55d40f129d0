"""Programs in other styles, written after the checker and kept out of its development. See capture.py."""

# ruff: noqa: E501  (the programs keep their long lines)


def with_a_class(rng):
    rate, steps = rng.choice([0.02, 0.05, 0.08, 0.2]), rng.choice([30, 60, 300])
    source = f"""import logging, sys
import pandas as pd
logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="2024-03-05 10:15:02,118 %(levelname)s %(message)s", force=True)
class Model:
    def __init__(self, lr):
        self.lr, self.slope, self.intercept = lr, {rng.choice(["0.0, 0.0", "0.5, -0.25"])}
    def fit(self, x, y):
        for it in range({steps}):
            residual = self.slope * x + self.intercept - y
            d_intercept = residual.mean()
            d_slope = (residual * x).mean()
            self.intercept -= self.lr * d_intercept
            self.slope -= self.lr * d_slope
            if it % {steps // 10} == 0:
                logging.info("iter=%03d slope=%.6f intercept=%.6f rmse=%.4f", it, self.slope, self.intercept, (residual ** 2).mean() ** 0.5)
frame = pd.read_csv("data.csv")
print(frame.describe().round(2))
scaled = (frame - frame.min()) / (frame.max() - frame.min())
Model({rate}).fit(scaled["x"], {rng.choice(["scaled", "frame"])}["y"])
print("Training done in 0.42 s")
"""
    bugs = [
        ("flipped_sign", "-= self.lr", "+= self.lr"),
        ("missing_feature", "(residual * x)", "residual"),
        ("raw_feature", "(residual * x)", '(residual * frame["x"])'),
        ("frozen_parameter", "self.intercept -= self.lr", "intercept = self.intercept - self.lr"),
        (
            "rows_skipped",
            "residual.mean()",
            "residual[:-1].mean()",
            "(residual * x).mean()",
            "(residual * x)[:-1].mean()",
        ),
    ]
    return {"source": source, "bugs": bugs, "wide": True, "about": f"rate {rate}, {steps} steps"}


def coursera(rng):
    rate, steps = rng.choice([0.01, 0.03, 0.1]), rng.choice([10, 100, 1000])
    source = f"""import math
import numpy as np
data = np.genfromtxt("data.csv", delimiter=",")[1:]
X, y = data[:, :-1], data[:, -1]
X = (X - np.mean(X, 0)) / np.std(X, 0)
m, n = X.shape
w, b = np.zeros(n), 0.
dj_dw, dj_db = np.zeros(n), 0.
for i in range({steps}):
    dj_dw, dj_db = np.zeros(n), 0.  # reset
    for k in range(m):
        err = np.dot(X[k], w) + b - y[k]
        dj_dw += err * X[k]
        dj_db += err
    w = w - {rate} * dj_dw / m
    b = b - {rate} * dj_db / m
    if i % math.ceil({steps} / 10) == 0:
        print(f"Iteration {{i:4}}: Cost {{np.sum((X @ w + b - y) ** 2) / (2 * m):0.2e}} ", f"dj_db: {{dj_db / m: 0.3e}} ", f"w: {{np.round(w, 5)}}, b:{{b: 0.5e}}")
print(f"b,w found by gradient descent: {{b:0.2f}},{{w}} ")
"""
    bugs = [
        ("accumulator_not_reset", "    dj_dw, dj_db = np.zeros(n), 0.  # reset\n", ""),
        ("last_row_only", "dj_dw +=", "dj_dw =", "dj_db +=", "dj_db ="),
        ("rows_skipped", "for k in range(m)", "for k in range(1, m)"),
        ("assignment", "w = w - ", "w = -", "b = b - ", "b = -"),
    ]
    facts = {"features": rng.choice([1, 2, 3]), "wide": True}
    return facts | {"source": source, "bugs": bugs, "about": f"rate {rate}, {steps} steps"}


def en_francais(rng):
    rate, steps = rng.choice([0.5, 0.1, 0.4]), rng.choice([8, 40])
    source = f"""lignes = [l.strip().split(",") for l in open("data.csv")][1:]
km, prix = [float(l[0]) for l in lignes], [float(l[1]) for l in lignes]
kmax, pmax, n = max(km), max(prix), len(km)
km, prix = [k / kmax for k in km], [p / pmax for p in prix]
theta0 = theta1 = 0
print("Données chargées :", n, "voitures")
print("| étape | θ0 | θ1 | coût |")
for etape in range({steps}):
    print(f"| {{etape}} | {{theta0:.6f}} | {{theta1:.6f}} | {{sum((theta0 + theta1 * k - p) ** 2 for k, p in zip(km, prix)) / n:.6f}} |".replace(".", ","))
    tmp0 = {rate} * sum(theta0 + theta1 * k - p for k, p in zip(km, prix)) / n
    tmp1 = {rate} * sum((theta0 + theta1 * k - p) * k for k, p in zip(km, prix)) / n
    theta0 -= tmp0
    theta1 -= tmp1
"""
    bugs = [
        ("sequential_update", "    theta0 -= tmp0\n", "", "    tmp1 =", "    theta0 -= tmp0\n    tmp1 ="),
        ("assignment", "theta0 -= tmp0", "theta0 = tmp0", "theta1 -= tmp1", "theta1 = tmp1"),
        ("missing_feature", "- p) * k", "- p)"),
        ("never_updated", "theta0 -= tmp0", "theta0 - tmp0", "theta1 -= tmp1", "theta1 - tmp1"),
    ]
    return {"source": source, "bugs": bugs, "wide": True, "about": f"rate {rate}, {steps} steps"}


def autograd(rng):
    rate = rng.choice([0.01, 0.02, 0.04])
    source = f"""import numpy as np, torch
data = torch.from_numpy(np.loadtxt("data.csv", delimiter=",", skiprows=1)).float()
x, y = data[:, 0:1], data[:, 1:2]
torch.manual_seed({rng.randrange(50)})
w, b = torch.randn(1, requires_grad=True), torch.randn(1, requires_grad=True)
for t in range(1, 41):
    loss = ((x * w + b - y) ** 2).mean()
    loss.backward()
    with torch.no_grad():
        w -= {rate} * w.grad
        b -= {rate} * b.grad
    w.grad.zero_(); b.grad.zero_()
    if t % {rng.choice([1, 4])} == 0:
        print("Epoch", t)
        print("  Params:", w, b)
        print("  Loss:", loss.item())
"""
    bugs = [
        ("accumulator_not_reset", "    w.grad.zero_(); b.grad.zero_()\n", ""),
        ("broadcast", "data[:, 1:2]", "data[:, 1]"),
        ("flipped_sign", "w -=", "w +=", "b -=", "b +="),
    ]
    return {"source": source, "bugs": bugs, "about": f"rate {rate}"}


def kept_history(rng):
    rate = rng.choice([0.005, 0.01, 0.03])
    shown = rng.choice(["np.array(history)", "[t.tolist() for t in history]", '"\\n".join(map(str, history))'])
    source = f"""import numpy as np
x, y = np.loadtxt("data.csv", delimiter=",", skiprows=1, unpack=True)
A = np.column_stack([x, np.ones_like(x)])
params = np.array([0.0, 0.0])
history = [params.copy()]
for _ in range(12):
    gradient = 2 * A.T @ (A @ params - y) / len(y)
    params[:] = params - {rate} * gradient
    history.append(params.copy())
print({shown})
"""
    bugs = [
        ("integer_truncation", "[0.0, 0.0]", "[0, 0]"),
        ("stale_gradient", "A @ params", "A @ history[0]"),
        ("flipped_sign", "params - 0", "params + 0"),
    ]
    return {"source": source, "bugs": bugs, "about": f"rate {rate}"}


def classifier(rng):
    rate, method = rng.choice([0.1, 0.5, 1.0]), rng.choice(["SGD", "SGD", "Adam"])
    source = f"""import numpy as np, torch
data = torch.tensor(np.loadtxt("data.csv", delimiter=",", skiprows=1), dtype=torch.float32)
X, y = data[:, :-1], data[:, -1]
X = (X - X.mean(0)) / X.std(0)
w, b = torch.zeros(X.shape[1], requires_grad=True), torch.zeros(1, requires_grad=True)
opt = torch.optim.{method}([w, b], lr={rate})
for step in range(25):
    loss = torch.nn.functional.binary_cross_entropy_with_logits(X @ w + b, y)
    opt.zero_grad()
    loss.backward()
    opt.step()
    print(dict(step=step, loss=round(loss.item(), 5), bias=round(b.item(), 5), weights=[round(v, 5) for v in w.tolist()]))
"""
    bugs = [("accumulator_not_reset", "    opt.zero_grad()\n", "")]
    return {"source": source, "bugs": bugs, "classes": True, "features": 2, "wide": True, "about": f"{method} {rate}"}


def r_frame(rng):
    rate = rng.choice([0.01, 0.02, 0.05])
    shown = rng.choice(["print(trace)", "write.csv2(trace)", "print(trace$cost)"])
    source = f"""d <- read.csv("data.csv"); x <- d$x; y <- d$y
a <- 0; b <- 0; trace <- data.frame()
for (k in 1:15) {{
  e <- a + b * x - y
  a <- a - {rate} * mean(e)
  b <- b - {rate} * mean(e * x)
  trace <- rbind(trace, data.frame(iteration = k, a = a, b = b, cost = mean((a + b * x - y)^2)))
}}
{shown}
"""
    bugs = [
        ("sequential_update", "mean(e * x)", "mean((a + b * x - y) * x)"),
        ("missing_feature", "mean(e * x)", "mean(e)"),
        ("flipped_sign", "e <- a + b * x - y", "e <- y - a - b * x"),
    ]
    return {"source": source, "bugs": bugs, "language": "R", "about": f"rate {rate}, {shown}"}


def octave_history(rng):
    rate = rng.choice([0.01, 0.1, 0.3])
    shown = rng.choice(["J_history(1:10)", "disp(thetas)", "printf('%g %g %g\\n', [thetas J_history]')"])
    source = f"""D = csvread('data.csv')(2:end, :); y = D(:, 2); m = numel(y);
X = [ones(m, 1) (D(:, 1) - mean(D(:, 1))) / std(D(:, 1))];
theta = [0; 0]; J_history = zeros(12, 1); thetas = [];
for i = 1:12
  theta = theta - {rate} / m * X' * (X * theta - y);
  J_history(i) = sumsq(X * theta - y) / (2 * m);
  thetas(i, :) = theta';
end
{shown}
"""
    bugs = [("flipped_sign", "theta = theta -", "theta = theta +"), ("missing_feature", "X' * (X", "sum(X")]
    return {"source": source, "bugs": bugs, "language": "octave", "wide": True, "about": f"rate {rate}, {shown[:6]}"}


STYLES = [with_a_class, coursera, en_francais, autograd, kept_history, classifier, r_frame, octave_history]
