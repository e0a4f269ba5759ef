"""The other columns of a table with one line a purchase, once its key and its item are known."""

from dataclasses import replace

import numpy as np

from icdcore.reading.cells import Column, is_filled
from icdcore.reading.guessing.hints import hints, is_key
from icdcore.reading.guessing.judge import Draft
from icdcore.reading.guessing.rows import settle_time
from icdcore.reading.guessing.structure import Structure
from icdcore.reading.layouts.long import combined, usual_codes
from icdcore.reading.values import DAY, Profile, is_missing, number


def settle(draft: Draft) -> None:
    sample, options = draft.cells.sample, draft.options
    table, key, item = Structure(sample), options.basket or (), options.item or ""
    profiles = {
        n: c
        for n, c in sample.profiles.items()
        if n not in (*key, item) and (c.filled or not sample.complete)
    }
    places, dates = ([name for name in names if name not in (*key, item)] for names in table.context(key[0]))
    by_basket, by_item = table.agreement(*key, *places, *dates[:1]), table.agreement(item)
    amounts = [
        n for n, c in profiles.items() if "quantity" in hints(n) or _is_quantity(table, n, key[0], item)
    ]
    # Only columns that may describe a basket or an item are worth reading whole.
    steady = [n for n, c in profiles.items() if max(by_basket[n], by_item[n]) >= (1 if c.is_numeric else 0.7)]
    people = [name for name in (*key, *profiles) if "person" in hints(name)]
    given = [
        options.name,
        options.quantity,
        options.label,
        options.customer,
        options.time,
        *(options.group or ()),
    ]
    wanted = {*key, item, *given, *places, *dates, *amounts, *steady, *people}
    whole = draft.cells.columns(name for name in sample.names if name in wanted)

    complete = _complete_key(draft, whole, places, dates) if len(key) == 1 else key
    if draft.given.basket is None:
        draft.options = replace(draft.options, basket=complete)
    _offer_others(
        draft,
        table,
        [key[:1], complete, (*key[:1], *places), *((n,) for n in profiles if hints(n) & {"order", "person"})],
    )
    basket = draft.options.basket or ()
    by_basket = table.agreement(*basket)
    of_baskets = [n for n in whole if n != item and (n,) != basket and (n in basket or by_basket[n] >= 0.85)]
    draft.guess(customer=_customer(draft, table, {name: whole[name] for name in of_baskets}), label="")
    stamps = [*of_baskets, *basket, *(dates if "order" in hints(key[0]) else [])]
    settle_time(draft, stamps, must_ask=True)
    draft.guess(quantity=next((name for name in amounts if _counts_purchases(name, whole[name])), ""))
    _name_and_groups(
        draft, {n: whole[n] for n in steady if by_item[n] >= 0.7 and n not in basket}, whole[item]
    )


def _complete_key(
    draft: Draft, whole: dict[str, Column], places: list[str], dates: list[str]
) -> tuple[str, ...]:
    """With the stores, tills and date within which alone the key names one basket."""
    key = list(draft.options.basket or ())
    profiles, found = draft.cells.sample.profiles, hints(key[0])
    column = whole[key[0]]
    starts = np.append(True, column.dense()[1:] != column.dense()[:-1])
    in_runs = int(starts.sum()) == len(column.words)
    # An order keeps one key though its lines differ by a minute, and ratings are not visits.
    rated = any(name.lower().endswith("rating") for name in profiles)
    dates = [
        n
        for n in dates
        if not rated and (profiles[n].mostly(DAY.fullmatch) or not in_runs or "order" not in found)
    ]
    # A customer is the same in any store.
    places = [
        n
        for n in places
        if "person" not in found and is_filled(whole[n].words).all() and ("place" in hints(n) or not in_runs)
    ]
    for name in places + dates:
        codes = whole[name].dense()
        if in_runs and not ((codes[1:] != codes[:-1]) & ~starts[1:]).any():
            split = column
        elif is_filled(whole[name].words).all() or whole[name].profile.filled > 0.9 * column.length:
            split = combined([column, whole[name]], spelled=False)
        else:
            continue
        # A number that comes again elsewhere has restarted. Within one run, a few changes are only slips.
        is_sure = (name in places and not in_runs) or profiles[key[0]].is_time
        if (1 if is_sure else 1.05) * len(column.words) < len(split.words) <= column.length / 1.2:
            key.append(name)
            column = split
        elif name in dates and len(key) == 1:
            break  # The key has one date, so a later one, such as of shipping, splits nothing.
    if key[1:] and draft.given.basket is None:
        draft.notes.append(
            f"Kept baskets apart by {_both(key[1:])} too, as the same '{key[0]}' comes with several."
        )
    return tuple(key)


