"""Writing a file so that a failure, or a second writer, never leaves half of one."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from icdcore.common.errors import InputError

UNFINISHED: set[Path] = set()  # For whatever ends the process without unwinding it.


def is_project(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".icd"


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """An earlier file stays whole until the new one is, and passes on its permissions. A link is followed."""
    target = Path(path).resolve()
    earlier = target.stat() if target.exists() else None
    if earlier and not stat.S_ISREG(earlier.st_mode):  # A pipe or a device cannot be swapped.
        with target.open("wb") as out:
            yield out
        return
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {Path(path).parent} to write {target.name} in.")
    if earlier and not os.access(target, os.W_OK):
        raise InputError(f"{path} is write-protected. Choose another name.")
    partial = target.with_name(f".icd-{os.urandom(8).hex()}.partial")
    UNFINISHED.add(partial)
    try:
        # Private from the start, so that nobody can open it before it has the earlier file's permissions.
        partial.touch(0o600 if earlier else 0o666, exist_ok=False)
        with partial.open("wb") as out:
            if earlier:
                _inherit(partial, earlier)
            yield out
            out.flush()
            os.fsync(out.fileno())
        partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, f"Could not write {path}: {error.strerror or error}") from error
    finally:
        partial.unlink(missing_ok=True)
        UNFINISHED.discard(partial)


def _inherit(path: Path, earlier: os.stat_result) -> None:
    if hasattr(os, "chown"):
        with suppress(PermissionError):  # A member may set the group, and only root the owner.
            os.chown(path, -1, earlier.st_gid)
            os.chown(path, earlier.st_uid, -1)
    path.chmod(stat.S_IMODE(earlier.st_mode))
