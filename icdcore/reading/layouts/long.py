"""One line a purchase: some columns say which basket, and one says which item."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from icdcore.common.arrays import Flags, Ints
from icdcore.common.errors import InputError, pluralise, quote_some
from icdcore.reading.cells import Cells, Column, is_filled, renumber
from icdcore.reading.formats.lines import TOTAL
from icdcore.reading.layouts.result import Result, pairs_matrix
from icdcore.reading.options import Options
from icdcore.reading.values import is_missing, number

_NO_KEY = ["", "NA", "NaN", "nan", "NULL", "null", "n/a", "N/A", "#N/A", "#DIV/0!", "#VALUE!", "#REF!"]


def build(cells: Cells, options: Options) -> Result:
    key, item_name = options.basket or (), options.item or ""
    of_rows = [options.label, options.customer, options.time]
    of_items = [options.name, *(options.group or ())]
    whole = cells.columns([*key, item_name, options.quantity, *of_rows, *of_items])
    notes: list[str] = []
    lines = _purchases(whole, options, notes)
    baskets = combined([whole[name].take(lines) for name in key])
    item = whole[item_name].take(lines)
    named: Any = slice(None) if is_filled(item.words).all() else is_filled(item.words)[item.codes]
    if blank := item.length - len(item.codes[named]):
        notes.append(f"Made no item of {pluralise(blank, 'line')} with nothing in '{item_name}'.")
    item = Column.of(item.words, item.codes[named])
    matrix = pairs_matrix(baskets.codes[named], item.codes, len(baskets.words), len(item.words))
    basket = " and ".join(f"'{name}'" for name in key)
    sentence = f"Each line is one purchase: the basket is {basket}, and the item is '{item_name}'."
    used = [item_name, options.quantity, *key[: len(key) == 1]]
    result = Result(matrix, item.texts, sentence, used, notes=notes)
    result.row_ids = Column(baskets.words, np.arange(len(baskets.words)), len(baskets.words))
    for name, column in whole.items():
        if name in of_items:
            usual = usual_codes(item, column.take(lines).take(named))
            result.about[name] = Column(column.words, usual, len(usual))
        elif name in of_rows or (name not in used and is_filled(column.words).any()):
            if kept := _one_each(baskets, column.take(lines), anyway=name in of_rows):
                result.rows[name] = kept
            elif kept := _one_each(item, column.take(lines).take(named)):
                result.about[name] = kept
    result.note_repeats(len(item.codes))
    return result


def combined(keys: list[Column], spelled: bool = True) -> Column:
    """The keys as one column, numbered in order of first appearance. Its words are `a / b` if `spelled`."""
    if len(keys) == 1:
        return Column.of(keys[0].words, keys[0].dense())
    numbers = keys[0].dense()
    for key in keys[1:]:
        numbers, distinct = renumber(numbers.astype(np.int64) * len(key.words) + key.dense())
    if not spelled:
        return Column(pa.nulls(len(distinct)), numbers, len(numbers))
    a_line = np.zeros(len(distinct), np.int64)
    a_line[numbers] = np.arange(len(numbers))
    parts = [key.words.take(key.dense()[a_line]) for key in keys]
    return Column(pc.binary_join_element_wise(*parts, " / "), numbers, len(numbers))


def usual_codes(owner: Column, column: Column) -> Ints:
    """For each of the owner's words, the column's word on most of its lines. A blank counts least."""
    if (same := _one_each(owner, column)) is not None:
        return same.codes
    found = pc.value_counts(pa.array(owner.dense().astype(np.int64) * len(column.words) + column.dense()))
    owners, codes = np.divmod(found.field("values").to_numpy(), len(column.words))
    order = np.argsort(-found.field("counts").to_numpy() * is_filled(column.words)[codes], kind="stable")[
        ::-1
    ]
    usual = np.zeros(len(owner.words), np.int64)
    usual[owners[order]] = codes[order]
    return usual


def _one_each(owner: Column, column: Column, anyway: bool = False) -> Column | None:
    """The first word that each of the owner's words comes with. None if one comes with several."""
    filled, owners, codes = is_filled(column.words), owner.dense(), column.dense()
    if not filled.all():
        owners, codes = owners[lines := filled[codes]], codes[lines]
    first = np.full(len(owner.words), filled.argmin(), codes.dtype)
    first[owners[::-1]] = codes[::-1]
    return Column(column.words, first, len(first)) if anyway or (first[owners] == codes).all() else None


def _purchases(whole: dict[str, Column], options: Options, notes: list[str]) -> Flags | slice:
    """The lines that are purchases. A key that is written once for each basket is filled down in `whole`."""
    key, item = options.basket or (), whole[options.item or ""]
    kept = np.ones(item.length, np.bool_)

    def leave_out(name: str, words: Any, why: str, among: Any = True) -> None:
        if words.any() and (count := int((lines := words[whole[name].dense()] & kept & among).sum())):
            notes.append(f"Left out {pluralise(count, 'line')} {why}")
            kept[lines] = False

    for name in (*key, options.item or ""):
        words = whole[name].words[:100]
        if pc.match_substring_regex(words, r"^\d[.,]\d{1,5}E\+\d\d$").true_count > len(words) / 2:
            raise InputError(
                f"'{name}' holds numbers such as {words[0]}, rounded by a spreadsheet, "
                "so different ones have become equal. Export it again with that column as text."
            )
    first = whole[key[0]]
    if not is_filled(item.words).all():
        sums = pc.match_substring_regex(first.words, rf"^({TOTAL})\b|\b({TOTAL}):?$", ignore_case=True)
        unnamed = ~is_filled(item.words)[item.dense()]
        leave_out(key[0], sums.to_numpy(zero_copy_only=False), "of totals, with no item.", unnamed)
    if not (filled := is_filled(first.words)).all():
        written = filled[first.dense()]
        if written[0] and written.sum() == filled.sum() < 0.75 * first.length:
            above = np.maximum.accumulate(np.where(written, np.arange(first.length), 0))
            whole |= {name: whole[name].take(above) for name in key}
            notes.append(f"Took a blank '{key[0]}' to go on with the basket above it.")
    for name in key:
        blank = pc.is_in(whole[name].words, pa.array(_NO_KEY)).to_numpy(zero_copy_only=False)
        leave_out(name, blank, f"whose '{name}' is missing.")
    if name := options.quantity or "":
        texts = whole[name].texts
        if odd := [word for word in texts if number(word) is None and not is_missing(word)]:
            raise InputError(f"quantity is '{name}', which holds {quote_some(odd)}: no number.")
        returns = np.array([not is_missing(word) and (number(word) or 0) <= 0 for word in texts])
        leave_out(
            name, returns, f"whose '{name}' is 0 or less, such as returns. Set quantity to '' to count them."
        )
    return slice(None) if kept.all() else kept
