"""A column's words as the values that they stand for: whole numbers, other numbers, times or text."""

from __future__ import annotations

import re
import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from icdcore.reading.values import MISSING

_WHOLE = r"^(0|-?[1-9]\d{0,17})$"
_DECIMAL = r"^-?(0|[1-9]\d{0,14})(\.\d+)?$"
_ZONE = r"(?i)(:\d\d(?:\.\d+)?(?: ?[ap]m)?)(?: ?(?:z|[a-z]{3,4}))?(?: ?[-+][\d:]+)?$"
_YEAR_LAST = r"^(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)[-/.]\d\d"


def _all_match(words: Any, pattern: str) -> bool:
    return all(
        pc.all(pc.match_substring_regex(some, pattern)).as_py() for some in (words.drop_null()[:9], words)
    )


def _known(words: Any) -> Any:
    return pc.if_else(pc.is_in(pc.utf8_lower(words), pa.array(MISSING)), None, words)


def as_ids(names: list[str]) -> pd.Series[Any]:
    """Whole numbers only if every one would be written the same again: `007` stays text."""
    words = pa.array(names, pa.string())
    return pd.Series(
        words.cast(pa.int64()).to_numpy() if _all_match(words, _WHOLE) else pd.array(words, "str")
    )


def as_values(words: Any) -> Any:
    """A pandas array. Blank, `NA` and the like are missing."""
    words = _known(words)
    if _all_match(words, _WHOLE.replace("$", r"(\.0)?$")):
        return (
            pc.replace_substring(words, ".0", "")
            .cast(pa.int64())
            .to_pandas(types_mapper=lambda _: pd.Int64Dtype())
            .array
        )
    if _all_match(words, _DECIMAL):
        return words.cast(pa.float64()).to_pandas().array
    return pd.array(words, "str")


def as_labels(words: Any) -> Any:
    return pd.array(_known(words), "str")


def free_name(name: str) -> str:
    """A column of the user's must not take the place of a role."""
    return f"{name} (column)" if name in ("id", "customer", "time", "label", "variable") else name


def day_comes_first(words: Any) -> bool | None:
    """Whether 03/04/2025 is in April. None if the dates do not tell, and it matters."""
    words = words if isinstance(words, pa.Array) else pa.array(list(words), pa.string())
    if not pc.match_substring_regex(words[:1000], _YEAR_LAST).true_count:
        return False
    parts = pc.extract_regex(words, _YEAR_LAST).drop_null()
    first, second = (parts.field(name).cast(pa.int8()).to_numpy() for name in ("first", "second"))
    if (second > 12).sum() > (first > 12).sum() or (first == second).all():
        return False
    # Those who write the month first do not use dots.
    return True if (first > 12).any() or parts.field("mark")[0].as_py() == "." else None


def as_times(words: Any, day_first: bool) -> Any:
    """Dates and times as the till's clock showed them, or plain numbers such as weeks."""
    words = _known(words)
    if _all_match(words, r"^(19|20)\d\d(0\d|1[0-2])[0-3]\d$"):
        return pd.to_datetime(words.to_pandas(), format="%Y%m%d", errors="coerce").array
    if _all_match(words, _DECIMAL):
        numbers = as_values(words).astype(float)
        middle = np.nanmedian(numbers)
        if 25_000 < middle < 60_000:  # A spreadsheet's count of days.
            return pd.to_datetime(numbers, unit="D", origin="1899-12-30", errors="coerce").array
        unit: Any = "s" if 3e8 < middle < 4e9 else "ms" if 3e11 < middle < 4e12 else None
        return pd.to_datetime(numbers, unit=unit, errors="coerce").array if unit else as_values(words)
    with suppress(pa.ArrowInvalid):
        return words.cast(pa.timestamp("us")).to_pandas().array
    texts = pc.replace_substring_regex(words, _ZONE, r"\1").to_pandas()
    day_first = day_first and not re.match(r"\d{4}", str(texts.dropna().max()))
    with warnings.catch_warnings(action="ignore"):  # pandas warns of every spelling that it has to guess.
        times = pd.to_datetime(texts, dayfirst=day_first, errors="coerce", utc=True)
        others = pd.to_datetime(
            texts[times.isna()], dayfirst=day_first, errors="coerce", utc=True, format="mixed"
        )
    return times.fillna(others).dt.tz_localize(None).array
