"""A products file, joined to a table's items by their ids."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from icdcore.common.arrays import Ints
from icdcore.common.errors import InputError, pluralise, quote_some
from icdcore.reading.cells import Column
from icdcore.reading.formats import open_cells
from icdcore.reading.formats.file import Found
from icdcore.reading.naming import readable_names
from icdcore.reading.options import Options
from icdcore.reading.roles import roles
from icdcore.reading.typed import as_values
from icdcore.reading.values import Profile
from icdcore.table import Table

Names = str | Sequence[str] | None


def join(table: Table, source: Any, key: str | None, name: Names, groups: Names, options: Options) -> Table:
    with open_cells(source, replace(options, header=options.header is not False), Found(), None) as cells:
        head = cells.head
        columns = cells.columns(range(head.width))
    keys = list(columns) if key is None else [head.position("key", str(key))]
    matches = {p: _lines_of(table, columns[p]) for p in keys}
    chosen = max(keys, key=lambda p: (matches[p] >= 0).sum() * len(columns[p].words))
    lines = matches[chosen]
    if not (matched := int((lines >= 0).sum())):
        raise InputError(
            f"No item's id, such as {quote_some(table.ids, 3)}, is in the products file. Set key."
        )
    others = {p: column for p, column in columns.items() if p != chosen}
    texts = [
        p
        for p, c in others.items()
        if c.profile.filled and not c.profile.is_numeric and not c.profile.is_flag
    ]
    levels = (
        _levels(head.names, others, texts)
        if groups is None
        else head.positions("groups", Options(group=groups).group)
    )
    if name is not None:
        parts = head.positions("name", Options(group=name).group)
    elif not Profile(dict.fromkeys(table.items[:500], 1)).mostly(
        lambda word: re.search(r"\d", word) and " " not in word
    ):
        parts = []
    else:
        titles = [p for p in texts if others[p].profile.distinct > 0.5 * others[p].length and p not in levels]
        parts = titles[:1] or [*levels[-1:], *[p for p in texts if p not in levels][:2]]
    item_data = table.item_data.copy()
    title = {p: head.names[p] + " (products)" * (head.names[p] in ("id", "variable")) for p in others}
    for p, column in others.items():
        codes = np.where(lines < 0, -1, column.dense().astype(int)[lines])
        item_data[title[p]] = as_values(column.words).take(codes, allow_fill=True)
    items = table.items
    if parts:
        ids = list(map(str, table.ids))
        words = zip(*(item_data[title[p]].astype("str").fillna("").tolist() for p in parts), strict=True)
        items = readable_names(
            ids, {i: " · ".join(filter(None, w)) or old for i, w, old in zip(ids, words, items, strict=True)}
        )
    note = f"Matched {matched:,} of {pluralise(len(lines), 'item')} by '{head.names[chosen]}'."
    note += f" Names: {quote_some(head.named(parts))}." * bool(
        parts
    ) + f" Groups: {quote_some(head.named(levels))}." * bool(levels)
    levels_named = tuple(title[p] for p in levels) or table.levels
    return replace(table, items=items, item_data=item_data, levels=levels_named, notes=[*table.notes, note])


def _lines_of(table: Table, column: Column) -> Ints:
    """Each item's line, or -1."""
    line_of = dict(zip(column.dense()[::-1].tolist(), range(column.length - 1, -1, -1), strict=True))
    exact = {word: line_of[code] for code, word in enumerate(column.texts) if code in line_of}
    loose = {word.casefold().lstrip("0"): line for word, line in exact.items()}
    return np.array(
        [exact.get(key, loose.get(key.casefold().lstrip("0"), -1)) for key in map(str, table.ids.tolist())]
    )


def _levels(names: list[str], columns: dict[int, Column], texts: list[int]) -> list[int]:
    shared = sorted(
        (p for p in texts if 1 < columns[p].profile.distinct <= 0.7 * columns[p].length),
        key=lambda p: len(columns[p].words),
    )
    chains: list[list[int]] = []
    for p in shared:
        chains.append(
            [*max((c for c in chains if _nests(columns[p], columns[c[-1]])), key=len, default=[]), p]
        )
    return max(chains, key=lambda c: (len(c), "group" in roles(names[c[0]])), default=[])


def _nests(fine: Column, broad: Column) -> bool:
    pairs = pd.DataFrame({"fine": fine.dense(), "broad": broad.dense()}).value_counts()
    strays = fine.length - pairs.groupby(level="fine").max().sum()
    return bool(strays <= 0.25 * (fine.length - np.bincount(broad.dense()).max()))
