"""CSV and its relatives, read in pieces."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from icdcore.common.errors import InputError
from icdcore.reading.cells import Block, Column, is_filled
from icdcore.reading.formats.lines import Lines
from icdcore.reading.formats.separators import WHOLE_LINE, guess_separator
from icdcore.reading.formats.text import Text
from icdcore.reading.formats.tokens import split_columns, split_rows
from icdcore.reading.sample import SAMPLE_ROWS, Rows

# A code fence, Excel's line that names the separator, a comment or nothing. "# ,a,b" is a header.
_PREAMBLE = re.compile(r'```.*|"?sep=.["\W]*|#(#| +[^,;\t ]).*|#?\s*')
_FEW_COLUMNS = 300


class Delimited(Lines):
    """`rename` turns a cell into its item's name, or into "" for none."""

    rename: Callable[[str], str] | None = None

    def __init__(self, text: Text, separator: str | None, skip: int | None, quote: str = '"') -> None:
        super().__init__([])
        self._text, self._quote = text, quote
        preamble = takewhile(_PREAMBLE.fullmatch, text.lines(SAMPLE_ROWS)[:-1])
        self.skip = len(list(preamble)) if skip is None else skip
        self.titles = text.take_lines(self.skip)
        named = (found[1] for line in self.titles if (found := re.match(r'"?sep=(.)', line)))
        lines = text.lines(SAMPLE_ROWS)
        self._separator = separator or next(named, None) or guess_separator(lines[:100])
        self.declared["separator"] = None if self._separator == WHOLE_LINE else self._separator
        piece = "\n".join([*lines, ""]).encode()
        self.complete = len(piece) >= len(text.first)
        try:
            self.top = self._split(piece).to_lists()
        except InputError:
            if self.complete:
                raise
            # The cut fell inside a quoted cell. Close it, and let that row go.
            self.top = self._split(piece + f"{quote}\n".encode()).to_lists()[:-1]

    def _pass_over(self, rows: Rows) -> int:
        return len(self._text.take_lines(sum(1 + "".join(row).count("\n") for row in rows)))

    def _split(self, piece: bytes) -> Block:
        block = split_rows(piece, self._separator, self._quote)
        if self.rename is None:
            return block
        return replace(block, words=pa.array(list(map(self.rename, block.words.to_pylist()))))

    def _each_piece[Part](self, parse: Callable[[bytes, bool], Part]) -> Iterator[tuple[Part, bool]]:
        """Two pieces are parsed while the next is read."""
        waiting: deque[tuple[Future[Part], bool]] = deque()
        with ThreadPoolExecutor(2) as pool:
            for piece, last in self._text.pieces():
                if piece:
                    waiting.append((pool.submit(parse, piece, last), last))
                while len(waiting) > (0 if last else 2):
                    parsed, was_last = waiting.popleft()
                    yield parsed.result(), was_last

    def _raw_blocks(self) -> Iterator[tuple[Block, bool]]:
        return self._each_piece(lambda piece, _: self._split(piece))

    def _parts(self, places: list[int]) -> Iterator[list[Column]]:
        def parse(piece: bytes, last: bool) -> Block | list[Column]:
            if not last and len(places) <= _FEW_COLUMNS:
                columns = split_columns(piece, self._separator, self._quote, self.sample.width, places)
                if columns and self._holds_only_data(columns, places):
                    return columns
            return self._split(piece)

        for part, last in self._each_piece(parse):
            yield self._columns_of(part, last, places) if isinstance(part, Block) else part

    def _holds_only_data(self, columns: list[Column], places: list[int]) -> bool:
        """Whether no row can be blank, or the header again."""
        names = [self.sample.typed(self.sample.names[place]) for place in places]
        if all(pc.index(c.words, name).as_py() >= 0 for c, name in zip(columns, names, strict=True)):
            return False
        if any(is_filled(column.words).all() for column in columns):
            return True
        return bool(np.any([is_filled(column.words)[column.codes] for column in columns], axis=0).all())
