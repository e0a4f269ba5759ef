"""The answers about one item or one pair, in HTML. Every name is escaped."""

import re
from collections.abc import Collection, Iterable, Mapping
from html import escape

import pandas as pd

from icdcore.analysis.pairs.explanation import Explanation
from icdcore.analysis.pairs.portrait import Portrait
from icdcore.common.errors import pluralise
from icdcore.figures import cards
from icdcore.figures.base import FIRST, GREY, SECOND, colour_of, shortened, text_width, title_of
from icdcore.measures import MEASURES, RECOMMENDED
from icdcore.measures.nearest import Neighbours

_LONGEST, _LONG_WIDTH = 90, 150
_BY_HAND = 50  # With so few rows, nothing is beyond chance, and the reader is checking the arithmetic.


def sentence(words: str, names: Iterable[str] = ()) -> str:
    """A page's answer, with the items' names picked out."""
    longest_first = sorted(filter(None, names), key=len, reverse=True)
    pattern = "|".join(map(re.escape, longest_first)) or "(?!)"
    parts = map(escape, re.split(rf"(?<!\w)({pattern})(?!\w)", words))
    body = "".join(f"<strong>{part}</strong>" if number % 2 else part for number, part in enumerate(parts))
    return f'<p class="icd-answer{" icd-long" * (len(words) > 200)}">{body}</p>'


def meter(share: float, colour: str = "") -> str:
    own = f";--own:{colour}" if colour else ""
    return f'<i class="icd-meter" style="--share:{100 * min(max(share, 0), 1):.0f}%{own}"></i>'


def measure_card(
    near: Neighbours, marks: Mapping[str, str], missed: Mapping[str, str], converged: bool = True
) -> str:
    """One item's nearest under one measure, with their strength. `missed` holds marked items further down."""
    frame = near.to_frame()
    cells = [
        f"{meter(strength)}<small>{confidence}</small><data>{cards.number(distance)}</data>"
        for strength, confidence, distance in frame[["strength", "confidence", "distance"]].to_numpy()
    ]
    body = _list(frame, cells, marks, "icd-graded" + " icd-exact" * (near.table.row_count <= _BY_HAND))
    if missed:
        body += cards.item_list(missed.items(), style="icd-missed")
    badge = "not converged" if not converged else "recommended" if near.measure == RECOMMENDED else ""
    about = MEASURES[near.measure].meaning
    return cards.card(title_of(near.measure), about, body, colour_of(near.measure), badge, near.measure)


def portrait_cards(found: Portrait, measure: str, row: str, together_title: str) -> str:
    """What is like an item beside what goes with it. `row` is the word for a row, such as "basket"."""
    both = _alike(found, measure, row) + _together(found, row, together_title)
    return f'<div class="icd-cards icd-portrait">{both}</div>'


def overlap(found: Explanation, row: str) -> str:
    """The rows that hold either item, as one bar."""
    both, first, second, _ = found.counts
    parts = [
        (f"{found.first} without the other", first, FIRST),
        ("Both", both, GREY),
        (f"{found.second} without the other", second, SECOND),
    ]
    bar = "".join(f'<i style="flex:{count};background:{colour}"></i>' for _, count, colour in parts if count)
    keys = {f"{words}: {pluralise(count, row)}": colour for words, count, colour in parts}
    return f'<div class="icd-overlap">{bar}</div>{cards.legend(keys)}'


def expected(count: float) -> str:
    return "< 0.1" if 0 < count < 0.1 else f"{count:,.{int(count < 9.95)}f}"


def _alike(found: Portrait, measure: str, row: str) -> str:
    frame = found.alike
    heads = ["match", f"{row}s together", "expected by chance"]
    heads += ["customers in common"] * ("shared customers" in frame)
    cells = [
        _aside(f"both go with {', '.join(context)}" if context else "")
        + f"<span>{confidence}{meter(strength)}</span>{figures}"
        for context, confidence, strength, figures in zip(
            frame["shared context"], frame["confidence"], frame["strength"], _figures(frame), strict=True
        )
    ]
    body = _list(frame, cells, dict.fromkeys(found.substitutes, "substitute"))
    about = f"The nearest under {title_of(measure)}. A weak match could be chance"
    kept_apart = (frame["substitute"] & (frame["confidence"] == "weak")).any()
    about += ", unless the two also avoid each other." if kept_apart else "."
    if not found.matches and not found.substitutes:
        about = f"These are the nearest under {title_of(measure)}, but chance could explain each of them."
    if not len(frame):
        about = "No other item is in its group." if found.within else "No other item is near it."
    title = "Most alike" if found.matches or found.substitutes else "No good match"
    return cards.card(title, about, _headed(heads, body) if cells else "", colour_of(measure), key="alike")


def _together(found: Portrait, row: str, title: str) -> str:
    frame, count = found.together.drop(columns="shared customers", errors="ignore"), found.together_count
    about = "More often than by chance" + (f": {len(frame)} of {count:,}." if count > len(frame) else ".")
    cells = [_aside(group) + figures for group, figures in zip(frame["group"], _figures(frame), strict=True)]
    body = _headed([f"{row}s together", "expected by chance"], _list(frame, cells, {}))
    if not count:
        other = " but its substitutes" if found.substitutes else ""
        about, body = f"Nothing{other} meets it more often than chance could explain.", ""
    return cards.card(title, about, body, SECOND, key="together")


def _aside(words: str) -> str:
    return f'<small title="{escape(words)}">{escape(words)}</small>' if words else ""


def _figures(frame: pd.DataFrame) -> list[str]:
    columns = [frame["shared rows"].map("{:,}".format), frame["expected"].map(expected)]
    if "shared customers" in frame:
        columns.append(frame["shared customers"].map("{:,}".format))
    return ["".join(f"<data>{escape(cell)}</data>" for cell in line) for line in zip(*columns, strict=True)]


def _headed(heads: Collection[str], body: str) -> str:
    titles = "".join(f"<span>{escape(title)}</span>" for title in ("", *heads))
    return f'<div class="icd-evidence" style="--figures:{len(heads)}"><header>{titles}</header>{body}</div>'


def _list(frame: pd.DataFrame, cells: Iterable[str], marks: Mapping[str, str], style: str = "") -> str:
    """A button for each `neighbour`, with the markup of its `cells` after the name."""
    names = list(frame["neighbour"])
    grades = frame["confidence"] if "confidence" in frame else [""] * len(names)
    style += " icd-long" * any(text_width(name) > _LONG_WIDTH for name in names)
    lines = []
    for name, short, grade, rest in zip(names, shortened(names, _LONGEST), grades, cells, strict=True):
        tag = f'<em data-mark="{escape(marks[name])}"></em>' if name in marks else ""
        opening = f'<button type="button" data-item="{escape(name)}" title="{escape(name)}">'
        faint = ' class="icd-weak"' if grade == "weak" and not tag else ""
        lines.append(f"<li{faint}>{opening}<bdi><span>{escape(short)}</span>{tag}</bdi>{rest}</button></li>")
    return f'<ol class="icd-list {style}">{"".join(lines)}</ol>'
