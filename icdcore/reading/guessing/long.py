"""Which columns of a table could hold a basket's key and an item, one line a purchase."""

from collections.abc import Iterator
from math import prod

import numpy as np

from icdcore.reading.guessing.hints import KEYS, hints
from icdcore.reading.guessing.judge import Candidate
from icdcore.reading.guessing.lists import is_bracketed, is_plural, list_length
from icdcore.reading.guessing.long_roles import settle
from icdcore.reading.guessing.structure import Structure
from icdcore.reading.options import Options
from icdcore.reading.sample import Sample
from icdcore.reading.values import Profile, number

__all__ = ["candidates", "settle"]

_BASKET, _ITEM = KEYS - {"id"}, {"item", "finding"}
_NEITHER = {"quantity", "amount", "place"}


def candidates(sample: Sample, options: Options) -> Iterator[Candidate]:
    said, basket = options.layout or options.basket or options.item, options.basket or ()
    if basket and options.item:
        if options.item not in basket:
            yield Candidate({"layout": "long"}, "One line a purchase", 1, 1)
        return
    usable = [n for n, c in sample.profiles.items() if c.filled and (hints(n) or not c.is_flag or said)]
    usable = [n for n in usable if not sample.profiles[n].is_measure or hints(n) & (_ITEM | _BASKET)][:200]
    if not said and (not usable[1:] or not sample.has_columns or options.columns or options.id):
        return
    table, found = Structure(sample), []
    for key in basket[:1] or _keys(table, [name for name in usable if name != options.item]):
        items = [n for n in usable if n not in (key, *basket)]
        items = [n for n in items if not sample.profiles[n].is_time or hints(n) & _ITEM]
        items = items if sample.header else [n for n in items if sample.places[n] > sample.places[key]][:1]
        full = basket or _with_context(table, key)
        for item, merit in _items(table, full, [options.item] if options.item else items).items():
            chosen = {
                "layout": "long",
                "basket": basket or (key,),
                "item": options.item or _code_of(table, item),
            }
            label = f"One line a purchase: the basket is '{key}', and the item is '{item}'"
            fit = (
                1
                if basket
                else _pairing(table, full, item) * (_direction(table, key, item) if sample.header else 1)
            )
            votes = bool(hints(key) & _BASKET) - 2 * bool(hints(key) & {*_ITEM, *_NEITHER, "group"})
            explained = _explained(table, full, item)
            found.append(
                (Candidate(chosen, label, explained, fit, merit, votes + _item_hints(item)), key, item)
            )
    # A coarser or finer size of the same key or item is no rival reading.
    best: list[tuple[str, str]] = []
    for candidate, key, item in sorted(found, key=lambda entry: -entry[0].score):
        if not any(
            (key == k or table.are_nested(key, k)) and (item == i or table.are_nested(item, i))
            for k, i in best
        ):
            best.append((key, item))
            yield candidate


def _keys(table: Structure, names: list[str]) -> list[str]:
    """The likeliest few. Of keys that come in runs, one within another, the finest is the basket."""
    sample, profiles = table.sample, table.profiles
    spare = [name for name in names if sample.width == 2 or (sample.width < 6 and "id" in hints(name))]
    names = [
        name
        for name in names
        if not _counts_lines(profiles[name]) or ("order" in hints(name) and sample.width < 4)
    ]
    if not sample.header:
        return [name for name in names if not profiles[name].is_moment][:1] or spare[:1]
    names = [n for n in names if not table.is_written_once(n) or sample.places[n] < 2 or hints(n) & _BASKET]
    runs = {name: table.runs(name) for name in names if table.repeats(name)[0] or hints(name) & _BASKET}
    plain = [
        n for n in runs if runs[n] > 0.6 and not profiles[n].is_time and not hints(n) & {*_ITEM, "place"}
    ]

    def is_coarse(name: str) -> bool:
        finer = (n for n in plain if profiles[n].distinct > profiles[name].distinct)
        return any(
            table.determines(n, name) and ("order" in hints(n)) >= ("order" in hints(name)) for n in finer
        )

    def promise(name: str) -> float:
        varied = (profiles[name].distinct > 10) * (1 + profiles[name].is_code) / 4
        return runs[name] + bool(hints(name) & _BASKET) + varied + _is_dated(table, name) / 2

    ranked = sorted(runs, key=promise, reverse=True)[:12]
    return [name for name in ranked if not is_coarse(name)][:4] or spare[:1]


