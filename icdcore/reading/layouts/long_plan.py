"""The part that each column of a long table plays, and the other parts that they could play."""

from dataclasses import dataclass

import numpy as np

from icdcore.common.arrays import Ints
from icdcore.common.errors import InputError, quote_some
from icdcore.reading.cells import Column, renumber
from icdcore.reading.head import Head
from icdcore.reading.layouts import long_columns
from icdcore.reading.options import Options
from icdcore.reading.roles import is_key, roles


@dataclass
class Plan:
    """Column positions. `places` and `date` may join the key. `amount` is a quantity that nobody chose."""

    basket: list[int]
    item: int
    name: int | None
    quantity: int | None
    groups: list[int]
    label: int | None
    date: int | None
    amount: int | None
    places: list[int]


def plan_for(head: Head, options: Options) -> Plan:
    item = head.optional("item", options.item or None)
    basket = head.positions("basket", options.basket or ())
    if not basket and (pair := long_columns.unkeyed_pair(head)) and item in (None, *pair):
        basket, item = ([pair[1]], pair[0]) if item == pair[0] else ([pair[0]], pair[1])
    if not basket:
        guess = long_columns.basket_column(head, item)
        guess = long_columns.likeliest_basket(head, item) if guess is None else guess
        basket = [] if guess is None else [guess]
    item = long_columns.item_column(head, basket) if item is None and basket else item
    if not basket or item is None or item in basket:
        raise InputError(
            "One line a purchase needs a basket column and another for the item. "
            f"Set basket and item to two of {quote_some(head.names, 20)}."
        )
    groups = long_columns.describing(head, item, "group")
    return Plan(
        basket,
        item,
        head.optional("name", options.name, long_columns.name_column(head, item)),
        head.optional("quantity", options.quantity),
        groups if options.group is None else head.positions("group", options.group),
        head.optional("label", options.label),
        None if options.basket else long_columns.date_column(head, basket[0]),
        None if options.quantity else next((p for p in head.with_role("quantity") if p != item), None),
        [] if options.basket else long_columns.place_columns(head, [*basket, item]),
    )


def basket_numbers(keys: list[Column]) -> tuple[Ints, int]:
    """Each line's basket, counted in order of first appearance, and how many there are."""
    numbers, distinct = renumber(keys[0].dense())
    for key in keys[1:]:
        numbers, distinct = renumber(numbers.astype(np.int64) * len(key.words) + key.dense())
    return numbers, len(distinct)


def complete_key(
    head: Head, plan: Plan, columns: dict[int, Column], notes: list[str]
) -> tuple[Ints, int] | None:
    """Add the stores, tills and date within which alone the key names one basket.

    If any is added, the baskets have been numbered on the way, and those numbers are returned.
    """
    key, name = columns[plan.basket[0]], head.names[plan.basket[0]]
    count, numbered = len(key.words), None
    for place in list(plan.places):
        split, profile = basket_numbers([columns[p] for p in (*plan.basket, place)]), columns[place].profile
        # Each blank cell may split a basket too, and that says nothing.
        if split[1] <= count + profile.rows - profile.filled:
            plan.places.remove(place)
        # A customer is the same in any store, and an order's lines may come from several.
        elif "person" not in roles(name) and key.length >= 1.2 * split[1]:
            notes.append(
                f"Kept baskets apart by '{head.names[place]}' too, as the same '{name}' comes with several."
            )
            plan.basket.append(place)
            count, numbered = split[1], split
    if plan.date is not None:
        split = basket_numbers([columns[p] for p in (*plan.basket, plan.date)])
        # A customer comes on several dates, and buys several things each time.
        if 1.05 * count < split[1] <= key.length / 1.2:
            plan.basket.append(plan.date)
            numbered = split
    return numbered


def other_plans(head: Head, plan: Plan) -> dict[str, dict[str, object]]:
    keys = [[p] for role in ("order", "person") for p in head.with_role(role)] + [plan.basket[:1]]
    if plan.date is not None:
        keys.append([plan.basket[0], plan.date])
    keys.append([plan.basket[0], *plan.places])
    item = head.names[plan.item]
    found: dict[str, dict[str, object]] = {}
    for key in keys:
        if key != plan.basket and plan.item not in key:
            found[f"One basket for each {' and '.join(head.named(key))}"] = {
                "basket": head.named(key),
                "item": item,
            }
    if len(plan.basket) == 1 and not is_key(key_name := head.names[plan.basket[0]]):
        found[f"One basket for each {item}, with '{key_name}' as the item"] = {
            "basket": (item,),
            "item": key_name,
        }
    for position in head.with_role("maker"):
        if position not in (plan.item, plan.name, *plan.basket):
            found[f"The items are '{head.names[position]}'"] = {"item": head.names[position]}
    for position in head.with_role("description"):
        if position not in (plan.item, plan.name, *plan.basket, *head.with_role("maker")):
            found[f"Name the items by '{head.names[position]}'"] = {"name": head.names[position]}
    return found
