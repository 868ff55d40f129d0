"""Descent as a student writes it, on standardised features with an intercept. Each gives the last θ."""

import numpy as np
import torch

from benchmarks.inputs import Table
from descent_explorer.engine.arrays import Array


def _design(table: Table) -> tuple[Array, Array]:
    *features, y = table.values()
    x = np.column_stack(features)
    return np.column_stack([np.ones(len(y)), (x - x.mean(axis=0)) / x.std(axis=0)]), y


def numpy_descent(table: Table, rate: float, steps: int) -> Array:
    """It keeps no path and computes no cost, which makes it as quick as such a loop gets."""
    x, y = _design(table)
    theta = np.zeros(x.shape[1])
    for _ in range(steps):
        theta -= 2 * rate / len(y) * (x.T @ (x @ theta - y))
    return theta


def torch_adam(table: Table, rate: float, steps: int) -> Array:
    x, y = map(torch.from_numpy, _design(table))
    theta = torch.zeros(x.shape[1], dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.Adam([theta], lr=rate)
    for _ in range(steps):
        optimizer.zero_grad()
        torch.nn.functional.mse_loss(x @ theta, y).backward()
        optimizer.step()
    return np.array(theta.tolist())


def torch_network(table: Table, has_classes: bool, rate: float, steps: int) -> float:
    """Adam on a 2-8-8-1 tanh network, in torch's own single precision. Gives the last cost."""
    x, y = (torch.from_numpy(part).float() for part in _design(table))
    x, y, layer = x[:, 1:].contiguous(), y[:, None], torch.nn.Linear
    model = torch.nn.Sequential(layer(2, 8), torch.nn.Tanh(), layer(8, 8), torch.nn.Tanh(), layer(8, 1))
    optimizer = torch.optim.Adam(model.parameters(), lr=rate)
    loss = torch.nn.BCEWithLogitsLoss() if has_classes else torch.nn.MSELoss()
    for _ in range(steps):
        optimizer.zero_grad()
        loss(model(x), y).backward()
        optimizer.step()
    return float(loss(model(x), y).item())
