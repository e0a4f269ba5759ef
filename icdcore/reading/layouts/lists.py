"""A list of items in one column: `a;b`, `a|b`, `['a', 'b']`."""

import numpy as np

from icdcore.common.errors import pluralise, quote_some
from icdcore.common.ones import ones_matrix
from icdcore.reading.cell_lists import BRACKETED, JOINER, splitter, with_options_whole
from icdcore.reading.cells import Cells, pointers
from icdcore.reading.layouts.result import Result
from icdcore.reading.options import Options

# In a cell of its own, these stand for "no list". Inside a list they are names like any other.
_NO_LIST = {"NA", "NaN", "nan", "NULL", "(no genres listed)"}


def build(cells: Cells, options: Options) -> Result:
    whole, name = cells.columns(cells.sample.names), options.item or ""
    column, separator = whole[name], options.list_separator or ","
    lists = list(map(splitter(separator), column.texts))
    if separator == "," and not any(w.startswith(JOINER) or BRACKETED.fullmatch(w) for w in column.texts[:9]):
        lists = with_options_whole(lists)
    listed = {part for parts in lists if len(parts) > 1 for part in parts}
    empty = (_NO_LIST - listed) & set(column.texts) if len(whole) > 1 else set()
    lists = [[] if word in empty else parts for word, parts in zip(column.texts, lists, strict=True)]
    numbers: dict[str, int] = {}
    indices = np.array(
        [numbers.setdefault(part, len(numbers)) for parts in lists for part in parts], np.int32
    )
    sizes = np.array(list(map(len, lists)), np.int64)
    matrix = ones_matrix(pointers(sizes), indices, len(numbers))[column.dense()]
    sentence = f"Each row is one basket, and '{name}' holds the list of its items."
    if len(whole) == 1:
        sentence = "Each line is one basket, written as a list in a single cell."
    result = Result(matrix, list(numbers), sentence, [name], whole)
    if empty:
        rows = pluralise(sum(column.profile.counts[word] for word in empty), "row")
        result.notes.append(f"Took {quote_some(sorted(empty))} as an empty list, in {rows}.")
    result.note_repeats(int(sizes[column.dense()].sum()))
    return result
