"""What every format becomes and every layout reads: cells, each a number into a list of distinct words.

Work that needs Python, such as parsing a number, is then done once a word and not once a cell.
"""

from __future__ import annotations

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from icdcore.common.arrays import Flags, Ints
from icdcore.common.errors import InputError
from icdcore.reading.head import Head
from icdcore.reading.values import Profile

_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\x00\x1a\u200b\ufeff"
HEAD_ROWS = 500


def no_rows() -> InputError:
    return InputError("There are no rows of data. If the first line is a basket, set header to False.")


def tidy(words: Any, keep: str = "") -> Any:
    """Without spaces around, and in one Unicode form: macOS stores an accent apart from its letter."""
    words = pc.utf8_trim(words, _SPACES.replace(keep, ""))
    accented = pc.invert(pc.string_is_ascii(words))
    if not pc.any(accented).as_py():
        return words
    composed = [
        unicodedata.normalize("NFC", word).replace("\xa0", " ") for word in words.filter(accented).to_pylist()
    ]
    return pc.replace_with_mask(words, accented, pa.array(composed))


def renumber(codes: Ints) -> tuple[Ints, Ints]:
    """Codes counted from 0 in order of first appearance, and the old code of each new one."""
    if codes.itemsize <= 4 and len(codes) and codes[0] == 0:
        # Most codes are so already, and checking is several times cheaper than hashing.
        highest = np.maximum.accumulate(codes)
        if np.count_nonzero(highest[1:] != highest[:-1]) == highest[-1]:
            return codes, np.arange(int(highest[-1]) + 1)
    encoded = pc.dictionary_encode(pa.array(codes))
    return encoded.indices.to_numpy(), encoded.dictionary.to_numpy()


def arrow_file(data: bytes) -> Any:
    """A copy in Arrow's memory: its threads abort the process if they free Python's during exit."""
    copy = pa.allocate_buffer(len(data))
    pa.FixedSizeBufferWriter(copy).write(data)
    return pa.BufferReader(copy)


def pointers(sizes: Ints | Flags | Sequence[int]) -> Ints:
    """Where each run starts, and where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts


def is_filled(words: Any) -> Flags:
    filled: Flags = pc.binary_length(words).to_numpy() > 0
    return filled


@dataclass(frozen=True)
class Column:
    """`words` is an Arrow array. A sparse column lists only the rows `at`; the others hold word 0."""

    words: Any
    codes: Ints
    length: int
    at: Ints | None = None

    @classmethod
    def of(cls, words: Any, codes: Ints) -> Column:
        """From words that may repeat or be unused."""
        codes, used = renumber(codes)
        return cls(words.take(used), codes, len(codes)).narrowed()

    @classmethod
    def joined(cls, parts: Sequence[Column]) -> Column:
        """The parts one below the other, with equal words made one."""
        encoded = pc.dictionary_encode(pa.concat_arrays([part.words for part in parts]))
        numbers = encoded.indices.to_numpy().astype(np.min_scalar_type(len(encoded.dictionary)))
        starts = pointers([len(part.words) for part in parts])
        codes = np.concatenate(
            [numbers[at:].take(part.codes) for at, part in zip(starts, parts, strict=False)]
        )
        return cls(encoded.dictionary, codes, len(codes))

    @cached_property
    def texts(self) -> list[str]:
        return list(self.words.to_pylist())

    @cached_property
    def profile(self) -> Profile:
        counts = np.bincount(self.codes, minlength=max(len(self.words), 1))
        counts[0] += self.length - len(self.codes)
        return Profile({word: n for word, n in zip(self.texts, counts.tolist(), strict=False) if n})

    def narrowed(self) -> Column:
        """In as few bytes a cell as its words allow."""
        return replace(self, codes=self.codes.astype(np.min_scalar_type(len(self.words))))

    def dense(self) -> Ints:
        if self.at is None:
            return self.codes
        codes = np.zeros(self.length, self.codes.dtype)
        codes[self.at] = self.codes
        return codes

    def rows_where(self, test: Callable[[str], object]) -> Ints:
        wanted = np.array([bool(test(word)) for word in self.texts], np.bool_)
        if self.at is None or wanted[0]:
            return np.flatnonzero(wanted[self.dense()])
        return self.at[wanted[self.codes]]


@dataclass(frozen=True)
class Block:
    """Rows of any length: row r is `codes[starts[r]:starts[r + 1]]`."""

    words: Any
    codes: Ints
    starts: Ints

    @cached_property
    def widths(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def places(self) -> Ints:
        """Each cell's position in its row."""
        return np.arange(len(self.codes)) - np.repeat(self.starts[:-1], self.widths)

    def rows_with(self, cells: Flags) -> Flags:
        """Which rows hold one of these cells. No row may be empty."""
        return np.logical_or.reduceat(cells, self.starts[:-1])

    def keep_rows(self, kept: Flags) -> Block:
        if kept.all():
            return self
        return Block(self.words, self.codes[np.repeat(kept, self.widths)], pointers(self.widths[kept]))

    def keep_cells(self, kept: Flags) -> Block:
        return self if kept.all() else Block(self.words, self.codes[kept], pointers(kept)[self.starts])

    def columns(self, positions: Sequence[int]) -> list[Column]:
        words = pa.concat_arrays([self.words, pa.array([""])])
        columns = []
        for position in positions:
            codes = self.codes.take(self.starts[:-1] + position, mode="clip")
            columns.append(Column.of(words, np.where(self.widths > position, codes, len(self.words))))
        return columns

    def to_lists(self) -> list[list[str]]:
        cells = np.array(self.words.to_pylist(), object)[self.codes].tolist()
        starts = self.starts.tolist()
        return [cells[starts[row] : starts[row + 1]] for row in range(len(starts) - 1)]


class Cells(ABC):
    """The rows below the header. They can be read once, as `blocks` or as `columns`.

    `only_baskets` is set by formats that hold baskets by definition. Their `rename`, if they have one, gives
    a cell's item name, or "" for none.
    `keeps_blank_rows` is set by a layout in which a row of blank cells is an empty basket.
    """

    head: Head
    notes: list[str]
    only_baskets = False
    rename: Callable[[str], str] | None = None
    separator: str | None = None
    keeps_blank_rows = False

    @abstractmethod
    def blocks(self) -> Iterator[Block]: ...

    @abstractmethod
    def columns(self, positions: Sequence[int]) -> dict[int, Column]: ...


class Grid(Cells):
    """Cells that come as named columns. `column(position, rows)` gives the first rows, or all for None."""

    def __init__(self, names: list[str], length: int, column: Callable[[int, int | None], Column]) -> None:
        count = min(length, HEAD_ROWS, max(20, 100_000 // len(names)))
        tops = [column(position, count) for position in range(len(names))]
        cells = [[top.texts[code] for code in top.dense()[:count].tolist()] for top in tops]
        self.head = Head(names, [list(row) for row in zip(*cells, strict=True)], count == length)
        self.notes = []
        self._column = column

    def columns(self, positions: Sequence[int]) -> dict[int, Column]:
        return {position: self._column(position, None) for position in dict.fromkeys(positions)}

    def blocks(self) -> Iterator[Block]:
        columns = list(self.columns(range(self.head.width)).values())
        offsets = pointers([len(column.words) for column in columns]).astype(np.int32)
        codes = np.stack([column.dense() for column in columns], axis=1) + offsets[:-1]
        words = pa.concat_arrays([column.words for column in columns])
        yield Block(words, codes.ravel(), np.arange(len(codes) + 1) * len(columns))
