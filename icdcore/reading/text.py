"""A file as pieces of UTF-8 text, each of whole lines that end in LF."""

import codecs
import re
from collections.abc import Callable, Iterator

import numpy as np

from icdcore.common.errors import InputError
from icdcore.common.progress import Progress
from icdcore.reading.decoding import Decoder, not_text
from icdcore.reading.sources import LONGEST_LINE_BYTES, Stream

PIECE_BYTES = 2**22
_CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 32)])
_DOCUMENT = re.compile(rb'\s*(%PDF|<\?xml|<!doctype|<html|{\\rtf|\[?\s*{\s*"[^"\n]*"\s*:)', re.I)


class Text:
    """`first` is the first piece. A reader may cut lines off it before it asks for all `pieces`."""

    def __init__(self, stream: Stream, encoding: str | None, progress: Progress | None) -> None:
        self.decoder = Decoder(stream.encoding or encoding)
        self._rest: Iterator[bytes] = _whole_lines(self.decoder.utf8(stream.chunks(PIECE_BYTES, progress)))
        self.first = next(self._rest, b"").removeprefix(codecs.BOM_UTF8)
        start = self.first[:4096]
        if len(start) - len(start.translate(None, _CONTROLS)) > max(1, len(start) // 20):
            raise not_text()
        if _DOCUMENT.match(start):
            raise InputError("This is a JSON, HTML, XML or PDF document, not a table. Save it as CSV.")
        if not self.first or self.first.isspace():
            raise InputError("The file is empty.")

    def lines(self, count: int) -> list[str]:
        """The first lines, or fewer where they are very long."""
        end = self.first.find(b"\n", 2**18)
        lines = (self.first if end < 0 else self.first[: end + 1]).split(b"\n", count)
        return b"\n".join(lines[:-1]).decode().split("\n")

    def take_lines(self, count: int) -> list[str]:
        *lines, self.first = self.first.split(b"\n", min(count, len(self.first)))
        return [line.decode() for line in lines]

    def edit(self, change: Callable[[bytes], bytes]) -> None:
        """Pass every piece through `change`."""
        self.first, self._rest = change(self.first), map(change, self._rest)

    def pieces(self) -> Iterator[tuple[bytes, bool]]:
        """Each piece, and whether it is the last."""
        piece, self.first = self.first, b""
        for following in self._rest:
            yield piece, False
            piece = following
        yield piece, True

    def take_all(self) -> bytes:
        return b"".join(piece for piece, _ in self.pieces())


def _whole_lines(chunks: Iterator[tuple[bytes, bool]]) -> Iterator[bytes]:
    held = b""
    for data, last in chunks:
        data = held + data
        # A final CR may be the first half of a CRLF.
        waiting = b"\r" if data.endswith(b"\r") and not last else b""
        if b"\r" in data:
            data = data.removesuffix(waiting).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if last and data and not data.endswith(b"\n"):
            data += b"\n"
        end = len(data) if last else _last_line_end(data)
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
