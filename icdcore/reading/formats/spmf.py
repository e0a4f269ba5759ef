"""SPMF: numbered items with spaces between, below `@ITEM=number=name` lines."""

import re
from dataclasses import replace

from icdcore.reading.cells import Cells
from icdcore.reading.formats.delimited import Delimited
from icdcore.reading.formats.file import File
from icdcore.reading.naming import readable_names

_PREAMBLE = re.compile(rb"(?:[@#%].*\n|[ \t]*\n)*+")
_SEQUENCE = re.compile(rb"\d[\d -]* -1 -2 *\n")
_UTILITY = re.compile(rb"\d+( \d+)+:[\d.]+:[\d.]+( [\d.]+)+ *\n")


def recognises(file: File) -> bool:
    start = file.text.first[:4096]
    return bool(
        re.search(rb"(?m)^@(CONVERTED_FROM|ITEM=)", start) or _SEQUENCE.match(start) or _UTILITY.match(start)
    )


def cells(file: File) -> Cells:
    text = file.text
    found = _PREAMBLE.match(text.first)
    preamble = found[0].decode() if found else ""
    text.take_lines(preamble.count("\n"))
    declared = {code: name.strip() for code, name in re.findall(r"(?m)^@ITEM=(\d+)=(.*)", preamble)}
    names = dict(zip(declared, readable_names(list(declared), declared), strict=True))
    has_utilities = b":" in text.first[:4096]
    if has_utilities:
        text.edit(lambda piece: re.sub(rb":.*", b"", piece))
    result = Delimited(text, replace(file.options, separator=" ", header=False, skip=0))
    if has_utilities:
        result.notes.append("Left out the utilities that follow the colon on each line.")
    if any("-1" in row for row in result.head.rows):
        names |= {"-1": "", "-2": ""}
        result.notes.append("Read each sequence as one basket: the marks -1 and -2 are no items.")
    result.only_baskets = True
    result.rename = lambda number: names.get(number, number)
    return result
