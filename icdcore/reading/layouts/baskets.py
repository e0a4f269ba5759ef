"""One basket a line: every cell is an item, wherever it stands."""

import re
from collections import Counter
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from icdcore.arrays import Ints
from icdcore.errors import counted, some
from icdcore.reading.cells import Block, Cells, Column, no_rows, pointers
from icdcore.reading.head import Head
from icdcore.reading.layouts import lists
from icdcore.reading.layouts.result import Result, RowKeys, note_repeats
from icdcore.reading.options import Options
from icdcore.reading.roles import is_key, roles
from icdcore.reading.values import MOMENT, Profile
from icdcore.table import ones_matrix

_PADDING = ("NA", "NaN", "nan", "None", "NULL", "null", "N/A", "#N/A", "?", "-", "0")


def slots(head: Head) -> list[int]:
    """Columns that differ only in a number, such as Item1 to Item7."""
    stems = [re.fullmatch(r"(\D*)\d+\W?", name) for name in head.typed or []]
    common = Counter(stem[1] for stem in stems if stem).most_common(1)
    if not common or common[0][1] < 2:
        return []
    return [position for position, stem in enumerate(stems) if stem and stem[1] == common[0][0]]


def fits(head: Head, positions: list[int]) -> bool:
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
    if cells.rename is None and options.columns is None and lists.is_whole_line(head):
        return lists.build(cells, options)
    chosen = None if options.columns is None else head.positions("columns", options.columns)
    guess = None if cells.rename or (chosen and 0 in chosen) else _leading_id(head)
    keys = RowKeys(head.optional("id", options.id, guess), head.optional("label", options.label))
    unused = [] if cells.rename and chosen is None else _unused(head, keys, chosen)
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
            f"A quote runs over a line end in {counted(len(broken), 'name')}: {some(broken, 2)}."
        )
    note_repeats(result.notes, mentions, matrix.nnz)
    if keys.id is not None:
        result.alternatives[f"'{head.names[keys.id]}' holds items too"] = {"id": ""}
    elif head.width > 1 and len({row[0] for row in head.rows}) == len(head.rows):
        result.alternatives["The first cell names the basket"] = {"id": head.names[0]}
    return result


def _joined(parts: list[Ints]) -> Ints:
    """Empties `parts`, so that their memory is free for the matrix."""
    whole = np.concatenate(parts)
    parts.clear()
    return whole


def _unused(head: Head, keys: RowKeys, chosen: list[int] | None) -> list[int]:
    """Columns that hold no items: those not chosen, or those beside the slots, such as a date."""
    others = [position for position in range(head.width) if position not in keys.positions]
    if chosen is not None:
        return [position for position in others if position not in chosen]
    if numbered := slots(head):
        return [p for p in others if p not in numbered and (p < numbered[0] or not head.is_unnamed(p))]
    details = {"order", "person", "id", "detail", "quantity"}
    named = [p for p in others[:-1] if head.typed is not None and roles(head.names[p]) & details]
    return sorted({*named, *remarks(head, others), *_stamps(head, others)})


def remarks(head: Head, positions: list[int]) -> list[int]:
    """Columns such as "Notes", where at least two others are left to hold the items."""
    found = [p for p in head.with_role("remark") if p in positions]
    return found if len(positions) - len(found) > 1 else []


def _stamps(head: Head, positions: list[int]) -> list[int]:
    """Leading columns that date every line, and the line's number after a date, before items that do not."""
    if not any(MOMENT.fullmatch(cell) for row in head.rows[:5] for cell in row[:3]):
        return []
    stamps: list[int] = []
    for position in positions[:4]:
        cells = [row[position] if position < len(row) else "" for row in head.rows]
        column = Profile(Counter(cells))
        numbers_lines = position == 1 and column.is_unique and column.is_code and _is_dated(head)
        if column.rows < 2 or column.filled < 0.9 * column.rows or not (column.is_moment or numbers_lines):
            break
        stamps.append(position)
    if not stamps:
        return []
    rest = Profile(Counter(chain.from_iterable(row[stamps[-1] + 1 :] for row in head.rows)))
    alike = rest.mostly(MOMENT.fullmatch, 0.2) or (rest.is_code and not head.profiles[stamps[0]].is_moment)
    return stamps if rest.filled and not alike else []


def _is_dated(head: Head) -> bool:
    return all(MOMENT.fullmatch(row[0]) for row in head.rows)


def _leading_id(head: Head) -> int | None:
    if head.width < 2:
        return None
    numbered = slots(head)
    if head.typed is not None:
        if is_key(head.names[0]) or head.is_unnamed(0):
            return 0
        if numbered and numbered[0] > 0:
            return 0 if head.profiles[0].is_unique else None
    firsts = [row[0] for row in head.rows]
    first = Profile(Counter(firsts))
    if len(firsts) >= 20 and first.is_unique and _names_the_rows(head, first):
        return 0
    if len(firsts) < 2 or not (first.is_moment or (first.is_unique and first.is_code)):
        return None
    if first.is_unique and not first.is_moment and head.width > 2 and head.profiles[1].is_moment:
        return 0
    rest = Profile(Counter(chain.from_iterable(row[1:] for row in head.rows)))
    if not (rest.is_code or rest.is_moment or rest.is_numeric):
        return 0 if first.values.keys().isdisjoint(rest.values) else None
    # The items are codes too. Then only a first cell that counts the lines is an id.
    digits = [int(re.sub(r"\D", "", word)[-18:] or 0) for word in firsts]
    counts_lines = all(after == before + 1 for before, after in pairwise(digits))
    own_prefix = {word.rstrip("0123456789") for word in firsts}.isdisjoint(
        word.rstrip("0123456789") for word in rest.values
    )
    items_recur = rest.distinct < rest.filled * (1 if own_prefix else 0.5)
    return 0 if items_recur and (own_prefix or (counts_lines and len(firsts) >= 10)) else None


def _names_the_rows(head: Head, first: Profile) -> bool:
    """Such as customers' names: no first cell ever comes again, although the other cells do."""
    rest = Profile(Counter(chain.from_iterable(row[1:] for row in head.rows)))
    return rest.distinct < rest.filled / 2 and first.values.keys().isdisjoint(rest.values)


def padding_word(head: Head) -> str | None:
    """The word, such as R's NA, that fills rows up to one length. Anywhere else it would be an item."""
    if head.is_ragged:
        return None
    for word in _PADDING:
        tails = [row[row.index(word) :] for row in head.rows if word in row]
        only_at_ends = all(set(tail) == {word} for tail in tails)
        if tails and only_at_ends and (any(len(tail) > 1 for tail in tails) or (slots(head) and word != "0")):
            return word
    return None
