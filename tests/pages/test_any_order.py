"""Controls used in any order, and links that hold anything, on data that leaves little room."""

import os
import random

import pytest

from app import PAGES
from tests.pages.views import FILES, VIEWS

# More walks find more: ICD_WALKS=20 takes some minutes.
SEEDS = range(int(os.environ.get("ICD_WALKS", "1")))
TYPED = [
    "",
    "0",
    "-1",
    "1",
    "2",
    "7",
    "1e308",
    "nan",
    "a",
    "a, b",
    "<b>x</b>",
    "$a$",
    "(",
    "[[1]]",
    "0_0_0_0",
]


def use(widget, draw):
    """One thing that a visitor could do with this control."""
    match widget.type:
        case "button":
            widget.click()
        case "toggle" | "checkbox":
            widget.set_value(not widget.value)
        case "text_input" | "text_area":
            widget.set_value(draw.choice(TYPED))
        case "number_input" | "slider":
            low = widget.min
            kind = type(widget.value if widget.value is not None else 0)
            widget.set_value(kind(draw.choice([low, widget.max, min(low + draw.randint(1, 3), widget.max)])))
        case "multiselect":
            widget.set_value(draw.sample(widget.options, min(draw.randint(0, 4), len(widget.options))))
        case _:
            widget.set_value(draw.choice(widget.options))


def controls(app):
    kinds = (
        "button toggle checkbox text_input text_area number_input slider multiselect selectbox button_group"
    )
    found = [widget for kind in kinds.split() for widget in app.get(kind) if not widget.disabled]
    # The data stays, or the walk would soon leave it for a sample.
    return [
        widget
        for widget in found
        if not str(widget.key).startswith("set-data--") and widget.label != "Download"
    ]


def put(app, settings):
    given = {key: [value] for key, value in settings.items()}
    app.session_state["store"].choices = app.session_state["store"].choices | given


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("data", FILES)
def test_any_order_of_controls_gives_no_exception(open_page, data, seed):
    draw, done = random.Random(f"{data} {seed}"), []
    app = open_page("compare", {}, FILES[data])
    for number, (file, tab) in enumerate(draw.sample(VIEWS, len(VIEWS))):
        if number % 4 == 0:  # Or one filter that leaves no item would end the walk.
            app.session_state["store"].choices = {"data": ["file"]}
        put(app, tab)
        for panel in ("icd", "balanced-icd", "minkowski", "link"):
            app.session_state[f"panel-{panel}"] = draw.random() < 0.2
        app.switch_page(f"pages/{file}/page.py").run()
        for _ in range(3):
            assert not app.exception, done
            widget = draw.choice(controls(app))
            use(widget, draw)
            done.append((file, widget.label, widget.value))
            app.run()
    assert not app.exception, done


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("lesson", ["overlap", "probes", "circle", "settling", "failures", "distance"])
def test_any_order_of_a_lessons_controls_gives_no_exception(open_page, lesson, seed):
    draw = random.Random(seed)
    app = open_page("learn", {"learn.lesson": lesson})
    for _ in range(15):
        widget = draw.choice([w for w in controls(app.main) if "set-learn.lesson" not in str(w.key)])
        use(widget, draw)
        assert not app.run().exception, (widget.label, widget.value)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("file", "tab"), [*VIEWS, ("learn", {})], ids=str)
def test_any_value_in_a_link_gives_no_exception(open_page, monkeypatch, file, tab, seed):
    from pages.state.settings import Setting

    keys, made = set(), Setting.__init__
    monkeypatch.setattr(
        Setting, "__init__", lambda self, key, default: keys.add(key) or made(self, key, default)
    )
    draw = random.Random(f"{file} {tab} {seed}")
    app = open_page(file, tab, draw.choice(list(FILES.values())))
    start = dict(app.session_state["store"].choices)
    for _ in range(5):
        app.session_state["store"].choices = dict(start)
        link = {key: draw.choice(TYPED) for key in sorted(keys - {"data", *tab}) if draw.random() < 0.3}
        put(app, link)
        assert not app.run().exception, link


def test_the_walks_cover_every_page():
    assert {file for file, _ in VIEWS} | {"learn"} == {file for file, *_ in PAGES}
