"""Which of the names in a formula is the first coordinate, and which the second."""

from collections.abc import Sequence

from descent_explorer.engine.objectives.formula.tokens import Token

# The first naming that covers every name in the formula is taken.
_NAMINGS = (
    *((letter, "y") for letter in "xθtw"),
    ("w", "b"),
    *((letter + first, letter + second) for letter in "xθw" for first, second in ("₁₂", "₀₁")),
)


def name_variables(tokens: Sequence[Token]) -> tuple[str, ...]:
    """The display names of the coordinates; the first alone if the second never appears."""
    used = [token for token in tokens if token.kind == "variable"]
    names = {token.name for token in used}
    for token in used:
        # Beside x1, x2 is a coordinate. Otherwise it may well be x² with the exponent lost in pasting.
        if token.typed[-1] in "23456789" and "_" not in token.typed and f"{token.name[0]}₁" not in names:
            digits = "".join(filter(str.isdecimal, token.typed))
            raise token.refusal("ambiguous_index", letter=token.name[0], digits=digits)
    namings = _NAMINGS
    for token in used:
        namings = tuple(naming for naming in namings if token.name in naming)
        if not namings:
            raise token.refusal("variables")
    return namings[0] if namings[0][1] in names else namings[0][:1]
