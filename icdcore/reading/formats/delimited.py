"""CSV and its relatives as cells: the header is found in the first rows, and the rest is read in pieces."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np

from icdcore.common.errors import InputError, pluralise, quote_some
from icdcore.reading.cells import HEAD_ROWS, Block, Cells, Column, is_filled, no_rows
from icdcore.reading.formats import orange_tab
from icdcore.reading.formats.tokens import split_columns, split_rows
from icdcore.reading.head import Head
from icdcore.reading.header import find_header
from icdcore.reading.options import Options
from icdcore.reading.separators import guess_separator
from icdcore.reading.subheader import full_header
from icdcore.reading.text import Text
from icdcore.reading.totals import ROW_COUNT, is_total_line

_DECLARATION = re.compile(r'"?sep=(.)')
# A code fence, Excel's line that names the separator, a comment or nothing. "# ,a,b" is a header.
_PREAMBLE = re.compile(r'```.*|"?sep=.["\W]*|#(#| +[^,;\t ]).*|#?\s*')
_UNIT = re.compile(r"[-–$€£%#]|\([^\W\d]{1,5}\)|k?g|pcs|EUR|USD|GBP")

_FEW_COLUMNS = 300
_SKIPPED = {
    "empty": "Skipped {} with no content.",
    "blank": "Kept {} of blank cells, each as an empty basket.",
    "header": "Skipped the header where it comes again: {}.",
    "long": "Left out {} with more cells than there are columns. Quote any text that holds the separator.",
    "short": "Took the missing cells as blank in {} with fewer cells than there are columns.",
}


class Delimited(Cells):
    """`names` are given by formats that declare their columns. `skip` counts the lines above the table."""

    separator: str

    def __init__(
        self, text: Text, options: Options, names: list[str] | None = None, quote: str = '"'
    ) -> None:
        self._text, self._quote = text, quote
        self._repeated_header = b""
        self.notes = []
        self._skipped: Counter[str] = Counter()
        passed = text.take_lines(_preamble_length(text) if options.skip is None else options.skip)
        declared = next((found[1] for line in passed if (found := _DECLARATION.match(line))), None)
        lines = text.lines(HEAD_ROWS)
        self.separator = options.separator or declared or guess_separator(lines[:100])
        rows, complete = self._first_rows(lines)
        if names is None and orange_tab.has_type_rows(rows):
            text.take_lines(3)
            head = orange_tab.head(rows, complete)
        else:
            start, has_header = (0, False) if names else find_header(rows, options)
            passed += text.take_lines(_line_count(rows[:start]))
            if has_header:
                head = self._head(rows[start], rows[start + 1 :], complete)
            else:
                head = Head(names, [row for row in rows[start:] if any(row)], complete)
        self.head = head
        self.skip = len(passed) if options.skip is None else options.skip
        if head.complete and len(head.rows) > 1 and self._is_footer(self.separator.join(head.rows[-1])):
            head.rows.pop()
        if titles := [title[:60] for line in passed if (title := line.strip(self.separator + ' "'))]:
            self.notes.append(
                f"Skipped {pluralise(len(titles), 'line')} above the table: {quote_some(titles, 3)}."
            )

    def _head(self, header: list[str], below: list[list[str]], complete: bool) -> Head:
        line = "\n".join(self._text.take_lines(_line_count([header])))
        names, more = full_header(header, below)
        body = [row for row in below[more:] if any(row)]
        if more:
            self._text.take_lines(_line_count(below[:more]))
            self.notes.append(
                f"Took the first {more + 1} rows of the table as its header, as surveys have it."
            )
            return Head(names, body, complete, codes=tuple(header))
        if len(body) > 2 and _is_units_row(body[0], body[1:]):
            units = self._text.lines(1)[0]
            if units.strip(self.separator + " "):
                self._text.take_lines(1)
                self.notes.append(f"Skipped the line of units below the header: '{units[:60]}'.")
                body = body[1:]
        # Exports joined end to end repeat the header. But among tick boxes, a full row equals it too.
        if len({row[0] for row in [header, *body]}) > 2:
            self._repeated_header = f"\n{line}\n".encode()
            body = [row for row in body if row != header]
        return Head(_aligned(header, body), body, complete)

    def _is_footer(self, line: str) -> bool:
        header = self.head.typed
        if line == "```" or ROW_COUNT.fullmatch(line):
            return True
        return bool(header and len(line) < 100_000 and is_total_line(line, header))

    def blocks(self) -> Iterator[Block]:
        for piece, last in self._pieces():
            yield self._filled_rows(piece, last)

    def columns(self, positions: Sequence[int]) -> dict[int, Column]:
        distinct = list(dict.fromkeys(positions))
        parts = [self._columns_of(piece, last, distinct) for piece, last in self._pieces()]
        if not parts:
            raise no_rows()
        return dict(zip(distinct, map(Column.joined, zip(*parts, strict=True)), strict=True))

    def _first_rows(self, lines: list[str]) -> tuple[list[list[str]], bool]:
        piece = "\n".join([*lines, ""]).encode()
        complete = len(piece) >= len(self._text.first)
        try:
            rows = split_rows(piece, self.separator, self._quote).to_lists()
        except InputError:
            if complete:
                raise
            # The cut fell inside a quoted cell. Close it, and let that row go.
            rows = split_rows(piece + f"{self._quote}\n".encode(), self.separator, self._quote).to_lists()[
                :-1
            ]
        return rows, complete

    def _pieces(self) -> Iterator[tuple[bytes, bool]]:
        header = self._repeated_header
        for piece, last in self._text.pieces():
            if header and header in piece:
                self._skipped["header"] += piece.count(header)
                piece = piece.replace(header, b"\n")
            if last:
                piece = self._without_footer(piece)
            if piece:
                yield piece, last
        self.notes += [_SKIPPED[why].format(pluralise(n, "line")) for why, n in self._skipped.items() if n]

    def _without_footer(self, piece: bytes) -> bytes:
        end = len(piece.rstrip())
        start = piece.rfind(b"\n", 0, end) + 1
        line = piece[start:end].decode()
        if start and self._is_footer(line):
            self.notes.append(f"Skipped the last line, which holds no data: '{line[:60]}'.")
            return piece[:start]
        return piece[: piece.find(b"\n", end) + 1] if end else b""

    def _filled_rows(self, piece: bytes, last: bool) -> Block:
        block = split_rows(piece, self.separator, self._quote)
        filled = block.rows_with(is_filled(block.words).take(block.codes))
        if self.keeps_blank_rows and not filled.all():
            # Below the last filled row, they are only what a spreadsheet leaves behind.
            inside = np.logical_or.accumulate(filled[::-1])[::-1] | (not last)
            blank = ~filled & inside & (block.widths == self.head.width)
            self._skipped["blank"] += int(blank.sum())
            filled |= blank
        self._skipped["empty"] += len(filled) - int(filled.sum())
        return block.keep_rows(filled)

    def _columns_of(self, piece: bytes, last: bool, positions: list[int]) -> list[Column]:
        width = self.head.width
        few = len(positions) <= _FEW_COLUMNS
        columns = few and split_columns(piece, self.separator, self._quote, width, positions)
        if columns and not _has_blank_row(columns):
            return [column.narrowed() for column in columns]
        block = self._filled_rows(piece, last)
        if (block.widths > width).any():
            too_long = block.rows_with(is_filled(block.words)[block.codes] & (block.places >= width))
            self._skipped["long"] += int(too_long.sum())
            block = block.keep_rows(~too_long)
        self._skipped["short"] += int((block.widths < width).sum())
        return block.columns(positions)


def _has_blank_row(columns: list[Column]) -> bool:
    blank = np.ones(columns[0].length, np.bool_)
    for column in columns:
        filled = is_filled(column.words)
        if filled.all():
            return False
        blank &= ~filled[column.codes]
    return bool(blank.any())


def _preamble_length(text: Text) -> int:
    return sum(1 for _ in takewhile(_PREAMBLE.fullmatch, text.lines(HEAD_ROWS)[:-1]))


def _is_units_row(row: list[str], below: list[list[str]]) -> bool:
    """Nothing but such as `-`, `$` or `(kg)`, which the rows below never hold."""
    cells = set(row) - {""}
    return all(map(_UNIT.fullmatch, cells)) and all(map(cells.isdisjoint, below))


def _line_count(rows: list[list[str]]) -> int:
    return sum(1 + sum(cell.count("\n") for cell in row) for row in rows)


def _aligned(header: list[str], body: list[list[str]]) -> list[str]:
    """R's `write.table` gives the column of row names no place in the header."""
    shifted = body and all(len(row) == len(header) + 1 for row in body) and any(row[-1] for row in body)
    return ["", *header] if shifted and len({row[0] for row in body}) == len(body) else header
