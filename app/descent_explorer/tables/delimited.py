"""Text files and pasted text: the delimiter, and the cells of each row."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import get_args

from descent_explorer.errors import InputError
from descent_explorer.tables.cells import is_value, kind_of
from descent_explorer.tables.lines import blank_comments, blank_rules, is_comment, join_wrapped
from descent_explorer.tables.model import Delimiter, Note, ReadOptions, ask
from descent_explorer.tables.plain import SAMPLE_ROWS, Layout, find_layout
from descent_explorer.tables.text_rows import BLOCK_ROWS, EDGE_ROWS, Block, ParsedBlock, shown
from descent_explorer.text.numbers import DecimalMark

# From the least to the most likely to turn up inside a cell.
_CHARACTERS: dict[Delimiter, str] = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
_EXCEL_HINT = re.compile(r'"?sep=([\t;|, ])"?[\t;,]*$', re.IGNORECASE)
_FILLED = re.compile(r'[^\s,;"]')
_CLOSE_SCORES = 0.1  # a header or a text column shifts a delimiter's score by about this share
_BULK_LINES = 5000  # parsed at a time: enough to hide the cost of a call, and little to redo for one odd cell
_TEXT_EDGE = 3 * EDGE_ROWS  # rows at either end that stay text, for the rules on headers and footers
_LAST_RESORT = 0.5  # a score below that of a single digit
_SAMPLE_CHARACTERS = 100_000  # within the csv module's limit on a cell


def blocks(lines: list[str], options: ReadOptions, notes: list[Note]) -> Iterator[Block | ParsedBlock]:
    """The rows of the table's lines, a block at a time. No delimiter means a single column."""
    separator = _CHARACTERS[options.delimiter] if options.delimiter else "\x00"
    lines = lines[: options.last_line]
    if separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    blank_comments(lines, separator if options.delimiter else " ", notes)
    if separator == "|":
        blank_rules(lines)
    elif separator == " ":
        join_wrapped(lines, notes)
    done = min((options.first_line or 1) - 1, len(lines))
    # The rows near either end are left as text, and those at the start show which columns are plain numbers.
    filled = (place for place in range(max(done, options.data_line or 0), len(lines)) if _FILLED.search(lines[place]))
    text_until = next(islice(filled, _TEXT_EDGE, None), len(lines))
    filled = (place for place in reversed(range(len(lines))) if _FILLED.search(lines[place]))
    text_from = next(islice(filled, _TEXT_EDGE, None), 0)
    sample: list[list[str]] = []
    layout: Layout | None = None
    while done < len(lines):
        if text_until <= done < text_from:
            end = text_until = min(done + _BULK_LINES, text_from)
            layout = layout or find_layout(sample, separator, options)
            if layout and (parsed := layout.parse(lines[done:end], done + 1)):
                yield parsed
                done = end
                continue
        starts, rows = _split_block(lines, done, separator)
        done, layout, sample = starts[-1] - 1, None, [list(row) for row in rows[-SAMPLE_ROWS:]]
        yield starts[:-1], rows


def _split_block(lines: list[str], above: int, separator: str) -> tuple[Sequence[int], list[list[str]]]:
    """The next rows after `above` lines, with the line on which each starts and then that of the row to come."""
    rest = map(lines.__getitem__, range(above, len(lines)))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    while True:
        try:
            rows.extend(islice(reader, BLOCK_ROWS - len(rows)))
            break
        except csv.Error:
            # Text after a closing quote is harmless. A quote left open would swallow the rows below it.
            is_regular = reader.line_num == len(rows) + 1
            line = above + reader.line_num if is_regular else _starts(rows, above)[-1]
            if above + reader.line_num > line or len(lines[line - 1]) > csv.field_size_limit():
                raise InputError("tables.open_quote", line=line) from None
            rows.append(next(csv.reader([lines[line - 1]], delimiter=separator, skipinitialspace=True)))
    return range(above + 1, above + len(rows) + 2) if reader.line_num == len(rows) else _starts(rows, above), rows


def _starts(rows: list[list[str]], lines_above: int) -> list[int]:
    """A quoted cell may hold line breaks."""
    return list(accumulate((1 + "".join(cells).count("\n") for cells in rows), initial=lines_above + 1))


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
    present = "".join(sample).replace("\t", "\t ")  # aligned columns may be parted by tabs and spaces alike
    splits = {name: _split(sample, name) for name, character in _CHARACTERS.items() if character in present}
    scores = {name: _digits_in_values(rows) for name, rows in splits.items() if _most([len(row) > 1 for row in rows])}
    if scores.get("tab") or scores.get("semicolon") or scores.get("pipe"):
        scores.pop("space", None)
    elif "space" in scores and _most([_has_loose_separator(line) for line in sample if re.search(r"\d", line)]):
        scores["space"] = min(scores["space"], _LAST_RESORT)  # only if nothing else finds a number
    elif scores.get("space") and math.isclose(scores["space"], scores.get("comma", 0), rel_tol=_CLOSE_SCORES):
        line, text = list(numbered.items())[len(numbered) // 2]
        raise ask("tables.ask_delimiter", "delimiter", ("comma", "space"), line=line, value=shown(text.strip()))
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or (best in ("comma", "space") and _is_one_column(numbered, splits[best], best, options)):
        return None
    return best


def _sample(lines: list[str], options: ReadOptions) -> dict[int, str]:
    """The table's first lines that are neither blank nor comments, by number."""
    sample = {}
    room, first = _SAMPLE_CHARACTERS, options.first_line or 1
    for number, line in enumerate(lines[first - 1 : options.last_line], first):
        if _FILLED.search(line) and not is_comment(line):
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
