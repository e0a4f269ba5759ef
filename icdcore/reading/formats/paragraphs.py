"""One item a line, with a blank line between baskets."""

import re
from dataclasses import replace

from icdcore.reading.cell_lists import are_spaced_lists
from icdcore.reading.cells import HEAD_ROWS, Cells
from icdcore.reading.formats import pasted
from icdcore.reading.formats.delimited import Delimited
from icdcore.reading.formats.file import File
from icdcore.reading.roles import names_a_lone_column
from icdcore.reading.separators import WHOLE_LINE

# A blank line, the "" that a spreadsheet writes for one, or a rule.
_GAP = re.compile(rb'\n(?:[ \t]*+(?:""|[-=*_]{3,})?[ \t]*\n)+')
_SEPARATOR = re.compile(r"[,;|\t，、]|::| [/+] ")


def recognises(file: File) -> bool:
    given = file.options
    if given.separator or given.header or given.layout not in (None, "baskets"):
        return given.separator == "\n"
    start = "\n".join(file.text.lines(HEAD_ROWS)[given.skip :]).strip().encode()
    baskets = [[line.strip() for line in part.decode().split("\n")] for part in _GAP.split(start)]
    lines = [line for basket in baskets for line in basket]
    # Neither a title above a list nor double spacing.
    if len(baskets) < 2 + (len(baskets[0]) == 1) or len(lines) == len(baskets):
        return False
    seldom_twice = sum(len(set(basket)) for basket in baskets) > 0.8 * len(lines)
    return seldom_twice and _are_single_items(lines)


def _are_single_items(lines: list[str]) -> bool:
    """As `whole milk` and a rare `salt, coarse` are, and `tea jam` beside `jam bun` is not."""
    names = set(lines)
    parted = list(filter(_SEPARATOR.search, lines))
    if len(parted) > 0.2 * len(lines):
        return False
    if any(part.strip() in names for line in parted for part in _SEPARATOR.split(line)):
        return False
    spaced = [name for name in names if " " in name]
    if any(name.replace(" ", "").isdecimal() for name in spaced):
        return False
    return len(spaced) < len(names) / 2 or not are_spaced_lists(list(names))


def cells(file: File) -> Cells:
    text = file.text
    skipped = text.take_lines(file.options.skip or 0)
    if file.options.header is not False and names_a_lone_column(text.lines(1)[0].strip()):
        file.found.notes.append(f"Took '{text.take_lines(1)[0].strip()}' as a header, not as an item.")
    file.found.notes += pasted.without_bullets(text)
    paragraphs = (part.replace(b":\n", b"\n", 1) for part in _GAP.split(text.take_all().strip()))
    first, *rest = (part.replace(b"\n", WHOLE_LINE.encode()) for part in paragraphs)
    # A lone first line stays set apart, so that it can be told for a title.
    apart = [b""] if file.options.skip is None and WHOLE_LINE.encode() not in first else []
    text.first = "".join(f"{line}\n" for line in skipped).encode() + b"\n".join([first, *apart, *rest, b""])
    result = Delimited(text, replace(file.options, separator=WHOLE_LINE, header=False))
    file.found.settled |= {"separator": "\n", "skip": result.skip}
    result.only_baskets = True
    result.notes.append("Took each line as one item, and a blank line as the end of a basket.")
    return result
