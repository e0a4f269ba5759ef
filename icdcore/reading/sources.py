"""A path, an upload or an open file as one stream of unpacked bytes."""

import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO, Any

from icdcore.common import limits
from icdcore.common.errors import InputError, quote_some
from icdcore.common.progress import Progress, report

LONGEST_LINE_BYTES = 2**26
_PACKERS = {"gzip": [b"\x1f\x8b"], "bz2": [b"BZh%d1AY" % level for level in range(10)], "lzma": [b"\xfd7zXZ"]}
_BYTE_ORDER_MARKS = [
    (b"\xff\xfe\0\0", "utf_32"),
    (b"\0\0\xfe\xff", "utf_32"),
    (b"\xff\xfe", "utf_16"),
    (b"\xfe\xff", "utf_16"),
]
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


@dataclass(frozen=True)
class Upload:
    """A file's content, or pasted text. The name is only a hint at the format, and is never opened."""

    name: str
    data: bytes = field(repr=False)


class Stream:
    """`members` are the files of the archive that this one came from."""

    def __init__(self, name: str, file: IO[bytes], packed: Stream | None = None) -> None:
        self.name, self.file = name, file
        self.members: list[str] = []
        self.is_workbook = False
        self._outer: IO[bytes] = packed._outer if packed else file
        self._size: int = packed._size if packed else max(file.seek(0, os.SEEK_END), 1)
        file.seek(0)
        self.starts_with = file.read(64).startswith
        file.seek(0)
        self.encoding = next((name for mark, name in _BYTE_ORDER_MARKS if self.starts_with(mark)), None)

    def chunks(self, size: int, progress: Progress | None = None) -> Iterator[bytes]:
        """Each chunk of whole lines."""
        measured = False
        while data := self.file.read(size) + self.file.readline(LONGEST_LINE_BYTES):
            taken, done = self.file.tell(), max(self._outer.tell(), 1) / self._size
            require_unpacked_size(max(taken, self._size))
            suspect = taken > min(50 * self._size, limits.MAX_UNPACKED_BYTES) * done
            if suspect and taken >= 2**23 and not measured:
                # Unpacking alone takes no memory, and is far quicker than finding out while parsing.
                while self.file.read(2**22):
                    require_unpacked_size(self.file.tell())
                measured = self.file.seek(taken) > 0
            report(progress, 0.95 * done, "Reading the file")
            yield data


def is_frame(source: object) -> bool:
    return "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame)


def is_file(source: object) -> bool:
    if is_frame(source):
        return False
    return isinstance(source, str | os.PathLike | bytes | bytearray | Upload) or hasattr(source, "read")


def require_unpacked_size(size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        most = limits.MAX_UNPACKED_BYTES / 2**30
        raise InputError(f"Unpacked, the data is over the limit of {most:g} GB. Read a part of its rows.")


@contextmanager
def unpacking(what: str, cause: str = "cut short") -> Iterator[None]:
    """Around a library that parses a file: damage can make it raise nearly anything."""
    try:
        yield
    except InputError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # A panic in Rust is no Exception.
        raise _damaged(what, cause, error) from error


def _damaged(what: str, cause: str, error: BaseException) -> InputError:
    return InputError(f"The {what} is damaged or {cause} ({str(error)[:200]}). Save or download it again.")


def choose_sheet(wanted: str, sheets: Sequence[str]) -> str:
    """By name in any letter case, or by number from 1."""
    folded = {sheet.casefold(): sheet for sheet in sheets}
    if wanted.casefold() in folded:
        return wanted if wanted in sheets else folded[wanted.casefold()]
    if wanted.isdecimal() and 1 <= float(wanted) <= len(sheets):
        return sheets[int(wanted) - 1]
    raise InputError(f"sheet is '{wanted}'. Choose one of {quote_some(sheets, 20)}.")


@contextmanager
def open_stream(source: Any, member: str | None) -> Iterator[Stream]:
    """Damage shows only while reading, so it is turned into a refusal here, around the whole read."""
    try:
        with ExitStack() as stack:
            stream = _opened(source, stack)
            with unpacking("file"):
                stream = _unpacked(stream, member, stack)
            yield stream
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, OSError) as error:
        raise _damaged("file", "cut short", error) from error


def _opened(source: Any, stack: ExitStack) -> Stream:
    file: IO[bytes]
    if isinstance(source, str | os.PathLike):
        name, file = Path(source).name, stack.enter_context(_open_path(Path(source)))
        if not file.seekable():
            file = io.BytesIO(file.read())
    else:
        name = str(getattr(source, "name", ""))
        data: Any = source.data if isinstance(source, Upload) else source
        if hasattr(data, "read"):
            if getattr(data, "seekable", bool)():
                data.seek(0)
            data = data.read()
        elif len(data) > limits.MAX_UPLOAD_BYTES:
            most = limits.MAX_UPLOAD_BYTES / 2**30
            raise InputError(f"The upload is over the limit of {most:g} GB. Zip it, or open it by its path.")
        file = io.BytesIO(data.encode(errors="replace") if isinstance(data, str) else data)
    return Stream(name, file)


def _open_path(path: Path) -> IO[bytes]:
    if "\n" in str(path):
        raise InputError("A string is taken as a path. To read text itself, pass io.StringIO(text).")
    try:
        return path.expanduser().open("rb")
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"Cannot open '{path}': {getattr(error, 'strerror', error)}.") from error


def _unpacked(stream: Stream, member: str | None, stack: ExitStack) -> Stream:
    for module, marks in _PACKERS.items():
        if stream.starts_with(tuple(marks)):
            file = stack.enter_context(import_module(module).open(stream.file))
            return Stream(PurePosixPath(stream.name).stem, file, stream)
    if not stream.starts_with((b"PK\x03\x04", b"PK\x05\x06")):
        stream.is_workbook = stream.starts_with(b"\xd0\xcf\x11\xe0")
        return stream
    archive = stack.enter_context(zipfile.ZipFile(stream.file))
    if _WORKBOOK_PARTS & set(archive.namelist()):
        require_unpacked_size(sum(part.file_size for part in archive.infolist()))
        stream.file.seek(0)
        stream.is_workbook = True
        return stream
    parts = sorted(archive.infolist(), key=lambda part: -part.file_size)
    names = [part.filename for part in parts if not re.search(r"(^|/)(__MACOSX|\.)|/$", part.filename)]
    if stream.name.lower().endswith(".icd"):
        raise InputError("This is a saved project, not data. Open it with Project.open.")
    if not names:
        raise InputError("The zip archive holds no file.")
    # With a single file inside, `sheet` is left for that file, which may be a workbook.
    name = choose_sheet(member, names) if member is not None and len(names) > 1 else names[0]
    require_unpacked_size(archive.getinfo(name).file_size)
    try:
        inner = Stream(name, stack.enter_context(archive.open(name)), stream)
    except RuntimeError as error:
        raise InputError(f"'{name}' is encrypted or packed in an unusual way. Unzip it first.") from error
    if name.lower().endswith((".xlsx", ".xls", ".xlsb", ".ods")):
        inner = _unpacked(inner, None, stack)
    inner.members = names if len(names) > 1 else []
    return inner
