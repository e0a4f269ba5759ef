"""A 0/1 table: a column an item, marked with 1/0, yes/no, x/blank, a count or a survey's option text."""

from collections import Counter

import numpy as np

from icdcore.common.arrays import Ints
from icdcore.common.errors import InputError, pluralise, quote_some
from icdcore.reading.cells import Cells, Column
from icdcore.reading.layouts.result import Result, pairs_matrix
from icdcore.reading.options import Options
from icdcore.reading.values import Profile, flag, is_missing, number


def build(cells: Cells, options: Options) -> Result:
    whole, chosen = cells.columns(cells.sample.names), options.columns or ()
    holders = [_holders(name, whole[name], options.present) for name in chosen]
    items = np.repeat(np.arange(len(chosen), dtype=np.int32), list(map(len, holders)))
    matrix = pairs_matrix(
        np.concatenate(holders, dtype=np.int32), items, whole[chosen[0]].length, len(chosen)
    )
    profiles = {name: whole[name].profile for name in chosen}
    # A tick box is named by its option text, where no other column has the same.
    texts = {name: next(iter(column.values)) for name, column in profiles.items() if _is_option_text(column)}
    uses = Counter([*texts.values(), *(name for name in chosen if texts.get(name) != name)])
    names = [texts[name] if name in texts and uses[texts[name]] == 1 else name for name in chosen]
    sentence = (
        f"A 0/1 table: each row is one basket, and {pluralise(len(chosen), 'column')} say what it holds."
    )
    notes = _rules_used(list(profiles.values()), options.present)
    if twice := [name for name, n in Counter(map(cells.sample.typed, chosen)).items() if name and n > 1]:
        notes.append(f"The header repeats {quote_some(twice, 2)}. Each of those columns is its own item.")
    return Result(matrix, names, sentence, set(chosen), whole, notes=notes)


def is_same(word: str, mark: str) -> bool:
    return word.casefold() == mark.casefold() or (number(word) is not None and number(word) == number(mark))


def _holders(name: str, column: Column, present: str | None) -> Ints:
    """The rows that hold the column's item."""
    if present is not None:
        return column.rows_where(lambda word: is_same(word, present))
    if _is_option_text(column.profile):
        return column.rows_where(column.profile.values.__contains__)
    meaning = {word: (number(word) or 0) > 0 or flag(word) for word in column.profile.values}
    if odd := {word for word, means in meaning.items() if means is None}:
        row = column.rows_where(odd.__contains__)[0]
        raise InputError(
            f"Row {row + 1:,} of the column '{name}' holds '{column.texts[column.dense()[row]][:60]}', which "
            "is neither present nor absent. Correct it, set present to the value that means present, "
            "choose other columns, or set layout to 'categorical'."
        )
    return column.rows_where(meaning.get)


def _is_option_text(column: Profile) -> bool:
    return (column.is_option or column.distinct == 1) and not column.is_flag and not column.is_numeric


def _rules_used(profiles: list[Profile], present: str | None) -> list[str]:
    if present is not None:
        return [f"Counted '{present}' as present, and every other value as absent."]
    missing: Counter[str] = Counter()
    for column in profiles:
        # Where a column never says "absent", a blank is how it says so.
        says_absent = False in map(flag, column.values)
        missing.update(
            {w or "blank": n for w, n in column.counts.items() if is_missing(w) and (w or says_absent)}
        )
    amounts = sum(n for column in profiles for w, n in column.values.items() if number(w) and flag(w) is None)
    notes = [f"Counted {pluralise(amounts, 'positive value')} other than 1 as present."] * bool(amounts)
    count = pluralise(missing.total(), "missing value")
    return notes + [f"Counted {count} as absent: {quote_some(missing)}."] * bool(missing)
