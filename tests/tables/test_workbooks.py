"""Workbooks, written here by openpyxl, which shares no code with the reader."""

import io
import zipfile
from datetime import date, datetime, time

import numpy as np
import openpyxl
import pytest

from descent_explorer.errors import InputError, TooLargeError
from descent_explorer.limits import LIMITS
from descent_explorer.tables import ReadOptions, read_table

ROWS = [["<b>x</b>", "coût"], [1.234, 1250], [2.345, 1610], [3.456, 980]]
EXPECTED = {"<b>x</b>": [1.234, 2.345, 3.456], "coût": [1250, 1610, 980]}


def workbook(cells=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
        for cell in cells:
            sheet[cell] = 1
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def columns_of(table):
    return {name: values.tolist() for name, values in table.columns.items()}


def test_a_table_away_from_the_corner_under_a_title_and_over_a_total():
    rows = [[], ["", "Rents"], [], *([None, None, *row] for row in ROWS), [None, "Total", 7.035, 3840]]
    table = read_table(workbook(data=rows))
    assert columns_of(table) == EXPECTED
    assert table.preview.rows[0] == ["1.234", "1250"]
    assert [(note.key, note.values["line"]) for note in table.notes] == [
        ("tables.title_skipped", 2),
        ("tables.footer_skipped", 8),
    ]


def test_the_first_visible_sheet_with_numbers_is_read_unless_another_is_named():
    content = workbook(cover=[["Read me"]], hidden=[[1, 2], [3, 4]], data=ROWS, other=[["z"], [5], [6]])
    table = read_table(content)
    assert (columns_of(table), table.options.sheet, table.sheets) == (EXPECTED, "data", ["cover", "data", "other"])
    assert columns_of(read_table(content, ReadOptions(sheet="other"))) == {"z": [5, 6]}
    with pytest.raises(InputError) as caught:
        read_table(content, ReadOptions(sheet="absent"))
    assert caught.value.values == {"option": "sheet", "choices": ["cover", "data", "other"]}


def test_a_calculation_beside_the_table_is_no_column():
    table = read_table(workbook(["E3"], data=ROWS))
    assert (columns_of(table), table.text_columns) == (EXPECTED, ["col3"])


def test_each_type_of_cell():
    rows = [
        ["day", "time", "passed", "typed", "error", "tiny"],
        [date(1970, 1, 3), datetime(2001, 9, 9, 1, 46, 40), True, "1,5", "#N/A", -1e-300],
        [date(1971, 1, 1), datetime(1970, 1, 2), False, 2.125, 4, 1e300],
    ]
    np.testing.assert_array_equal(
        list(read_table(workbook(data=rows)).columns.values()),
        [[2, 365], [1e9, 86400], [1, 0], [1.5, 2.125], [np.nan, 4], [-1e-300, 1e300]],
    )


def test_dates_before_1900():
    days = [date(1950, 1, 1), date(1850, 3, 4), date(1789, 7, 14)]
    table = read_table(workbook(data=[[], ["day", "time", "y"], *([day, time(5), 1] for day in days)]))
    assert table.columns["day"].tolist() == [(day - date(1970, 1, 1)).days for day in days]
    assert table.preview.rows[0][1] == "05:00:00"


def test_a_workbook_is_read_where_there_are_no_processes(monkeypatch):
    monkeypatch.setattr("descent_explorer.tables.workbook._HAS_PROCESSES", False)
    monkeypatch.delattr("subprocess.Popen")
    assert columns_of(read_table(workbook(data=ROWS))) == EXPECTED


def test_stored_numbers_say_nothing_of_the_decimal_mark_in_text_cells():
    with pytest.raises(InputError) as caught:
        read_table(workbook(data=[["x", "y"], [1.5, "1,234"], [2.5, "2,345"]]))
    assert caught.value.values["option"] == "decimal"


@pytest.mark.parametrize("stored", [b"NaN", b"inf", b"1e999"])
def test_a_stored_number_that_is_not_finite_is_missing(stored):
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(data=ROWS))) as source, zipfile.ZipFile(content, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"2.345", stored))
    np.testing.assert_array_equal(read_table(content.getvalue()).columns["<b>x</b>"], [1.234, np.nan, 3.456])


def test_an_empty_workbook():
    with pytest.raises(InputError, match="empty"):
        read_table(workbook(data=[]))


@pytest.mark.parametrize("cell", ["XFD1048576", "CA1048576", "XFD2"])
def test_a_far_away_cell_is_refused(cell):
    with pytest.raises(TooLargeError):
        read_table(workbook([cell], data=ROWS))


def test_a_workbook_that_unpacks_to_too_much_is_refused():
    content = io.BytesIO(workbook(data=ROWS))
    with (
        zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a", "w") as file,
    ):
        for _ in range(LIMITS.workbook_unpacked_bytes // 2**20):
            file.write(bytes(2**20))
    with pytest.raises(TooLargeError, match="unpacked"):
        read_table(content.getvalue())
