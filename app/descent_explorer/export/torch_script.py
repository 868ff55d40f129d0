"""A run as a PyTorch program, for a problem that has a model and a rule that `torch.optim` has."""

from textwrap import indent

from descent_explorer.analysis.trial import Trial
from descent_explorer.engine.batches import Batches
from descent_explorer.engine.runs import StoppedBy
from descent_explorer.problems.source import Remark, array, lines


def torch_script(trial: Trial, remark: Remark, expected: str) -> str | None:
    problem, rule = trial.problem.torch_source(remark), trial.plan.method.script()
    if problem is None or rule is None or rule.torch is None:
        return None
    imports = lines(
        problem.request_file and "import json\n",
        "import numpy as np",
        "import torch",
        "from torch.nn.utils import parameters_to_vector, vector_to_parameters",
    )
    start = lines(
        "parameters = list(model.parameters())",
        remark("same_start"),
        f"theta = {array(trial.problem.start)}",
        "vector_to_parameters(torch.tensor(theta), parameters)",
    )
    report = lines(
        expected,
        'print("step =", steps)',
        'print("theta =", parameters_to_vector(parameters).tolist())',
        'print("cost =", loss(model(X), y).item())',
    )
    return "\n\n".join([imports, problem.setup, start, _loop(trial, rule.torch, remark), report]) + "\n"


def next_batch(batches: Batches, remark: Remark) -> str:
    """The lines that set `order` and `first` for step `k`, in NumPy's program too."""
    return lines(
        f"first = k % {batches.per_epoch} * {batches.size}",
        f"if first == 0:  {remark('epoch')}",
        f"    order = {'rng.permutation(n)' if batches.shuffle else 'np.arange(n)'}",
    )


def _loop(trial: Trial, optimizer: str, remark: Remark) -> str:
    plan, share = trial.plan, trial.plan.schedule.numpy()
    is_cut = trial.stopped_by != StoppedBy.STEPS
    before: list[object] = [
        f"eta, steps = {trial.rate!r}, {trial.end}" + f"  {remark('stopped')}" * is_cut,
        f"optimizer = torch.optim.{optimizer}",
        share and f"schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda k: 1 {share})",
    ]
    body: list[object] = []
    if batches := plan.batches:
        before.append(batches.shuffle and f"rng = np.random.default_rng({batches.seed})")
        body += [next_batch(batches, remark), f"rows = order[first : first + {batches.size}]"]
    body += ["optimizer.zero_grad()", f"loss({'model(X[rows]), y[rows]' if batches else 'model(X), y'}).backward()"]
    if noise := plan.noise:
        before.append(f"noise = np.random.default_rng({noise.seed})")
        body.append(f"for p in parameters:\n    p.grad += torch.tensor(noise.normal(0, {noise.deviation!r}, p.shape))")
    body.append(plan.clip_norm and f"torch.nn.utils.clip_grad_norm_(parameters, {plan.clip_norm!r})")
    body += ["optimizer.step()", share and "schedule.step()"]
    return lines(*before, "for k in range(steps):", indent(lines(*body), "    "))
