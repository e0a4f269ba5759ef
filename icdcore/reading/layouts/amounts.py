"""Amounts written into names, as in `2 x Milk` or `Milk (x2)`."""

import re
from dataclasses import replace

import numpy as np

from icdcore.common.errors import pluralise, quote_some
from icdcore.common.ones import ones_matrix
from icdcore.reading.layouts.result import Result

# "4 x 4 truck" and "2 x 500ml" give sizes, and "Nokia X2" is a model.
_WITH_AMOUNT = re.compile(r"[1-9]\d* ?[xX×] (\D.*)|(.*\D) (?:[x×] ?[1-9]\d*|\([x×] ?[1-9]\d*\))")


def settle_amounts(result: Result, take_off: bool | None) -> Result:
    """Names stay as typed unless the amounts are to be taken off. With no choice made, they get a note."""
    marked = [name for name in result.items if "x" in name or "X" in name or "×" in name]
    bare = {
        name: (found[1] or found[2]).strip() for name in marked if (found := _WITH_AMOUNT.fullmatch(name))
    }
    if not bare or take_off is False:
        return result
    if take_off is None:
        names = [bare.get(name, name) for name in result.items]
        if len(set(names)) < len(names) or len(bare) > len(names) / 2:
            result.notes.append(
                f"Kept what seem to be amounts in {pluralise(len(bare), 'name')}: {quote_some(bare, 3)}. "
                "Set amounts to True to take them off."
            )
            result.alternatives["Take the amounts off the names"] = {"amounts": True}
        return result
    numbers: dict[str, int] = {}
    merged = np.array([numbers.setdefault(bare.get(name, name), len(numbers)) for name in result.items])
    matrix = ones_matrix(result.matrix.indptr, merged[result.matrix.indices], len(numbers))
    result.notes.append(f"Took the amount off {pluralise(len(bare), 'name')}: {quote_some(bare, 3)}.")
    return replace(result, matrix=matrix, items=list(numbers))
