"""Bytes in any encoding as UTF-8."""

import codecs
from collections.abc import Iterable, Iterator

import pyarrow as pa

from icdcore.common.errors import InputError

# Left to choose among all encodings, the detector turns "crème" into "crčme" on short files.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


class Decoder:
    """Unless it is given, `encoding` is None for as long as the text is plain ASCII."""

    def __init__(self, encoding: str | None) -> None:
        self.encoding = encoding

    def utf8(self, chunks: Iterable[tuple[bytes, bool]]) -> Iterator[tuple[bytes, bool]]:
        """Each chunk must end at a line end, and comes with whether it is the last."""
        decoder = None
        for data, last in chunks:
            if self.encoding is None and not data.isascii():
                self.encoding = _encoding_of(data)
            try:
                if self.encoding == "utf_8":
                    pa.array([data], pa.binary()).cast(
                        pa.string()
                    )  # Validates, far faster than decoding would.
                elif self.encoding:
                    decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                    data = decoder.decode(data, last).encode()
            except ValueError as error:
                raise InputError(
                    f"The file cannot be read as '{self.encoding}'. Set encoding, such as utf-8 or cp1252."
                ) from error
            yield data, last


def _encoding_of(lines: bytes) -> str:
    from charset_normalizer import from_bytes

    # The zeros complete a line end of two or four bytes. With chunk_size=0, validity alone decides:
    # the detector's scores are for prose, and put "â‚¬" above "€".
    match = from_bytes(
        lines + bytes(-len(lines) % 4),
        cp_isolation=_ENCODINGS,
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise not_text()
    return match.encoding


def not_text() -> InputError:
    return InputError(
        "The file is binary, or text in an unusual encoding. Give CSV, Excel, Parquet or ARFF, "
        "or set encoding, such as cp1251, shift_jis or utf-16-le."
    )
