"""Cells, names, notes, and the questions that ambiguous files raise."""

from math import nan

import numpy as np
import pytest

from descent_explorer.errors import InputError
from descent_explorer.tables import ReadOptions, read_table
from descent_explorer.text.messages import LANGUAGES, say


def read(text, **options):
    table = read_table(text.encode(), ReadOptions(**options))
    for note in table.notes:
        assert all(say(note.key, lang, **note.values) for lang in LANGUAGES)
    return table


def refusal(text, **options):
    with pytest.raises(InputError) as caught:
        read(text, **options)
    assert all(say(caught.value.key, lang, **caught.value.values) for lang in LANGUAGES)
    return caught.value


def note(table, key):
    (values,) = [note.values for note in table.notes if note.key == f"tables.{key}"]
    return values


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("175,5", 175.5),
        ("0,123", 0.123),
        (",5", 0.5),
        ("+3", 3),
        ("１２．５", 12.5),
        ("5.", 5),
        ("1,5E−3", 0.0015),
        ("1.234.567", 1234567),
        ("12,34,567.5", 1234567.5),
        ("-$5", -5),
        ("CHF 1'200.50", 1200.5),
        ("12-", -12),
        ("12.5 kr.", 12.5),
        *[(price, 1200) for price in ("1200.-", "CHF 1'200.–", "Fr. 1200.—", "1.200,- €", "1200,--")],
        ("(1 200,5 €)", -1200.5),
        ("8,2 %", 0.082),
        ("1e-300", 1e-300),
        ("VRAI", 1),
        *[(cell, nan) for cell in ("", "NA", "n/a", "NaN", "?", "#N/A", "#DIV/0!", "-", "..", "null", "inf", "1e999")],
        *[(cell, nan) for cell in ("#N/D", "#NV", "#¡DIV/0!", "#¿NOMBRE?", "#Н/Д", "#N.A.", "Err:502", "#####")],
    ],
)
def test_a_cell(cell, value):
    np.testing.assert_array_equal(read(f"x;y\n0;1\n{cell};2\n0;4\n").columns["x"], [0, value, 0])


@pytest.mark.parametrize(
    "cell", ["1 2", "1,2,3", "10²", "½", "12k", "1_000", "0x1F", "3-4", "<5", "--5", "12:30", "7,-1e3", "#ff0"]
)
def test_text_never_becomes_a_number(cell):
    text = f"x;y\n1;1\n\n{cell};2\n3;4\n"
    table = read(text)
    assert table.text_columns == ["x"]
    assert note(table, "stray_text") == {"column": "x", "line": 4, "value": cell}
    np.testing.assert_array_equal(read(text, text_as_missing=True).columns["x"], [1, nan, 3])


@pytest.mark.parametrize("cells", [("5 €", "$6"), ("5%", "6")])
def test_a_column_in_two_units_is_set_aside(cells):
    assert note(read("x;y\n{};1\n{};2\n".format(*cells)), "mixed_units")["line"] == 3


@pytest.mark.parametrize(
    "cell", ["2024-01-31", "31/01/2024", "1/31/24", "31.01.2024", "2024/01/31", "31 janv. 2024", "Jan 31, 2024"]
)
def test_dates_are_days_since_1970(cell):
    table = read(f"day;y\n{cell};1\n1970-01-02;2\n")
    assert table.columns["day"].tolist() == [54 * 365 + 13 + 30, 1]  # 13 leap days
    assert note(table, "dates") == {"column": "day"}


@pytest.mark.parametrize("cell", ["2001-09-09T01:46:40Z", "2001-09-09 03:46:40+02:00", "9/9/2001 1:46:40 AM"])
def test_timestamps_are_unix_time(cell):
    table = read(f"t,y\n{cell},1\n1970-01-01T00:00:00.5,2\n")
    assert table.columns["t"].tolist() == [1e9, 0.5]
    assert note(table, "timestamps") == {"column": "t"}