def _both(names: list[str] | tuple[str, ...]) -> str:
    return " and ".join(f"'{name}'" for name in names)


def _offer_others(draft: Draft, table: Structure, keys: list[tuple[str, ...]]) -> None:
    basket, item = draft.options.basket or (), draft.options.item or ""
    again = dict.fromkeys(("customer", "time", "name", "group"))
    for key in keys:
        if key != basket and (
            key[1:] == () or table.repeats(*key) != table.repeats(*basket) or key == keys[1]
        ):
            draft.variants[f"One basket for each {' and '.join(key)}"] = again | {"basket": key}
    if len(basket) == 1 and not is_key(basket[0]):
        swap = {"basket": (item,), "item": basket[0]}
        draft.variants[f"One basket for each {item}, with '{basket[0]}' as the item"] = again | swap
    for name in table.sample.names:
        if hints(name) & {"maker", "group"} and name not in (item, *basket):
            draft.variants[f"The items are '{name}'"] = again | {"item": name}


def _customer(draft: Draft, table: Structure, columns: dict[str, Column]) -> str:
    """It describes baskets, and comes back: so it has many values, though fewer than there are baskets."""
    profiles, key = draft.cells.sample.profiles, (draft.options.basket or ("",))[0]
    if named := [name for name in columns if "person" in hints(name) and not profiles[name].is_flag]:
        return max(named, key=lambda name: (profiles[name].is_code, len(columns[name].words)))
    baskets = len(draft.cells.loaded[key].words)
    found = []
    for name, column in columns.items():
        own, codes = profiles[name], column.dense()
        comes_back = np.count_nonzero(codes[1:] != codes[:-1]) > 1.2 * len(column.words)
        many = max(20, 1.5 * baskets**0.5) <= len(column.words) <= 0.9 * baskets
        round_sums = own.is_numeric and own.mostly(lambda word: word.endswith("0") or len(word) < 3, 0.5)
        if many and comes_back and not (own.is_time or own.is_measure or round_sums or hints(name) - {"id"}):
            found += [name] * (own.is_code or own.mostly(lambda word: "@" in word))
    return max(found, key=lambda name: len(columns[name].words), default="")


def _is_quantity(table: Structure, name: str, key: str, item: str) -> bool:
    """Whatever it is called: small numbers of which 1 is the commonest, or the zeros of a full grid."""
    column, profiles = table.sample.profiles[name], table.sample.profiles
    grid = (
        table.lines >= 0.95 * (profiles[key].distinct - 1) * profiles[item].distinct
        and profiles[key].distinct > 3
    )
    if not column.is_numeric or hints(name) or table.determines(key, name) or table.determines(item, name):
        return False
    return ("0" in column.values and grid) or (column.distinct > 2 and _commonest(column) == 1)


def _commonest(column: Profile) -> float | None:
    return number(max(column.values, key=column.values.__getitem__, default=""))


def _counts_purchases(name: str, column: Column) -> bool:
    amounts = [number(word) for word in column.texts if not is_missing(word)]
    if not amounts or None in amounts or max(filter(None, amounts), default=0) <= 0:
        return False
    # Without the header's word, only a return or a table that is full of zeros shows what the column is.
    return "quantity" in hints(name) or min(filter(None, amounts)) < 0 or column.profile.absent_share > 0.25


def _name_and_groups(draft: Draft, columns: dict[str, Column], item: Column) -> None:
    profiles, own = draft.cells.sample.profiles, draft.options.item or ""

    def describes(name: str) -> bool:
        usual = usual_codes(item, columns[name])[item.dense()]
        return bool((usual == columns[name].dense()).mean() >= 0.9)

    draft.guess(
        group=[
            name
            for name in columns
            if "group" in hints(name) and not profiles[name].is_code and describes(name)
        ]
    )
    words = [
        n
        for n in columns
        if not (profiles[n].is_code or profiles[n].is_measure or hints(n) & {"group", "maker", "time"})
    ]
    fine = [
        n for n in words if len(columns[n].words) >= (0.5 if "name" in hints(n) else 0.8) * len(item.words)
    ]
    ranked = sorted(fine if profiles[own].is_code else [], key=lambda name: "name" not in hints(name))
    draft.guess(name=next(filter(describes, ranked), ""))
    if draft.options.name:
        draft.variants[f"Name the items by their '{own}'"] = {"name": ""}
