"""A log without what looks like data and is not, and with its numbers written as Python writes them."""

import re
from collections import Counter
from collections.abc import Callable

_Edit = tuple[str, str | Callable[[re.Match[str]], str]]
"""A pattern and its replacement. It is first tried with every digit written as 1, so it must match that form too."""

_R_NUMBERS = r"[-+.\deNaInf ]+$"
_NOT_DATA: list[_Edit] = [
    (r"^ *\[,1\]", ":"),  # R announces a matrix
    # R prints a vector as lines that begin with [1], [8] and so on.
    (rf"^ *\[1\]{_R_NUMBERS}(?:\n *\[(?!1\])\d+\]{_R_NUMBERS})*", lambda r: "[" + re.sub(r"\[\d+\]", "", r[0]) + "]"),
    (r"^ *\[\d+,?\](?= +[-\d\"NI])(?![^\n]*\])|\[,\d+\]", ""),  # R's row and column marks
    (r"^[^\n]{0,200}[a-z](?:Warning|Error): [^\n]*", ""),
    (r"\x1b\[[\d;]*[A-Za-z]", ""),  # a terminal's colours
    (r"\d{1,3}%\|[^|\n]*\| *\d+/\d+ \[[^\]\n=]{0,99}\]", ""),  # a progress bar that reports no figure
    (r"\d{4}[-/]\d\d[-/]\d\d[T ]?|(?<![\d.])\d\d:\d\d:\d\d(?:[.,]\d+)?", ""),  # a logger's time stamps
    (r"\b(?:dtype|device|requires_grad|grad_fn)[=:] ?[^\s,)]+|np\.(?:float|int)\d+", ""),
    (r"\b(?:array|tensor|matrix)(?=\()", ""),
    (r"Parameter containing:\n", "\v"),  # the mark stands for the line break, and so keeps the count of lines
    (r"(?<=[^\W\d])[\[(](\d+)[\])](?= *[=:])", r"\1"),  # theta[0] =
    (r"(?<=\w)\([^\W\d]\w*(?:, ?[^\W\d]\w*)*\)(?= *[=:])", ""),  # f(x, y) =
]
_THOUSANDS: _Edit = (r"(?<=[ =:$])-?[1-9]\d{0,2}(?:,\d{3})+(?=\.\d+(?!\d|,\S)|[ :]|$)", lambda n: n[0].replace(",", ""))
_TOTAL = r"(?<=\d) ?(?:/|of|sur) {0,9}(\d{1,12})(?![\d.])"
_SIGNS: list[_Edit] = [
    (r"(?:(?<=[\d)]x)|(?<=\*x)|(?<=[* ] x)) - (?=\d)", " + -"),  # in "2.5x - 0.4" the sign belongs to the number
    (r"(?<=\d) - (?=[\d.]+(?:e[-+]\d+)? ?[*·×x])", " + -"),  # and in "0.4 - 2.5x"
]
_TO_ASCII = str.maketrans("−–\r\t\xa0", "--\n  ")
_AS_ONES = str.maketrans("0123456789", "1" * 10)
_NO_SIGNS = str.maketrans("", "", "-+ ")


def cleaned(text: str) -> tuple[str, int | None]:
    """Also gives the 100 of "5/100", if the text has one."""
    log = _LogText(text.replace("\r\n", "\n").translate(_TO_ASCII))
    log.edit(*_NOT_DATA)
    if log.search(r"\d,\d") and not log.search(r",\d+,\d"):
        commas, points = (len(re.findall(rf"\d[{mark}]\d", log.text)) for mark in ",.")
        if commas > 2 * points:  # decimal commas, with perhaps a setting or a version that has a point
            log.edit((r"(?<=\d),(?=\d)", "."))
    log.edit(_THOUSANDS)
    total = log.search(_TOTAL)
    log.edit((_TOTAL, ""), *_SIGNS)
    return log.without_cut_lines(), int(total[1]) if total else None


def _outline(form: str) -> str:
    """Without what changes from step to step: signs, padding, and the number of digits other than an exponent's."""
    return re.sub(r"(?<!e[-+])(?<!e[-+]1)1+", "1", form).translate(_NO_SIGNS)


class _LogText:
    """A long log has few lines that differ in more than their digits, so each pattern is tried on those first."""

    def __init__(self, text: str) -> None:
        self._hold(text)

    def _hold(self, text: str) -> None:
        self.text, self._counts = text, Counter(text.translate(_AS_ONES).split("\n"))
        self._forms = "\n".join(self._counts) + "\n"

    def without_cut_lines(self) -> str:
        """A first line that is the end of another kind of line, and a last one that is its beginning, were cut off."""
        outlines = Counter[str]()
        for form, count in self._counts.items():
            outlines[_outline(form)] += count
        lines = self.text.split("\n")
        for place, is_part in ((0, str.endswith), (-1, str.startswith)):
            own = _outline(lines[place].translate(_AS_ONES))
            # A form seen only once must be longer by more than one number can be, as 1.5e-3 is beside 120.
            longer = (other for other, count in outlines.items() if len(other) - len(own) > (count == 1) * len(".1e1"))
            if outlines[own] == 1 and any(is_part(other, own) for other in longer):
                lines[place] = ""
        return "\n".join(lines)

    def search(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self._forms, re.MULTILINE) and re.search(pattern, self.text, re.MULTILINE)

    def edit(self, *edits: _Edit) -> None:
        for pattern, replacement in edits:
            if self.search(pattern):
                self._hold(re.sub(pattern, replacement, self.text, flags=re.MULTILINE))
