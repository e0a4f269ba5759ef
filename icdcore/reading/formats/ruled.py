"""Tables with a rule below the header, as psql, MySQL, SQLite and Markdown print them."""

import re
from dataclasses import replace
from itertools import pairwise

from icdcore.reading.cells import Cells
from icdcore.reading.formats import plain
from icdcore.reading.formats.file import File
from icdcore.reading.formats.pasted import RULE, without_rules

_BAR = re.compile(r"(?<!\\)\||[│┃║┆]")
_GAP_IN_RULE = re.compile(r"(?<=[-=])[ \t,;]+(?=[-=]{2})")
_TOP_LINES = 8


def recognises(file: File) -> bool:
    return _header_place(file.text.lines(_TOP_LINES)) is not None


def _header_place(lines: list[str]) -> int | None:
    for place, (line, below) in enumerate(pairwise(lines)):
        if line.strip() and not RULE.fullmatch(line):
            if RULE.fullmatch(below) and (_BAR.search(line) or _GAP_IN_RULE.search(below)):
                return place
            if _BAR.search(line):
                break
    return None


def cells(file: File) -> Cells:
    text, given = file.text, file.options
    top = text.lines(_TOP_LINES)
    place = _header_place(top) or 0
    titles, rule = sum(not RULE.fullmatch(line) for line in top[:place]), top[place + 1]
    file.found.notes += without_rules(text)
    separator = next((mark for mark in ",;\t" if mark in rule), None)
    if separator is None:
        lines = text.take_all().decode().split("\n")
        rows = (
            map(_between_bars, lines[titles:]) if _BAR.search(top[place]) else _aligned(lines[titles:], rule)
        )
        text.first = "\n".join([*lines[:titles], *("\t".join(map(_quoted, row)) for row in rows)]).encode()
    skip = titles if given.skip is None else given.skip
    options = replace(given, separator=separator or "\t", header=given.header is not False, skip=skip)
    return plain.cells(replace(file, options=options))


def _between_bars(line: str) -> list[str]:
    """Bars at both ends are a frame, if the first has no blank cell before it."""
    cells = _BAR.split(line)
    return cells[1:-1] if len(cells) > 2 and not cells[0] and not cells[-1].strip() else cells


def _aligned(lines: list[str], rule: str) -> list[list[str]]:
    """The rule's gaps show where the columns part."""
    ends = [0, *(gap.end() - 1 for gap in _GAP_IN_RULE.finditer(rule)), None]
    return [[line[start:end] for start, end in pairwise(ends)] if line else [] for line in lines]


def _quoted(cell: str) -> str:
    cell = cell.strip().replace("\\|", "|").replace('"', '""')
    return f'"{cell}"' if '"' in cell or "\t" in cell else cell
