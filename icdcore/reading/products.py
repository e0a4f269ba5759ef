"""A second file about the items: a products file that is joined by id, or a file of groups."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from icdcore.common.arrays import Ints
from icdcore.common.errors import InputError, pluralise, quote_some
from icdcore.groups import Groups
from icdcore.reading.cell_lists import splitter
from icdcore.reading.cells import Column
from icdcore.reading.formats import cells_of
from icdcore.reading.formats.file import File
from icdcore.reading.formats.lines import Lines
from icdcore.reading.guessing.products import guess_levels, guess_name, item_column, tags_separator
from icdcore.reading.naming import readable_names
from icdcore.reading.objects import as_frame
from icdcore.reading.options import Options
from icdcore.reading.outcome import Seen
from icdcore.reading.pipeline import begun, telling
from icdcore.reading.sample import Sample
from icdcore.reading.sources import is_file, is_frame
from icdcore.reading.typed import as_labels, as_values, free_name
from icdcore.reading.values import is_missing
from icdcore.table import Table

Names = str | Sequence[str] | None


@dataclass(kw_only=True, eq=False, repr=False)
class Join(Seen):
    """A table with its products file, the columns as settled, and the ids that the file lacks."""

    table: Table
    key: str
    name: tuple[str, ...]
    groups: tuple[str, ...]
    unmatched: list[str]
    sentence: str


def join(
    table: Table,
    source: Any,
    key: str | None = None,
    name: Names = None,
    groups: Names = None,
    **reading: Any,
) -> Join:
    """As `Table.with_item_data`, with an account."""
    ids, file = list(map(str, table.ids.tolist())), File(Options.of(reading))
    with telling(file):
        sample, columns = _load(source, file, {*ids, *table.items})
        key, lines = _match(table, ids, {n: columns[n] for n in _find(sample, "key", key) or columns})
        others = {title: column for title, column in columns.items() if title != key}
        levels = tuple(guess_levels(sample, others)) if groups is None else _find(sample, "groups", groups)
        parts = (
            tuple(guess_name(sample, others, levels, table.items))
            if name is None
            else _find(sample, "name", name)
        )

    def values(title: str, kind: Any) -> Any:
        codes = np.append(columns[title].dense().astype(int), -1)
        return kind(columns[title].words).take(codes[lines], allow_fill=True)

    # The file may hold a column that the till's own lines gave. It replaces it where it has the item.
    item_data = table.item_data.copy()
    for title in dict.fromkeys([*others, *levels]):
        new = pd.Series(values(title, as_labels if title in levels else as_values))
        old = item_data.get(free_name(title))
        item_data[free_name(title)] = new if old is None or old.dtype != new.dtype else new.fillna(old)
    if len(levels) == 1 and (tags := _tags(sample, columns[key], columns[levels[0]], levels[0])):
        keys = columns[key].to_list()
        item_data[free_name(levels[0])] = [tags.get(keys[line], ()) if line >= 0 else () for line in lines]
    items = table.items
    if parts:
        words = zip(*(values(title, as_labels).to_numpy(na_value="") for title in parts), strict=True)
        two_levels = len(parts) > 1 and parts[:2] == levels[:-3:-1]
        items = readable_names(
            ids, (_name(w, two_levels) or old for w, old in zip(words, items, strict=True))
        )
    unmatched = [ids[position] for position in np.flatnonzero(lines < 0)]
    found = f"{len(ids) - len(unmatched):,} of {pluralise(len(ids), 'item')}"
    sentence = f"Matched {found} in the products file, by '{key}'."
    sentence += f" Names are from {quote_some(parts)}." * bool(parts)
    sentence += f" Groups are from {quote_some(levels)}." * bool(levels)
    kept = tuple(map(free_name, levels)) or (table.levels if groups is None else ())
    joined = replace(table, items=items, item_data=item_data, levels=kept, notes=[*table.notes, sentence])
    return Join(
        table=joined,
        key=key,
        name=parts,
        groups=levels,
        unmatched=unmatched,
        sentence=sentence,
        **vars(file.seen),
    )


def _name(parts: tuple[str, ...], two_levels: bool) -> str:
    """A kind of one word, such as `RED`, needs its category, `ONIONS`. `WHITE BREAD` does not."""
    if two_levels and parts[0] and (not parts[0].isalpha() or parts[0][:5].lower() in parts[1].lower()):
        parts = parts[:1] + parts[2:]
    return " · ".join(filter(None, parts))


def groups_from(source: Any, options: Options) -> Groups:
    if not is_file(source) and not is_frame(source := as_frame(source)):
        return Groups.of(source)
    file = File(options)
    with telling(file):
        sample, columns = _load(source, file)
        item = (_find(sample, "item", options.item) or (item_column(sample, columns),))[0]
        others = {name: column for name, column in columns.items() if name != item}
        levels = _find(sample, "group", options.group) or guess_levels(sample, others) or list(others)[-1:]
    for name in levels:
        if tags := _tags(sample, columns[item], columns[name], name):
            return Groups(
                {key: own for key, own in tags.items() if key and own}, nested=False, titles=(name,)
            )
    levels = sorted(levels, key=lambda name: columns[name].profile.distinct)
    paths = zip(columns[item].to_list(), *(columns[name].to_list() for name in levels), strict=True)
    labels = {key: tuple(word for word in path if not is_missing(word)) for key, *path in paths}
    return Groups({key: path for key, path in labels.items() if path}, titles=tuple(map(free_name, levels)))


def _load(source: Any, file: File, items: Collection[str] = ()) -> tuple[Sample, dict[str, Column]]:
    if not is_file(source) and not is_frame(source := as_frame(source)):
        raise InputError(f"Cannot read a {type(source).__name__} as a products file. Give a file or a frame.")
    cells = cells_of(source, file)
    if isinstance(cells, Lines) and items and file.options.header is None:
        cells.declared["header"] = not any(cell in items for cell in chain.from_iterable(cells.top[:1]))
    sample = begun(cells, file).sample
    if sample.width < 2:
        raise InputError("A file about the items needs two columns: the item, and then its name or group.")
    return sample, cells.columns(sample.names)


def _find(sample: Sample, option: str, names: Names) -> tuple[str, ...]:
    return sample.find(option, Options.of({"group": names}).group or ())


def _match(table: Table, ids: list[str], keys: dict[str, Column]) -> tuple[str, Ints]:
    """The column that tells the most items apart, and each item's line in it, or −1."""

    def loosely(word: str) -> str:
        digits = re.sub(r"\D", "", word) if re.fullmatch(r"\d{1,3}([,. ]\d{3})+", word) else word
        return digits.lower().removesuffix(".0").lstrip("0") or word

    def lines_in(column: Column) -> Ints:
        first = np.unique(column.dense(), return_index=True)
        exact = {column.texts[code]: line for code, line in zip(*map(np.ndarray.tolist, first), strict=True)}
        loose = {loosely(word): line for word, line in reversed(exact.items())}
        pairs = zip(ids, table.items, strict=True)
        return np.array(
            [exact[i] if i in exact else loose.get(loosely(i), loose.get(n.lower(), -1)) for i, n in pairs]
        )

    most = max(len(column.words) for column in keys.values())
    lines = {name: lines_in(column) for name, column in keys.items() if len(column.words) >= most / 2}
    # A column that numbers the lines matches small ids too, so a tie goes to one that has a name.
    key = max(
        lines,
        key=lambda name: ((lines[name] >= 0).sum(), len(keys[name].words), not name.startswith("column ")),
    )
    if (lines[key] < 0).all():
        raise InputError(
            f"None of the items, such as {quote_some(ids[:3])}, is in {quote_some(keys, 20)} of the products "
            "file. Check that it belongs to this data, and that key names its column of ids."
        )
    return key, lines[key]


def _tags(sample: Sample, item: Column, column: Column, name: str) -> dict[str, tuple[str, ...]]:
    """Each item's tags, if the column holds lists, or if many items come on several lines of it."""
    separator = tags_separator(sample.profiles[name])
    pairs = (
        dict.fromkeys(zip(item.to_list(), column.to_list(), strict=True))
        if separator or len(item.words) < item.length
        else {}
    )
    tags: dict[str, tuple[str, ...]] = {}
    for key, cell in pairs if separator or len(pairs) > 1.05 * len(item.words) else ():
        found = [] if is_missing(cell) else splitter(separator)(cell) if separator else [cell]
        tags[key] = tuple(dict.fromkeys([*tags.get(key, ()), *found]))
    return tags
