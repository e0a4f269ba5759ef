"""Results that read better as text than as a chart, in HTML. Every name is escaped."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from html import escape

from icdcore.figures.base import colour_of, text_width, title_of
from icdcore.measures import MEASURES, RECOMMENDED
from icdcore.measures.matrix import Distances


def label(words: str, colour: str = "") -> str:
    dot = f'<i style="background:{colour}"></i>' if colour else ""
    return f'<h3 class="icd-label">{dot}{escape(words)}</h3>'


def heading_of(result: Distances) -> str:
    return title_of(result.measure) + (" (not converged)" if result.run and not result.run.converged else "")


def notes(lines: Iterable[str], kind: str = "note") -> str:
    body = "".join(f"<p>{escape(line)}</p>" for line in lines)
    role = ' role="alert"' if kind == "error" else ""
    return f'<div class="icd-notes icd-{kind}"{role}>{body}</div>' if body else ""


def facts(values: Mapping[str, str]) -> str:
    cells = "".join(
        f"<div><dt>{escape(name)}</dt><dd>{escape(value)}</dd></div>" for name, value in values.items()
    )
    return f'<dl class="icd-facts">{cells}</dl>'


def legend(colours: Mapping[str, str]) -> str:
    keys = "".join(
        f'<span><i style="background:{c}"></i>{escape(name)}</span>' for name, c in colours.items()
    )
    return f'<div class="icd-legend">{keys}</div>'


def grid(cards: Iterable[str]) -> str:
    return f'<div class="icd-cards">{"".join(cards)}</div>'


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    head = "".join(f"<th>{escape(title)}</th>" for title in header)
    body = "".join(f"<tr>{''.join(f'<td>{escape(str(cell))}</td>' for cell in row)}</tr>" for row in rows)
    return f'<table class="icd-table"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.1f}" if abs(value) >= 10 else f"{value:.3f}"


def item_list(
    lines: Iterable[tuple[str, str]],
    marks: Mapping[str, str] | None = None,
    rare: Collection[str] = (),
    style: str = "",
) -> str:
    """Items with a value each. `marks` gives some of them a short tag, and the `rare` ones are faint."""
    marks, lines = marks or {}, list(lines)
    if any(text_width(name) > 135 for name, _ in lines):
        style += " icd-long"

    def entry(name: str, value: str) -> str:
        tag = f"<em>{escape(marks[name])}</em>" if name in marks else ""
        safe, faint = escape(name), ' class="icd-rare"' if name in rare else ""
        inner = f"<bdi>{safe}</bdi>{tag}<data>{escape(value)}</data>"
        return f'<li{faint}><button type="button" data-item="{safe}" title="{safe}">{inner}</button></li>'

    return f'<ol class="icd-list {style}">{"".join(entry(*line) for line in lines)}</ol>'


def item_bars(values: Mapping[str, float], colour: str) -> str:
    """A few bars as a list, for where a chart would take too long to draw."""
    largest = max(values.values(), default=0) or 1

    def entry(name: str, value: float) -> str:
        bar = f'<i style="width:{100 * value / largest:.1f}%;background:{colour}"></i>'
        return (
            f'<li title="{escape(name)}"><span>{escape(name)}</span><b>{bar}</b><data>{value:.2%}</data></li>'
        )

    return f'<ol class="icd-bars">{"".join(entry(*line) for line in values.items())}</ol>'


def card(title: str, about: str, body: str, colour: str, badge: str = "", key: str = "") -> str:
    tag = f"<em>{escape(badge)}</em>" if badge else ""
    under = f"<p>{escape(about)}</p>" if about else "<p></p>"
    opening = f'<section class="icd-card" style="--own:{colour}" data-card="{escape(key or title)}">'
    return f"{opening}<h3>{escape(title)}{tag}</h3>{under}<div>{body}</div></section>"


def neighbours(
    result: Distances,
    item: str,
    count: int = 8,
    marks: Mapping[str, str] | None = None,
    title: str = "",
    rare: Collection[str] = (),
) -> str:
    """One measure's nearest items, and how far down it puts any marked ones that it misses.

    Under a `title` of its own, the card leaves out the measure's meaning.
    """
    position = result.position(item)
    nearest = result.nearest(position).tolist()
    lines = [(result.items[i], number(result.values[position, i])) for i in nearest[:count]]
    ranks = {name: nearest.index(result.position(name)) + 1 for name in marks or () if name != item}
    missed = [(name, f"rank {rank:,}") for name, rank in ranks.items() if rank > count][:2]
    body = item_list(lines, marks, rare) + (item_list(missed, marks, rare, "icd-missed") if missed else "")
    badge = "recommended" if result.measure == RECOMMENDED and not title else ""
    if result.run and not result.run.converged:
        badge = "not converged"
    about = "" if title or result.measure not in MEASURES else MEASURES[result.measure].meaning
    heading, colour = title or title_of(result.measure), colour_of(result.measure)
    return card(heading, about, body, colour, badge, title or result.measure)
