"""A categorical table: each `column=value` is an item."""

from collections import Counter
from typing import Any

import numpy as np

from icdcore.common.errors import InputError, pluralise, quote_some
from icdcore.reading.cells import Cells
from icdcore.reading.head import Head
from icdcore.reading.layouts.basket_columns import padding_word
from icdcore.reading.layouts.guess import Clues, Fit
from icdcore.reading.layouts.result import Result, RowKeys, pairs_matrix
from icdcore.reading.options import Options
from icdcore.reading.values import Profile, is_missing, number

DEFAULT_BINS = 4
# Up to this many different numbers are taken as categories, such as a scale from 0 to 10.
MOST_NUMERIC_CATEGORIES = 11


def fit(clues: Clues) -> Fit:
    head = clues.head
    if not clues.has_columns or head.typed is not None:
        return Fit.LAST_RESORT
    # A basket seldom names an item twice, while the codes of different columns often coincide.
    repeating = sum(len(set(row)) < len(row) for row in head.rows if all(row))
    coded = len(head.rows) >= 20 and repeating > 0.6 * len(head.rows)
    return Fit.POSSIBLE.given(coded and not padding_word(head))


def offer(head: Head, chosen: str) -> dict[str, Any] | None:
    return None if all(column.is_free_text and not column.is_numeric for column in head.profiles[1:]) else {}


def build(cells: Cells, options: Options) -> Result:
    head = cells.head
    chosen = None if options.columns is None else head.positions("columns", options.columns)
    keys = RowKeys.settle(head, options, chosen or ())
    others = [p for p in range(head.width) if p not in keys.positions and p not in head.ignored]
    wanted = others if chosen is None else chosen
    columns = cells.columns([*wanted, *keys.positions])
    bins = DEFAULT_BINS if options.bins is None else options.bins
    numbers: dict[str, int] = {}
    rows, items, used, binned, numeric = [], [], [], [], []
    variables: list[str] = []
    missing: Counter[str] = Counter()
    for position in wanted:
        column, name = columns[position], head.names[position]
        profile = column.profile
        if _is_continuous(profile):
            numeric.append(position)
            if not bins:
                continue
            values = _ranges(profile, bins)
            binned.append(name)
        elif not profile.filled or (chosen is None and profile.is_free_text):
            continue
        else:
            values = _categories(profile)
        for value in values.values():
            numbers.setdefault(f"{name}={value}", len(numbers))
        variables += [name] * (len(numbers) - len(variables))
        lookup = np.array(
            [numbers[f"{name}={values[w]}"] if w in values else -1 for w in column.texts], np.int32
        )
        found = lookup[column.dense()]
        rows.append(np.flatnonzero(found >= 0).astype(np.int32))
        items.append(found[rows[-1]])
        used.append(position)
        missing.update({word or "blank": n for word, n in profile.counts.items() if is_missing(word)})
    if not used:
        raise InputError(
            "No column holds categories. Choose columns, or set bins to cut numbers into ranges."
        )

    matrix = pairs_matrix(np.concatenate(rows), np.concatenate(items), columns[used[0]].length, len(numbers))
    sentence = (
        f"A categorical table: each value in {pluralise(len(used), 'column')} is an item, as column=value."
    )
    result = Result(matrix, list(numbers), sentence, {"columns": head.named(used), "bins": bins})
    result.extras["variable"] = variables
    result.describe_rows(head, keys, columns)
    why = " of free text, ids or no values" if chosen is None else ", as chosen"
    result.note_unused(head, {*used, *numeric, *keys.positions}, why)
    if binned:
        result.notes.append(
            f"Cut the numbers in {quote_some(binned)} into up to {bins} ranges of about equal count."
        )
        result.alternatives["Leave out the numeric columns"] = {"bins": 0}
    elif numeric:
        result.notes.append(
            f"Left out the numeric columns, because bins is 0: {quote_some(head.named(numeric))}."
        )
    if missing:
        result.notes.append(
            f"Made no item of {pluralise(missing.total(), 'missing value')}: {quote_some(missing)}."
        )
    result.mention_codes(head, {p: columns[p].profile for p in used})
    if keys.label is not None:
        result.alternatives[f"'{head.names[keys.label]}' makes items too"] = {"label": ""}
    return result


def _is_continuous(column: Profile) -> bool:
    if not column.is_numeric:
        return False
    fractions = column.distinct > 5 and any((number(word) or 0) % 1 for word in column.values)
    return column.distinct > MOST_NUMERIC_CATEGORIES or fractions


def _categories(column: Profile) -> dict[str, str]:
    """Each word's value. Among numbers, 2 and 2.0 are one value, spelled as it first came."""
    if not column.is_numeric:
        return {word: word for word in column.values}
    spelling: dict[float | str, str] = {}
    amounts = {word: number(word) for word in column.values}
    return {word: spelling.setdefault(word if n is None else n, word) for word, n in amounts.items()}


def _ranges(column: Profile, bins: int) -> dict[str, str]:
    """Each number's range, named by its ends. A word among the numbers stays a category."""
    amounts = {word: amount for word in column.values if (amount := number(word)) is not None}
    words = sorted(amounts, key=amounts.__getitem__)
    values = np.array([amounts[word] for word in words])
    shares = np.linspace(0, 1, min(bins, len(words)) + 1)[1:]
    weights = [column.values[word] for word in words]
    tops = np.unique(np.quantile(values, shares, weights=weights, method="inverted_cdf"))
    places = np.searchsorted(tops, values)
    bottoms = values[np.searchsorted(places, np.arange(len(tops)))]
    names = [
        f"{low:.15g}" if low == high else f"{low:.15g} to {high:.15g}"
        for low, high in zip(bottoms, tops, strict=True)
    ]
    ranges = {word: names[place] for word, place in zip(words, places.tolist(), strict=True)}
    return ranges | {word: word for word in column.values if word not in ranges}
