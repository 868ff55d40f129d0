"""Text files and pasted text: decoding, the delimiter, and the records."""

import csv
import io
import math
import re
from collections.abc import Iterator
from itertools import islice
from typing import get_args

from descent_explorer.errors import InputError, TooLargeError
from descent_explorer.limits import LIMITS
from descent_explorer.tables.cells import is_value, kind_of
from descent_explorer.tables.model import Delimiter, ReadOptions, ask
from descent_explorer.tables.text_rows import EDGE_ROWS, Record, shown
from descent_explorer.text.numbers import DecimalMark

# From the least to the most likely to turn up inside a cell.
_CHARACTERS: dict[Delimiter, str] = {"tab": "\t", "semicolon": ";", "comma": ",", "space": " "}
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\u200b\u200e\u200f\ufeff]")
_OTHER_FORMAT = re.compile(r'\s*(?:\[\s*[\[{]|\{\s*"|\{\\rtf|<\?xml|<!doctype|<html|<svg|<table)', re.IGNORECASE)
_EXCEL_HINT = re.compile(r'"?sep=([\t;, ])"?[\t;,]*$', re.IGNORECASE)
_FILLED = re.compile(r'[^\s,;"]')
_CLOSE_SCORES = 0.1
_SAMPLE_CHARACTERS = 100_000
_LINES_PER_ROW = 6  # leaves room for the million empty rows that a spreadsheet may export


def read_lines(content: bytes) -> list[str]:
    import chardet  # here, so that a server that reads no file never loads it

    encoding = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content))["encoding"]
    if encoding is None:
        raise InputError("tables.not_a_table")
    text = _INVISIBLE.sub("", content.decode(encoding, errors="replace"))
    if _OTHER_FORMAT.match(text):
        raise InputError("tables.not_a_table")
    most = _LINES_PER_ROW * LIMITS.rows
    lines = list(islice(io.StringIO(text, newline=None), most + 1))
    if len(lines) > most:
        raise TooLargeError("tables.too_many_rows", limit=LIMITS.rows)
    return lines


def records(lines: list[str], delimiter: Delimiter | None) -> Iterator[Record]:
    """Each record that is not blank, with the line on which it starts. No delimiter means a single column."""
    if delimiter == "space":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    character = _CHARACTERS[delimiter] if delimiter else "\x00"
    reader = csv.reader(lines, delimiter=character, skipinitialspace=True, strict=True)
    line = 1
    while line <= len(lines):
        try:
            for cells in reader:
                if any(cells):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            # Text after a closing quote is harmless. A quote left open would swallow the rows below it.
            if reader.line_num > line or len(lines[line - 1]) > csv.field_size_limit():
                raise InputError("tables.open_quote", line=line) from None
            yield line, next(csv.reader([lines[line - 1]], delimiter=character, skipinitialspace=True))
            line += 1


def find_delimiter(lines: list[str], options: ReadOptions) -> Delimiter | None:
    """The delimiter that leaves the most digits inside whole numbers.

    General-purpose sniffers look for regular rows, which a decimal comma or a space between thousands makes too.
    """
    if options.delimiter:
        return options.delimiter
    if lines and (hint := _EXCEL_HINT.match(lines[0])):
        return next(name for name, character in _CHARACTERS.items() if character == hint[1])
    numbered = _sample(lines, options)
    sample = list(numbered.values())
    if not sample:
        raise InputError("tables.empty")
    splits = {name: _split(sample, name) for name in _CHARACTERS}
    scores = {name: _digits_in_values(rows) for name, rows in splits.items() if _most([len(row) > 1 for row in rows])}
    if scores.get("tab") or scores.get("semicolon"):
        scores.pop("space", None)
    elif "space" in scores and _most([_has_loose_separator(line) for line in sample if re.search(r"\d", line)]):
        scores["space"] = min(scores["space"], 0.5)  # only if nothing else finds a number
    elif scores.get("space") and math.isclose(scores["space"], scores.get("comma", 0), rel_tol=_CLOSE_SCORES):
        line, text = list(numbered.items())[len(numbered) // 2]
        raise ask("tables.ask_delimiter", "delimiter", ("comma", "space"), line=line, value=shown(text.strip()))
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or (best in ("comma", "space") and _is_one_column(numbered, splits[best], best, options)):
        return None
    return best


def _sample(lines: list[str], options: ReadOptions) -> dict[int, str]:
    """The table's first lines that are not blank, by number."""
    sample = {}
    room, first = _SAMPLE_CHARACTERS, options.first_line or 1
    for number, line in enumerate(lines[first - 1 : options.last_line], first):
        if _FILLED.search(line):
            sample[number] = line[:room]
            room -= len(line)
        if room <= 0 or len(sample) == 2 * EDGE_ROWS:
            break
    return sample


def _split(sample: list[str], delimiter: Delimiter) -> list[list[str]]:
    lines = [line.replace("\t", " ").strip() for line in sample] if delimiter == "space" else sample
    reader = csv.reader(lines, delimiter=_CHARACTERS[delimiter], skipinitialspace=True)
    rows = [[cell.strip() for cell in row] for row in reader]
    # Titles and comments may outnumber the rows of a small table; they seldom hold a number.
    return [row for row in rows if len(row) > 1 or any(map(is_value, row))]


def _has_loose_separator(line: str) -> bool:
    """Whether a comma or a semicolon stands outside any quotes or number."""
    words = re.sub('"[^"]*"', "text", line).split()
    return any(re.search("[,;]", word) and not is_value(word) for word in words)


def _most(tests: list[bool]) -> bool:
    return 2 * sum(tests) > len(tests)


def _digits_in_values(rows: list[list[str]]) -> float:
    return sum(sum(map(str.isdigit, cell)) for row in rows for cell in row if is_value(cell))


def _is_one_column(sample: dict[int, str], rows: list[list[str]], delimiter: Delimiter, options: ReadOptions) -> bool:
    """Whether lines such as `1,5` or `12 500` are each one number."""
    lines = [line.strip() for line in sample.values()]
    kinds = [kind_of(line) for line in lines]
    start = next((place for place, kind in enumerate(kinds) if kind != "text"), len(kinds))
    if start == len(kinds) or "text" in kinds[start:]:
        return False
    if start and _CHARACTERS[delimiter] in lines[start - 1]:
        return False
    if "date" in kinds or len({len(row) for row in rows}) > 1:
        return True
    if delimiter == "space":
        return start > 0
    if start and options.decimal is None:
        raise ask(
            "tables.ask_one_column",
            "decimal",
            get_args(DecimalMark),
            line=list(sample)[start],
            value=shown(lines[start]),
        )
    return options.decimal == "comma"
