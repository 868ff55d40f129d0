"""The routes of the JSON API, each with examples that run."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any

from fastapi import APIRouter, FastAPI, Path, Query, Request, Response

from descent_explorer.api import catalog, exports, operations, training
from descent_explorer.api.encoding import plain
from descent_explorer.api.refusals import refuse
from descent_explorer.api.schema.answers import GalleryEntry, OptimizerSummary
from descent_explorer.api.upload import Upload
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS, Limits
from descent_explorer.problems.datasets import Dataset, DatasetSummary, built_in, built_ins
from descent_explorer.tables import ReadOptions
from descent_explorer.web.lanes import Job, Lanes, job_of
from descent_explorer.web.language import language_of
from descent_explorer.web.routing import NOT_FOUND, Intake, Language, add_operation, add_post, refusal

router = APIRouter(prefix="/api/v1")


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    # A sweep makes thousands of short-lived lists, which by default set the collector off every 700.
    gc.set_threshold(50_000)
    with app.state.lanes.running():
        yield


def install(app: FastAPI) -> None:
    app.state.lanes, app.state.intake = Lanes(), Intake()
    app.include_router(router)


_VALLEY = {"problem": {"kind": "quadratic", "condition": 10}, "optimizer": {"learning_rate": 0.9}, "steps": 20}
_RENT = {"kind": "regression", "dataset": "rent"}
_MOONS = {"kind": "network", "dataset": "moons"}
_HIMMELBLAU = {"kind": "formula", "expression": "(x^2 + y - 11)^2 + (x + y^2 - 7)^2"}
_BY_HAND = {
    "problem": {"kind": "regression", "table": {"x": [0, 1, 2], "y": [1, 2, 6]}, "scaling": "none"},
    "optimizer": {"learning_rate": 0.1},
}

add_operation(
    router,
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
)
add_operation(
    router,
    "/landscape",
    operations.landscape,
    "Level curves, principal axes and a surface",
    {"The valley": {"problem": _VALLEY["problem"]}, "With a surface": {"problem": _RENT, "surface": 10}},
)
add_operation(
    router,
    "/sweep",
    operations.sweep,
    "One experiment over many values of one setting",
    {"Three steps": {"experiment": _VALLEY, "setting": "learning_rate", "values": [0.4, 1, 1.1]}},
)
add_operation(
    router,
    "/tune",
    operations.tune,
    "The step with which a method arrives soonest",
    {"Adam on the rents": {"problem": _RENT, "optimizer": {"method": "adam"}}},
)
add_operation(
    router,
    "/basins",
    operations.basins,
    "Which minimum each start reaches",
    {"Himmelblau": {"experiment": {"problem": _HIMMELBLAU, "optimizer": {"learning_rate": 0.005}}, "size": 10}},
)
add_operation(
    router,
    "/stability",
    operations.stability,
    "ρ over the (η, β) plane of momentum or Nesterov",
    {"Momentum": {"experiment": {"problem": _VALLEY["problem"], "optimizer": {"method": "momentum"}}, "size": 10}},
)
add_operation(
    router, "/data", operations.data, "A regression's rows, raw and scaled", {"The rents": {"problem": _RENT}}
)
add_operation(
    router,
    "/check",
    operations.check,
    "Check the θ that your own program printed",
    {"Another convention": {"experiment": _BY_HAND, "observed": [{"step": 5, "theta": [0.8968, 1.4827]}]}},
)
add_operation(
    router,
    "/training",
    training.training,
    "A piece of a network's run, with its pictures",
    {"Moons": {"experiment": {"problem": _MOONS, "optimizer": {"method": "adam"}, "steps": 5}}},
)
add_operation(
    router,
    "/slice",
    training.path_slice,
    "The cost on the plane of a path's principal directions",
    {"Three points": {"experiment": {"problem": _MOONS | {"hidden": []}}, "path": [[0, 0, 0], [1, -1, 0], [1, -3, 0]]}},
)
add_operation(router, "/script", operations.script, "The run as a short NumPy program", {"The valley": _VALLEY})
add_operation(router, "/figure", exports.figure, "The run as a Plotly figure that plays", {"The valley": _VALLEY})


def _link_job(request: Request, body: bytes, lang: str) -> Job:
    page = str(request.app.state.settings.public_url or request.base_url)
    return job_of(exports.link_to(page).answer, body, lang=lang)


add_operation(
    router, "/link", exports.link_to(""), "The address of the run in the page", {"The valley": _VALLEY}, _link_job
)


def _tables_signature(options: Annotated[ReadOptions, Query()]) -> None:
    """The body is the file's bytes: CSV, TSV, space-separated text or xlsx. Nothing is stored."""


def _tables_job(request: Request, body: bytes, lang: str) -> Job:
    options = {name: value for name, value in request.query_params.items() if name != "lang"}
    return job_of(operations.table_from, body, options, lang=lang)


_FILE = {
    "text/csv": {"schema": {"type": "string"}, "example": "surface;rent\n30,5;1200\n45;1550\n"},
    "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
}
add_post(
    router,
    "/tables",
    _tables_signature,
    _tables_job,
    LIMITS.file_bytes,
    summary="Read a file into a table",
    operation_id="tables",
    response_model=Upload,
    openapi_extra={"requestBody": {"required": True, "content": _FILE}},
)


@router.get("/datasets")
async def datasets(request: Request, lang: Language = None) -> list[DatasetSummary]:
    """The built-in tables, with units and credit."""
    return [entry.summary(language_of(request)) for entry in built_ins().values()]


@router.get("/datasets/{id}", response_model=Dataset, responses=NOT_FOUND)
async def dataset(request: Request, id: Annotated[str, Path(examples=["rent"])], lang: Language = None) -> Any:
    """One built-in table, with its rows."""
    try:
        return plain(built_in(id).whole(language_of(request)))
    except InputError as error:
        return not_found(request, error)


@router.get("/optimizers")
async def optimizers(request: Request, lang: Language = None) -> list[OptimizerSummary]:
    """The methods, with their settings and update rules."""
    return catalog.optimizers(language_of(request))


@router.get("/gallery")
async def gallery(request: Request, lang: Language = None) -> list[GalleryEntry]:
    """Well-known functions, each with a good start, step and window."""
    return catalog.gallery_entries(language_of(request))


@router.get("/gallery/{name}.svg", include_in_schema=False)
async def thumbnail(request: Request, name: str) -> Response:
    try:
        return Response(catalog.thumbnail(name), media_type="image/svg+xml", headers={"Cache-Control": "max-age=86400"})
    except InputError as error:
        return not_found(request, error)


@router.get("/limits")
async def limits() -> Limits:
    """What one request may ask. A work unit is about a microsecond of one core."""
    return LIMITS


def not_found(request: Request, error: InputError) -> Response:
    lang = language_of(request)
    return refusal(refuse(error, lang, "path"), lang, 404)
