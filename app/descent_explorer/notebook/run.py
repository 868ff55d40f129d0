"""What `explore` returns."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from descent_explorer.analysis.experiment import Experiment
from descent_explorer.analysis.findings import findings_of
from descent_explorer.analysis.planning import execute
from descent_explorer.analysis.trial import Trial
from descent_explorer.api.allowance import Context
from descent_explorer.api.descent import descent_of
from descent_explorer.api.encoding import plain
from descent_explorer.api.runs import verdicts_of
from descent_explorer.engine.arrays import Array, Ints
from descent_explorer.engine.forecast.fates import Outcome
from descent_explorer.engine.runs import Plan, Points, Runs
from descent_explorer.engine.thinning import thin
from descent_explorer.errors import InputError
from descent_explorer.export.link import document_of, link_of
from descent_explorer.export.trace import Trace
from descent_explorer.models import merge_patch
from descent_explorer.notebook.answers import Answer, Finding
from descent_explorer.notebook.cards import Card, Line, Tone
from descent_explorer.notebook.drawing import Drawn, frame_of
from descent_explorer.notebook.own_function import as_lists
from descent_explorer.notebook.prediction import predictions
from descent_explorer.notebook.program_check import ProgramCheck
from descent_explorer.notebook.request import OWN_METHOD, exploring
from descent_explorer.notebook.summary import facts_of
from descent_explorer.notebook.waiting import public
from descent_explorer.tables import Note
from descent_explorer.text.messages import say

WRONG_GRADIENT = "wrong_gradient"
_KEPT_NUMBERS, _MOST_STEPS = 10**7, 1_000_000
"""A history is kept whole up to 80 MB of θ, and up to the steps that a loop makes in a few seconds."""
_THINNED_STEPS = 10_000
"""Of a longer one: more than any plot shows."""
_TONES: dict[str, Tone] = {Outcome.CONVERGE: "good", Outcome.DIVERGE: "bad"}


class ClickableAddress(str):
    """An address, which a notebook shows as something to click."""

    def _repr_html_(self) -> str:
        return f'<a href="{escape(self)}" target="_blank">{escape(self.partition("#")[0])}#…</a>'


class Run(Drawn):
    """One descent. As the last line of a notebook's cell, it shows its verdict, its cures and its picture."""

    outcome: str
    """The fate of the endless run: "converge", "oscillate", "diverge" or "undecided"."""
    reached: bool
    """Whether this run has arrived at a minimum."""
    verdict: Answer
    """The outcome in words: its "title" and its "message"."""
    findings: list[Finding]
    """What is wrong, the root cause first. Each has a `code`, a `message` and perhaps a `fix`."""
    theta: Array
    """The last point. On a table, it is in scaled units; `model` gives the data's own."""
    cost: float
    """At that point."""
    learning_rate: float
    """The η that was used."""
    parameters: list[str]
    """The name of each entry of θ."""

    def __init__(self, experiment: Experiment, notes: Sequence[Note], lang: str) -> None:
        self._notes, self._lang = notes, lang
        self._run(experiment)

    def _run(self, experiment: Experiment) -> None:
        self._trial = trial = Trial(experiment, self._execute)
        self.verdict = Answer(plain(verdicts_of(trial, self._lang)[0]))
        self.outcome, self.reached = self.verdict["outcome"], trial.reached
        self.theta, self.cost, self.learning_rate = trial.theta, trial.cost, trial.rate
        self.parameters, self.findings = trial.problem.parameters(self._lang), self._diagnose()

    def _execute(self, plan: Plan) -> Runs:
        return execute(plan)

    def _diagnose(self) -> list[Finding]:
        trial = self._trial
        is_own = trial.experiment.optimizer.method == OWN_METHOD
        if is_own and self.outcome != Outcome.CONVERGE and not trial.plan.is_noisy:
            first_move = trial.runs.moves(np.array([[0]]))[0, 0]
            if first_move @ trial.problem.objective.gradient(trial.problem.start) > 0:  # no smaller η would mend that
                message = say("notebook.uphill", self._lang)
                return [Finding(code="update_uphill", message=message, fix=None, fix_label=None)]
        return list(map(Finding, plain(findings_of(trial, self._lang))))

    @cached_property
    def steps(self) -> Ints:
        """The step of each row of `history`: 0, 1, 2 and so on, unless the run is too long to keep whole."""
        end, most = self._trial.end, _KEPT_NUMBERS // len(self.theta)
        return np.arange(end + 1) if end <= min(most, _MOST_STEPS) else thin(end, max(min(most, _THINNED_STEPS), 2))

    @cached_property
    def _points(self) -> Points:
        with exploring(self._lang):
            return self._trial.runs.at(self.steps[:, None])

    @cached_property
    def _trace(self) -> Trace:
        with exploring(self._lang):
            return Trace.of(self._trial)

    @property
    def history(self) -> Array:
        """θ at each step, one to a row, from the start on."""
        return self._points.theta[:, 0]

    @property
    def costs(self) -> Array:
        """The cost at each row of `history`."""
        return self._points.cost[:, 0]

    @cached_property
    def answer(self) -> Answer:
        """All that the API says of this run."""
        with exploring(self._lang):
            answer = plain(descent_of(self._trial, Context(self._lang)))
        return Answer(answer, verdict=dict(self.verdict), findings=self.findings)

    @property
    def analysis(self) -> Answer:
        """What theory says: "eigenvalues", "condition", "rho", "max_learning_rate", "best_learning_rate" and more."""
        return Answer(self.answer["analysis"])

    @property
    def model(self) -> Answer | None:
        """On a table, the fit in the data's own units: "intercept", "coefficients", "r2" and more."""
        with exploring(self._lang):
            model = self._trial.problem.fitted_model(self.theta, self.cost)
        return None if model is None else Answer(plain(model))

    @public
    def fixed(self, finding: int | str | None = None) -> "Run":
        """Run again with a cure applied: the first, or that of the finding with this index or code.

        A run that has no cure to apply is returned as it is.
        """
        cures = {key: each.fix for index, each in enumerate(self.findings) if each.fix for key in (index, each.code)}
        with exploring(self._lang):
            if finding is not None and finding not in cures:
                raise InputError("notebook.no_such_cure", ("finding",), known=str(list(cures)))
            if not cures:
                return self
            patch = cures[next(iter(cures)) if finding is None else finding]
            return type(self)(merge_patch(self._trial.experiment, patch), self._notes, self._lang)

    @public
    def predict(self, rows: ArrayLike | Mapping[str, Any]) -> NDArray[Any]:
        """The model's prediction for each of some rows, in the data's own units.

        Of two classes, it is the probability of the later one in sorted order; of more, the likeliest class.
        `rows` is a frame, an array, or a dict such as {"km": 100_000}.
        """
        with exploring(self._lang):
            return predictions(self._trial.problem, self.theta, rows)

    @public
    def check(self, history: ArrayLike | str) -> ProgramCheck:
        """Say whether your own loop, on this run's data or function, is right; and if not, why.

        `history` holds your θ at each step, or your cost at each step, or the text that your loop printed. Your
        learning rate, start, cost and scaling are worked out from it.
        """
        from descent_explorer.api.check import CheckRequest, check_run  # slow to import

        with exploring(self._lang):
            numbers = {"log": history} if isinstance(history, str) else {"history": as_lists(history)}
            request = CheckRequest.model_validate({"experiment": self._trial.experiment, **numbers})
            return ProgramCheck(plain(check_run(request, Context(self._lang))), self._lang)

    @public
    def to_frame(self, library: str | None = None) -> Any:
        """A row for each step, with its cost, its gradient's length and θ.

        `library` is "pandas" or "polars"; by default, the first of them that is installed.
        """
        with exploring(self._lang):
            return frame_of(self._columns(), library)

    @public
    def link(self, page: str | None = None) -> ClickableAddress:
        """The address that opens this run in the explorer's page, with its data inside.

        `page` is where the explorer is served; by default, where the command `descent-explorer` serves it.
        """
        from descent_explorer.settings import Settings  # slow to import

        settings = Settings()
        page = (page or str(settings.public_url or settings.local_url)).partition("#")[0].partition("?")[0]
        with exploring(self._lang):
            self._check_portable()
            return ClickableAddress(link_of(self._trial.experiment, self._trial.problem, page, self._lang))

    @public
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file, such as "run.json", that opens this run when dropped on the page. It holds any table."""
        with exploring(self._lang):
            self._check_portable()
            Path(path).write_text(document_of(self._trial.experiment, self._trial.problem), encoding="utf-8")

    def _check_portable(self) -> None:
        if getattr(self._trial.experiment.optimizer, "update", None):
            raise InputError("link.python_only", ("method",))

    def _columns(self) -> dict[str, Array | Ints]:
        columns: dict[str, Array | Ints] = {"step": self.steps, "cost": self.costs}
        columns["gradient_norm"] = self._points.gradient_norm[:, 0]
        if held_out := self._trial.plan.held_out_cost:
            columns["validation_cost"] = held_out(self.history)
        for name, values in zip(self.parameters, self.history.T, strict=True):
            while name in columns:
                name = f"θ {name}"
            columns[name] = values
        return columns

    def _card(self) -> Card:
        first = next((each for each in self.findings if each.fix), None)
        lines = [
            Line(each.message, each.fix_label or "", f".fixed({'' if each is first else index})" if each.fix else "")
            for index, each in enumerate(self.findings)
        ]
        with exploring(self._lang):
            facts, tone = facts_of(self._trial, self._notes, self._lang), _TONES.get(self.outcome, "warning")
        if tone == "good" and first and first.code == WRONG_GRADIENT:
            tone = "warning"
        return Card(tone, self.verdict["title"], self.verdict["message"], lines, facts)

    def _traces(self) -> list[Trace]:
        return [self._trace]

    def _title(self) -> str:
        return str(self.verdict["title"])