@pytest.mark.parametrize(
    ("text", "option", "line", "first_columns"),
    [
        ("x;y\n1,234;7\n2,500;8\n", "decimal", 2, {"point": [1234, 2500], "comma": [1.234, 2.5]}),
        ('x,y\n5,7\n"2,500",8\n', "decimal", 3, {"point": [5, 2500], "comma": [5, 2.5]}),
        ("x\ty\n1.234\t7\n2.500\t8\n", "decimal", 2, {"point": [1.234, 2.5], "comma": [1234, 2500]}),
        ("price\n1,5\n2,25\n", "decimal", 2, {"point": [1, 2], "comma": [1.5, 2.25]}),
        ("d,y\n01/01/1970,1\n01/02/1970,2\n", "date_order", 3, {"day_first": [0, 31], "month_first": [0, 1]}),
        ("Paris,2000\nLyon,900\nPau,5\n", "header", 1, {True: [900, 5], False: [2000, 900, 5]}),
        ("x;y\n7;1;2\n9;3;4\n", "index", 2, {True: [1, 3], False: [7, 9]}),
        ("x,y\n1,5\n2,1\n4,3\n7,9\n", "last_line", 5, {4: [1, 2, 4], 5: [1, 2, 4, 7]}),
        ("place,y\nNord,5\nOise,1\nSomme,3\n", "last_line", 4, {3: [5, 1], 4: [5, 1, 3]}),
        ("size,mass\ncubits,stones\n1,2\n3,4\n", "first_line", 1, {1: [1, 3], 2: [1, 3]}),
        ("1,5 200,25\n2,5 300,75\n", "delimiter", 2, {"comma": [1, 2], "space": [1.5, 2.5]}),
        ("town;y\ncode;00412\nPau;5\nDax;1\nAgen;9\n", "data_line", 2, {2: [412, 5, 1, 9], 3: [5, 1, 9]}),
        ("town;y\nAll;915\nPau;500\nDax;15\nAgen;400\n", "data_line", 2, {2: [915, 500, 15, 400], 3: [500, 15, 400]}),
        ("My own data\n1 2\n3 4\n", "header", 2, {False: [1, 3]}),
    ],
)
def test_an_ambiguity_is_a_question_that_each_choice_settles(text, option, line, first_columns):
    error = refusal(text)
    assert (error.loc, error.values["option"], error.values["line"]) == ((option,), option, line)
    assert error.values["choices"] == list(first_columns)
    for choice, expected in first_columns.items():
        table = read(text, **{option: choice})
        assert next(iter(table.columns.values())).tolist() == expected
        assert getattr(table.options, option) == choice


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;y\n1,234;7\n2,5;8\n", [1.234, 2.5]),
        ("x;y\n1,234;7,5\n2,500;8\n", [1.234, 2.5]),
        ("x;y\n1.234;7,5\n2.500;8\n", [1234, 2500]),
        ("x;y\n1.234;7,5\n2.5;8\n", [1.234, 2.5]),
        ("x,y\n1.234,7\n2.500,8\n", [1.234, 2.5]),
        ("x\n1,5\n2\n", [1.5, 2]),
    ],
)
def test_the_file_settles_the_decimal_mark_when_it_can(text, expected):
    assert read(text).columns["x"].tolist() == expected


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("<b>x</b>,=1+1,{y}", ["<b>x</b>", "=1+1", "{y}"]),
        ("x,x,x (2)", ["x", "x (3)", "x (2)"]),
        ("x,,col2", ["x", "col2 (2)", "col2"]),
        ('Na,"price\nin €",K', ["Na", "price in €", "K"]),
        ("2021,2022,2023", ["2021", "2022", "2023"]),
        ("age,2022,2023", ["age", "2022", "2023"]),
        ("sales,sales,costs\n2021,2022,2023", ["2021", "2022", "2023"]),
        (",0,1", ["0", "1"]),
        (f"{'a' * 300},{'a' * 301},b", ["a" * 199 + "…", "a" * 195 + "… (2)", "b"]),
    ],
)
def test_names(header, names):
    table = read(f"{header}\n1,2.5,3\n4,5,6\n")
    assert (list(table.columns), table.rows) == (names, 2)


