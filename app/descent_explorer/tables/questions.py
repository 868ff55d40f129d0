"""The refusal of a file that can be read in two ways: it names the option that settles it."""

from typing import get_args

from descent_explorer.errors import InputError
from descent_explorer.tables.model import DateOrder, DecimalMark

_CHOICES = {
    "decimal": get_args(DecimalMark),
    "date_order": get_args(DateOrder),
    "header": (True, False),
    "index": (True, False),
}


def ask(key: str, option: str, **values: object) -> InputError:
    return InputError(key, (option,), option=option, choices=list(_CHOICES[option]), **values)
