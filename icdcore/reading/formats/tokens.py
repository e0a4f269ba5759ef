"""A piece of delimited text as cells, parsed by Arrow."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from icdcore.errors import InputError
from icdcore.reading.cells import SPACES, Block, Column

_ROW_END = "\x1e"
_NO_DELIMITER = "\x1f"
_CODED = pa.dictionary(pa.int32(), pa.string())


def split_rows(piece: bytes, separator: str, quote: str) -> Block:
    """Rows of any length.

    Arrow reads only rows of equal length. So each cell is put on a line of its own, with a mark after
    each row, and read as a single column. Inside quotes that swap is undone, once for each distinct word.
    """
    if _ROW_END.encode() in piece or _NO_DELIMITER.encode() in piece:
        raise InputError("The file holds control characters (codes 30 and 31). Save it as plain CSV.")
    mark = f"\n{_ROW_END}\n"
    piece = _tightened(piece, separator, quote)
    quoted = quote.encode() in piece
    lines = piece.replace(b"\n", mark.encode()).replace(separator.encode(), b"\n")
    cells = _parse(lines, 1, [0], _NO_DELIMITER, quote if quoted else None).column(0)
    cells = cells.unify_dictionaries().combine_chunks()
    words, codes = cells.dictionary, cells.indices.to_numpy()
    is_end = codes == pc.index(words, _ROW_END).as_py()
    if quoted:
        words = pc.replace_substring(pc.replace_substring(words, mark, _ROW_END), "\n", separator)
        words = pc.replace_substring(words, _ROW_END, "\n")
    if not is_end[-1]:
        start = words[codes[-1]].as_py().partition("\n")[0][:40]
        raise InputError(
            f"The quote before '{start}' is never closed. Close it, or check for a cut-off file."
        )
    ends = np.flatnonzero(is_end)
    starts = np.concatenate([[0], ends - np.arange(len(ends))])
    return Block(pc.utf8_trim(words, SPACES), codes[~is_end], starts)


def split_columns(
    piece: bytes, separator: str, quote: str, width: int, positions: Sequence[int]
) -> list[Column] | None:
    """A faster way to a few columns. None unless every row has exactly `width` cells."""
    quoted = quote.encode() in piece
    if len(separator.encode()) > 1 or separator == " " or (quoted and piece.count(quote.encode()) % 2):
        return None
    try:
        table = _parse(
            _tightened(piece, separator, quote), width, positions, separator, quote if quoted else None
        )
    except pa.ArrowInvalid:
        return None
    whole = (column.unify_dictionaries().combine_chunks() for column in table.columns)
    return [Column(pc.utf8_trim(c.dictionary, SPACES), c.indices.to_numpy(), len(c)) for c in whole]


def _tightened(piece: bytes, separator: str, quote: str) -> bytes:
    """Without the spaces that would make empty cells, or hide an opening quote."""
    if separator == " ":
        if b"\t" in piece or b"  " in piece or b"\n " in piece or piece.startswith(b" "):
            return re.sub(rb"[ \t]+", b" ", piece).replace(b"\n ", b"\n").removeprefix(b" ")
        return piece
    gap, mark = separator.encode(), quote.encode()
    if mark in piece and gap + b" " + mark in piece:
        return re.sub(re.escape(gap) + b" +(?=%b[^%b])" % (mark, mark), lambda _: gap, piece)
    return piece


def _parse(piece: bytes, width: int, positions: Sequence[int], delimiter: str, quote: str | None) -> Any:
    names = [str(position) for position in range(width)]
    wanted = [names[position] for position in positions]
    # Threads share the piece by blocks. A cell may not span two blocks, which only a quoted or huge one could.
    whole = width == 1 and (quote is not None or b"\n" not in piece[: 2**16])
    return csv.read_csv(
        pa.BufferReader(piece),
        csv.ReadOptions(column_names=names, block_size=len(piece) + 1 if whole else 2**20),
        csv.ParseOptions(
            delimiter=delimiter,
            quote_char=quote or False,
            escape_char="\\" if quote == "'" else False,
            newlines_in_values=quote is not None,
            ignore_empty_lines=False,
        ),
        csv.ConvertOptions(
            column_types=dict.fromkeys(wanted, _CODED), include_columns=wanted, check_utf8=False
        ),
    )
