"""Text to tokens. Each token remembers where it stood in the text as typed."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from descent_explorer.engine.objectives.formula.operations import CONSTANTS, GREEK, SEVERAL_ARGUMENTS, TYPED_FUNCTIONS
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS
from descent_explorer.text.numbers import readings

USUAL_LETTERS = ("x", "y", "θ", "t", "w", "b")  # the same in either case, whereas R and r are two variables
_FUNCTIONS = (*TYPED_FUNCTIONS, "pow", "square")
_SYNONYMS = {"log": "ln", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "π": "pi", "fabs": "abs"}
_SYNONYMS |= {"absolute": "abs", "power": "pow", "maximum": "max", "minimum": "min", **GREEK}
_OPERATORS = {"**": "^", ".^": "^", ".*": "*", "./": "/", r"\cdot": "*", r"\times": "*", ";": ","}
_KINDS = dict.fromkeys(CONSTANTS, "constant") | dict.fromkeys((*_FUNCTIONS, "frac"), "function")
_SPELLINGS = sorted([*_KINDS, *_SYNONYMS, *GREEK.values()], key=len, reverse=True)
_FRACTIONS = {"½": Fraction(1, 2), "⅓": Fraction(1, 3), "⅔": Fraction(2, 3), "¼": Fraction(1, 4), "¾": Fraction(3, 4)}
_LOOKALIKES = dict.fromkeys("−–—‐‑", "-") | dict.fromkeys("×·⋅∙•∗", "*") | dict.fromkeys("÷⁄∕", "/")
_LOOKALIKES |= {"ˆ": "^", "∣": "|", "ϑ": "θ", "ϕ": "φ", "µ": "μ"}
_TO_DIGITS = str.maketrans("⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "+-01234567890123456789", "_{}[]()")
_TO_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LONGEST_QUOTE = 30

# What comes before the formula in a textbook, or in a line of Python, Octave or JavaScript.
_HEADING = re.compile(
    r"\s*(?:def )?(?:(?P<name>[a-z]|cost|loss)\s*(?:\([\w\s,;]*\)\s*)?(?::?=(?!>)|:))?\s*"
    r"(?:lambda [\w\s,]+:|@\([\w\s,]*\)|(?:\([\w\s,]*\)|\w+)\s*=>|return\b)?"
)
_WORD = re.compile(r"[a-zα-ωà-öø-ÿ_][a-zα-ωà-öø-ÿ_0-9₀-₉]*")
_TOKEN = re.compile(
    r"(?P<space>\s+|\\left|\\right|;\s*$)"
    r"|(?P<number>(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+\.[0-9]+|[0-9]+(?:,[0-9]+|\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?)"
    rf"|(?P<fraction>[{''.join(_FRACTIONS)}])"
    r"|(?P<superscript>[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    rf"|(?P<symbol>{'|'.join(map(re.escape, _OPERATORS))}|[-+*/^|√()\[\]{{}},])"
    r"|(?:(?:np|numpy|jnp|math|torch|tf|sp|sympy)\.|std::|\\)?"
    rf"(?P<name>{'|'.join(filter(str.isalpha, _SPELLINGS))}|[a-z])"
)
_INDEX = re.compile(r"[0-9]+|[₀-₉]+|_[0-9]+|_\{[0-9]+\}|\[[0-9]\]|\([012]\)")
# Digits that belong to a function's name, as in log10 or atan2(…), and not to its argument, as in sin2x.
_FUNCTION_SUFFIX = re.compile(r"[₀-₉]+|_[0-9]+|_\{[0-9]+\}|(?<=log)[0-9][0-9.,]*|[0-9]+(?=\s*[(\[{|])")


class Token(NamedTuple):
    kind: str  # number, superscript, variable, constant, function, end, or the symbol itself
    typed: str
    position: int
    name: str = ""  # the one spelling of a variable, constant or function
    value: Fraction = Fraction(0)

    @property
    def end(self) -> int:
        return self.position + len(self.typed)

    def refusal(self, cause: str, **values: object) -> InputError:
        """The error to raise about this token."""
        text = self.typed if len(self.typed) <= _LONGEST_QUOTE else self.typed[:_LONGEST_QUOTE] + "…"
        return InputError(f"formula.{cause}", position=self.position, column=self.position + 1, text=text, **values)


def tokenize(text: str) -> list[Token]:
    """The tokens after any heading such as "f(x) =", closed by an "end" token."""
    if len(text) > LIMITS.formula_length:
        raise Token("end", "", LIMITS.formula_length).refusal("too_long", length=len(text), limit=LIMITS.formula_length)
    plain = "".join(map(_plain, text))
    heading = _HEADING.match(plain)
    position = heading.end() if heading else 0
    tokens: list[Token] = []
    has_semicolons = ";" in plain[position:].rstrip("; ")  # as in max(0,5; x), where the comma is a decimal mark
    in_arguments = [False]  # for each open bracket, whether a comma in it separates arguments
    while position < len(text):
        match = _TOKEN.match(plain, position)
        if match and match.lastgroup == "number" and "," in match[0] and in_arguments[-1]:
            match = _TOKEN.match(plain, position, plain.index(",", position))
        if not match:
            raise _unreadable(text, plain, position, tokens)
        if match.lastgroup == "space":
            position = match.end()
            continue
        token = _name(text, match) if match.lastgroup == "name" else _literal(text, match)
        if token.kind in "([{":
            in_arguments.append(bool(tokens) and tokens[-1].name in SEVERAL_ARGUMENTS and not has_semicolons)
        elif token.kind in ")]}" and len(in_arguments) > 1:
            in_arguments.pop()
        tokens.append(token)
        position = token.end
    if heading and any(token.kind == "variable" and token.name == heading["name"] for token in tokens):
        raise Token("=", "=", max(plain.find("="), 0)).refusal("equation")
    return [*tokens, Token("end", "", len(text))]


def _plain(character: str) -> str:
    """One character for one, so that positions hold: lower case, with no typographic variants."""
    if not character.isascii():
        if unicodedata.category(character) == "Cf":  # invisible marks that come with pasted text
            return " "
        if unicodedata.decomposition(character).startswith(("<font>", "<wide>")):
            character = unicodedata.normalize("NFKC", character)[0]
    lower = character.lower()
    return _LOOKALIKES.get(lower, lower) if len(lower) == 1 else character


def _literal(text: str, match: re.Match[str]) -> Token:
    spelling = match[0]
    token = Token("number", text[match.start() : match.end()], match.start())
    if match.lastgroup == "symbol":
        return token._replace(kind=_OPERATORS.get(spelling, spelling))
    if match.lastgroup == "fraction":
        return token._replace(value=_FRACTIONS[spelling])
    digits = spelling.translate(_TO_DIGITS)
    found = readings(digits)
    if len(found) > 1:
        raise token.refusal("ambiguous_comma", whole=spelling.replace(",", ""), decimal=spelling.replace(",", "."))
    if not found or (found[0].value == 0 and digits.partition("e")[0].strip("+-0.,")):
        raise token.refusal("number_range")
    # Going through the float's shortest digits keeps 0.1 a tenth, and the fraction short whatever was typed.
    return token._replace(kind=match.lastgroup or "", value=Fraction(repr(found[0].value)))


def _name(text: str, match: re.Match[str]) -> Token:
    spelling = match["name"]
    name = _SYNONYMS.get(spelling, spelling)
    kind = _KINDS.get(name, "variable")
    if (
        kind == "variable"
        and name not in USUAL_LETTERS
        and (typed := text[match.start("name") : match.end()]).isascii()
    ):
        name = typed if len(typed) == 1 else name
    suffix = (_FUNCTION_SUFFIX if kind == "function" else _INDEX).match(match.string, match.end())
    is_factor = suffix and suffix[0] == "(2)" and f"{spelling}(1)" not in match.string  # or else Octave's index
    if not suffix or is_factor or kind == "constant":
        return Token(kind, text[match.start() : match.end()], match.start(), name)
    digits = suffix[0].translate(_TO_DIGITS)
    name = name + digits.translate(_TO_SUBSCRIPTS) if kind == "variable" else spelling + digits
    token = Token(kind, text[match.start() : suffix.end()], match.start(), name)
    if kind == "function" and name not in TYPED_FUNCTIONS:
        raise unknown_name(token)
    return token


def _unreadable(text: str, plain: str, position: int, tokens: list[Token]) -> InputError:
    if not _WORD.match(plain, position):
        character = text[position] if text[position].isprintable() else f"U+{ord(text[position]):04X}"
        return Token("", character, position).refusal("equation" if plain[position] == "=" else "character")
    for token in reversed(tokens):  # "coût" begins with known letters: quote the whole word
        if token.end != position or not token.typed.isalpha():
            break
        position = token.position
    word = _WORD.match(plain, position)
    return unknown_name(Token("", text[position : word.end() if word else None], position))


def unknown_name(token: Token) -> InputError:
    return token.refusal("unknown_name", known=[*CONSTANTS, *_FUNCTIONS, "log"])
