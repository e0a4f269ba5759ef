"""One basket a line: every cell is an item, wherever it stands."""

import re
from collections import Counter
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from icdcore.common.arrays import Ints
from icdcore.common.errors import pluralise, quote_some
from icdcore.common.ones import ones_matrix
from icdcore.reading.cells import Block, Cells, Column, no_rows, pointers
from icdcore.reading.head import Head
from icdcore.reading.layouts import lists
from icdcore.reading.layouts.amounts import settle_amounts
from icdcore.reading.layouts.basket_columns import leading_id, padding_word, remarks, unused_columns
from icdcore.reading.layouts.guess import Clues, Fit
from icdcore.reading.layouts.result import Result, RowKeys, note_repeats
from icdcore.reading.options import Options
from icdcore.reading.roles import roles


def fit(clues: Clues) -> Fit:
    head = clues.head
    if not clues.has_columns:
        return Fit.CERTAIN if clues.only_baskets else Fit.LIKELY
    if head.typed is None:
        return Fit.LIKELY if lists.is_whole_line(head) else Fit.LAST_RESORT
    positions = clues.positions
    numbered = sorted(set(head.slots) & set(positions))
    if len(numbered) >= max(2, len(positions) / 2) and _share_their_words(head, numbered):
        return Fit.LIKELY
    spots = sorted(set(positions) - set(remarks(head, positions)))
    in_words = len(spots) > 1 and not all(head.profiles[p].is_numeric for p in spots)
    return Fit.POSSIBLE.given(in_words and _share_their_words(head, spots))


def offer(head: Head, chosen: str) -> dict[str, Any] | None:
    return None if chosen == "list" or (chosen == "binary" and head.typed is not None) else {}


def _share_their_words(head: Head, positions: list[int]) -> bool:
    """Whether a cell's place means nothing: the columns share their words, yet a row seldom repeats one."""
    padding = {"", padding_word(head)}
    lines = list(zip(*(head.columns[position] for position in positions), strict=True))
    rows = [tuple(cell for cell in line if cell not in padding) for line in lines]
    if sum(len(set(row)) < len(row) for row in rows) > 0.3 * len(rows):
        return False
    names = head.named(positions)
    if all(re.fullmatch(r"(?i)(item|prod|art)\D*\d+\)?|item|product", name) for name in names):
        return True
    no_gaps = all(line[: len(row)] == row for line, row in zip(lines, rows, strict=True))
    padded = no_gaps and len(set(map(len, rows))) > 1
    if padded and all(name.isdecimal() or "slot" in roles(name) for name in names):
        return True
    homes = Counter(word for position in positions for word in head.profiles[position].counts)
    cells = list(chain.from_iterable(rows))
    return sum(homes[cell] > 1 for cell in cells) > (0.25 if padded else 0.5) * len(cells)


def build(cells: Cells, options: Options) -> Result:
    head = cells.head
    if not cells.only_baskets and options.columns is None and lists.is_whole_line(head):
        return lists.build(cells, options)
    chosen = None if options.columns is None else head.positions("columns", options.columns)
    guess = None if cells.rename or (chosen and 0 in chosen) else leading_id(head)
    keys = RowKeys(head.optional("id", options.id, guess), head.optional("label", options.label))
    unused = [] if cells.rename and chosen is None else unused_columns(head, keys, chosen)
    padding = padding_word(head)
    numbers: dict[str, int] = {}

    indices, sizes, described = [], [], []
    for block in cells.blocks():
        if keys.positions:
            described.append(block.columns(keys.positions))
        if chosen is not None:
            block = block.keep_cells(np.isin(block.places, chosen))
        elif keys.positions or unused:
            block = block.keep_cells(~np.isin(block.places, [*keys.positions, *unused]))
        # Only words in use are numbered, so a million row ids cost nothing here.
        used = pc.unique(pa.array(block.codes)).to_numpy()
        lookup = np.full(len(block.words), -1, np.int32)
        names = block.words.take(used).to_pylist()
        lookup[used] = [
            numbers.setdefault(name, len(numbers)) if name and name != padding else -1
            for name in (map(cells.rename, names) if cells.rename else names)
        ]
        items = lookup.take(block.codes)
        kept = Block(block.words, items, block.starts).keep_cells(items >= 0)
        indices.append(kept.codes)
        sizes.append(kept.widths.astype(np.int32))
    if not sizes:
        raise no_rows()
    starts = pointers(np.concatenate(sizes))
    mentions = int(starts[-1])
    matrix = ones_matrix(starts, _joined(indices), len(numbers))
    result = Result(matrix, list(numbers), "Each line is one basket, and each cell an item.", {})
    key_columns = map(Column.joined, zip(*described, strict=True))
    result.describe_rows(head, keys, dict(zip(keys.positions, key_columns, strict=True)))
    if unused:
        result.note_unused(head, set(range(head.width)) - set(unused))
        if chosen is None and head.complete:
            every = head.named(p for p in range(head.width) if p not in keys.positions)
            result.alternatives["The columns left out hold items too"] = {"columns": every}
    if padding:
        result.notes.append(f"Took '{padding}' as padding, because it only fills up the ends of rows.")
    if broken := [name[:40] for name in numbers if "\n" in name]:
        result.notes.append(
            f"A quote runs over a line end in {pluralise(len(broken), 'name')}: {quote_some(broken, 2)}."
        )
    note_repeats(result.notes, mentions, matrix.nnz)
    if keys.id is not None:
        result.alternatives[f"'{head.names[keys.id]}' holds items too"] = {"id": ""}
    elif head.width > 1 and len({row[0] for row in head.rows}) == len(head.rows):
        result.alternatives["The first cell names the basket"] = {"id": head.names[0]}
    return settle_amounts(result, options.amounts)


def _joined(parts: list[Ints]) -> Ints:
    """Empties `parts`, so that their memory is free for the matrix."""
    whole = np.concatenate(parts)
    parts.clear()
    return whole
