"""How typed text is read, and how it is refused."""

import math
from itertools import product
from math import cos, e, exp, log, pi, sin, sqrt

import numpy as np
import pytest

from descent_explorer.engine.objectives.formula import Formula
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS
from descent_explorer.text.messages import LANGUAGES, say

X, Y = 0.7, 1.9

READINGS = [
    (["4x^2", "4*x**2", "4x²", "4 X ^ 2", "4×x·x", "4x^{2}", "4𝑥²", "４x\u200b^2", "4\u00a0x^2"], 4 * X**2),
    (["4θ²", "4theta^2", r"4\theta^2", "4t^2", "4w^2", "4x1^2"], 4 * X**2),
    (["f(x) = x^2", "J(θ)=θ²", "y = x^2", "cost := x^2"], X**2),
    (["x + 2y", "x1 + 2x2", "θ₁ + 2θ₂", "2theta_1 + theta_0", "x[0] + 2x[1]", "w + 2b", "f(x, y) = 2y + x"], X + 2 * Y),
    (["x⁻¹", "x^-1", "1/x", "1÷x"], 1 / X),
    (["2(x − 1)", "2[x – 1]", "2{x-1}"], 2 * (X - 1)),
    (["(x+1)(x-1)"], X**2 - 1),
    (["xy", "x y", "x(y)"], X * Y),
    (["2pi x", "2πx", "2*np.pi*x", "2PIx"], 2 * pi * X),
    (["sin(x)cos(y)", "sin x cos y", "sinxcosy", "np.sin(x)*math.cos(y)", "SIN(X)COS(Y)"], sin(X) * cos(Y)),
    (["sin^2(x)", "sin²x", "sin(x)^2", "sin^2 x"], sin(X) ** 2),
    (["sin x^2", "sin(x²)"], sin(X**2)),
    (["sin 2πx", "sin2pix", "sin 2(πx)"], sin(2 * pi * X)),
    (["sin x e^y", "sin x (e^y)"], sin(X) * exp(Y)),
    (["e^-x", "e^(-x)", "exp(-x)", "exp -x", "1/e^x"], exp(-X)),
    (["e^-x^2"], exp(-(X**2))),
    (["e^2 x"], e**2 * X),
    (["1e-3x", "1E-3 x", ".001x", "0,001x", "10⁻³x"], X / 1000),
    (["2e-x"], 2 * e - X),
    (["0,5x", "1/2x", "½x", "x/2"], X / 2),
    (["|x - y|", "abs(x-y)", "||x| - |y||"], Y - X),
    (["2|x||-y|"], 2 * X * Y),
    (["√x", "sqrt x", "√(x)", "x^0.5", "x^(1/2)"], sqrt(X)),
    (["√2x"], sqrt(2) * X),
    (["ln x", "log(x)", "ln|-x|"], log(X)),
    (["log10(x)", "log10 x", "log₁₀x", "log_10(x)"], math.log10(X)),
    (["log2(x)", "log2 x", "log_{2}(x)"], math.log2(X)),
    (["tan x + 2tanh x + 3sinh x + 4cosh x"], math.tan(X) + 2 * math.tanh(X) + 3 * math.sinh(X) + 4 * math.cosh(X)),
    (["atan x + 2asin x + 3acos x", "arctan x + 2arcsin x + 3arccos x"], math.atan(X) + pi + math.acos(X)),
    (["sigmoid(x)", "1/(1+e^-x)", "e^x/(e^x+1)", "(1+exp(-x))^-1"], 1 / (1 + exp(-X))),
    (["softplus(x)", "ln(1+e^x)", "-ln(1/(1+e^x))"], log(1 + exp(X))),
    (["y/(1+e^x)"], Y / (1 + exp(X))),
    (["-x^2", "-x²", "+-x^2"], -(X**2)),
    (["x^y^2", "x^y²"], X ** (Y**2)),
    (["x - y - 1", "x + -y - 1"], X - Y - 1),
    (["x/y/2", "x/(2y)"], X / Y / 2),
    (["x^2y"], X**2 * Y),
    (
        ["u + 2v", "2q + p", "a + 2b", "alpha + 2β", "R + 2r", "a1 + 2a2", "beta_0 + 2beta_1", "x(1) + 2*x(2)"],
        X + 2 * Y,
    ),
    (["uv", "ab", "u(v)", "a*(b)"], X * Y),
    (["uv(u + v)"], X * Y * (X + Y)),
    (["ze^-z", "z exp(-z)"], X * exp(-X)),
    (["sinu cosv"], sin(X) * cos(Y)),
    (["x(2)", "2x;"], 2 * X),
    (["pow(x-3,2)", "Math.pow(x - 3, 2)", "np.power(x-3,2.0)", "np.square(x - 3)", "pow((x-3,0); 2)"], (X - 3) ** 2),
    (["x.^2.*y./2", r"\frac{x^2}{2} \cdot \left(y\right)", "1/2*x.^2*y"], X**2 * Y / 2),
    (["f = @(x) x.^2;", "f = lambda x: x**2", "def f(x): return x**2", "(x) => x*x", "x => x*x"], X**2),
    (["max(0,x)", "np.maximum(x,0)", "relu(x)", "min(x, 1, 2)", "max(0,5; x)", "max((0,5), x)", "-min(-x,0)"], X),
    (["max(0,5x)"], 5 * X),
    (["1,234.5x"], 1234.5 * X),
]


