"""Dates and timestamps as people write them."""

import re
from datetime import UTC, datetime, timedelta

from descent_explorer.tables.model import DateOrder

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LONGEST = 50  # characters: above a timestamp with microseconds and a zone
_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
)
_MONTHS = {
    name[:length]: month
    for names in _MONTH_NAMES
    for month, name in enumerate(names.split(), 1)
    for length in (3, 4, None)
    if name[:length] != "jui"  # juin or juillet
}
_PART_OF_ANY = re.compile(r"\d[-/]\d|\d\.\d\d?\.\d|[^\W\d_]\.?[- ]\d")  # spares most cells the full spellings
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d.*)?")
_DAY_AND_MONTH = re.compile(r"^(\d\d?)[-/](\d\d?)[-/]\d", re.MULTILINE)
_TIME = r"(?:,? +(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))? ?(?P<half>[ap]m)?)?"
_NAMED_MONTH = r"(?P<month>[^\W\d_]{3,9})\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_SPELLINGS = [
    re.compile(date + _TIME, re.IGNORECASE)
    for date in (
        rf"(?P<first>\d\d?)/(?P<next>\d\d?)/{_YEAR}",
        r"(?P<first>\d\d?)-(?P<next>\d\d?)-(?P<year>\d{4})",
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
        rf"(?P<day>\d\d?)[- ]{_NAMED_MONTH}[- ]{_YEAR}",
        rf"{_NAMED_MONTH}[- ](?:(?P<day>\d\d?),? )?(?P<year>\d{{4}})",
        r"(?P<year>[12]\d{3})-(?P<month>\d\d)",
    )
]


def seconds(cell: str, order: DateOrder) -> float | None:
    """Seconds since 1970-01-01, or None if the cell is no date. A time without a zone is taken as UTC."""
    if len(cell) > _LONGEST:
        return None
    try:
        moment = _from_iso(cell) or _from_spelling(cell, order)
    except (ValueError, OverflowError):
        return None
    return None if moment is None else (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH).total_seconds()


def orders_shown(column: str) -> dict[DateOrder | None, int]:
    """The first row that proves each order of day and month; under None, the first that could have either."""
    shown: dict[DateOrder | None, int] = {}
    for match in _DAY_AND_MONTH.finditer(column):
        first, following = int(match[1]), int(match[2])
        order: DateOrder | None = "day_first" if first > 12 else "month_first" if following > 12 else None
        if first != following and order not in shown:
            shown[order] = column.count("\n", 0, match.start())
    return shown


def is_date(cell: str) -> bool:
    has_form = len(cell) <= _LONGEST and bool(_PART_OF_ANY.search(cell))
    return has_form and any(seconds(cell, order) is not None for order in ("day_first", "month_first"))


def _from_iso(cell: str) -> datetime | None:
    try:
        return datetime.fromisoformat(cell.removesuffix(" UTC")) if _ISO.fullmatch(cell) else None
    except ValueError:
        return None  # such as 2024-01-31 9:05 PM


def _from_spelling(cell: str, order: DateOrder) -> datetime | None:
    match = next(filter(None, (spelling.fullmatch(cell) for spelling in _SPELLINGS)), None)
    if match is None:
        return None
    parts = match.groupdict()
    if "first" in parts:
        day, month = (parts["first"], parts["next"]) if order == "day_first" else (parts["next"], parts["first"])
    else:
        day, month = parts.get("day") or "1", parts["month"]
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        year += 1900 if year >= 69 else 2000  # the POSIX rule
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"].lower() == "pm" else 0)
    start = datetime(year, _MONTHS.get(month.lower()) or int(month), int(day), hour, int(parts["minute"] or 0))
    return start + timedelta(seconds=float(parts["second"] or 0))
