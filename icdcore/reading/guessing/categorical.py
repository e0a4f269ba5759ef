"""The reading of last resort: every value of every column is an item."""

from collections.abc import Iterator

from icdcore.common.errors import InputError
from icdcore.reading.guessing.baskets import basket_fit
from icdcore.reading.guessing.binary import marks_share, offer_codes
from icdcore.reading.guessing.hints import hints
from icdcore.reading.guessing.judge import Candidate, Draft
from icdcore.reading.guessing.lists import list_length
from icdcore.reading.guessing.rows import item_columns, settle_rows
from icdcore.reading.layouts.categorical import is_continuous
from icdcore.reading.options import Options
from icdcore.reading.sample import Sample
from icdcore.reading.values import Profile


def candidates(sample: Sample, options: Options) -> Iterator[Candidate]:
    if not sample.has_columns and not options.layout and options.bins is None:
        return
    columns = {name: sample.profiles[name] for name in item_columns(sample, options)}
    columns = {name: column for name, column in columns.items() if column.filled and not column.is_moment}
    usable = [
        c for name, c in columns.items() if options.columns or _makes_items(c) or name in sample.nominal
    ]
    ranges = sum(map(is_continuous, usable)) / max(1, len(usable))
    # It makes an item of "no" and of 0, cuts numbers blindly, and takes a whole list for one value.
    fit = 0.6 * (1 - 0.8 * marks_share(sample, options)) * (1 - 0.3 * ranges)
    lists = any(list_length(sample, name) > 1.3 for name in columns)
    if not sample.header:
        fit *= (1.45 - basket_fit(sample, options) / 0.6) if len(sample.rows) >= 20 else 0.1
    explained = len(usable) / max(1, len(columns)) * (0.45 if lists else 1)
    # A column of orders or customers that repeat, or of products, speaks for one line a purchase.
    repeating = [name for name, column in sample.profiles.items() if column.distinct < column.filled]
    against = any(hints(n) & {"order", "person"} for n in repeating) + any(
        "item" in hints(n) for n in columns
    )
    yield Candidate(
        {"layout": "categorical"},
        "A categorical table: each column=value is an item",
        explained,
        fit,
        hints=-against,
    )


def _makes_items(column: Profile) -> bool:
    dates = column.is_time and column.distinct > 11
    return column.filled > 0 and not dates and (column.is_numeric or not column.is_free_text)


def settle(draft: Draft) -> None:
    sample = draft.cells.sample
    whole = draft.cells.columns(sample.names)
    names = item_columns(sample, draft.options)
    draft.guess(columns=[n for n in names if _makes_items(whole[n].profile) or n in sample.nominal], bins=4)
    if not (chosen := draft.options.columns):
        raise InputError("No column holds categories. Choose columns, or another layout.")
    if draft.options.bins and any(is_continuous(whole[name].profile) for name in chosen):
        draft.variants["Leave out the numeric columns"] = {"bins": 0}
    offer_codes(draft)
    settle_rows(draft, chosen)
    if label := draft.options.label:
        draft.variants[f"'{label}' makes items too"] = {"label": "", "columns": (*chosen, label)}
