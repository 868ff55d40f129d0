"""Rows under the header that are not data: totals, footnotes, comments, and the header again."""

import re

import numpy as np
from numpy.typing import NDArray

from descent_explorer.errors import InputError
from descent_explorer.tables.header import Pattern, Row, quote_row
from descent_explorer.tables.model import Note, Values, ask
from descent_explorer.tables.text_rows import EDGE_ROWS, TextRows

_TOTAL = r"(?:grand |overall |sub-?|sous-)?(?:totals?|totaux)(?: général| \(.*\))? ?:?"
_SUMMARY = re.compile(r"(?:sum|somme|mean|average|avg|moyenne|median|médiane|std|écart.type) ?:?", re.IGNORECASE)
_EXTRA_LABEL = re.compile(rf"\n(?:{_TOTAL}(?=\n)|(?:sub|sous)[- ]?total\b|# )", re.IGNORECASE)
_FEWEST_SUMMED = 3


def data_rows(body: TextRows, pattern: Pattern, header: Row | None, footer: bool, notes: list[Note]) -> TextRows:
    """`footer` is false when the user has said where the table ends."""
    keep = np.ones(len(body), dtype=np.bool_)
    labelled = _rows_matching(_EXTRA_LABEL, body.columns[pattern.used[0]])
    if 2 * len(labelled) <= len(body):  # otherwise, "Total" is a category
        keep[labelled] = False
    if header is not None:
        keep[_repeats_of(header, body, pattern)] = False
    end = len(body) - (_footer_length(body, pattern) if footer else 0)
    if inside := body.lines[:end][~keep[:end]].tolist():
        notes.append(Note("tables.rows_skipped", {"count": len(inside), "line": inside[0]}))
    if end < len(body):
        keep[end:] = False
        notes.append(footer_note(body, len(body) - end))
    return body.only(keep)


def footer_note(body: TextRows, count: int) -> Note:
    values = {"count": count, "line": int(body.lines[-count]), "value": quote_row(body.tail(count)[0])}
    return Note("tables.footer_skipped", values)


def ask_last_line(body: TextRows, count: int) -> InputError:
    """Whether the row `count` from the end is data."""
    lines = [int(body.lines[-count - 1]), int(body.lines[-count])]
    return ask("tables.ask_last_line", "last_line", lines, line=lines[1], value=quote_row(body.tail(count)[0]))


def last_row_is_sum(columns: list[Values]) -> bool:
    """Whether the last row adds up those above it, as a totals row does under any label."""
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


def _repeats_of(header: Row, body: TextRows, pattern: Pattern) -> NDArray[np.bool_]:
    """Files that were joined end to end repeat their header. Names that look like values cannot be told from data."""
    repeats = np.full(len(body), pattern.strays(header) > 0)
    for column in pattern.kinds:
        if not repeats.any() or f"\n{header[column]}\n" not in f"\n{body.columns[column]}\n":
            return np.zeros_like(repeats)
        repeats &= np.array([cell == header[column] for cell in body.columns[column].split("\n")])
    return repeats


def _footer_length(body: TextRows, pattern: Pattern) -> int:
    rows = body.tail(min(EDGE_ROWS, len(body) - 1)) if len(body) > 1 else []
    usual_fields = np.median(body.fields)
    count, is_sure = 0, True
    for row in reversed(rows):
        column, label = next((column, cell) for column, cell in enumerate(row) if cell)
        is_summary, is_total = _SUMMARY.fullmatch(label), re.fullmatch(_TOTAL, label, re.IGNORECASE)
        if not pattern.values(row):
            is_footer = _is_sentence(row, pattern)
        elif pattern.strays(row):
            is_footer = bool(is_summary) or "total" in label.lower() or body.fields[-1 - count] != usual_fields
        else:
            is_footer = bool(is_summary or is_total) and body.columns[column].split("\n").count(label) == 1
        if not is_footer:
            break
        count += 1
        is_sure = not (is_summary and column not in pattern.kinds)  # Somme is a place, and Average a grade
    if not is_sure:
        raise ask_last_line(body, count)
    return count


def _is_sentence(row: Row, pattern: Pattern) -> bool:
    """Words alone, as opposed to a row whose values are all marked as missing."""
    return pattern.strays(row) > 0 or not any(row[column] for column in pattern.kinds)
