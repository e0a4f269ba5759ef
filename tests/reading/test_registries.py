"""One file and one entry add a layout or a format."""

import gzip
from dataclasses import fields

import pytest

from icdcore.reading import LAYOUTS, Options, formats, inspect, read
from icdcore.reading.formats.delimited import Delimited
from icdcore.reading.layouts import Layout
from tests.reading.helpers import baskets, noted, sets, upload


@pytest.fixture
def toy_layout(monkeypatch):
    entry = Layout("A line an item", "tests.reading.toy_layout", ("list_separator",))
    monkeypatch.setitem(LAYOUTS, "toy", entry)


def test_a_registered_layout_is_guessed(toy_layout):
    found = inspect(upload("item,holders / tea,1 2 / jam,2 3"))
    assert (found.layout, baskets(found.table)) == ("toy", sets("tea / tea,jam / jam"))


def test_a_registered_layout_takes_its_own_options(toy_layout):
    table = read(upload("item,holders / tea,1-2 / jam,2-3"), layout="toy", list_separator="-", bins=2)
    assert baskets(table) == sets("tea / tea,jam / jam")
    assert noted(table, "Ignored 'bins', which")


def test_a_registered_layout_is_offered(toy_layout):
    found = inspect(upload("order,item / 1,tea / 1,jam"))
    assert found.layout == "long"
    assert {other.label: other.options.layout for other in found.alternatives}["A line an item"] == "toy"


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_every_entry_is_whole(layout):
    assert set(layout.options) <= {option.name for option in fields(Options)}
    assert all(map(callable, (layout.candidates, layout.settle, layout.build)))


def test_a_registered_format_is_read(monkeypatch):
    def cells(file):
        return Delimited(file.text, "~", skip=1) if file.stream.starts_with(b"TOY\n") else None

    monkeypatch.setattr(formats, "FORMATS", [cells, *formats.FORMATS])
    found = inspect(gzip.compress(b"TOY\norder~item\n1~tea\n1~jam\n2~tea\n"))
    assert (found.layout, baskets(found.table)) == ("long", sets("tea,jam / tea"))
