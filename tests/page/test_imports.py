"""The page's modules import only downward, and never in a circle. A lazy `import()` counts too."""

import re
from graphlib import TopologicalSorter

from descent_explorer._root import ROOT
from descent_explorer.engine.optimizers import METHODS

SCRIPTS = (ROOT / "static" / "js").resolve()
LAYERS = ["core", "api", "site", "chart", "ui", "features"]
COMMENT = re.compile(r"/\*.*?\*/|^\s*//[^\n]*", re.DOTALL | re.MULTILINE)
IMPORT = re.compile(r'(?:\bfrom |\bimport ?\(?\s*)"(\.[^"]+)"')
REGISTERED = re.compile(r'\blazy\("([^"]+)"\)')


def imports_of(file):
    code = COMMENT.sub("", file.read_text(encoding="utf-8"))
    paths = IMPORT.findall(code) + [f"features/{path}.js" for path in REGISTERED.findall(code)]
    targets = [(file.parent / path).resolve() for path in paths]
    return [target.relative_to(SCRIPTS).as_posix() for target in targets if target.is_relative_to(SCRIPTS)]


GRAPH = {file.relative_to(SCRIPTS).as_posix(): imports_of(file) for file in SCRIPTS.rglob("*.js")}


def may_import(module, target):
    """The files beside the layers, such as main.js and registry.js, are above them all."""
    ours, theirs = module.split("/"), target.split("/")
    if len(ours) == 1 or len(theirs) == 1:
        return len(ours) == 1
    if ours[0] == theirs[0] == "features":
        return ours[1] == theirs[1]
    return LAYERS.index(theirs[0]) <= LAYERS.index(ours[0])


def test_the_rule_refuses_what_it_should():
    assert may_import("features/check/a.js", "ui/field.js")
    assert not may_import("features/check/a.js", "features/explore/views/b.js")
    assert not may_import("core/store.js", "features/check/a.js")
    assert not may_import("ui/shell/a.js", "registry.js")
    assert {"features/mydata/tab.js", "core/plugins.js"} <= set(GRAPH["registry.js"])


def test_no_module_imports_upward_or_from_another_feature():
    assert not [(module, target) for module in GRAPH for target in GRAPH[module] if not may_import(module, target)]


def test_there_is_no_cycle():
    assert set(TopologicalSorter(GRAPH).static_order()) == set(GRAPH)  # a missing module would be one more


def modules_with(pattern):
    return {name for name in GRAPH if re.search(pattern, COMMENT.sub("", (SCRIPTS / name).read_text(encoding="utf-8")))}


def test_lazy_imports_and_history_writes_go_through_what_safari_needs():
    # Nothing else loads while site.js starts the page, and the GIF encoder has no top-level await.
    assert modules_with(r'(?<!inTurn\(\(\) => )\bimport\(["`]\.(?!.*gifenc)') == {"site.js"}
    assert modules_with(r"history\.(push|replace)State") == {"core/address.js", "core/query.js"}


def test_one_module_tests_the_kinds_of_problem_and_one_the_names_of_methods():
    assert modules_with(r"problem\??\.kind [!=]==") == {"core/problems.js"}
    assert modules_with(rf'[!=]== "({"|".join(METHODS)})"') == {"api/optimizers.js"}