def _with_context(table: Structure, key: str) -> tuple[str, ...]:
    """With the stores and the date, if only then its lines come in runs: receipts are numbered anew."""
    places, dates = table.context(key)
    full = key, *places, *dates[:1]
    same_runs = table.repeats(*full)[1] >= 0.6 * table.repeats(key)[1]
    return full if same_runs and table.runs(*full) > table.runs(key) + 0.1 else (key,)


def _counts_lines(column: Profile) -> bool:
    numbers = [number(word) or 0 for word in column.values] if column.is_unique else []
    return len(numbers) > 2 and bool((np.diff(numbers) > 0).all())


def _is_tally(column: Profile) -> bool:
    """Whole numbers that name nothing: quantities, places in a basket, round prices or line numbers."""
    if not column.is_numeric:
        return False
    ones = max(column.values.get(word, 0) for word in ("0", "1", "1.0"))
    round_sums = column.distinct > 3 and column.mostly(lambda word: word.endswith("00"), 0.5)
    falls = (
        ones == max(column.values.values()) > 1.5 * column.filled / column.distinct and column.distinct < 100
    )
    return falls or ones > 0.55 * column.filled > 1 or round_sums or _counts_lines(column)


def _is_dated(table: Structure, key: str) -> bool:
    """Whether the key's lines share their date or time, as a basket's do."""
    dates = (name for name, column in table.profiles.items() if column.is_time and column.distinct > 3)
    return table.repeats(key)[0] >= 5 and any(name != key and table.determines(key, name) for name in dates)


def _items(table: Structure, key: tuple[str, ...], names: list[str]) -> dict[str, float]:
    """The likeliest few. An item is seldom twice in a basket, comes again in others, and has many values."""
    merits, keys = {}, table.key(*key)
    for name in names:
        column, codes = table.profiles[name], table.codes[name]
        pairs = (keys * (table.lines + 1) + codes)[codes >= 0]
        once = len(np.unique(pairs)) / max(1, len(pairs))
        recur = min(1, (column.filled - column.distinct) / (0.03 * table.lines))
        merit = once**2 * (1 - (1 - recur) * (0.6 if table.lines >= 20 else 0.2))
        lists = is_bracketed(column) or (is_plural(name) and list_length(table.sample, name))
        of_basket = table.repeats(*key)[0] > 1 and table.agreement(*key)[name] > 0.9
        merits[name] = merit * (
            0.1 if of_basket else 0.3 if lists or _is_tally(column) else 1 - 0.1 * column.is_numeric
        )
    worth = {n: merit * 1.2 ** _item_hints(n) * table.profiles[n].filled for n, merit in merits.items()}
    best = sorted(worth, key=lambda name: -worth[name] * table.profiles[name].distinct ** 0.1)[:3]
    most = max((table.profiles[n].distinct for n in best if worth[n] >= 0.7 * worth[best[0]]), default=0) or 1
    return {name: merits[name] * min(1, table.profiles[name].distinct / most) ** 0.1 for name in best}


def _item_hints(name: str) -> int:
    found = frozenset() if name.startswith("column ") else hints(name)
    if found & _ITEM:
        return 1 - (found >= {"maker", "name"})
    return -2 * bool(found & {*_NEITHER, *_BASKET, "time"}) - bool(found & {"group", "remark", "slot"})