@pytest.mark.parametrize(("text", "value"), [(text, value) for texts, value in READINGS for text in texts])
def test_reads_what_people_write(text, value):
    formula = Formula(text)
    assert formula.cost(np.array([X, Y][: formula.dimension])) == pytest.approx(value, rel=1e-14)


@pytest.mark.parametrize(
    ("text", "variables"),
    [("x", ("x",)), ("y^2", ("x", "y")), ("theta", ("θ",)), ("x2 + x1", ("x₁", "x₂")), ("θ₂", ("θ₁", "θ₂"))],
)
def test_variables(text, variables):
    formula = Formula(text)
    assert (formula.variables, formula.dimension) == (variables, len(variables))


@pytest.mark.parametrize(
    ("text", "cause", "position"),
    [
        ("", "empty", 0),
        ("f(x) = ", "empty", 7),
        ("x + frob(x)", "unknown_name", 4),
        ("2age", "unknown_name", 1),
        ("sinc(x)", "unknown_name", 0),
        ("1 + f(x)", "unknown_name", 4),
        ("2 lg x", "unknown_name", 2),
        ("x + x1", "variables", 4),
        ("a*x + b", "variables", 6),
        ("max(x)", "arguments", 0),
        ("pow(x, 2, 3)", "arguments", 0),
        ("max(0,5, x)", "ambiguous_arguments", 5),
        ("log(x, 2)", "separator", 5),
        ("x, y", "separator", 1),
        ("__import__('os').getcwd()", "unknown_name", 0),
        ("log3(x)", "unknown_name", 0),
        ("log2.5x", "unknown_name", 0),
        ("atan2(y)", "unknown_name", 0),
        ("θ² + $", "character", 5),
        ("eˣ", "character", 1),
        ("x\ud800", "character", 1),
        ("x^2 = 4", "equation", 4),
        ("y = x + y", "equation", 2),
        ("x +", "unfinished", 3),
        ("x + * 2", "unexpected", 4),
        ("sin()", "unexpected", 4),
        ("2(x + 1", "unclosed", 1),
        ("[x + 1)", "unclosed", 0),
        ("1 + |x", "unclosed", 4),
        ("x + 1)", "unopened", 5),
        ("x 2", "missing_operator", 2),
        ("1 000x", "missing_operator", 2),
        ("1,000x", "ambiguous_comma", 0),
        ("3x2 + 1", "ambiguous_index", 1),
        ("x/2y", "ambiguous_division", 3),
        ("1/x(x+1)", "ambiguous_division", 3),
        ("e^-2x", "ambiguous_exponent", 4),
        ("sin^-1(x)", "function_power", 4),
        ("sin⁻¹x", "function_power", 3),
        ("x + y + t", "variables", 8),
        ("x1 + x2 + x3", "variables", 10),
        ("2 + pi", "no_variable", 0),
        ("x + 9^9^9^9", "not_finite", 7),
        ("x/(1e-300)²", "not_finite", 10),
        ("x + ln(0)", "not_finite", 4),
        ("x(-8)^(1/3)", "not_finite", 5),
        ("x + 1/0", "division_by_zero", 5),
        ("x/(0.1 + 0.2 - 0.3)", "division_by_zero", 1),
        ("1e999999999x", "number_range", 0),
        ("1e-400x", "number_range", 0),
        ("x" + " " * LIMITS.formula_length, "too_long", LIMITS.formula_length),
        ("(" * 200 + "x" + ")" * 200, "too_deep", LIMITS.formula_depth + 1),
        ("-" * 400 + "x", "too_deep", LIMITS.formula_depth + 1),
        ("x" * 400, "too_deep", LIMITS.formula_depth + 1),
    ],
)
def test_a_refusal_points_at_the_character(text, cause, position):
    with pytest.raises(InputError) as caught:
        Formula(text)
    error = caught.value
    assert (error.key, error.loc) == (f"formula.{cause}", ())
    assert (error.values["position"], error.values["column"]) == (position, position + 1)
    messages = {say(error.key, lang, **error.values).encode() for lang in LANGUAGES}
    assert len(messages) == len(LANGUAGES)


