"""SPMF: numbered items with spaces between, below `@ITEM=number=name` lines."""

import re
from dataclasses import replace

from icdcore.reading.cells import Cells
from icdcore.reading.formats.delimited import Delimited
from icdcore.reading.naming import readable_names
from icdcore.reading.options import Options
from icdcore.reading.text import Text

_PREAMBLE = re.compile(rb"(?:[@#%].*\n|[ \t]*\n)*+")


def is_spmf(text: Text) -> bool:
    return bool(re.search(rb"(?m)^@(CONVERTED_FROM|ITEM=)", text.first[:4096]))


def cells(text: Text, options: Options) -> Cells:
    found = _PREAMBLE.match(text.first)
    preamble = found[0].decode() if found else ""
    text.take_lines(preamble.count("\n"))
    declared = dict(re.findall(r"(?m)^@ITEM=(\d+)=(.*?)\s*$", preamble))
    names = dict(zip(declared, readable_names(list(declared), declared), strict=True))
    result = Delimited(text, replace(options, separator=" ", header=False, skip=0))
    if any("-1" in row for row in result.head.rows):
        names |= {"-1": "", "-2": ""}
        result.notes.append("Read each sequence as one basket: the marks -1 and -2 are no items.")
    result.rename = lambda number: names.get(number, number)
    return result
