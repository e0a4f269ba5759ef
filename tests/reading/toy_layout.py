"""A layout that the product lacks: a line an item, with the baskets that hold it."""

from icdcore import Table
from icdcore.reading.guessing.judge import Candidate
from icdcore.reading.layouts.result import Result


def candidates(sample, options):
    if sample.width == 2:
        fit = 1 if sample.header == ["item", "holders"] else 0.1
        yield Candidate({"layout": "toy"}, "A line an item", explained=1, fit=fit)


def settle(draft):
    draft.guess(list_separator=" ")


def build(cells, options):
    names, holders = (column.to_list() for column in cells.columns(cells.sample.names).values())
    by_item = Table.from_baskets(cell.split(options.list_separator) for cell in holders)
    return Result(by_item.matrix.T.tocsr(), names, "Each line is one item.", cells.sample.names)