@pytest.mark.parametrize(
    ("text", "slopes"),
    [("max(x, 2x)", [1, 1.5, 2]), ("min(x, 2x)", [2, 1.5, 1]), ("max(x, -x)", [-1, 0, 1]), ("relu(3x)", [0, 0, 3])],
)
def test_slopes_before_at_and_after_a_kink(text, slopes):
    assert Formula(text).gradient(np.array([[-1.0], [0.0], [1.0]])).ravel().tolist() == slopes


def test_an_unknown_name_is_quoted_beside_the_known_ones():
    with pytest.raises(InputError, match=r"“Frob”.*sqrt.*tanh"):
        Formula("Frob(x)")


def test_the_limits_themselves_are_allowed():
    nested = "(" * LIMITS.formula_depth + "x" + ")" * LIMITS.formula_depth
    terms = LIMITS.formula_length // 2
    assert Formula(nested).gradient(np.ones(1)) == 1
    assert Formula("+x" * terms).gradient(np.ones(1)) == terms


@pytest.mark.parametrize(
    ("text", "latex", "gradient"),
    [
        ("x^4 - 4x^2 + x", "x^{4} - 4 x^{2} + x", ["4 x^{3} - 8 x + 1"]),
        ("5(θ − 2)²", r"5 \left(\theta - 2\right)^{2}", [r"10 \left(\theta - 2\right)"]),
        ("1/2x1^2 - -x2", r"\frac{1}{2} x_{1}^{2} - \left(-x_{2}\right)", ["x_{1}", "1"]),
        ("sqrt(x)", r"\sqrt{x}", [r"\frac{1}{2 \sqrt{x}}"]),
        (
            "max(1, 2beta_0)",
            r"\max\left(1, 2 \beta_{0}\right)",
            [r"2 \operatorname{step}\left(-\left(1 - 2 \beta_{0}\right)\right)"],
        ),
        ("log x", r"\ln\left(x\right)", [r"\frac{1}{x}"]),
        ("0.1*3x", r"0.1 \cdot 3 x", ["0.3"]),
        ("cos(2pi x)", r"\cos\left(2 \pi x\right)", [r"-2 \pi \sin\left(2 \pi x\right)"]),
    ],
)
def test_typesetting(text, latex, gradient):
    formula = Formula(text)
    assert (formula.latex, formula.gradient_latex) == (latex, gradient)


@pytest.mark.parametrize(
    ("text", "a", "b", "c"),
    [
        ("5(x − 2)²", [[10]], [20], 20),
        ("x^2 + 3xy - y^2/4 + 2x - y + 7", [[2, 3], [3, -0.5]], [-2, 1], 7),
        ("(0.1x + 0.3y)^2", [[0.02, 0.06], [0.06, 0.18]], [0, 0], 0),
        ("0.1x^2 + 0.2x^2 - 0.3x^2 + x", [[0]], [-1], 0),
        ("pi x^2 - sqrt(4)x^1 + x^0", [[2 * pi]], [2], 1),
    ],
)
def test_quadratic_forms_are_exact(text, a, b, c):
    found = Formula(text).polynomial
    assert (found[0].tolist(), found[1].tolist(), found[2]) == (a, b, c)


@pytest.mark.parametrize("text", ["x^3", "x^2y", "|x|", "sqrt(x)^2", "x^2/x", "2^x", "x^2.5", "(1e200x)^2", "1e308x^2"])
def test_other_formulas_have_no_quadratic_form(text):
    assert Formula(text).polynomial is None


@pytest.mark.parametrize(
    "text",
    [
        *("x^4/4 - abs(y)", "sin(x*y) + exp(-x^2)/ln(2)", "1/(1 + exp(-x))", "max(x, y)^3"),
        *("1/x", "x^-2", "x^0.5", "x^y", "ln(x^2)", "asin(x)", "x^2 + sqrt(y)"),
    ],
)
def test_a_formula_knows_whether_it_has_a_value_everywhere(text):
    formula = Formula(text)
    points = np.array(list(product((-2.5, -1, 0, 0.5, 3), repeat=formula.dimension)))
    with np.errstate(all="ignore"):
        assert formula.is_defined_everywhere == np.isfinite(formula.cost(points)).all()
