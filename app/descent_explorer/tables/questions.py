"""The refusal of a file that can be read in two ways: it names the option that settles it."""

from collections.abc import Iterable

from descent_explorer.errors import InputError


def ask(key: str, option: str, choices: Iterable[object], **values: object) -> InputError:
    return InputError(key, (option,), option=option, choices=list(choices), **values)
