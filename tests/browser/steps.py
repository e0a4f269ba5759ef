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
    grid, place = user.page.get_by_test_id("stDataFrame").first, {"x": 50, "y": 35 * row + 52}
    grid.hover(position=place)
    user.page.wait_for_timeout(400)  # The grid learns where the pointer is before it takes a click.
    grid.click(position=place, delay=50)
    grid.wait_for(state="detached")
    user.settle()
