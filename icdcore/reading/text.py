"""Bytes as pieces of UTF-8 text that end at a line end, whatever the encoding and the line ends."""

import codecs
import math
import re
from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa

from icdcore.errors import InputError
from icdcore.progress import Progress, report
from icdcore.reading.sources import Stream

PIECE_BYTES = 2**22
LONGEST_LINE_BYTES = 2**26
_SAMPLE_BYTES = 2**16
# Left to choose among all encodings, the detector turns "crème" into "crčme" on short files.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 32)])
_DOCUMENT = re.compile(rb'\s*(%PDF|<\?xml|<!doctype|<html|{\\rtf|\[?\s*{\s*"[^"\n]*"\s*:)', re.I)


class Text:
    """`first` is the first piece. A reader may cut lines off it before it asks for all `pieces`."""

    def __init__(self, stream: Stream, encoding: str | None, progress: Progress | None) -> None:
        self.encoding = stream.encoding or encoding
        self._stream = stream
        self._progress = progress
        self._rest: Iterator[bytes] = self._whole_lines()
        self.first = next(self._rest, b"").removeprefix(codecs.BOM_UTF8)
        start = self.first[:4096]
        if len(start) - len(start.translate(None, _CONTROLS)) > max(1, len(start) // 20):
            raise _not_text()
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

    def _whole_lines(self) -> Iterator[bytes]:
        held = b""
        try:
            for data, last in self._utf8():
                data = held + data
                # A final CR may be the first half of a CRLF.
                waiting = b"\r" if data.endswith(b"\r") and not last else b""
                if b"\r" in data:
                    data = data.removesuffix(waiting).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
                if last and not data.endswith(b"\n"):
                    data += b"\n"
                end = len(data) if last else _last_line_end(data)
                piece, held = data[:end], data[end:] + waiting
                if len(held) > LONGEST_LINE_BYTES:
                    raise InputError("A line is longer than 64 MB. Put each basket on a line of its own.")
                if piece:
                    _require_utf8(piece)
                    yield piece
        except (LookupError, UnicodeError, pa.ArrowInvalid) as error:
            raise InputError(
                f"The file cannot be read as '{self.encoding}'. Set encoding, such as utf-8 or cp1252."
            ) from error

    def _utf8(self) -> Iterator[tuple[bytes, bool]]:
        decoder = None
        chunks = self._stream.chunks(PIECE_BYTES)
        for data, last in chunks:
            report(self._progress, 0.95 * self._stream.done(), "Reading the file")
            if self.encoding is None and not data.isascii():
                if not last and data[:-_SAMPLE_BYTES].isascii():  # Too little to judge by.
                    more, last = next(chunks)
                    data += more
                self.encoding = _detect(data, last)
            if self.encoding is None or codecs.lookup(self.encoding).name == "utf-8":
                yield data, last
            else:
                b"a".decode(self.encoding, "ignore")  # Refuses codecs that make no text, such as "zip".
                decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                yield decoder.decode(data, last).encode(), last


def _require_utf8(piece: bytes) -> None:
    ends = pa.py_buffer(np.array([0, len(piece)], np.int32))
    pa.StringArray.from_buffers(1, ends, pa.py_buffer(piece)).validate(full=True)


def _detect(data: bytes, last: bool) -> str:
    """Judged on a sample from the first byte that is not plain ASCII."""
    from charset_normalizer import from_bytes

    start = int(np.argmax(np.frombuffer(data, np.uint8) > 127)) // 4 * 4
    sample = data[start : start + _SAMPLE_BYTES]
    if not last or start + len(sample) < len(data):
        # Before a separator, at a multiple of four bytes, no encoding has half a character.
        ends = (at for at in range(len(sample) // 4 * 4 - 4, 0, -4) if sample[at] in b"\0\t\n\r ,;|")
        sample = sample[: next(ends, None)]
    # Without a threshold, every encoding that decodes the sample is a match. Their ranking is for prose,
    # and puts "â‚¬" above "€", so UTF-8 goes first.
    matches = from_bytes(sample, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    if not matches:
        raise _not_text()
    return min((match.encoding for match in matches), key=_ENCODINGS.index)


def occurrences(data: bytes, character: str) -> int:
    """Several times faster than `bytes.count`."""
    if character.encode() not in data:
        return 0
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))


def _not_text() -> InputError:
    return InputError(
        "The file is binary, or text in an unusual encoding. Give CSV, Excel, Parquet or ARFF, "
        "or set encoding, such as cp1251, shift_jis or utf-16-le."
    )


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
