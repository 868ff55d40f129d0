"""Every route of the JSON API, with examples that run."""

import re
from dataclasses import replace
from functools import partial

from descent_explorer.api import catalog, exports, operations, training
from descent_explorer.api.refusals import refuse_unknown
from descent_explorer.api.schema.answers import GalleryEntry, OptimizerSummary
from descent_explorer.api.upload import Upload
from descent_explorer.errors import InputError
from descent_explorer.limits import Limits
from descent_explorer.problems.datasets import Dataset, DatasetSummary, built_in, built_ins
from descent_explorer.routes.lessons import LESSON_ROUTES
from descent_explorer.routes.route import PREFIX, Call, Job, Route, plain_job, posted
from descent_explorer.tables import ReadOptions

_VALLEY = {"problem": {"kind": "quadratic", "condition": 10}, "optimizer": {"learning_rate": 0.9}, "steps": 20}
_RENT = {"kind": "regression", "dataset": "rent"}
_MOONS = {"kind": "network", "dataset": "moons"}
_THREE_POINTS = [[0, 0, 0], [1, -1, 0], [1, -3, 0]]
_HIMMELBLAU = {"kind": "formula", "expression": "(x^2 + y - 11)^2 + (x + y^2 - 7)^2"}
_BY_HAND = {
    "problem": {"kind": "regression", "table": {"x": [0, 1, 2], "y": [1, 2, 6]}, "scaling": "none"},
    "optimizer": {"learning_rate": 0.1},
}


def _datasets(lang: str) -> list[DatasetSummary]:
    return [entry.summary(lang) for entry in built_ins().values()]


def _dataset(call: Call) -> Job:
    try:
        return plain_job(built_in(call.id).whole, call.lang)
    except InputError as error:
        raise refuse_unknown(error, call.lang) from None


ROUTES = [
    posted(
        "/descent",
        operations.run,
        "Run one descent: its path, verdict and findings",
        {
            "A zigzag in a valley": _VALLEY,
            "Fit the rents, and predict one": {"problem": _RENT, "predict": {"surface": 75}},
            "Unscaled cars": {"problem": {"kind": "regression", "dataset": "cars", "scaling": "none"}, "steps": 10},
            "Your own table": _BY_HAND | {"steps": 1},
            "Mini-batches": {"problem": _RENT, "batch": {"size": 2}, "epochs": 5},
            "Adam on a formula": {"problem": _HIMMELBLAU, "optimizer": {"method": "adam"}, "max_points": 20},
        },
    ),
    posted(
        "/landscape",
        operations.landscape,
        "Level curves, principal axes and a surface",
        {"The valley": {"problem": _VALLEY["problem"]}, "With a surface": {"problem": _RENT, "surface": 10}},
    ),
    posted(
        "/sweep",
        operations.sweep,
        "One experiment over many values of one setting",
        {"Three steps": {"experiment": _VALLEY, "setting": "learning_rate", "values": [0.4, 1, 1.1]}},
    ),
    posted(
        "/race",
        operations.race,
        "Several methods on one problem, without findings",
        {"Against Adam": {"experiment": _VALLEY, "rivals": [{"optimizer": {"method": "adam"}}]}},
    ),
    posted(
        "/tune",
        operations.tune,
        "The step with which a method arrives soonest",
        {"Adam on the rents": {"problem": _RENT, "optimizer": {"method": "adam"}}},
    ),
    posted(
        "/basins",
        operations.basins,
        "Which minimum each start reaches",
        {"Himmelblau": {"experiment": {"problem": _HIMMELBLAU, "optimizer": {"learning_rate": 0.005}}, "size": 10}},
    ),
    posted(
        "/stability",
        operations.stability,
        "ρ over the (η, β) plane of momentum or Nesterov",
        {"Momentum": {"experiment": {"problem": _VALLEY["problem"], "optimizer": {"method": "momentum"}}, "size": 10}},
    ),
    posted("/data", operations.data, "A regression's rows, raw and scaled", {"The rents": {"problem": _RENT}}),
    posted(
        "/check",
        operations.check,
        "Check the θ that your own program printed",
        {"Another convention": {"experiment": _BY_HAND, "observed": [{"step": 5, "theta": [0.8968, 1.4827]}]}},
    ),
    posted(
        "/training",
        training.training,
        "A piece of a network's run, with its pictures",
        {"Moons": {"experiment": {"problem": _MOONS, "optimizer": {"method": "adam"}, "steps": 5}}},
    ),
    posted(
        "/slice",
        training.path_slice,
        "The cost on the plane of a path's principal directions",
        {"Three points": {"experiment": {"problem": _MOONS | {"hidden": []}}, "path": _THREE_POINTS}},
    ),
    posted("/script", operations.script, "The run as a short NumPy program", {"The valley": _VALLEY}),
    posted("/figure", exports.figure, "The run as a Plotly figure that plays", {"The valley": _VALLEY}),
    replace(
        posted("/link", exports.link_to(""), "The address of the run in the page", {"The valley": _VALLEY}),
        job=lambda call: partial(exports.link_to(call.page_url()).answer, call.body),
    ),
    Route(
        "/tables",
        lambda call: partial(operations.table_from, call.body, call.query),
        name="tables",
        summary="Read a file into a table: CSV, TSV, space-separated text or xlsx. Nothing is stored",
        answer=Upload,
        body=bytes,
        query=ReadOptions,
    ),
    Route(
        "/datasets",
        lambda call: plain_job(_datasets, call.lang),
        name="datasets",
        summary="The built-in tables, with units and credit",
        answer=list[DatasetSummary],
    ),
    Route(
        "/datasets/{id}",
        _dataset,
        name="dataset",
        summary="One built-in table, with its rows",
        answer=Dataset,
        example_id="rent",
    ),
    Route(
        "/optimizers",
        lambda call: plain_job(catalog.optimizers, call.lang),
        name="optimizers",
        summary="The methods, with their settings and update rules",
        answer=list[OptimizerSummary],
    ),
    Route(
        "/gallery",
        lambda call: plain_job(catalog.gallery_entries, call.lang),
        name="gallery",
        summary="Well-known functions, each with a good start, step and window",
        answer=list[GalleryEntry],
    ),
    Route(
        "/limits",
        lambda _: plain_job(Limits),
        name="limits",
        summary="What one request may ask. A work unit is about a microsecond of one core",
        answer=Limits,
    ),
    *LESSON_ROUTES,
]
_WITHOUT_ID = {(route.method, PREFIX + route.path): route for route in ROUTES if not route.example_id}
_WITH_ID = [(re.compile(PREFIX + route.path.format(id="([^/]+)")), route) for route in ROUTES if route.example_id]


def find_route(method: str, path: str) -> tuple[Route, str] | None:
    """The route that answers, and what stands for {id} in its path."""
    if route := _WITHOUT_ID.get((method, path)):
        return route, ""
    for pattern, route in _WITH_ID:
        if route.method == method and (found := pattern.fullmatch(path)):
            return route, found[1]
    return None
