"""Which letters of a formula are its variables, and which of them is the first coordinate."""

from collections.abc import Iterator, Sequence

from descent_explorer.engine.objectives.formula.tokens import USUAL_LETTERS, Token, unknown_name

_FUNCTION_LETTERS = ("f", "g")


def name_variables(tokens: Sequence[Token]) -> tuple[str, ...]:
    """The display names of the coordinates: those of a customary pair, or else the letters in alphabetical order."""
    used = [token for token in tokens if token.kind == "variable"]
    names = list(dict.fromkeys(token.name for token in used))
    _refuse_words(tokens, too_many_letters=len(names) > 2)
    for token in used:
        # Beside x1, x2 is a coordinate. Otherwise it may well be x² with the exponent lost in pasting.
        if token.typed[-1] in "23456789" and "_" not in token.typed and f"{token.name[0]}₁" not in names:
            digits = "".join(filter(str.isdecimal, token.typed))
            raise token.refusal("ambiguous_index", letter=token.name[0], digits=digits)
    for token in used:
        is_also_bare = len(token.name) > 1 and token.name[0] in names  # x beside x1 is a slip
        if token.name in names[2:] or is_also_bare:
            raise token.refusal("variables")
    for pair in _customary_pairs(names[0][0] if names else "x"):
        if set(names) <= set(pair):
            return pair if pair[1] in names else pair[:1]
    return tuple(sorted(names, key=lambda name: (name.lower(), name)))


def _customary_pairs(letter: str) -> list[tuple[str, str]]:
    """The second of a pair implies the first: y² is a function of x and y."""
    return [*((first, "y") for first in "xθtw"), ("w", "b"), (f"{letter}₁", f"{letter}₂")]


def _refuse_words(tokens: Sequence[Token], too_many_letters: bool) -> None:
    """Letters side by side are a product, as in uv. But sinc(x) and age are names that are not known."""
    words = list(_words(tokens))
    sure = {*USUAL_LETTERS, *(token.name for word, is_called in words if not is_called for token in word)}
    for word, is_called in words:
        letters = [token.name for token in word if token.kind == "variable" or token.name == "e"]
        unusual = {token.name for token in word if token.kind == "variable" and token.name[0] not in USUAL_LETTERS}
        is_function = is_called and unusual - sure and (len(word) > 1 or letters[0] in _FUNCTION_LETTERS)
        if is_function or (unusual and (len(letters) > 2 or (len(word) > 1 and too_many_letters))):
            raise unknown_name(word[0]._replace(typed="".join(token.typed for token in word)))


def _words(tokens: Sequence[Token]) -> Iterator[tuple[list[Token], bool]]:
    """Each run of names with nothing between them, and whether a bracket opens straight after it."""
    word: list[Token] = []
    for token in tokens:
        touches = bool(word) and token.position == word[-1].end
        if word and not (touches and token.name):
            yield word, touches and token.kind == "(" and word[-1].kind != "function"
            word = []
        if token.name:
            word.append(token)
