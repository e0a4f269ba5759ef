"""A layout that the product lacks: a line an item, with the baskets that hold it."""

from icdcore import Table
from icdcore.reading.layouts.guess import Fit
from icdcore.reading.layouts.result import Result


def fit(clues):
    return Fit.CERTAIN.given(clues.head.typed == ["item", "holders"])


def offer(head, chosen):
    return {} if head.width == 2 else None


def build(cells, options):
    names, holders = (
        [column.texts[code] for code in column.dense()] for column in cells.columns([0, 1]).values()
    )
    by_item = Table.from_baskets(cell.split(options.list_separator or " ") for cell in holders)
    return Result(by_item.matrix.T.tocsr(), names, "Each line is one item.", {})
