"""What every format becomes and every layout reads: cells, each a number into a list of distinct words.

Work that needs Python, such as parsing a number, is then done once a word and not once a cell.
"""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from icdcore.common.arrays import Flags, Ints
from icdcore.common.errors import InputError
from icdcore.reading.cell_lists import JOINER
from icdcore.reading.sample import SAMPLE_ROWS, Rows, Sample
from icdcore.reading.values import Profile

_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\x00\x1a\u200b\ufeff"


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
        return cls(words.take(used), codes.astype(np.min_scalar_type(len(used))), len(codes))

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

    def dense(self) -> Ints:
        if self.at is None:
            return self.codes
        codes = np.zeros(self.length, self.codes.dtype)
        codes[self.at] = self.codes
        return codes

    def take(self, rows: Ints | Flags | slice) -> Column:
        """These rows, with all the words."""
        codes = self.dense()[rows]
        return Column(self.words, codes, len(codes))

    def to_list(self) -> list[str]:
        return list(self.words.take(self.dense()).to_pylist())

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

    @classmethod
    def of(cls, rows: Rows) -> Block:
        rows = [row or [""] for row in rows]
        cells = pc.dictionary_encode(pa.array(chain.from_iterable(rows), pa.string()))
        return cls(tidy(cells.dictionary, JOINER), cells.indices.to_numpy(), pointers(list(map(len, rows))))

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

    def to_lists(self) -> Rows:
        cells = np.array(self.words.to_pylist(), object)[self.codes].tolist()
        return [cells[start:stop] for start, stop in pairwise(self.starts.tolist())]


class Cells(ABC):
    """What a format gives. `declared` are options that it settles, and `layouts` all that it can hold.

    A file is passed through once, so the first call of `columns` must name all that will be needed.
    """

    sample: Sample
    keeps_blank_rows = False  # Set where a row of blank cells is an empty basket.

    def __init__(self) -> None:
        self.notes: list[str] = []
        self.declared: dict[str, Any] = {}
        self.layouts: tuple[str, ...] = ()
        self.loaded: dict[str, Column] = {}

    def columns(self, names: Iterable[str | None]) -> dict[str, Column]:
        """Whole columns. Those of earlier calls come with them."""
        if missing := [name for name in dict.fromkeys(names) if name and name not in self.loaded]:
            self.loaded |= zip(missing, self._load([self.sample.places[n] for n in missing]), strict=True)
        return dict(self.loaded)

    @abstractmethod
    def blocks(self) -> Iterator[Block]: ...

    @abstractmethod
    def _load(self, places: list[int]) -> list[Column]: ...


class Grid(Cells):
    """Cells that come as named columns. `column(place, rows)` gives the first rows, or all for None."""

    def __init__(self, names: list[str], length: int, column: Callable[[int, int | None], Column]) -> None:
        super().__init__()
        count = min(length, SAMPLE_ROWS, max(20, 100_000 // len(names)))
        tops = (column(place, count).take(slice(count)).to_list() for place in range(len(names)))
        self.sample = Sample(names, [list(row) for row in zip(*tops, strict=True)], count == length)
        self._column = column

    def blocks(self) -> Iterator[Block]:
        columns = self._load(list(range(self.sample.width)))
        offsets = pointers([len(column.words) for column in columns]).astype(np.int32)
        codes = np.stack([column.dense() for column in columns], axis=1) + offsets[:-1]
        words = pa.concat_arrays([column.words for column in columns])
        yield Block(words, codes.ravel(), np.arange(len(codes) + 1) * len(columns))

    def _load(self, places: list[int]) -> list[Column]:
        return [self._column(place, None) for place in places]
