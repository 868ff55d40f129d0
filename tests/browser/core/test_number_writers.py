"""A figure reads the same in a message from Python as in the page beside it."""

import random

from descent_explorer.text.messages import number

from ..explorer import run_script, settle


def test_python_and_the_page_write_the_same_figures(open_page):
    rng = random.Random(0)
    values = [1234.5, 0.5, -2.5, 999.6, 999.96, 1.0625, 0.0]
    values += [round(rng.uniform(-10, 10), rng.randint(0, 5)) * 10.0 ** rng.randint(-9, 9) for _ in range(500)]
    cases = [(value, digits) for value in values for digits in (2, 3, 4)]
    script = (
        "const { number } = await load('core/i18n.js'); return argument.map(([x, digits]) => number(x, { digits }));"
    )
    assert run_script(settle(open_page()), script, cases) == [number(value, "en", digits) for value, digits in cases]
