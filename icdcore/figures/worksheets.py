"""The lessons' pictures that are made of numbers and names, in HTML. Every name is escaped."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from html import escape

import pandas as pd

from icdcore.analysis.clustering.axioms import Axiom
from icdcore.figures.base import FIRST, SECOND, colour_of, title_of
from icdcore.table import Table

Cell = tuple[str, str]


def _table(style: str, header: Iterable[str], rows: Iterable[str], colour: str = "") -> str:
    """`header` is plain text and `rows` are markup."""
    head = "".join(f'<th scope="col">{escape(title)}</th>' for title in header)
    own = f' style="--own:{colour}"' if colour else ""
    return f'<table class="{style}"{own}><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table>'


def _row(name: str, cells: Iterable[str], attributes: str = "") -> str:
    return f'<tr {attributes}><th scope="row" title="{escape(name)}">{escape(name)}</th>{"".join(cells)}</tr>'


def _pressed(on: object) -> str:
    return f'aria-pressed="{"true" if on else "false"}"'


def basket_grid(table: Table, pair: Sequence[str] = ()) -> str:
    """An item a line and a basket a column. A cell is a button that says `basket item`, counted from 0."""
    colours = dict(zip(pair, (FIRST, SECOND), strict=False))
    rows = []
    for position, (item, held) in enumerate(zip(table.items, table.matrix.toarray().T, strict=True)):
        cells = [
            f'<td><button type="button" data-item="{basket} {position}" {_pressed(on)} '
            f'aria-label="{escape(item)} in basket {basket + 1}"></button></td>'
            for basket, on in enumerate(held)
        ]
        own = f'class="icd-pair" style="--own:{colours[item]}"' if item in colours else ""
        rows.append(_row(item, cells, own))
    return _table("icd-baskets", ["basket", *(str(row + 1) for row in range(table.row_count))], rows)


def sheet(
    values: pd.DataFrame,
    colour: str,
    *,
    lit: Collection[Cell] = (),
    chosen: Cell | None = None,
    digits: int = 3,
) -> str:
    """A small matrix, darker where larger. With a `chosen` cell, each is a button that says `row column`."""
    largest = float(values.to_numpy().max()) or 1

    def cell(row: str, column: str) -> str:
        value = float(values[column][row])
        shown = f"{value:.{digits}f}".replace("-", "−")
        if chosen:
            shown = (
                f'<button type="button" data-item="{escape(row)} {escape(column)}" '
                f"{_pressed((row, column) == chosen)}>{shown}</button>"
            )
        style = ' class="icd-lit"' if (row, column) in lit else ""
        return f'<td{style} style="--depth:{abs(value) / largest * 50:.0f}%">{shown}</td>'

    rows = (_row(row, (cell(row, column) for column in values.columns)) for row in values.index)
    return _table("icd-worksheet", ["", *values.columns], rows, colour)


def ring(stations: Sequence[str], middle: str) -> str:
    """Four stations, clockwise from the top left."""
    first, second, third, fourth = (f"<b>{escape(words)}</b>" for words in stations)
    parts = [first, "<i>→</i>", second, "<i>↑</i>", f"<span>{escape(middle)}</span>", "<i>↓</i>"]
    return f'<div class="icd-ring">{"".join([*parts, fourth, "<i>←</i>", third])}</div>'


def _bar(share: float, colour: str, words: str, style: str = "") -> str:
    fill = f'<i style="width:{share:.1%};background:{colour}"></i>'
    return f'<td><div class="icd-bar {style}"><span>{fill}</span><data>{words}</data></div></td>'


def probe_bars(probes: pd.DataFrame, pair: Sequence[str], totals: Sequence[int], distance: float) -> str:
    """Two items' shares of each probe, back to back, and the gaps that add up to their distance."""
    rows = [
        _row(
            str(name),
            [
                _bar(line["first"], FIRST, f"{line['with_first']:.0f}/{totals[0]}", "icd-leftward"),
                _bar(line["second"], SECOND, f"{line['with_second']:.0f}/{totals[1]}"),
                f"<td>{line['gap']:.3f}</td>",
            ],
        )
        for name, line in probes.iterrows()
    ]
    rows.append(f'<tr class="icd-sum"><th colspan="3">probe distance</th><td>{distance:.3f}</td></tr>')
    return _table("icd-table icd-probes", ["probe", *(f"with {name}" for name in pair), "gap"], rows)


def axiom_grid(checked: Mapping[str, Sequence[Axiom]], rules: Sequence[str]) -> str:
    """A measure a line and an axiom a column, with each axiom's rule under its name."""
    verdicts = {True: '<td class="icd-holds">✓ holds</td>', False: '<td class="icd-broken">✗ fails</td>'}
    rows = [_row("", (f"<td><i>{escape(rule)}</i></td>" for rule in rules))]
    rows += [_row(title_of(name), (verdicts[a.holds] for a in axioms)) for name, axioms in checked.items()]
    return _table("icd-table icd-axioms", ["", *(a.name for a in next(iter(checked.values())))], rows)


def alignment(columns: Iterable[tuple[str, str, str]]) -> str:
    """Two words, letter over letter, with what was done to each."""
    tiles = (
        f'<div class="icd-{done}"><b>{escape(old)}</b><small>{done}</small><b>{escape(new)}</b></div>'
        for old, new, done in columns
    )
    return f'<div class="icd-alignment">{"".join(tiles)}</div>'


def similarity_bars(neighbours: pd.DataFrame, ceiling: float, measure: str) -> str:
    """Each neighbour's distance and similarity, as two parts of one bar."""
    rows = (
        _row(
            line["item"],
            [
                f"<td>{line['similarity']:.3f}</td>",
                _bar(line["similarity"] / (ceiling or 1), colour_of(measure), "", "icd-whole"),
                f"<td>{line['distance']:.3f}</td>",
            ],
        )
        for _, line in neighbours.iterrows()
    )
    return _table("icd-table icd-similarities", ["", "similarity", f"M = {ceiling:.4g}", "distance"], rows)
