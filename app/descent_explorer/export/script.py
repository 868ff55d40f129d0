"""A run as a short NumPy program that a student could have written. A user's text enters only as a string literal."""

from textwrap import indent

from typing_extensions import TypedDict

from descent_explorer.analysis.trial import Trial
from descent_explorer.engine.gradients import CLIP_GUARD
from descent_explorer.engine.runs import StoppedBy
from descent_explorer.errors import InputError
from descent_explorer.export.torch_script import next_batch, torch_script
from descent_explorer.problems.source import Remark, array, lines
from descent_explorer.text.messages import say

_SHOWN_PARAMETERS = 6
"""As many as fit on the comment's line."""
_LONGEST_LOOP = 200_000
"""Steps that a script takes in a second or two."""


class Scripts(TypedDict):
    numpy: str
    """A short program that prints the run's last θ and cost."""
    torch: str | None
    """The same in PyTorch, for a network and a method that `torch.optim` has."""
    request_file: str | None
    """A large table is not written out: save the request, with its table, under this name beside the program."""


def scripts_of(trial: Trial, lang: str) -> Scripts:
    def remark(key: str, **values: object) -> str:
        return "# " + say(f"script.{key}", lang, **values)

    is_too_long = trial.plan.has_closed_form and trial.end > _LONGEST_LOOP
    descent = _jump(trial, remark) if is_too_long else _loop(trial, remark)
    report = lines('print("step =", k)', 'print("theta =", theta.tolist())', 'print("cost =", cost(theta))')
    shown = ", ".join(f"{value:.6g}" for value in trial.theta[:_SHOWN_PARAMETERS])
    more = ", ..." if len(trial.theta) > _SHOWN_PARAMETERS else ""
    expected = remark("expected", step=str(trial.end), theta=f"[{shown}{more}]", cost=f"{trial.cost:.6g}")
    main = f"theta = {array(trial.problem.start)}\n{descent}\n\n{expected}\n{report}"
    problem = trial.problem.source(remark, with_hessian=_calls(main, "hessian"))
    if problem is None:
        raise InputError("request.no_script", ("problem",))
    called = [f"def {head}:\n{indent(body, '    ')}" for head, body in problem.functions if _calls(main, head)]
    imports = lines(problem.request_file and "import json\n", "import numpy as np")
    head = "\n\n".join(filter(None, [imports, problem.setup]))
    return {
        "numpy": "\n\n\n".join([head, *called, main]) + "\n",
        "torch": torch_script(trial, remark, expected),
        "request_file": problem.request_file,
    }


def _calls(code: str, head: str) -> bool:
    name = head.partition("(")[0]
    return any(f"{before}{name}(" in code for before in " (")


def _loop(trial: Trial, remark: Remark) -> str:
    plan = trial.plan
    if (rule := plan.method.script()) is None:
        raise InputError("request.no_script", ("optimizer", "method"))
    # The program can test the rules that were asked for, but it knows no minimiser, and NumPy goes on past overflow.
    is_cut = trial.stopped_by in (StoppedBy.REACHED, StoppedBy.OVERFLOW, StoppedBy.UNDEFINED)
    share = plan.schedule.numpy()
    before = [f"{'first_eta' if share else 'eta'} = {trial.rate!r}", rule.before_loop]
    body: list[object] = [
        plan.gradient_norm and f"if np.linalg.norm(gradient(theta)) < {plan.gradient_norm!r}:\n    break",
        plan.relative_decrease and "before = cost(theta)",
        share and f"eta = first_eta {share}",
    ]
    if batches := plan.batches:
        before.append(f"rng = np.random.default_rng({batches.seed})" if batches.shuffle else "")
        body += [next_batch(batches, remark), f"g = batch_gradient(theta, order[first : first + {batches.size}])"]
    body.append(not batches and "g = gradient(theta)")
    if noise := plan.noise:
        before.append(f"noise = np.random.default_rng({noise.seed})")
        body.append(f"g = g + noise.normal(0, {noise.deviation!r}, len(g))")
    if plan.clip_norm:
        body.append(f"g = g * min(1, {plan.clip_norm!r} / (np.linalg.norm(g) + {CLIP_GUARD}))  {remark('clip')}")
    body += [rule.step, "k += 1"]
    if plan.relative_decrease:
        body.append(f"if abs(cost(theta) - before) <= {plan.relative_decrease!r} * abs(before):\n    break")
    if plan.patience:
        before.append("lowest, best_k = validation_cost(theta), 0")
        body += [
            "if validation_cost(theta) < lowest:\n    lowest, best_k = validation_cost(theta), k",
            f"if k - best_k >= {plan.patience}:\n    break",
        ]
    header = f"while k < {trial.end}:  {remark(trial.stopped_by)}" if is_cut else f"while k < {plan.steps}:"
    return lines(*before, "k = 0", header, indent(lines(*body), "    "))


def _jump(trial: Trial, remark: Remark) -> str:
    """The geometric series of plain descent along each eigenvector, for a run that no loop would finish."""
    objective = trial.problem.objective.quadratic
    flat = int((~objective.curved).sum()) if objective else 0
    slides = objective and objective.slope is not None
    return lines(
        f"eta = {trial.rate!r}",
        f"k = {trial.end:_}\n",
        remark("jump"),
        "values, vectors = np.linalg.eigh(hessian(theta))",
        flat and f"values[np.argsort(abs(values))[:{flat}]] = 0  {remark('flat')}",
        "for value, vector, slope in zip(values, vectors.T, gradient(theta) @ vectors):",
        "    if value != 0 and slope != 0:",
        "        s = eta * value",
        f"        change = np.expm1(k * np.log1p(-s)) if s < 1 else (1 - s) ** k - 1  {remark('small')}",
        "        theta = theta + change * slope / value * vector",
        slides and "    else:\n        theta = theta - k * eta * slope * vector",
    )
