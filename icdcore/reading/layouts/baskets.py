"""One basket a line: every cell is an item, wherever it stands."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from icdcore.common.errors import pluralise, quote_some
from icdcore.common.ones import ones_matrix
from icdcore.reading.cells import Block, Cells, Column, no_rows, pointers
from icdcore.reading.layouts.result import Result
from icdcore.reading.options import Options
from icdcore.reading.sample import Sample

_PADDING = ("NA", "NaN", "nan", "None", "NULL", "null", "N/A", "#N/A", "?", "-", "0")


def padding_word(sample: Sample) -> str | None:
    """The word, such as R's NA, that fills rows up to one length. Anywhere else it would be an item."""
    for word in () if sample.is_ragged else _PADDING:
        tails = [row[row.index(word) :] for row in sample.rows if word in row]
        clear = any(len(tail) > 1 for tail in tails) or (sample.header and word != "0")
        if tails and clear and all(set(tail) == {word} for tail in tails):
            return word
    return None


def build(cells: Cells, options: Options) -> Result:
    """Cells beyond the last column count as part of it."""
    sample, padding = cells.sample, padding_word(cells.sample)
    roles = {options.id, options.label, options.customer, options.time}
    used = [name for name in options.columns or sample.names if name not in roles]
    others = [name for name in sample.names if name not in set(used)]
    holds_items = np.isin(sample.names, used)
    numbers: dict[str, int] = {}
    indices, sizes, described = [], [], []
    for block in cells.blocks():
        if others:
            described.append(block.columns([sample.places[name] for name in others]))
            block = block.keep_cells(holds_items.take(block.places, mode="clip"))
        # Only words in use are numbered, so a million row ids cost nothing here.
        in_use = pc.unique(pa.array(block.codes)).to_numpy()
        names = block.words.take(in_use).to_pylist()
        lookup = np.full(len(block.words), -1, np.int32)
        lookup[in_use] = [
            -1 if name in ("", padding) else numbers.setdefault(name, len(numbers)) for name in names
        ]
        items = lookup.take(block.codes)
        kept = Block(block.words, items, block.starts).keep_cells(items >= 0)
        indices.append(kept.codes)
        sizes.append(kept.widths.astype(np.int32))
    if not sizes:
        raise no_rows()
    starts, ones = pointers(np.concatenate(sizes)), np.concatenate(indices)
    del indices  # Its memory is needed for the matrix.
    mentions, matrix = len(ones), ones_matrix(starts, ones, len(numbers))
    rows = dict(zip(others, map(Column.joined, zip(*described, strict=True)), strict=True))
    result = Result(matrix, list(numbers), "Each line is one basket, and each cell an item.", used, rows)
    if padding:
        result.notes.append(f"Took '{padding}' as padding, because it only fills up the ends of rows.")
    if broken := [name[:40] for name in numbers if "\n" in name]:
        names = pluralise(len(broken), "name")
        result.notes.append(f"A quote runs over a line end in {names}: {quote_some(broken, 2)}.")
    result.note_repeats(mentions)
    return result
