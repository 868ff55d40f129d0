"""Reading a number as a person types it or a program prints it. `messages.number` writes one."""

import math
import re
import unicodedata
from typing import Literal, NamedTuple

DecimalMark = Literal["point", "comma"]

_WHOLE = r"[0-9]*|[1-9][0-9]{0,2}(?P<group>[%s' ])(?:[0-9]{3}(?P=group))*[0-9]{3}"
_LAKHS = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # 12,34,567 in India
_DIGITS: dict[DecimalMark, re.Pattern[str]] = {
    "point": re.compile(rf"(?P<whole>{_WHOLE % ','}|{_LAKHS})(?:\.(?P<decimals>[0-9]*))?"),
    "comma": re.compile(rf"(?P<whole>{_WHOLE % '.'})(?:,(?P<decimals>[0-9]*))?"),
}
_PARTS = re.compile(r"(?P<sign>[-+]?) ?(?P<digits>[.,]?[0-9][0-9.,' ]*?) ?(?:e ?(?P<power>[-+]?[0-9]{1,4}))?")
_RAISED_POWER = re.compile(r"(?<=10)(?=[⁻⁰¹²³⁴-⁹])")
_TIMES_TEN = re.compile(r"[×x*·] ?10\^")
_TEN_ALONE = re.compile(r"^([-+]?)10\^")
_NO_GROUPS = str.maketrans("", "", ",.' ")
_TO_ASCII = str.maketrans("−–’E", "--'e")


class Meaning(NamedTuple):
    value: float
    last_digit: float  # what one unit of the last digit is worth: 0.01 for 1.25, 1e-7 for 1.2e-6, 0 for 1/3
    mark: DecimalMark | None  # the decimal mark that this reading assumes; None if either gives it


def readings(text: str, *, point_may_group: bool = False) -> list[Meaning]:
    """Every finite number that the text can mean: none for a word, and for "1,500" first 1.5, then 1500.

    "1.500" is only 1.5, unless `point_may_group`, as it does in a German spreadsheet.
    """
    text = unicodedata.normalize("NFKC", _RAISED_POWER.sub("^", text)).translate(_TO_ASCII)
    top, slash, bottom = text.partition("/")
    found = _decimal_readings(top, point_may_group)
    if slash:
        divisors = _decimal_readings(bottom, point_may_group)
        found = [Meaning(a.value / b.value, 0, a.mark or b.mark) for a in found for b in divisors if b.value]
    return [reading for reading in found if math.isfinite(reading.value)]


def _decimal_readings(text: str, point_may_group: bool) -> list[Meaning]:
    if "^" in text:
        text = _TEN_ALONE.sub(r"\g<1>1e", _TIMES_TEN.sub("e", text.strip()))
    if not (parts := _PARTS.fullmatch(text.strip())):
        return []
    found = []
    for mark, pattern in _DIGITS.items():
        if digits := pattern.fullmatch(parts["digits"]):
            whole, decimals = digits["whole"].translate(_NO_GROUPS), digits["decimals"] or ""
            power = int(parts["power"] or 0) - len(decimals)
            found.append(Meaning(float(f"{parts['sign']}{whole}{decimals}e{power}"), float(f"1e{power}"), mark))
    if len(found) == 2 and found[0].value == found[1].value:
        return [found[0]._replace(mark=None)]
    return sorted(found, key=lambda reading: reading.last_digit) if point_may_group or "." not in text else found[:1]
