"""Rows as a file or sheet holds them: a table, with titles above it, totals below and blank lines within."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow.compute as pc

from icdcore.common.errors import pluralise, quote_some
from icdcore.reading.cells import Block, Cells, Column, is_filled, no_rows
from icdcore.reading.formats.text import FOOTER_LINES
from icdcore.reading.sample import SAMPLE_ROWS, Rows, Sample

TOTAL = "(?:grand |sub[ -]?)?total[se]?|sum|summe|gesamt|(?:gesamt)?ergebnis|totaal|итого|合计|合計"
# What a database's shell prints below a result.
ROW_COUNT = r"\([\d,]+ (?:row|record|Zeile|ligne|fila)[sn]?(?: affected)?\)|\d+ rows? (?:in set|selected).*"
_SKIPPED = {
    "empty": "Skipped {} with no content.",
    "blank": "Kept {} of blank cells, each as an empty basket.",
    "header": "Skipped the header where it comes again: {}.",
    "long": "Left out {} with more cells than there are columns. Quote any text that holds the separator.",
    "short": "Took the missing cells as blank in {} with fewer cells than there are columns.",
}


def is_footer(row: list[str], sample: Sample) -> bool:
    """A row of totals, a count of rows, or a remark below a column that holds no phrases."""
    line, header = " ".join(row).strip(), sample.header
    if len(line) > 100_000 or not header:
        return bool(re.fullmatch(f"```|{ROW_COUNT}", line))
    # pandas calls its margins "All". That could be a name, so it counts only with a column to match.
    words = TOTAL + "|All" * (header[-1] == "All")
    if re.fullmatch(rf"(?i)```|{ROW_COUNT}|\W*({words})\W(\W|total)*\d[\W\d]*", line):
        return True
    above = [other for other in sample.rows[:50] if any(other[1:])]
    return line == row[0] and " " in line and len(above) > 2 and not any(" " in other[0] for other in above)


class Lines(Cells):
    """`top` are the first rows. Once the header has been found among them, `begin` makes the sample."""

    def __init__(self, rows: Rows, skip: int | None = None) -> None:
        super().__init__()
        self._rows, self._skipped, self._probe = rows[skip:], Counter[str](), -1
        self.skip, self.titles = skip or 0, [" ".join(row) for row in rows[: skip or 0]]
        self.top = Block.of(self._rows[:SAMPLE_ROWS]).to_lists()
        self.complete = len(self.top) == len(self._rows)

    def begin(self, start: int, header: list[str] | None, header_rows: int) -> None:
        self.titles += [" ".join(row) for row in self.top[:start]]
        self.skip += self._pass_over(self.top[:start])
        self._pass_over(self.top[start : start + header_rows])
        if titles := [title[:60] for line in self.titles if (title := line.strip(',;\t "'))]:
            lines = pluralise(len(titles), "line")
            self.notes.append(f"Skipped {lines} above the table: {quote_some(titles, 3)}.")
        rows = [row for row in self.top[start + header_rows :] if any(row)]
        # Exports joined end to end repeat the header. But among tick boxes, a full row equals it too.
        for place, name in enumerate((header or [])[:2]):
            if name and len({name, *(row[place] for row in rows if row[place:])}) > 2:
                self._probe, rows = place, [row for row in rows if row != header]
        self.sample = Sample(header, rows, self.complete)
        while self.complete and len(rows) > 1 and is_footer(rows[-1], self.sample):
            rows.pop()

    def blocks(self) -> Iterator[Block]:
        yield from self._noting(self._data_rows(block, last) for block, last in self._raw_blocks())

    def _pass_over(self, rows: Rows) -> int:
        """Drops these, the first rows, and returns how many lines they were."""
        del self._rows[: len(rows)]
        return len(rows)

    def _raw_blocks(self) -> Iterator[tuple[Block, bool]]:
        yield Block.of(self._rows), True

    def _parts(self, places: list[int]) -> Iterator[list[Column]]:
        return (self._columns_of(block, last, places) for block, last in self._raw_blocks())

    def _load(self, places: list[int]) -> list[Column]:
        columns = [Column.joined(parts) for parts in zip(*self._noting(self._parts(places)), strict=True)]
        if not columns or not columns[0].length:
            raise no_rows()
        return columns

    def _noting[Part](self, parts: Iterator[Part]) -> Iterator[Part]:
        yield from parts
        self.notes += [_SKIPPED[why].format(pluralise(n, "line")) for why, n in self._skipped.items() if n]

    def _data_rows(self, block: Block, last: bool) -> Block:
        def row(number: Any) -> list[str]:
            return list(
                block.words.take(block.codes[block.starts[number] :][: block.widths[number]]).to_pylist()
            )

        filled = block.rows_with(is_filled(block.words).take(block.codes))
        kept = filled.copy()
        for number in np.flatnonzero(filled)[: -FOOTER_LINES - 1 : -1] if last else ():
            if not is_footer(row(number), self.sample):
                break
            self.notes.append(f"Skipped the last line, which holds no data: '{' '.join(row(number))[:60]}'.")
            kept[number] = False
        if self.keeps_blank_rows:
            # Below the last filled row, they are only what a spreadsheet leaves behind.
            inside = np.logical_or.accumulate(kept[::-1])[::-1] | (not last)
            kept |= ~filled & inside & (block.widths == self.sample.width)
        if self._probe >= 0 and (header := self.sample.header):
            named = pc.equal(block.words, header[self._probe]).to_numpy(zero_copy_only=False)
            alike = np.flatnonzero(named[block.codes.take(block.starts[:-1] + self._probe, mode="clip")])
            again = [number for number in alike if row(number) == header]
            kept[again] = False
            self._skipped["header"] += len(again)
        self._skipped.update(blank=int((kept & ~filled).sum()), empty=int((~kept & ~filled).sum()))
        return block.keep_rows(kept)

    def _columns_of(self, block: Block, last: bool, places: list[int]) -> list[Column]:
        block, width = self._data_rows(block, last), self.sample.width
        if (block.widths > width).any():
            too_long = block.rows_with(is_filled(block.words)[block.codes] & (block.places >= width))
            self._skipped["long"] += int(too_long.sum())
            block = block.keep_rows(~too_long)
        self._skipped["short"] += int((block.widths < width).sum())
        return block.columns(places)
