"""What goes into the table reader, and what comes out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from descent_explorer.errors import InputError
from descent_explorer.models import Model
from descent_explorer.text.numbers import DecimalMark

Delimiter = Literal["comma", "semicolon", "tab", "space", "pipe"]
Encoding = Literal["cp1252", "mac_roman"]
DateOrder = Literal["day_first", "month_first"]
Values = NDArray[np.float64]


class ReadOptions(Model):
    """How to read a file. Whatever is left out is worked out from the file itself."""

    delimiter: Delimiter | None = None
    """What separates the cells of a text file."""
    encoding: Encoding | None = None
    """Of a text file whose accents come out wrong."""
    decimal: DecimalMark | None = None
    """The decimal mark of numbers that could be read either way, such as 1,234 or 1.234."""
    header: bool | None = None
    """Whether the table starts with a row of column names."""
    sheet: str | None = None
    """The name of the sheet to read in a workbook."""
    index: bool | None = None
    """Whether the first column only labels the rows, and so is left out."""
    date_order: DateOrder | None = None
    """The order of dates that could be read either way, such as 01/02/2024."""
    first_line: int | None = Field(default=None, ge=1)
    """The line on which the table starts: its header, if it has one."""
    data_line: int | None = Field(default=None, ge=1)
    """The line of the first row of data, under the header."""
    last_line: int | None = Field(default=None, ge=1)
    """The last line of the table's data."""
    text_as_missing: bool | None = None
    """Whether stray text in a column of numbers counts as missing cells. Default: no."""


@dataclass(frozen=True)
class Note:
    """Something that the reader did or noticed: a catalogue key and its values, for `messages.say`."""

    key: str
    values: Mapping[str, object]


@dataclass(frozen=True)
class Preview:
    header: list[str]
    """The name of every column, numeric or not."""
    rows: list[list[str]]
    """The first rows."""
    last_rows: list[list[str]]
    """Those at the end, unless `rows` has them."""


@dataclass(frozen=True)
class FileTable:
    columns: dict[str, Values]  # numeric columns in file order; NaN is a missing cell
    categories: dict[str, list[str | None]]  # those of the text columns that have few distinct values
    rows: int
    text_columns: list[str]
    index_columns: list[str]  # never default features; only those that the file names are in `columns`
    notes: list[Note]
    preview: Preview
    options: ReadOptions  # those in effect; None where the question did not arise
    sheets: list[str]  # empty for a text file


def ask(key: str, option: str, choices: Iterable[object], **values: object) -> InputError:
    """The refusal of a file that can be read in two ways: it names the option that settles it."""
    return InputError(key, (option,), option=option, choices=list(choices), **values)
