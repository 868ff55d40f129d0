"""Rows under the header that are not data: descriptions of the columns, totals, footnotes, and the header again."""

import re
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from descent_explorer.errors import InputError
from descent_explorer.tables.cells import kind_of
from descent_explorer.tables.forms import last_digit
from descent_explorer.tables.model import Note, ReadOptions, Values, ask
from descent_explorer.tables.pattern import RowPattern
from descent_explorer.tables.summaries import MOST_SUMMARY_ROWS, RowLook, are_unlike_data, find_subtotals, find_summary
from descent_explorer.tables.text_rows import EDGE_ROWS, Row, TextRows, quote_row

# These labels also catch what the numbers cannot: the total of a table that was filtered, or a weighted mean.
_TOTAL = r"(?:grand |overall |sub-?|sous-)?(?:totals?|totaux)(?: général| \(.*\))? ?:?"
_SUMMARY = re.compile(r"(?:sum|somme|mean|average|avg|moyenne|median|médiane|std|écart.type) ?:?", re.IGNORECASE)
_EXTRA_LABEL = re.compile(rf"\n(?=[gost#])(?:{_TOTAL}(?=\n)|(?:sub|sous)[- ]?total\b|# )", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")
_ENOUGH_COLUMNS = 8  # to tell a summary from luck; more would only cost time and memory


def without_worded_rows(body: TextRows, pattern: RowPattern, header: Row | None, notes: list[Note]) -> TextRows:
    """Leaves out totals that say so, comments, and repeats of the header."""
    extra = np.zeros(len(body), dtype=np.bool_)
    labelled = _rows_matching(_EXTRA_LABEL, body.columns[pattern.label_column])
    if 2 * len(labelled) <= len(body):  # otherwise, "Total" is a category
        extra[labelled] = True
    if header is not None:
        extra |= _repeats_of(header, body, pattern)
    return _without(body, extra, notes)


def without_footnotes(body: TextRows, pattern: RowPattern, notes: list[Note]) -> TextRows:
    rows = body.tail(min(EDGE_ROWS, len(body) - 1)) if len(body) > 1 else []
    usual_fields = np.median(body.fields)
    count = 0
    for row in reversed(rows):
        column, label = next((column, cell) for column, cell in enumerate(row) if cell)
        if not pattern.values(row):
            is_footer = pattern.strays(row) > 0 or not any(row[column] for column in pattern.kinds)
        elif pattern.strays(row):
            is_footer = bool(_SUMMARY.fullmatch(label)) or "total" in label.lower()
            is_footer |= body.fields[-1 - count] != usual_fields
        else:
            is_footer = bool(re.fullmatch(_TOTAL, label, re.IGNORECASE)) and _occurs_once(label, body, column)
        if not is_footer:
            break
        count += 1
    return _without_last(body, count, notes)


@dataclass(frozen=True)
class Converted:
    """The rows as text, and the columns of them that could be read as numbers, by place."""

    body: TextRows
    pattern: RowPattern
    numbers: dict[int, Values]

    @property
    def _witnesses(self) -> list[int]:
        return list(self.numbers)[:: len(self.numbers) // _ENOUGH_COLUMNS + 1]

    def summary_lines(self, options: ReadOptions, notes: list[Note]) -> NDArray[np.int64]:
        """The lines that summarise other rows. Raises a question if some only may."""
        body, table = self.body, np.array([self.numbers[column] for column in self._witnesses])
        if options.last_line is None and (count := self._summary_at_end(table)):
            _without_last(body, count, notes)
            return body.lines[-count:]
        if len(self.numbers) == len(self.pattern.used):  # no column is left for a label
            return body.lines[:0]
        if options.data_line is None and self._starts_with_total(table):
            lines = body.lines[:2].tolist()
            raise ask("tables.ask_total_first", "data_line", lines, line=lines[0], value=quote_row(body.head(1)[0]))
        lines = body.lines[find_subtotals(table)]
        _without(body, np.isin(body.lines, lines), notes)
        return lines

    def _summary_at_end(self, table: Values) -> int:
        body = self.body
        rows = body.tail(min(MOST_SUMMARY_ROWS, len(body)))
        gaps = np.diff(body.lines, prepend=body.lines[0])
        after_blank = (gaps > np.median(gaps))[-len(rows) :]
        looks = [RowLook.APART if apart else self._look(row) for row, apart in zip(rows, after_blank, strict=True)]
        summary = find_summary(table, self._last_digits(rows), looks)
        if summary and summary.is_sure:
            return summary.rows
        count = summary.rows if summary else 0
        if not count and after_blank.any():  # such as a slope or a correlation, worked out under the table
            apart = len(rows) - int(np.flatnonzero(after_blank)[-1])
            count = apart if are_unlike_data(table, apart) else 0
        while count < len(rows) - 1 and self._is_named_as_summary(rows[-1 - count]):
            count += 1
        if count := max(count, self._words_under_numbered_rows(rows)):
            raise _ask_last_line(body, count)
        return 0

    def _is_named_as_summary(self, row: Row) -> bool:
        """Never sure: Somme is a place, and Average a grade."""
        column = self.pattern.label_column
        return bool(_SUMMARY.fullmatch(row[column])) and _occurs_once(row[column], self.body, column)

    def _words_under_numbered_rows(self, rows: list[Row]) -> int:
        """How many last rows have only a word for a label, where the others have a year, a date or a code like S12."""
        column = self.pattern.label_column
        words = list(takewhile(_is_only_words, (row[column] for row in reversed(rows))))
        above = self.body.head(EDGE_ROWS)[: len(self.body) - len(words)]
        return len(words) if len(above) > len(words) and all(_DIGITS.search(row[column]) for row in above) else 0

    def _starts_with_total(self, table: Values) -> bool:
        rows = self.body.head(1)
        return find_summary(table[:, ::-1], self._last_digits(rows), [RowLook.PLAIN]) is not None

    def _look(self, row: Row) -> RowLook:
        column = self.pattern.label_column
        label, is_text = row[column], kind_of(row[column]) == "text"
        if not label or (is_text and column in self.pattern.kinds):
            return RowLook.APART
        # S12 under S1 is no name of its own.
        is_in_series = _DIGITS.sub("0", label) == _DIGITS.sub("0", self.body.columns[column].partition("\n")[0])
        is_named = is_text and not is_in_series and _occurs_once(label, self.body, column)
        return RowLook.LABELLED if is_named else RowLook.PLAIN

    def _last_digits(self, rows: list[Row]) -> Values:
        return np.array([[last_digit(row[column]) for row in rows] for column in self._witnesses])


def _is_only_words(cell: str) -> bool:
    return kind_of(cell) == "text" and not _DIGITS.search(cell)


def _ask_last_line(body: TextRows, count: int) -> InputError:
    """Whether the last `count` rows are data."""
    lines = [int(body.lines[-count - 1]), int(body.lines[-1])]
    first = int(body.lines[-count])
    return ask("tables.ask_last_line", "last_line", lines, line=first, value=quote_row(body.tail(count)[0]))


def _without(body: TextRows, extra: NDArray[np.bool_], notes: list[Note]) -> TextRows:
    if extra.any():
        notes.append(Note("tables.rows_skipped", {"count": int(extra.sum()), "line": int(body.lines[extra.argmax()])}))
    return body.only(~extra)


def _without_last(body: TextRows, count: int, notes: list[Note]) -> TextRows:
    if count:
        values = {"count": count, "line": int(body.lines[-count]), "value": quote_row(body.tail(count)[0])}
        notes.append(Note("tables.footer_skipped", values))
    return body.only(np.arange(len(body)) < len(body) - count)


def _occurs_once(cell: str, body: TextRows, column: int) -> bool:
    text, line = f"\n{body.columns[column]}\n", f"\n{cell}\n"
    return text.find(line) == text.rfind(line)


def _rows_matching(label: re.Pattern[str], column: str) -> list[int]:
    text = f"\n{column}\n"
    rows, row, seen = [], 0, 0
    for match in label.finditer(text):
        row += text.count("\n", seen, match.start())
        seen = match.start()
        rows.append(row)
    return rows


def _repeats_of(header: Row, body: TextRows, pattern: RowPattern) -> NDArray[np.bool_]:
    """Files that were joined end to end repeat their header. Names that look like values cannot be told from data."""
    repeats = np.full(len(body), pattern.strays(header) > 0)
    for column in pattern.kinds:
        if not repeats.any() or f"\n{header[column]}\n" not in f"\n{body.columns[column]}\n":
            return np.zeros_like(repeats)
        repeats &= np.array([cell == header[column] for cell in body.columns[column].split("\n")])
    return repeats
