"""Rows under the header that are not data: totals, footnotes, comments, and the header again."""

import re

import numpy as np
from numpy.typing import NDArray

from descent_explorer.tables.grid import EDGE_ROWS, Grid
from descent_explorer.tables.header import Pattern, Row, quote_row
from descent_explorer.tables.model import Note, Values

_SUMMARY = re.compile(
    r"(?:(?:grand|overall) )?(?:totals?|totaux|sum|somme|mean|average|avg|moyenne|median|médiane|std|écart.type)"
    r"(?: (?:général|générale|\(.*\)))? ?:?",
    re.IGNORECASE,
)
_SUBTOTAL_OR_COMMENT = re.compile(r"\n(?:(?:sub|sous)[- ]?total\b|# )", re.IGNORECASE)
_TOTAL = re.compile(r"\ntotal(?=\n)", re.IGNORECASE)
_FEWEST_SUMMED = 3


def without_asides(body: Grid, pattern: Pattern, header: Row | None, footer: bool, notes: list[Note]) -> Grid:
    """`footer` is false when the user has said where the table ends."""
    keep = np.ones(len(body), dtype=np.bool_)
    labels = body.columns[pattern.used[0]]
    keep[_rows_matching(_SUBTOTAL_OR_COMMENT, labels)] = False
    if header is not None:
        keep[_repeats_of(header, body, pattern)] = False
    if inside := body.lines[~keep].tolist():
        notes.append(Note("tables.rows_skipped", {"count": len(inside), "line": inside[0]}))
    if footer and (count := _footer_length(body, pattern)):
        keep[-count:] = False
        values = {"count": count, "line": int(body.lines[-count]), "value": quote_row(body.tail(count)[0])}
        notes.append(Note("tables.footer_skipped", values))
    if totals := [row for row in _rows_matching(_TOTAL, labels) if keep[row]]:
        notes.append(Note("tables.total_kept", {"line": int(body.lines[totals[0]])}))
    return body.only(keep)


def last_row_is_sum(columns: list[Values]) -> bool:
    """Whether a totals row without a label may have been read as data."""
    last = [(column[-1], column[:-1]) for column in columns if not np.isnan(column[-1])]
    with np.errstate(over="ignore", invalid="ignore"):
        return bool(last) and all(
            np.count_nonzero(np.nan_to_num(rest)) >= _FEWEST_SUMMED
            and np.isclose(total, np.nansum(rest), rtol=1e-9, atol=0)
            for total, rest in last
        )


def _rows_matching(label: re.Pattern[str], column: str) -> list[int]:
    text = f"\n{column}\n"
    rows, row, seen = [], 0, 0
    for match in label.finditer(text):
        row += text.count("\n", seen, match.start())
        seen = match.start()
        rows.append(row)
    return rows


def _repeats_of(header: Row, body: Grid, pattern: Pattern) -> NDArray[np.bool_]:
    """Files that were joined end to end repeat their header. Names that look like values cannot be told from data."""
    repeats = np.full(len(body), pattern.strays(header) > 0)
    for column in pattern.kinds:
        if not repeats.any() or f"\n{header[column]}\n" not in f"\n{body.columns[column]}\n":
            return np.zeros_like(repeats)
        repeats &= np.array([cell == header[column] for cell in body.columns[column].split("\n")])
    return repeats


def _footer_length(body: Grid, pattern: Pattern) -> int:
    rows = body.tail(min(EDGE_ROWS, len(body)))
    usual_fields = np.median(body.fields)
    for count, row in enumerate(reversed(rows)):
        label = next(cell for cell in row if cell)
        is_summary = _SUMMARY.fullmatch(label) or (label.lower().startswith("total") and pattern.strays(row))
        if pattern.values(row):
            is_remark = pattern.strays(row) > 0 and body.fields[-1 - count] != usual_fields
        else:
            is_remark = _is_sentence(row, pattern)
        if not (is_summary or is_remark):
            return count
    return 0


def _is_sentence(row: Row, pattern: Pattern) -> bool:
    """Words alone, as opposed to a row whose values are all marked as missing."""
    return pattern.strays(row) > 0 or not any(row[column] for column in pattern.kinds)
