"""What the explorer offers, for menus: optimisers and the gallery."""

from functools import cache

import numpy as np

from descent_explorer.api import operations
from descent_explorer.api.schema.answers import GalleryEntry, OptimizerSummary
from descent_explorer.engine.optimizers import METHODS
from descent_explorer.problems import gallery
from descent_explorer.text.messages import catalogue, say, translated


def optimizers(lang: str) -> list[OptimizerSummary]:
    """A method that the catalogue does not name goes by its class's name."""
    return [
        {
            "id": name,
            "title": say(key, lang) if (key := f"words.method.{name}") in catalogue(lang, "api") else method.__name__,
            "settings": list(method.settings),
            "takes_batches": method.takes_batches,
            "latex": list(method.latex),
        }
        for name, method in METHODS.items()
    ]


def gallery_entries(lang: str) -> list[GalleryEntry]:
    return [
        {
            "id": name,
            "title": translated(entry["title"], lang),
            "experiment": {
                "problem": {"kind": "formula", "expression": entry["expression"]},
                "start": entry["start"],
                "optimizer": {"learning_rate": entry["learning_rate"]},
                "steps": entry["steps"],
            },
            "window": entry["window"],
            "thumbnail": f"api/v1/gallery/{name}.svg",
        }
        for name, entry in gallery.entries().items()
    ]


@cache
def thumbnail(name: str) -> str:
    """The function's own curve or level bands, 120 by 80, in one translucent hue that suits either theme."""
    picture = operations.landscape(
        {"problem": {"kind": "formula", "expression": gallery.entry_named(name)["expression"]}}
    )
    (left, right), (bottom, top) = picture["window"]["x"], picture["window"]["y"]

    def outline(points: object) -> str:
        pixels = (np.array(points, dtype=np.float64) - [left, top]) / [right - left, bottom - top] * [120, 80]
        return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in pixels[:: 1 + len(pixels) // 120])

    if curve := picture["curve"]:
        line = outline(list(zip(curve["x"], curve["cost"], strict=True)))
        shapes = f'<path d="{line}" fill="none" stroke="#3b82c4" stroke-width="3"/>'
    else:
        bands = ("".join(outline(ring) + "Z" for ring in level["rings"]) for level in picture["levels"])
        shapes = "".join(f'<path d="{band}" fill="#3b82c4" fill-opacity=".14" fill-rule="evenodd"/>' for band in bands)
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 120 80">{shapes}</svg>'
