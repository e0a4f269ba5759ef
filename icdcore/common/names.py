"""Item names as identities: one position a name, and a helpful refusal for a wrong one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from icdcore.common.errors import InputError, quote_some


def is_missing(value: Any) -> bool:
    """None, NaN and their kind, which must never become the name "nan"."""
    if type(value) is str:
        return False
    import pandas as pd

    return pd.isna(value) is True


def require_distinct(items: Sequence[str]) -> None:
    if len(set(items)) != len(items):
        repeated = [name for name, count in Counter(items).items() if count > 1]
        raise InputError(f"Item names must differ, but {quote_some(repeated)} repeats. Rename or merge them.")


def locate(positions: Mapping[str, int], item: object) -> int:
    name = str(item)
    if name in positions:
        return positions[name]
    from rapidfuzz import process

    close = process.extract(name, list(positions), processor=str.casefold, limit=3, score_cutoff=70)
    hint = (
        f"Did you mean {quote_some(match[0] for match in close)}?"
        if close
        else f"There are {quote_some(positions)}."
    )
    raise InputError(f"There is no item '{name}'. {hint}" if positions else "The table has no items.")
