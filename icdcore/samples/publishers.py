"""The two public sets that come in a format of their publisher's own."""

import csv
from dataclasses import replace
from pathlib import Path

from icdcore.groups import Groups
from icdcore.reading.naming import readable_names
from icdcore.table import Table


def msweb(path: Path) -> Table:
    """An `A` line names a site area, a `C` line starts a visitor, and a `V` line is one visit."""
    titles: dict[str, str] = {}
    visits: dict[str, list[str]] = {}
    areas: list[str] = []
    for kind, key, *rest in filter(None, csv.reader(path.read_text("utf-8").splitlines())):
        if kind == "A":
            titles[key] = rest[1].strip()
        elif kind == "C":
            areas = visits[key] = []
        elif kind == "V":
            areas.append(key)
    table = Table.from_baskets(visits.values(), row_ids=visits)
    return replace(table, items=readable_names(table.items, map(titles.get, table.items)))


def movietweetings(ratings: Path, movies: Path) -> Table:
    """A row is a viewer and holds the films that they rated. Genres become tags."""
    rated: dict[str, list[str]] = {}
    for viewer, film, *_ in _records(ratings):
        rated.setdefault(viewer, []).append(film)
    table = Table.from_baskets(rated.values(), row_ids=rated)
    films = _records(movies)
    names = readable_names(table.items, map({film: title for film, title, _ in films}.get, table.items))
    genres = {film: tuple(tags.split("|")) for film, _, tags in films if tags}
    tagged = {name: genres[film] for film, name in zip(table.items, names, strict=True) if film in genres}
    return replace(table, items=names).with_groups(Groups(tagged, nested=False, titles=("genres",)))


def _records(path: Path) -> list[list[str]]:
    return [line.split("::") for line in path.read_text("utf-8").split("\n") if line]
