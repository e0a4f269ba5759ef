"""Weka's ARFF, dense and sparse."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from icdcore.common.errors import InputError
from icdcore.reading.cells import Cells, Column, Grid, pointers
from icdcore.reading.formats.delimited import Delimited
from icdcore.reading.formats.file import File
from icdcore.reading.text import Text
from icdcore.reading.values import flag

_VALUE = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute\s+({_VALUE}|[^\s{{]+)\s*(?:\{{(.*?)\}}[ \t]*(?:%.*)?$)?")
_NOMINAL = re.compile(rf"\s*({_VALUE}|[^,]+)")
_ENTRY = re.compile(rf"\b(\d+)\s++({_VALUE}|[^,}}]+)")
_COMMENTS = re.compile(rb"(?m)^[ \t]*%.*\n")


def recognises(file: File) -> bool:
    return bool(re.match(rb"(?i)(?:[ \t]*(?:%.*)?\n)*+[ \t]*@(relation|attribute)\s", file.text.first))


def cells(file: File) -> Cells:
    text = file.text
    data = re.search(rb"(?im)^[ \t]*@data\b.*\n", text.first)
    attributes = _ATTRIBUTE.findall(text.first[: data.start()].decode()) if data else []
    if not data or not attributes:
        raise InputError("This ARFF file has no @attribute lines or no @data line. It may be cut short.")
    names = [_unquoted(name) for name, _ in attributes]
    nominals = [[_unquoted(value) for value in _NOMINAL.findall(values)] for _, values in attributes]
    text.first = text.first[data.end() :]
    text.edit(lambda piece: _COMMENTS.sub(b"", piece) if b"%" in piece else piece)
    result: Cells
    if re.match(rb"\s*{", text.first):
        result = _sparse(text, names, nominals)
    else:
        start = text.first[: 2**16]
        quote = '"' if start.count(b'"') > start.count(b"'") else "'"
        result = Delimited(text, replace(file.options, skip=0), names, quote)
    # In Weka the last attribute is the class, unless it is one more tick box.
    if len(names) > 2 and any(flag(value) is None for value in nominals[-1]) and len(nominals[-1]) > 1:
        result.head.label = len(names) - 1
    return result


def _unquoted(value: str) -> str:
    value = value.strip()
    return re.sub(r"\\(.)", r"\1", value[1:-1]).strip() if value.startswith(("'", '"')) else value


def _sparse(text: Text, names: list[str], nominals: list[list[str]]) -> Grid:
    """A line lists `position value` pairs. Any other cell holds 0, or its attribute's first value."""
    entries: dict[tuple[str, str], int] = {}
    found: list[int] = []
    sizes: list[int] = []
    for piece, _ in text.pieces():
        for line in filter(str.strip, piece.decode().split("\n")):
            if "}" not in line:
                raise InputError(f"Row {len(sizes) + 1:,} of this sparse ARFF file has no closing brace.")
            pairs = _ENTRY.findall(line)
            found += [entries.setdefault(pair, len(entries)) for pair in pairs]
            sizes.append(len(pairs))
    words = [{values[0] if values else "0": 0} for values in nominals]
    if any(float(position) >= len(names) for position, _ in entries):
        raise InputError(f"This ARFF file declares {len(names):,} attributes, but a row names a later one.")
    places = np.array([float(position) for position, _ in entries], int)
    values = [_unquoted(value) for _, value in entries]
    codes = np.array(
        [words[p].setdefault(v, len(words[p])) for p, v in zip(places, values, strict=True)], int
    )
    numbers = np.array(found, int)
    order = np.argsort(places[numbers], kind="stable")
    rows, codes = np.repeat(np.arange(len(sizes)), sizes)[order], codes[numbers][order]
    starts = pointers(np.bincount(places[numbers], minlength=len(names)))

    def column(position: int, _: int | None) -> Column:
        part = slice(starts[position], starts[position + 1])
        return Column(pa.array(list(words[position])), codes[part], len(sizes), rows[part])

    return Grid(names, len(sizes), column)
