"""A problem's table as NumPy source: read, split and scaled as the run has it."""

from collections import Counter

from descent_explorer.engine.objectives.scaling import ScalingName
from descent_explorer.problems.data import Data
from descent_explorer.problems.source import Remark, Source, lines, listing, literal

REQUEST_FILE = "request.json"


def data_source(data: Data, remark: Remark, with_ones: bool = True) -> Source:
    """Defines the design matrix `X`, the targets `y` and `n`; with held-out rows, `X_val` and `y_val` too."""
    spec, rows, validation, is_large = data.spec, data.rows, data.validation, data.table.is_large
    training = "[training]" if validation else ""
    setup = [
        _request_table(remark) if is_large else _written_table(data),
        *(_coded(name, codes, remark) for name, codes in rows.categories.items()),
        f"X = np.array([table[name] for name in {list(rows.features)!r}], dtype=float).T",
        f"y = np.array(table[{rows.target!r}], dtype=float)",
    ]
    if rows.missing:
        setup += [f"complete = ~np.isnan(X).any(axis=1) & ~np.isnan(y)  {remark('complete')}"]
        setup += ["X, y = X[complete], y[complete]"]
    if rows.classes is not None and len(rows.classes) == 2:
        setup += [f"y = (y == y.max()).astype(float)  {remark('classes')}"]
    elif rows.classes is not None:
        setup += ["y = np.unique(y, return_inverse=True)[1]"]
    setup += [_terms(data)]
    if validation:
        setup += [
            f"\n{remark('split')}",
            f"shuffled = np.random.default_rng({validation.seed}).permutation(len(y))",
            f"held_out, training = shuffled[:{rows.held_out.sum()}], np.sort(shuffled[{rows.held_out.sum()}:])",
        ]
    statistics = rows.training.columns, rows.training.target_column
    for name, scaling, columns in zip("Xy", (spec.scaling, spec.target_scaling), statistics, strict=True):
        has_constant = bool((columns.low == columns.high).any())
        setup.append(_scaled(name, name + training, scaling, data, has_constant))
    setup += [
        f"X = np.column_stack([np.ones(len(y)), X])  {remark('intercept')}" if data.intercept and with_ones else "",
        "X_val, y_val = X[held_out], y[held_out]\nX, y = X[training], y[training]" if validation else "",
        "n = len(y)",
    ]
    return Source(lines(*setup), [], REQUEST_FILE if is_large else None)


def _request_table(remark: Remark) -> str:
    return lines(
        remark("large_table", file=REQUEST_FILE),
        f'with open("{REQUEST_FILE}", encoding="utf-8") as file:',
        '    table = json.load(file)["problem"]["table"]',
    )


def _written_table(data: Data) -> str:
    entries = []
    for name in (*data.rows.features, data.rows.target):
        is_text = name in data.table.categories
        cells = map(repr, data.table.cells_of(name)) if is_text else map(literal, data.table.columns[name].tolist())
        entries.append(f"    {name!r}: {listing(list(cells), '    ')},")
    return lines("table = {", *entries, "}")


def _coded(name: str, codes: dict[str, int], remark: Remark) -> str:
    return lines(
        f"codes = {codes!r}  {remark('codes')}", f"table[{name!r}] = [codes.get(cell) for cell in table[{name!r}]]"
    )


def _terms(data: Data) -> str:
    terms = data.rows.training.terms
    if not terms.has_categories and len(terms) == len(terms.factors) * data.degree:
        powers = f"X = np.column_stack([x**power for x in X.T for power in range(1, {data.degree + 1})])"
        return powers if data.degree > 1 else ""
    factors = [f"X[:, {place}]" if code is None else f"(X[:, {place}] == {code})" for place, code in terms.factors]
    columns = [
        " * ".join(factors[i] + (f" ** {power}" if power > 1 else "") for i, power in Counter(product).items())
        for product in terms.products
    ]
    listed = (f"    {column},  # {name!r}" for column, name in zip(columns, data.terms, strict=True))
    return lines("X = np.column_stack([", *listed, "]).astype(float)")


def _scaled(name: str, sample: str, scaling: ScalingName, data: Data, has_constant: bool) -> str:
    """Scales the array `name` by the statistics of `sample`."""
    axis = "axis=0" if name == "X" else ""
    mean, spread = f"{sample}.mean({axis})", f"np.ptp({sample}{axis and ', '}{axis})"
    shift, scale = {
        "none": ("", ""),
        "center": (mean, ""),
        "standard": (mean, f"{sample}.std({axis})"),
        "standard_sample": (mean, f"{sample}.std({axis}{axis and ', '}ddof=1)"),
        "minmax": (f"{sample}.min({axis})", spread),
        "mean_range": (mean, spread),
        "max": ("", f"np.abs({sample}).max({axis})"),
        "divide": ("", repr(data.spec.divisor)),
    }[scaling]
    if has_constant and scale and scaling != "divide":
        scale = f"np.where({spread if shift else scale} > 0, {scale}, 1)"
    value = f"{name} - {shift}" if shift and data.intercept else name
    if scale:
        value = f"{_grouped(value)} / {scale}"
    return "" if value == name else f"{name} = {value}"


def _grouped(terms: str) -> str:
    return f"({terms})" if " + " in terms or " - " in terms else terms