def _pairing(table: Structure, full: tuple[str, ...], item: str) -> float:
    """The signs that two columns list which of one goes with which of the other. Any one may be enough."""
    sample, lines, key = table.sample, table.lines, full[0]
    keys, items = table.profiles[key], table.profiles[item]
    twice, repeats = table.repeats(*full, item)[0], table.repeats(key)[0] or not sample.complete
    others = [c for name, c in table.profiles.items() if name not in (key, item) and c.distinct > 1]
    # Two categories meet again by chance, but a basket names an item once.
    by_chance = prod(sum(n * (n - 1) for n in c.values.values()) for c in (keys, items)) / (2 * lines**2)
    avoids = min(keys.distinct, items.distinct) > 4 and by_chance >= 8 and twice <= by_chance / 10
    # A code beside a name, or two codes beside a time or a score, as a log of events has them.
    logged = any(c.is_time or c.is_measure or 3 * c.distinct < min(33, items.distinct) for c in others)
    unlike = logged if items.is_code and keys.is_numeric == items.is_numeric else not items.is_numeric
    shaped = keys.is_code and unlike and repeats and len(others) < 4 and twice <= 0.1 * lines
    named = hints(key) & _BASKET and hints(item) & {*_ITEM, "name"} and (repeats or sample.width < 4)
    mixed = keys.values.keys() & items.values and not (keys.is_numeric and items.is_numeric)
    if not sample.header and (mixed or (not shaped and (lines < 20 or len(others) > 3))):
        return 0.02
    runs = max(table.runs(*full), table.runs(item) if sample.header and repeats and lines >= 20 else 0)
    signs = {
        0.95: runs,
        0.85: avoids,
        0.8: _is_dated(table, key),
        0.62: bool(shaped),
        0.6: bool(named),
        0.02: 1,
    }
    # Every item under every key is the design of a study, unless zeros say which are absent.
    grid = (
        keys.distinct > 3
        and items.distinct > 2
        and lines - twice >= 0.95 * (keys.distinct - 0.5) * items.distinct
    )
    design = grid and not any(column.is_count and "0" in column.values for column in others)
    return (1 - prod(1 - weight * sign for weight, sign in signs.items())) * (0.5 if design else 1)


def _direction(table: Structure, key: str, item: str) -> float:
    """How far the first column is the basket and not the second. Where the signs disagree, both may be."""

    def signs(name: str, other: str) -> list[float]:
        column = table.profiles[name]
        words = (n for n, c in table.profiles.items() if not (c.is_code or c.is_time or c.is_measure))
        named = any(
            table.profiles[n].distinct >= 0.9 * column.distinct and table.determines(name, n) for n in words
        )
        # There are usually more baskets than items, but that shows only in a whole file.
        more = (
            table.sample.complete
            and table.lines >= 20
            and column.distinct > 1.4 * table.profiles[other].distinct
        )
        return [
            table.runs(name),
            _is_dated(table, name),
            -0.8 * named,
            0.8 * more,
            0.8 * bool(hints(name) & _BASKET),
        ]

    leads = np.subtract(signs(key, item), signs(item, key))
    in_order = table.sample.places[key] < table.sample.places[item]
    lead = float(leads.sum()) if abs(leads).max() > 0.1 else in_order - 1
    column = table.profiles[key]
    tally = _is_tally(column) and table.runs(key) < 0.3 and not hints(key) & _BASKET
    second_best = column.is_time or table.is_written_once(key)
    return max(0.6, min(1, 1 + 0.4 * lead)) * (0.3 if tally else 0.8 if second_best else 1)


def _explained(table: Structure, key: tuple[str, ...], item: str) -> float:
    """The share of the lines that it uses, times that of the columns that describe a basket, item or line."""
    by_key, by_item = table.agreement(*key), table.agreement(item)
    columns = {n: c for n, c in table.profiles.items() if n not in (key[0], item) and len(c.counts) > 1}
    loose = [c for n, c in columns.items() if max(by_key[n], by_item[n]) < 0.85 and not c.is_unique]
    # A line has a few amounts and remarks of its own. Many more make it a row of some other table.
    amounts = sum(c.is_measure or c.is_time or (c.is_numeric and not c.is_flag) for c in loose)
    unexplained = 0.1 * amounts + 0.9 * max(0, amounts - 6) + 0.7 * (len(loose) - amounts)
    used = (table.key(key[0]) >= 0) & (np.array(table.sample.columns[item], object) != "")
    return float(used.mean()) * (1 - unexplained / (len(columns) + 2))


def _code_of(table: Structure, item: str) -> str:
    """A code that goes one to one with the item is the better id, and the item's column then names it."""
    own = table.profiles[item]
    for name, column in () if own.is_code else table.profiles.items():
        whole = column.is_code and column.filled == column.rows and column.distinct >= 0.97 * own.distinct
        sure = "item" in hints(name) or (
            column.distinct < 0.9 * column.rows and table.lines >= 100 and not hints(name)
        )
        if (
            whole
            and sure
            and not _is_tally(column)
            and table.determines(name, item)
            and table.determines(item, name)
        ):
            return name
    return item
