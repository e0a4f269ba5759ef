"""A few baskets that a learner can edit, kept as text so that a link can hold them."""

from icdcore.common.errors import InputError, pluralise
from icdcore.table import Table

DOZEN = """Coke, Chips
Coke, Chips, Pizza
Coke, Pizza
Coke, Chips
Pepsi, Chips
Pepsi, Chips, Pizza
Pepsi, Pizza, Sausages
Pepsi, Chips
Sausages, Mustard, Buns
Sausages, Buns
Sausages, Mustard
Chips, Sausages, Mustard"""

# What still fits on a projector.
MOST_BASKETS, MOST_ITEMS, LONGEST_NAME = 16, 10, 24
MOST_CHARACTERS = MOST_BASKETS * MOST_ITEMS * (LONGEST_NAME + 2)
_USUAL_ORDER = ("Coke", "Pepsi", "Chips", "Pizza", "Sausages", "Mustard", "Buns")


def read_baskets(typed: str) -> Table:
    """A basket a line, with commas between its items."""
    lines = ([name.strip() for name in line.split(",") if name.strip()] for line in typed.splitlines())
    baskets = [basket for basket in lines if basket]
    names = {name for basket in baskets for name in basket}
    if not baskets:
        raise InputError("There are no baskets. Type one on each line, such as: Coke, Chips")
    if len(names) < 3:
        raise InputError(
            f"These baskets hold {pluralise(len(names), 'item')}, and the lessons need 3: two to compare and "
            "one to keep them company. Put commas between the items."
        )
    for count, most, noun in ((len(baskets), MOST_BASKETS, "baskets"), (len(names), MOST_ITEMS, "items")):
        if count > most:
            raise InputError(
                f"That is {count} {noun}, and this page has room for {most}. "
                "Take some out, or open them as a file on the Data page."
            )
    if len(longest := max(names, key=len)) > LONGEST_NAME:
        raise InputError(
            f"'{longest[:LONGEST_NAME]}…' is longer than {LONGEST_NAME} characters. Is a comma missing?"
        )
    # An order that does not depend on the baskets keeps the picture still while they are edited.
    items = [name for name in _USUAL_ORDER if name in names] + sorted(names.difference(_USUAL_ORDER))
    return Table.from_matrix([[item in basket for item in items] for basket in baskets], items)


def toggled(table: Table, row: int, item: str) -> str:
    """The baskets as text, with `item` put into basket `row` or taken out of it."""
    baskets = [table.basket(number) for number in range(table.row_count)]
    if item not in baskets[row]:
        baskets[row].append(item)
    elif len(baskets[row]) == 1:
        raise InputError("That would leave the basket empty. Put something else in it first.")
    elif table.counts[table.position(item)] == 1:
        raise InputError("That is the item's only basket. Put it in another one first.")
    else:
        baskets[row].remove(item)
    return "\n".join(", ".join(basket) for basket in baskets)
