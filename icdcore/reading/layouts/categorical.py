"""A categorical table: each `column=value` is an item."""

from collections import Counter

import numpy as np

from icdcore.common.errors import pluralise, quote_some
from icdcore.reading.cells import Cells
from icdcore.reading.layouts.result import Result, pairs_matrix
from icdcore.reading.options import Options
from icdcore.reading.values import Profile, is_missing, number

_MOST_NUMERIC_CATEGORIES = 11  # Such as a scale from 0 to 10.


def build(cells: Cells, options: Options) -> Result:
    whole, chosen, bins = cells.columns(cells.sample.names), options.columns or (), options.bins
    numeric = [n for n in chosen if n not in cells.sample.nominal and is_continuous(whole[n].profile)]
    used = [name for name in chosen if bins or name not in numeric]
    numbers: dict[str, int] = {}
    variables: list[str] = []
    missing: Counter[str] = Counter()
    items = np.empty((whole[chosen[0]].length, len(used)), np.int32)
    for place, name in enumerate(used):
        column, profile = whole[name], whole[name].profile
        values = _ranges(profile, bins or 1) if name in numeric else _categories(profile)
        found = {word: numbers.setdefault(f"{name}={value}", len(numbers)) for word, value in values.items()}
        items[:, place] = np.array([found.get(word, -1) for word in column.texts])[column.dense()]
        variables += [name] * (len(numbers) - len(variables))
        missing.update({word or "blank": n for word, n in profile.counts.items() if is_missing(word)})
    matrix = pairs_matrix(np.nonzero(items >= 0)[0], items[items >= 0], len(items), len(numbers))
    sentence = (
        f"A categorical table: each value in {pluralise(len(used), 'column')} is an item, as column=value."
    )
    result = Result(matrix, list(numbers), sentence, used, whole, variables=variables)
    if numeric and bins:
        result.notes.append(f"Cut {quote_some(numeric)} into up to {bins} ranges of about equal count.")
    if missing:
        count = pluralise(missing.total(), "missing value")
        result.notes.append(f"Made no item of {count}: {quote_some(missing)}.")
    return result


def is_continuous(column: Profile) -> bool:
    fractions = column.distinct > 5 and column.is_measure and any((number(w) or 0) % 1 for w in column.values)
    return column.is_numeric and (column.distinct > _MOST_NUMERIC_CATEGORIES or fractions)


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
