"""Spellings of one item: `Butter` and `BUTTER`, `12` and `12.0`, and on request `Milk` and `2 x Milk`."""

import re
from collections import Counter

import numpy as np

from icdcore.common.arrays import Ints, Sparse
from icdcore.common.errors import pluralise, quote_some
from icdcore.common.ones import ones_matrix
from icdcore.reading.options import Options

# "4 x 4 truck" and "2 x 500ml" give sizes, and "Nokia X2" is a model.
_WITH_AMOUNT = re.compile(r"[1-9]\d* ?[xX×] (\D.*)|(.*\D) (?:[x×] ?[1-9]\d*|\([x×] ?[1-9]\d*\))")


def without_amounts(names: list[str]) -> dict[str, str]:
    marked = (name for name in names if "x" in name or "X" in name or "×" in name)
    return {
        name: (found[1] or found[2]).strip() for name in marked if (found := _WITH_AMOUNT.fullmatch(name))
    }


def merge_spellings(
    matrix: Sparse, names: list[str], options: Options
) -> tuple[Sparse, list[str], Ints, list[str]]:
    """The matrix and names with a column an item, the column that each takes its data from, and notes."""
    notes, text = [], "\n".join(names)
    if options.amounts and (bare := without_amounts(names)):
        names = [bare.get(name, name) for name in names]
        notes.append(f"Took the amount off {pluralise(len(bare), 'name')}: {quote_some(bare, 3)}.")
    if ".0" in text and re.fullmatch(r"(?:\d+(?:\.0)?\n)*+", text + "\n"):
        names = [name.removesuffix(".0") for name in names]
        notes.append("Took the '.0' off the items, which are all whole numbers.")
    keys = names if options.keep_case else list(map(_folded, names))
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    if len(numbers) == len(names):
        return matrix, names, np.arange(len(names)), notes
    merged = np.array([numbers[key] for key in keys], np.int32)
    by_frequency = np.argsort(-np.bincount(matrix.indices, minlength=len(names)), kind="stable")
    kept = by_frequency[np.unique(merged[by_frequency], return_index=True)[1]]
    spellings = Counter(dict(zip(names, keys, strict=True)).values())
    if twins := [key for key, count in spellings.items() if count > 1]:
        example = quote_some({name: 0 for name, key in zip(names, keys, strict=True) if key == twins[0]})
        notes.append(
            f"Found {pluralise(len(twins), 'name')} in more than one letter case, such as {example}, and "
            "made each one item. Set keep_case to keep them apart."
        )
    return (
        ones_matrix(matrix.indptr, merged[matrix.indices], len(kept)),
        [names[i] for i in kept],
        kept,
        notes,
    )


def _folded(name: str) -> str:
    """In a code of one or two letters, such as the genotype `Aa`, the case is the meaning."""
    return name.lower() if len(name) - name.rfind("=") > 3 else name
