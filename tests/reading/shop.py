"""One made shop, and the files that tills, web shops, surveys and field notes would hold of it."""

import datetime
import random
from dataclasses import dataclass
from types import SimpleNamespace

from tests.reading.writers import as_csv

KINDS = {
    "Drinks": ["tea", "coffee", "juice"],
    "Bakery": ["bread", "bun", "cake"],
    "Dairy": ["milk", "cheese"],
}
BRANDS = ["Acorn", "Birch", "Cedar", "Dune", "Elm"]
PRODUCTS = [
    SimpleNamespace(
        name=f"{brand} {kind}",
        code=4007 + 13 * (5 * place + number),
        sku=f"{kind[:3].upper()}-{place}{number}7",
        kind=kind,
        department=department,
        brand=brand,
        price=round(0.99 + 0.5 * ((place * 7 + number * 3) % 11), 2),
    )
    for place, (department, kind) in enumerate((d, kind) for d, kinds in KINDS.items() for kind in kinds)
    for number, brand in enumerate(BRANDS)
]


@dataclass
class Line:
    serial: int
    order: int
    place: int
    customer: int
    store: str
    time: datetime.datetime
    product: SimpleNamespace
    quantity: int

    def first(self, value):
        return "" if self.place else value

    @property
    def total(self):
        return f"{self.product.price * self.quantity:.2f}"


def sales(orders, seed=0):
    draw, lines, time = random.Random(seed), [], datetime.datetime(2025, 3, 11, 8)
    for order in range(orders):
        time += datetime.timedelta(minutes=draw.randint(1, 2 * 20_000 // orders), seconds=draw.randint(0, 59))
        customer, store = 5003 + 7 * draw.randrange(orders // 3), draw.choice(["North", "South", "Quay"])
        for place, product in enumerate(draw.sample(PRODUCTS, draw.choice([1, 1, 2, 2, 3, 4, 6]))):
            quantity = draw.choice([1, 1, 1, 1, 2, 3])
            lines.append(Line(len(lines) + 1, order, place, customer, store, time, product, quantity))
    return lines


def export(columns, lines, **dialect):
    """`columns` maps each name to a function of the line, or to the value that every line has."""
    rows = ([make(line) if callable(make) else make for make in columns.values()] for line in lines)
    return as_csv([list(columns), *rows], **dialect)


def orders_of(lines, field="name"):
    orders = {}
    for line in lines:
        orders.setdefault(line.order, set()).add(str(getattr(line.product, field)))
    return list(orders.values())
