import json
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def run_script(harness):
    """Runs a script as the sandbox does, in this Python, with the cars as data.csv. Gives the report and `output`."""

    def run(source, table=None, **calls):
        lines, files = [], {"data.csv": table or (CHECKOUT / "data/datasets/cars.csv").read_bytes()}
        report = json.loads(harness.run(json.dumps({"source": source, **calls}), files, lines.append))
        return report | {"output": "".join(lines)}

    return run
