"""Gestures and expectations that several browser tests share."""

from html import unescape


def nearest(result, item, count=8):
    return [(name, f"{distance:.3f}") for name, distance in result.neighbours(item, count).to_numpy()]


def cell_of(user, chart, *items):
    aliases = user.chart(chart).evaluate("plot => plot.layout.xaxis.labelalias")
    places = {unescape(name): int(place) for place, name in reversed(aliases.items())}
    return [places[item] for item in items]


def zoom(user, chart, left, top, right, bottom):
    user.page.mouse.move(*user.point(chart, max(left, 0), max(top, 0)))
    user.page.mouse.down()
    user.page.mouse.move(*user.point(chart, right, bottom), steps=5)
    user.page.mouse.up()
    user.settle()


def click_table_row(user, row):
    user.page.locator(".icd-sheet tbody button").nth(row).click()
    user.settle()


def table_lines(user, number=0):
    """The cells of one of a page's tables, as text."""
    lines = user.page.locator(".icd-sheet").nth(number).locator("tbody tr")
    return lines.evaluate_all("lines => lines.map(line => [...line.cells].map(cell => cell.innerText))")


def too_wide(user):
    """The classes of whatever has more to show sideways than it has room for."""
    parts = user.page.locator("[data-testid=stMain], .icd-sheet, .icd-card")
    return parts.evaluate_all("p => p.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.className)")
