"""The formats of data mining programs: Weka's ARFF, SPMF, Orange's baskets and gene sets."""

import re

import numpy as np
import pyarrow as pa

from icdcore.common.errors import InputError
from icdcore.reading.cells import Cells, Column, Grid
from icdcore.reading.formats.delimited import Delimited
from icdcore.reading.formats.file import File
from icdcore.reading.naming import readable_names
from icdcore.reading.values import flag

_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*?)\}}[ \t]*(?:%.*)?$)?")
_NOMINAL = re.compile(rf"\s*({_QUOTED}|[^,]+)")
_ENTRY = re.compile(rf"\b(\d+)\s++({_QUOTED}|[^,}}]+)")
_SPMF = re.compile(
    rb"(?:[#%].*\n|[ \t]*\n)*+(?:@CONVERTED_FROM|@ITEM=|[<\d][\d <>-]* -1 -2 *\n|\d+( \d+)+:[\d.]+:[\d. ]+\n)"
    rb"|(?:[\d ]*\n)*+(?:[#%] .*\n[\d ]*\n(?:[\d ]*\n)*+)+\Z"
)
_BARE_BASKETS = {"layout": "baskets", "header": False, "id": ""}


def arff(file: File) -> Cells | None:
    text = file.text
    if not re.match(rb"(?i)(?:[ \t]*(?:%.*)?\n)*+[ \t]*@(relation|attribute)\s", text.first):
        return None
    data = re.search(rb"(?im)^[ \t]*@data\b.*\n", text.first)
    attributes = _ATTRIBUTE.findall(text.first[: data.start()].decode()) if data else []
    if not data or not attributes:
        raise InputError("This ARFF file has no @attribute lines or no @data line. It may be cut short.")
    names = [_unquoted(name) for name, _ in attributes]
    nominals = [[_unquoted(value) for value in _NOMINAL.findall(values)] for _, values in attributes]
    text.first = text.first[data.end() :]
    # Comments, and the rows' weights.
    text.drop(rf"({_QUOTED})|^[ \t]*%.*\n|%.*|,?[ \t]*\{{[\d.eE-]+\}}".encode())
    cells: Cells
    if re.match(rb"\s*{", text.first):
        cells = _sparse(text.take_all(), names, nominals)
    else:
        start = text.first[: 2**16]
        separator = "," if b"," in start or b"\t" not in start else "\t"
        cells = Delimited(text, separator, 0, '"' if start.count(b'"') > start.count(b"'") else "'")
        cells.begin(0, names, 0)
    cells.layouts = "binary", "categorical"
    cells.sample.nominal = [name for name, values in zip(names, nominals, strict=True) if values]
    # In Weka the last attribute is the class, unless it is one more tick box.
    if len(names) > 2 and len(nominals[-1]) > 1 and None in map(flag, nominals[-1]):
        cells.sample.label = cells.sample.names[-1]
    return cells


def _unquoted(value: str) -> str:
    value = value.strip()
    return re.sub(r"\\(.)", r"\1", value[1:-1]).strip() if value.startswith(("'", '"')) else value


def _sparse(text: str, names: list[str], nominals: list[list[str]]) -> Grid:
    """A line lists `position value` pairs. Any other cell holds 0, or its attribute's first value."""
    lines = list(filter(str.strip, text.split("\n")))
    words = [{values[0] if values else "0": 0} for values in nominals]
    cells: list[list[tuple[int, int]]] = [[] for _ in names]
    for row, line in enumerate(lines):
        if "}" not in line:
            raise InputError(f"Row {row + 1:,} of this sparse ARFF file has no closing brace.")
        for number, value in _ENTRY.findall(line):
            if (place := int(min(float(number), len(names)))) == len(names):
                raise InputError(
                    f"This ARFF file has {len(names):,} attributes, but a row names a later one."
                )
            cells[place].append((row, words[place].setdefault(_unquoted(value), len(words[place]))))

    def column(place: int, _: int | None) -> Column:
        rows, codes = np.array(cells[place], int).reshape(-1, 2).T
        return Column(pa.array(list(words[place])), codes, len(lines), rows)

    return Grid(names, len(lines), column)


def spmf(file: File) -> Cells | None:
    """Numbered items with spaces between, below `@ITEM=number=name` lines."""
    text = file.text
    if not _SPMF.match(text.first[: text.first.rfind(b"\n", 0, 2**16) + 1]):
        return None
    declared = dict(re.findall(r"(?m)^@ITEM=(\d+)=(.*)", text.first.decode()))
    names = dict(
        zip(declared, readable_names(list(declared), map(str.strip, declared.values())), strict=True)
    )
    text.drop(rb"^[@#%].*\n|:.*|<\d+>")
    cells = Delimited(text, " ", 0)
    cells.rename = lambda number: "" if number in ("-1", "-2") else names.get(number, number)
    cells.declared |= _BARE_BASKETS
    cells.notes.append("Read each line as one basket, without SPMF's comments, times, utilities and marks.")
    return cells


def named_by_ending(file: File) -> Cells | None:
    """Orange's `.basket`, where `tea=0` is no tea, and `.gmt`: a set's name, description and genes."""
    ending, given = file.stream.name.lower().rpartition(".")[2], file.options
    if ending not in ("basket", "gmt"):
        return None
    cells = Delimited(file.text, given.separator or ("," if ending == "basket" else "\t"), given.skip)
    cells.declared |= _BARE_BASKETS | ({"id": "1", "columns": "3-"} if ending == "gmt" else {})
    if ending == "basket":
        cells.rename = lambda cell: re.sub(r".*=\s*0+(\.0*)?$|\s*=\s*\d+(\.\d*)?$", "", cell)
    return cells
