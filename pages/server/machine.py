"""How much memory this process has, and how much it may have."""

import ctypes
import gc
import sys
from pathlib import Path

import psutil


def memory_in_use() -> int:
    return int(psutil.Process().memory_info().rss)


def memory_limit(root: Path = Path("/")) -> int:
    """The machine's memory, or the least limit that a container or a service manager has set."""
    limits = [int(psutil.virtual_memory().total)]
    listing = root / "proc/self/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else ():
        _, controllers, group = line.split(":", 2)
        if controllers not in ("", "memory"):  # Version 2 names no controller.
            continue
        path, name = Path(group.lstrip("/")), "memory.limit_in_bytes" if controllers else "memory.max"
        files = [root / "sys/fs/cgroup" / controllers / folder / name for folder in (path, *path.parents)]
        texts = [file.read_text().strip() for file in files if file.exists()]
        limits += [int(text) for text in texts if text.isdecimal()]
    return min(limits)


def give_back_memory() -> None:
    """Allocators keep what was freed, and it would go on counting as used."""
    gc.collect()
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.malloc_trim(0)
