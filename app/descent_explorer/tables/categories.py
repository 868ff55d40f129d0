"""Text columns with few distinct values, such as Yes and No."""

import unicodedata
from collections import Counter

from descent_explorer.limits import LIMITS
from descent_explorer.tables.cells import kind_of
from descent_explorer.tables.model import Note
from descent_explorer.tables.text_rows import shown


def as_categories(column: str, cells: list[str], notes: list[Note]) -> list[str | None] | None:
    """The column's cells, each category in its commonest spelling; None if there are many, or none repeats."""
    counts = Counter(cells)
    if len(counts) > 4 * LIMITS.categories:  # leaves room for other spellings, and for marks of a missing cell
        return None
    # Among words, "None" is an answer, as to "Which garage?".
    words = [cell for cell, _ in counts.most_common() if kind_of(cell) != "missing" or cell.lower() == "none"]
    keys = {word: unicodedata.normalize("NFKC", word).casefold().rstrip(".") for word in words}
    if len(set(keys.values())) == 1:  # the case is all that tells them apart, as with the genotypes AA, Aa and aa
        keys = dict(zip(words, words, strict=True))
    usual = {keys[word]: word for word in reversed(words)}
    if not 1 < len(usual) <= min(LIMITS.categories, sum(counts[word] for word in words) - 1):
        return None
    if respelt := [word for word in words if usual[keys[word]] != word]:
        values = {"column": column, "value": shown(respelt[0]), "usual": shown(usual[keys[respelt[0]]])}
        notes.append(Note("tables.respelt", values))
    names = {word: unicodedata.normalize("NFC", shown(usual[keys[word]], LIMITS.name_length)) for word in words}
    return list(map(names.get, cells))
