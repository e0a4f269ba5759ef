"""A piece of delimited text as cells, parsed by Arrow."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from icdcore.common.arrays import Ints
from icdcore.common.errors import InputError
from icdcore.reading.cells import Block, Column, tidy
from icdcore.reading.formats.text import occurrences

_ROW_END = "\x1e"
_NO_DELIMITER = "\x1f"
_WORTH_TWO_THREADS = 2**17
_CODED = pa.dictionary(pa.int32(), pa.string())


def arrow_file(data: bytes) -> Any:
    """A copy in Arrow's memory: its threads abort the process if they free Python's during exit."""
    copy = pa.allocate_buffer(len(data))
    pa.FixedSizeBufferWriter(copy).write(data)
    return pa.BufferReader(copy)


def split_rows(piece: bytes, separator: str, quote: str) -> Block:
    """Rows of any length.

    Arrow reads only rows of equal length. So each cell is put on a line of its own, with a mark after
    each row, and read as a single column. Inside quotes that swap is undone, once for each distinct word.
    """
    if _ROW_END.encode() in piece or _NO_DELIMITER.encode() in piece:
        raise InputError("The file holds control characters (codes 30 and 31). Save it as plain CSV.")
    if separator == " ":
        piece = _single_spaced(piece)
    quoted = quote.encode() in piece
    words, codes = _cells(piece, separator, quote if quoted else None)
    if quoted and _hides_a_quote(words, quote):
        gap, mark = separator.encode(), quote.encode()
        piece = re.sub(re.escape(gap) + b" +(?=%b[^%b])" % (mark, mark), lambda _: gap, piece)
        words, codes = _cells(piece, separator, quote)
    is_end = codes == pc.index(words, _ROW_END).as_py()
    if quoted and pc.any(pc.match_substring(words, "\n")).as_py():
        for swapped, original in ((f"\n{_ROW_END}\n", _ROW_END), ("\n", separator), (_ROW_END, "\n")):
            words = pc.replace_substring(words, swapped, original)
    if not is_end[-1]:
        start = words[codes[-1]].as_py().partition("\n")[0][:40]
        raise InputError(
            f"The quote before '{start}' is never closed. Close it, or check for a cut-off file."
        )
    ends = np.flatnonzero(is_end)
    return Block(tidy(words), codes[~is_end], np.concatenate([[0], ends - np.arange(len(ends))]))


def split_columns(
    piece: bytes, separator: str, quote: str, width: int, positions: Sequence[int]
) -> list[Column] | None:
    """A faster way to a few columns. None unless every row has exactly `width` cells."""
    quotes = occurrences(piece, quote)
    if len(separator.encode()) > 1 or separator == " " or quotes % 2:
        return None
    try:
        columns = _parse(piece, width, positions, separator, quote if quotes else None)
    except pa.ArrowInvalid:
        return None
    if quotes and any(_hides_a_quote(words, quote) for words, _ in columns):
        return None
    return [
        Column(tidy(words), codes.astype(np.min_scalar_type(len(words))), len(codes))
        for words, codes in columns
    ]


def _cells(piece: bytes, separator: str, quote: str | None) -> tuple[Any, Ints]:
    lines = piece.replace(b"\n", f"\n{_ROW_END}\n".encode()).replace(separator.encode(), b"\n")
    return _parse(lines, 1, [0], _NO_DELIMITER, quote)[0]


def _hides_a_quote(words: Any, quote: str) -> bool:
    """After a separator and a space, Arrow takes an opening quote for text."""
    return bool(pc.any(pc.starts_with(words, f" {quote}")).as_py())


def _single_spaced(piece: bytes) -> bytes:
    if b"\t" in piece or b"  " in piece or b"\n " in piece or piece.startswith(b" "):
        return re.sub(rb"[ \t]+", b" ", piece).replace(b"\n ", b"\n").removeprefix(b" ")
    return piece


def _parse(
    piece: bytes, width: int, positions: Sequence[int], delimiter: str, quote: str | None
) -> list[tuple[Any, Ints]]:
    """The words and the codes of some columns."""
    names = [str(position) for position in range(width)]
    wanted = [names[position] for position in positions]
    # Threads share a large piece in halves. No cell can span more than two blocks, and so any cell fits.
    block_size = len(piece) // 2 + 1 if len(piece) > _WORTH_TWO_THREADS else len(piece) + 1
    table = csv.read_csv(
        arrow_file(piece),
        csv.ReadOptions(column_names=names, block_size=block_size),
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
    whole = (column.unify_dictionaries().combine_chunks() for column in table.columns)
    return [(column.dictionary, column.indices.to_numpy()) for column in whole]
