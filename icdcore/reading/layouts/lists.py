"""A list of items in one column: `a;b`, `a|b`, `['a', 'b']`."""

from typing import Any

import numpy as np

from icdcore.common.errors import InputError, pluralise, quote_some
from icdcore.common.ones import ones_matrix
from icdcore.reading.cell_lists import list_length, list_separator, sign_in, splitter, words_recur
from icdcore.reading.cells import Cells, pointers
from icdcore.reading.head import Head
from icdcore.reading.layouts.amounts import settle_amounts
from icdcore.reading.layouts.guess import Clues, Fit
from icdcore.reading.layouts.result import Result, RowKeys, note_repeats
from icdcore.reading.options import Options

# In a cell of its own, these stand for "no list". Inside a list they are names like any other.
_NO_LIST = {"NA", "NaN", "nan", "NULL", "(no genres listed)"}


def fit(clues: Clues) -> Fit:
    head, options = clues.head, clues.options
    if options.item:
        return Fit.CERTAIN.given(list_length(head.profiles[head.position("item", options.item)], True))
    if not clues.has_columns:
        return Fit.NO
    found = head.list_columns
    if head.typed is None:
        first = head.profiles[0]
        return Fit.LIKELY.given(
            found and 0 not in found and first.is_unique and (first.is_code or head.width == 2)
        )
    if options.columns is not None:
        found = [p for p in found if [p] == clues.positions]
    return Fit.LIKELY.given(found or plural_columns(head) == set(clues.positions) != set())


def offer(head: Head, chosen: str) -> dict[str, Any] | None:
    return {} if head.list_columns else None


def plural_columns(head: Head) -> set[int]:
    """Lines of one product each can hold commas too, but only several products go by a plural."""
    return {p for p in head.with_role("item") if head.names[p].lower().endswith(("s", "list"))}


def is_whole_line(head: Head) -> bool:
    """Whether each line is a single cell that holds the whole basket."""
    if any(any(row[1:]) for row in head.rows):
        return False
    return list_separator(head.profiles[0]) not in (None, " ", "\n")


def build(cells: Cells, options: Options) -> Result:
    head = cells.head
    found = [0] if is_whole_line(head) else head.list_columns
    found = found or head.with_role("item")
    if mark := options.list_separator:
        found = [p for p, column in enumerate(head.columns) if any(mark in cell for cell in column)] or found
    position = head.optional(
        "item", options.item or next(iter(options.columns or ()), None), next(iter(found), None)
    )
    if position is None:
        raise InputError(f"No column seems to hold lists. Set item to one of {quote_some(head.names, 20)}.")
    keys = RowKeys.settle(head, options, [position])
    if keys.id is None and options.id is None and position > 0 and head.starts_with_key:
        keys = RowKeys(0, keys.label)
    wanted = [position, *keys.positions]
    columns = cells.columns(wanted)
    column = columns[position]
    separator = options.list_separator or list_separator(head.profiles[position])
    separator = separator or list_separator(column.profile) or sign_in(column.texts)
    separator = separator or (" " if words_recur(column.texts) else ",")
    split = splitter(separator)
    lists = [split(word) for word in column.texts]
    listed = {name for names in lists if len(names) > 1 for name in names}
    empty = (_NO_LIST - listed) & set(column.texts) if head.width > 1 else set()
    lists = [[] if word in empty else names for word, names in zip(column.texts, lists, strict=True)]
    numbers: dict[str, int] = {}
    indices = np.array(
        [numbers.setdefault(name, len(numbers)) for names in lists for name in names], np.int32
    )
    sizes = np.array([len(names) for names in lists], np.int64)
    matrix = ones_matrix(pointers(sizes), indices, len(numbers))[column.dense()]

    name = head.names[position]
    sentence = f"Each row is one basket, and '{name}' holds the list of its items."
    if head.width == 1:
        sentence = "Each line is one basket, written as a list in a single cell."
    settled = {"layout": "list", "item": name, "columns": None, "list_separator": separator}
    result = Result(matrix, list(numbers), sentence, settled)
    result.describe_rows(head, keys, columns)
    result.note_unused(head, wanted)
    if empty:
        rows = sum(column.profile.counts[word] for word in empty)
        result.notes.append(
            f"Took {quote_some(sorted(empty))} as an empty list, in {pluralise(rows, 'row')}."
        )
    note_repeats(result.notes, int(sizes[column.dense()].sum()), matrix.nnz)
    for other in found[:6]:
        if other != position:
            result.alternatives[f"The lists in '{head.names[other]}'"] = {"item": head.names[other]}
    return settle_amounts(result, options.amounts)
