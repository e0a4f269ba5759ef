"""Readable names in place of item codes, without ever making two items one."""

from collections import Counter
from collections.abc import Iterable, Sequence


def readable_names(codes: Sequence[str], names: Iterable[str | None]) -> list[str]:
    """A name for each code. A code without one stays, and a name that several codes share gets the code."""
    wanted = [name or code for code, name in zip(codes, names, strict=True)]
    uses = Counter(wanted)
    return [name if uses[name] == 1 else f"{name} ({code})" for code, name in zip(codes, wanted, strict=True)]
