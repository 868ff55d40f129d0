"""A seeded random walk. After each move the screen is what ran, and nothing typed is lost.

WALK_SEEDS and WALK_MOVES lengthen it. A failure prints the moves that led to it.
"""

import os
import time
from random import Random

import pytest

from ..explorer import link
from .checks import Comparison, screen_of
from .moves import Walker

MOVES = int(os.environ.get("WALK_MOVES", 25))
SEEDS = range(int(os.environ.get("WALK_SEEDS", 3)))
PATIENCE_SECONDS = 20
VALLEY = {"problem": {"kind": "quadratic", "condition": 10}, "optimizer": {"learning_rate": 0.9}, "steps": 20}


def check_once(walker, client):
    walker.calm_down()
    screen = screen_of(walker.page)
    assert screen["status"] != "waiting"
    comparison = Comparison(screen, client, walker.typed[screen["tab"]])
    assert walker.has_jumped or not comparison.is_refused, "the address holds a refused experiment"
    assert walker.uploaded in (None, comparison.experiment["problem"].get("table"))
    flagged = {(screen["tab"], name, box["text"]) for name, box in screen["boxes"].items() if box["isFlagged"]}
    assert comparison.is_refused or flagged <= walker.ever_typed
    comparison.check()


def check(walker, client):
    """Answers may still be on their way, so the screen gets some time to agree."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return check_once(walker, client)
        except (AssertionError, LookupError, TypeError, AttributeError, ValueError) as error:
            if time.monotonic() > deadline:
                error.add_note("\n".join([*walker.log[-30:], walker.page.url]))
                raise
        walker.page.wait_for_timeout(100)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_screen_is_what_ran(open_page, client, seed):
    walker = Walker(open_page(link("valley", VALLEY, step=None, pins=[])), Random(seed))
    walker.page.click(f"[data-tab={['valley', 'mydata', 'formula', 'cars', 'rent'][seed % 5]}]")
    for _ in range(MOVES):
        walker.move()
        check(walker, client)
