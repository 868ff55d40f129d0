"""A text file as lines: decoded, with comments and rules blanked out, and wrapped records joined."""

import re
from io import IncrementalNewlineDecoder
from operator import itemgetter

from descent_explorer.errors import InputError, TooLargeError
from descent_explorer.limits import LIMITS
from descent_explorer.tables.cells import kind_of
from descent_explorer.tables.model import Encoding, Note
from descent_explorer.tables.text_rows import EDGE_ROWS

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac-roman")
_INVISIBLE = [*map(chr, [*range(9), 11, 12, *range(14, 32)]), *"\u200b\u200e\u200f\ufeff"]
_REPLACED = dict.fromkeys(_INVISIBLE, "") | dict.fromkeys("\x85\u2028\u2029", " ") | dict.fromkeys("│┃┆", "|")
_REPLACED |= dict(zip("０１２３４５６７８９．－", "0123456789.-", strict=True))  # as East Asian keyboards type them
_OTHER_FORMAT = re.compile(r'\s*(?:\[\s*[\[{]|\{\s*"|\{\\rtf|<\?xml|<!doctype|<html|<svg|<table)', re.IGNORECASE)
_LINES_PER_ROW = 6  # leaves room for the million empty rows that a spreadsheet may export
_COMMENT = re.compile(r"//|%(?!\d)|#(?:\s|[a-z]|-|$)")  # but #N/A, #1 and the Turkish %25 are cells
_RULE = re.compile(r"(?=.*(?:---|===|-:|:-|[─═]))[-=+:| \u2500-\u257f]+\n?")
_MOST_LINES_A_RECORD = 5  # of 80 columns, which hold some 50 numbers
_FEWEST_WRAPPED = 3  # records; two could be a coincidence


def read_lines(content: bytes, given_encoding: Encoding | None) -> list[str]:
    import chardet  # here, so that a server that reads no file never loads it

    encoding = (
        given_encoding or chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content))["encoding"]
    )
    if encoding is None:
        raise InputError("tables.not_a_table")
    text = content.decode(encoding, errors="replace")
    for character, replacement in _REPLACED.items():  # many times quicker than str.translate or a pattern
        if character in text:
            text = text.replace(character, replacement)
    text = IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    if _OTHER_FORMAT.match(text):
        raise InputError("tables.not_a_table")
    if text.count("\n") > _LINES_PER_ROW * LIMITS.rows:
        raise TooLargeError("tables.too_many_rows", limit=LIMITS.rows)
    return text.splitlines(keepends=True)


def is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line))


def blank_comments(lines: list[str], separator: str, notes: list[Note]) -> None:
    """Comments in the style of Python, Octave or C. One that holds the separator is left for the header's rules."""
    places = [place for place in _starting_with("%/#", lines) if is_comment(lines[place])]
    if separator != " ":
        places = [place for place in places if separator not in lines[place]]
    elif (opening := sum(place == count for count, place in enumerate(places))) and _has_names(lines[opening - 1 :]):
        places.remove(opening - 1)
    for place in places:
        lines[place] = "\n"
    if places:
        notes.append(Note("tables.comments_skipped", {"count": len(places), "line": places[0] + 1}))


def _starting_with(characters: str, lines: list[str]) -> list[int]:
    text = "".join(lines)
    if not any(character in text for character in characters):  # far quicker than looking at each line
        return []
    initials = "".join(map(itemgetter(0), lines))
    return [match.start() for match in re.finditer(f"[{characters}]", initials)]


def _has_names(lines: list[str]) -> bool:
    """Whether the first line is a header as numpy.savetxt writes it: a word for each number below. # may be one."""
    words, below = lines[0].removeprefix("#").split(), "".join(lines[1:2]).split()
    is_over_values = bool(below) and kind_of(below[-1]) != "text"
    return lines[0][0] == "#" and is_over_values and len(below) - len(words) in (0, 1) and ":" not in lines[0]


def blank_rules(lines: list[str]) -> None:
    """The lines that Markdown and databases draw round a table."""
    lines[:] = ["\n" if _RULE.fullmatch(line) else line for line in lines]


def join_wrapped(lines: list[str], notes: list[Note]) -> None:
    """Where each record runs over several lines of space-separated cells, puts it on the first of them."""
    places = [place for place, line in enumerate(lines) if not line.isspace()]
    widths = [len(lines[place].split()) for place in places[-EDGE_ROWS:]]
    for period in range(2, _MOST_LINES_A_RECORD + 1):
        record = widths[-period:]
        is_wrapped = (
            len(set(record)) > 1
            and record[-1] < record[0]
            and widths[-period * _FEWEST_WRAPPED :] == record * _FEWEST_WRAPPED
        )
        if is_wrapped and all(kind_of(cell) != "text" for cell in lines[places[-1]].split()):
            break
    else:
        return
    end = len(places)
    while end >= period and [len(lines[place].split()) for place in places[end - period : end]] == record:
        first, *others = places[end - period : end]
        lines[first] = " ".join(lines[place].strip() for place in (first, *others)) + "\n"
        for place in others:
            lines[place] = "\n"
        end -= period
    notes.append(Note("tables.wrapped", {"lines": period, "line": places[end] + 1}))
