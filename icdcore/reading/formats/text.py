"""A file as pieces of UTF-8 text, each of whole lines that end in LF."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
from chardetng_py import detect

from icdcore.common.errors import InputError
from icdcore.common.progress import Progress
from icdcore.reading.sources import LONGEST_LINE_BYTES, Stream

PIECE_BYTES = 2**22
FOOTER_LINES = 4
_CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 32)])
_ADVICE = "Set encoding, such as utf-8, cp1252 or utf-16-le."


class Text:
    """`first` is the first piece. A reader may cut lines off it before it asks for all `pieces`.

    `encoding` is None for as long as the file is valid UTF-8.
    """

    def __init__(self, stream: Stream, encoding: str | None, progress: Progress | None) -> None:
        self.encoding = encoding or stream.encoding
        self._rest = _whole_lines(self._as_utf8(stream.chunks(PIECE_BYTES, progress)))
        self.first = next(self._rest, b"").removeprefix(codecs.BOM_UTF8)
        start = self.first[:4096]
        if len(start) - len(start.translate(None, _CONTROLS)) > max(1, len(start) // 20):
            raise InputError(f"The file is binary, or text in an unusual encoding. {_ADVICE}")
        if not self.first or self.first.isspace():
            raise InputError("The file is empty.")

    def _as_utf8(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for data in chunks:
            if self.encoding is None and _is_utf8(data):
                yield data
                continue
            self.encoding = self.encoding or _encoding_of(data)
            try:
                yield from map(str.encode, codecs.iterdecode(chain([data], chunks), self.encoding))
            except UnicodeError as error:
                raise InputError(f"The file is binary, or not in '{self.encoding}'. {_ADVICE}") from error

    def lines(self, count: int) -> list[str]:
        """The first lines, or fewer where they are very long."""
        end = self.first.find(b"\n", max(2**19, 4 * self.first.find(b"\n")))
        lines = (self.first if end < 0 else self.first[: end + 1]).split(b"\n", count)
        return b"\n".join(lines[:-1]).decode().split("\n")

    def take_lines(self, count: int) -> list[str]:
        *lines, self.first = self.first.split(b"\n", min(count, len(self.first)))
        return [line.decode() for line in lines]

    def drop(self, pattern: bytes) -> None:
        """Leave out what matches, such as comments, but for the pattern's first group."""
        compiled = re.compile(pattern, re.MULTILINE)
        without = partial(compiled.sub, rb"\1" if compiled.groups else b"")
        self.first, self._rest = without(self.first), map(without, self._rest)

    def pieces(self) -> Iterator[tuple[bytes, bool]]:
        """Each piece, and whether it is the last. That one is only the few lines that may be a footer."""
        piece, self.first = self.first, b""
        for following in self._rest:
            yield piece, False
            piece = following
        lines = piece.rstrip(b"\n\t ,;").rsplit(b"\n", FOOTER_LINES)
        cut = _last_line_end(piece[: len(lines[0]) + 1]) if len(piece) > 2**14 and lines[1:] else 0
        yield piece[:cut], False
        yield piece[cut:], True

    def take_all(self) -> str:
        return b"".join(piece for piece, _ in self.pieces()).decode()


def _encoding_of(data: bytes) -> str:
    """Each word counts once, or a column of prices in "£" would pass for Japanese. Ties go to the West."""
    words = dict.fromkeys(re.findall(rb"[@-\xff]+", data))
    return codecs.lookup(detect(b" ".join(words), tld=b"uk")).name


def _is_utf8(data: bytes) -> bool:
    try:
        return bool(pa.array([data], pa.binary()).cast(pa.string()))
    except pa.ArrowInvalid:
        return False


def _whole_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk, following in pairwise(chain(chunks, [b""])):
        data = held + chunk + (b"" if following or chunk.endswith(b"\n") else b"\n")
        waiting = b"\r" if data.endswith(b"\r") else b""  # It may be the first half of a CRLF.
        if b"\r" in data:
            data = data.removesuffix(waiting).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        end = _last_line_end(data) if following else len(data)
        piece, held = data[:end], data[end:] + waiting
        if len(held) > LONGEST_LINE_BYTES:
            raise InputError("A line is longer than 64 MB. Put each basket on a line of its own.")
        if piece:
            yield piece


def occurrences(data: bytes, character: str) -> int:
    """Several times faster than `bytes.count`."""
    if character.encode() not in data:
        return 0
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))


def _last_line_end(data: bytes) -> int:
    """Where to cut: after the last line end that is not inside quotes, if there is one near the end."""
    last = end = data.rfind(b"\n") + 1
    quotes = occurrences(data, '"') - data.count(b'"', end)
    for _ in range(1000):
        if quotes % 2 == 0:
            return end
        start = data.rfind(b"\n", 0, end - 1) + 1
        quotes, end = quotes - data.count(b'"', start, end), start
    return last
