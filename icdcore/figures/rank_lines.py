"""Each measure's list of neighbours, joined by a line an item. It is HTML, so that long names can wrap."""

from html import escape
from itertools import pairwise

import numpy as np
import pandas as pd

from icdcore.figures.base import nth_colour, shortened, text_width, title_of

_BAND = 1.5  # The height, in lines, that all the further ranks share.
_OPACITY = 1, 0.55, 0.25  # By how many of a line's ends are in that band.


def rank_lines(ranks: pd.DataFrame, count: int, deepest: int) -> str:
    """`ranks` has a line an item and a column a measure. They were counted only as far as `deepest`."""
    values, names = ranks.to_numpy(), list(ranks.index)
    count = min(count, int(values.max()))
    further = np.log(np.maximum(values, count) / count) / np.log(max(values.max(), count + 2) / count)
    heights = np.where(values <= count, values - 0.5, count + 0.2 + (_BAND - 0.3) * further)
    short = shortened(names, 240 // max(ranks.shape[1], 3))

    def lines(left: int, right: int) -> str:
        paths = "".join(
            f'<path d="M0 {a:.2f}C.5 {a:.2f} .5 {b:.2f} 1 {b:.2f}" stroke="{nth_colour(number)}" '
            f'opacity="{_OPACITY[int(a > count) + int(b > count)]}"/>'
            for number, (a, b) in enumerate(heights[:, [left, right]])
            if left != right or a > count
        )
        return f'<svg viewBox="0 0 1 {count + _BAND}" preserveAspectRatio="none">{paths}</svg>'

    def button(number: int) -> str:
        places = (f"past {deepest:,}" if rank > deepest else f"{rank:,}" for rank in values[number])
        about = ", ".join(
            f"{title_of(name)} {place}" for name, place in zip(ranks.columns, places, strict=True)
        )
        own = f'data-item="{escape(names[number])}" style="--own:{nth_colour(number)}"'
        name = f"<bdi>{escape(short[number])}</bdi>"
        return f'<button {own} title="{escape(names[number])}: {about}">{name}</button>'

    def column(place: int) -> str:
        listed = [number for number in np.argsort(values[:, place]) if values[number, place] <= count]
        inside = lines(place, place) + "".join(map(button, listed))
        return f"<section><h3>{title_of(ranks.columns[place])}</h3><div>{inside}</div></section>"

    places = range(ranks.shape[1])
    body = column(0) + "".join(f"<aside>{lines(a, b)}</aside>{column(b)}" for a, b in pairwise(places))
    numbers = "".join(f"<span>{words}</span>" for words in (*range(1, count + 1), "further"))
    is_long = max(map(text_width, short)) * ranks.shape[1] > 540
    sizes = f"--line:{3.3 if is_long else 2.1}rem;--lines:{count + _BAND}"
    return f'<div class="icd-ranks{" icd-long" * is_long}" style="{sizes}"><nav>{numbers}</nav>{body}</div>'