def test_what_the_page_shows():
    table = read("Flats\n;id;town;rent\n" + "".join(f"{n};{n + 1};Pau;{'?' if n == 2 else '7,5'}\n" for n in range(9)))
    assert (list(table.columns), table.text_columns, table.index_columns) == (["id", "rent"], ["town"], ["col1", "id"])
    assert table.preview.header == ["col1", "id", "town", "rent"]
    assert (len(table.preview.rows), table.preview.rows[0]) == (8, ["0", "1", "Pau", "7,5"])
    assert table.preview.last_rows == [["8", "9", "Pau", "7,5"]]
    assert table.options == ReadOptions(delimiter="semicolon", header=True, index=True)
    assert note(table, "title_skipped") == {"count": 1, "line": 1, "value": "Flats"}
    assert note(table, "missing_cells") == {"column": "rent", "count": 1, "line": 5, "value": "?"}


def test_a_text_column_with_few_values_is_a_category():
    table = read("name,garage,y\nAl,None,1\nBo,Large,5\nCy,NA,2\nDi,large,9\n")
    assert (table.categories, table.text_columns) == ({"garage": ["None", "Large", None, "Large"]}, ["name", "garage"])
    assert note(table, "respelt") == {"column": "garage", "value": "large", "usual": "Large"}
    assert read("gene,y\nAA,1\nAa,5\naa,2\nAa,9\n").categories == {"gene": ["AA", "Aa", "aa", "Aa"]}


@pytest.mark.parametrize("rows", ["Code;000712345;\nMonth;;\n", "Code;712345;\nBase;2015;\nUpdated;12/01/2024;\n"])
def test_a_description_of_the_columns_is_not_data(rows):
    table = read(f"Title;Sales;Status\n{rows}2021-06;512;A\n2021-05;498;A\n2021-04;505;B\n2021-03;470;A\n")
    assert table.columns["Sales"].tolist() == [512, 498, 505, 470]
    assert note(table, "title_skipped")["line"] == 2


def test_wrapped_records_under_a_description_in_prose():
    text = "Prices of houses, 1978.\n\nMEDV  Median value\n\n" + "".join(
        f" 0.{n} 18 2.31\n 396.9 2{n}\n" for n in range(5)
    )
    table = read(text, header=False)
    assert (len(table.columns), table.columns["col5"].tolist()) == (5, [20, 21, 22, 23, 24])
    assert note(table, "wrapped") == {"lines": 2, "line": 5}


def test_the_header_of_an_octave_matrix_is_not_data():
    table = read("# name: A\n# type: matrix\n# rows: 3\n# columns: 2\n 1 2\n 2 4\n 3 7\n")
    assert {name: values.tolist() for name, values in table.columns.items()} == {"col1": [1, 2, 3], "col2": [2, 4, 7]}
    assert note(table, "comments_skipped") == {"count": 4, "line": 1}


def test_a_short_row_lacks_its_last_cells():
    table = read("x,y\n1,2\n3\n5,6\n")
    np.testing.assert_array_equal(table.columns["y"], [2, nan, 6])
    assert note(table, "short_rows") == {"count": 1, "line": 3}


def test_a_rank_is_no_comment():
    assert read("#1 5 3\n#2 6 1\n#3 9 4\n").columns["col2"].tolist() == [5, 6, 9]


def test_a_category_called_average_is_data():
    assert read("grade,y\nAverage,1\nGood,5\nAverage,2\n").rows == 3


def test_a_column_that_starts_far_down_keeps_its_rows():
    table = read("x,y\n" + "1,\n" * 1200 + "2,3\n" + "1,\n" * 1200)
    assert np.flatnonzero(~np.isnan(table.columns["y"])).tolist() == [1200]


@pytest.mark.parametrize(
    ("text", "key", "line"),
    [
        ("x,y\n1,2\n3,1,250\n5,6\n", "ragged", 3),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "ragged", 2),
        ("x y z\n1 2 3\n4 6\n7 8 9\n", "ragged", 3),
        ("x,y\n1,1,250\n2,1,300\n", "ask_index", 2),
        ('x,y\n1,2\n3,"4\n5,6\n', "open_quote", 3),
        ("x\n1\n2\nthree\n4\n", "no_clean_numbers", 4),
    ],
)
def test_a_row_that_would_be_misread_is_refused_by_line(text, key, line):
    error = refusal(text)
    assert (error.key, error.values["line"]) == (f"tables.{key}", line)
