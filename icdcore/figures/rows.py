"""Rows, labels and periods as HTML. Every name is escaped."""

from collections.abc import Iterable, Sequence
from html import escape

import pandas as pd

from icdcore.analysis.rows.labels import LabelComparison
from icdcore.analysis.rows.segments import share_words
from icdcore.common.errors import pluralise
from icdcore.figures import cards
from icdcore.figures.base import FIRST, GREY, colour_of, title_of

_SHORT = 70  # Characters of a basket that is shown whole.


def nearest_rows(measure: str, found: pd.DataFrame, basket: Sequence[str]) -> str:
    """One measure's nearest rows to `basket`. A long one says how it differs, and opens to show the rest."""
    columns: dict[str, Iterable[str]] = {
        "Row": (
            f"{escape(row)} and {copies - 1:,} more" if copies > 1 else escape(row)
            for row, copies in zip(found["row"], found["copies"], strict=True)
        ),
        "Items": (_against(other, basket) for other in found["basket"]),
    }
    if "label" in found:
        columns["Label"] = (
            "" if not some else escape(str(label) if some == rows else f"{label} ({some:,} of {rows:,})")
            for label, some, rows in found[["label", "with label", "copies"]].to_numpy()
        )
    columns["Distance"] = map(cards.number, found["distance"])
    head = "".join(f"<th>{title}</th>" for title in columns)
    lines = ("".join(f"<td>{cell}</td>" for cell in line) for line in zip(*columns.values(), strict=True))
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    table = f'<table class="icd-table"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return cards.card(title_of(measure), "", table, colour_of(measure), key=measure)


def folded(lead: str, names: Sequence[str]) -> str:
    """`lead` and a list of names, which opens on a click if it is long."""
    whole = ", ".join(names)
    if len(whole) <= 3 * _SHORT:
        return f'<p class="icd-caption">{escape(lead)}: {escape(whole)}</p>'
    summary = f"{lead}: {_first(names, 3)}"
    return f'<details class="icd-caption"><summary>{escape(summary)}</summary>{escape(whole)}</details>'


def typical_items(found: LabelComparison, most: int = 5) -> str:
    """For each label, what its rows hold more often than the others do."""
    typical = found.typical_items()
    entries, plain = [], []
    for name, size in zip(found.labels, found.segments.sizes, strict=True):
        own = typical[typical["label"] == name].head(most).to_numpy()
        if lines := [f"{item}: {share_words(here, there)}" for _, item, here, there in own]:
            entries.append(_entry(name, pluralise(size, "row"), lines, FIRST))
        else:
            plain.append(name)
    if plain:
        entries.append(_entry("No one item stands out", "", [" · ".join(plain)], GREY))
    return f'<ul class="icd-clusters">{"".join(entries)}</ul>'


def _against(other: Sequence[str], basket: Sequence[str]) -> str:
    if len(whole := ", ".join(other)) <= _SHORT:
        return escape(whole)
    held, shared = set(basket), set(basket) & set(other)
    more, less = [i for i in other if i not in held], [i for i in basket if i not in shared]
    if len(less) < len(basket) / 2:
        changes = [f"{sign} {_first(names, 3)}" for sign, names in (("+", more), ("−", less)) if names]
        summary = f"The same {' '.join(changes) or 'items'}"
    else:
        summary = f"{len(shared):,} of the {len(basket):,}" + (f" + {_first(more, 3)}" if more else "")
    listed = ", ".join(f"<strong>{escape(i)}</strong>" if i in held else escape(i) for i in other)
    return f"<details><summary>{escape(summary)}</summary>{listed}</details>"


def _first(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def _entry(title: str, tag: str, lines: Iterable[str], colour: str) -> str:
    body = "".join(f"<p>{escape(line)}</p>" for line in lines)
    return f'<li style="--own:{colour}"><strong>{escape(title)}</strong><em>{escape(tag)}</em>{body}</li>'
