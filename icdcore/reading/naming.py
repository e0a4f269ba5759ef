"""Readable names in place of item codes, without ever making two items one."""

from collections import Counter
from collections.abc import Mapping, Sequence


def readable_names(codes: Sequence[str], names: Mapping[str, str]) -> list[str]:
    """Each code's name. A code without one stays, and a name that several codes share gets the code."""
    wanted = [names.get(code) or code for code in codes]
    uses = Counter(wanted)
    return [name if uses[name] == 1 else f"{name} ({code})" for code, name in zip(codes, wanted, strict=True)]
