"""Which columns of a products file name the items, and which are the levels of their groups."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from icdcore.reading.cells import Column
from icdcore.reading.guessing.hints import hints
from icdcore.reading.guessing.lists import is_bracketed, list_separator
from icdcore.reading.layouts.long import usual_codes
from icdcore.reading.sample import Sample
from icdcore.reading.values import Profile


def item_column(sample: Sample, columns: dict[str, Column]) -> str:
    """The column named like an item, a name before a code. Else the first with the most different values."""
    most = max(column.profile.distinct for column in columns.values())
    varied = [name for name, column in columns.items() if column.profile.distinct >= 0.9 * most]
    named = [name for name in varied if sample.typed(name) or not sample.header] or varied
    return min(named, key=lambda name: (not hints(name) >= {"item", "name"}, "item" not in hints(name)))


def tags_separator(column: Profile) -> str | None:
    separator = list_separator(column)
    if separator and not is_bracketed(column):
        return separator if separator in "|;" and column.mostly(lambda cell: separator in cell, 0.2) else None
    return separator


def guess_levels(sample: Sample, columns: dict[str, Column]) -> list[str]:
    """The longest chain of columns that each lie within the one before, broadest first.

    A brand, a size or a yes/no column cuts across the groups, and so is no part of it.
    """
    texts = _texts(sample, columns)
    if tags := [name for name in texts if tags_separator(sample.profiles[name])]:
        return tags[:1]
    hinted = [name for name in columns if "group" in hints(name) and sample.profiles[name].filled]
    shared = [
        n
        for n in texts
        if n in hinted or (1 < columns[n].profile.distinct <= 0.8 * columns[n].profile.filled)
    ]
    shared = [name for name in shared if "name" not in hints(name)] or hinted
    chains: list[list[str]] = []
    for name in sorted(shared, key=lambda name: columns[name].profile.distinct)[:20]:
        within = (chain for chain in chains if _lies_within(columns[name], columns[chain[-1]]))
        chains.append([*max(within, key=lambda chain: _worth(chain, hinted), default=[]), name])
    best = max(chains, key=lambda chain: (_worth(chain, hinted), -sample.places[chain[0]]), default=[])
    # Of two columns that say the same, such as a code and its name, one is enough.
    sizes = [columns[name].profile.distinct for name in best]
    return [name for place, name in enumerate(best) if sizes[place] not in sizes[:place]]


def _worth(chain: list[str], hinted: list[str]) -> float:
    makers = sum(name.lower().startswith(("brand", "manufacturer", "supplier", "vendor")) for name in chain)
    return len(chain) + 1.5 * len(set(chain) & set(hinted)) - 1.5 * makers


def _lies_within(fine: Column, broad: Column) -> bool:
    strays = np.count_nonzero(usual_codes(fine, broad)[fine.dense()] != broad.dense())
    # Small groups lie within anything by chance, so only lines that share their group are evidence.
    by_chance = (1 - np.bincount(broad.dense()).max() / broad.length) * (fine.length - len(fine.words))
    return bool(strays <= 0.2 * by_chance)


def guess_name(
    sample: Sample, columns: dict[str, Column], levels: Sequence[str], items: list[str]
) -> list[str]:
    """For items that are codes: a column that tells them apart, or else their kind with its details."""
    if not Profile(Counter(items[:1000])).is_code:
        return []
    texts = [name for name in _texts(sample, columns) if name not in levels]
    texts = [
        name for name in texts if sample.profiles[name].mostly(lambda w: len(w) < 150 and "://" not in w)
    ]
    titles = [n for n in texts if "name" in hints(n) or len(columns[n].words) > 0.5 * columns[n].length]
    if titles:
        return [
            min(
                titles,
                key=lambda n: ("name" not in hints(n), "desc" in n.lower(), sample.profiles[n].is_code),
            )
        ]
    kinds = [name for name in levels[::-1] if not tags_separator(sample.profiles[name])]
    return [*kinds[: 2 if len(kinds) > 2 else 1], *texts[:2]]


def _texts(sample: Sample, columns: dict[str, Column]) -> list[str]:
    profiles = {name: sample.profiles[name] for name in columns}
    return [
        n
        for n, c in profiles.items()
        if c.filled and not (c.is_numeric or c.is_measure or c.is_flag or c.is_moment)
    ]
