import json
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def run_script(harness, monkeypatch):
    """Runs a script as the sandbox does, in this Python, with the cars as data.csv. Gives the report and `output`."""

    def run(source, table=None, **calls):
        lines, files = [], {"data.csv": table or (CHECKOUT / "data/datasets/cars.csv").read_bytes()}
        report = json.loads(harness.run(json.dumps({"source": source, **calls}), files, lines.append))
        return report | {"output": "".join(lines)}

    # Other tests import the real libraries, which a browser does not have.
    for name in [name for name in sys.modules if name.startswith(("pandas", "plotly", "matplotlib", "IPython"))]:
        monkeypatch.delitem(sys.modules, name)
    return run
