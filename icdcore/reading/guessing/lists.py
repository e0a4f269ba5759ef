"""Whether a column holds lists of items, and what parts them."""

from collections.abc import Iterator

from icdcore.reading.cell_lists import BRACKETED, JOINER, SIGNS, parts_move, splitter, words_recur
from icdcore.reading.guessing.hints import hints
from icdcore.reading.guessing.judge import Candidate, Draft
from icdcore.reading.guessing.rows import item_columns, settle_rows
from icdcore.reading.options import Options
from icdcore.reading.sample import Sample
from icdcore.reading.values import Profile, number


def candidates(sample: Sample, options: Options) -> Iterator[Candidate]:
    names = [options.item] if options.item else item_columns(sample, options)
    if sample.width == 1 or is_whole_line(sample):
        names = sample.names[:1] if options.item or options.layout or options.list_separator else []
    elif not options.item and not options.layout:
        keyed = sample.header or (sample.profiles[sample.names[0]].is_unique and sample.width < 4)
        names = names[not sample.header and names[:1] == sample.names[:1] :] if keyed else []
        names = names if sample.has_columns and len(options.columns or ()) < 2 else []
    lengths = {name: list_length(sample, name, len(names) == 1, options.list_separator) for name in names}
    if not any(lengths.values()):  # A file that is said to hold lists, or a header that says so.
        said = names if len(names) == 1 else [name for name in names if "item" in hints(name)]
        lengths = {name: 1 for name in said if options.layout or (is_plural(name) and len(names) == 1)}
    categories = sum(
        1 < column.distinct < min(12, column.filled) and not column.is_count and not lengths.get(name)
        for name, column in sample.profiles.items()
    )
    for name, length in lengths.items():
        if length:
            column, hinted = sample.profiles[name], "item" in hints(name)
            split = splitter(options.list_separator or list_separator(column) or ",")
            lists = list(map(split, column.values))
            once = sum(len(set(parts)) for parts in lists) / max(1, sum(map(len, lists)))
            yield Candidate(
                {"layout": "list", "item": name},
                f"The lists in '{name}'",
                # A list holds as much as several other columns.
                explained=1 if options.item else min(4 / (4 + categories), 2 * column.filled / column.rows),
                fit=0.8 * once**2,
                recurring=(length / max(lengths.values())) ** 0.5,
                hints=hinted + (hinted and is_plural(name.rpartition(".")[2])) - ("quantity" in hints(name)),
            )


def settle(draft: Draft) -> None:
    sample, item = draft.cells.sample, draft.options.item or ""
    column = draft.cells.columns(sample.names)[item]
    separator = list_separator(sample.profiles[item]) or list_separator(column.profile)
    separator = separator or next((sign for sign in SIGNS if sign in "".join(column.texts)), None)
    draft.guess(list_separator=separator or (" " if words_recur(column.texts) else ","))
    first = sample.names[0]
    if first != item and sample.profiles[first].is_unique and not list_length(sample, first):
        draft.guess(id=first)
    settle_rows(draft, [item])


def is_plural(name: str) -> bool:
    """Lines of one product each can hold commas too, but only several products go by a plural."""
    return "item" in hints(name) and name.lower().endswith(("s", "list"))


def is_whole_line(sample: Sample) -> bool:
    """Whether each line is a single cell that holds the whole basket."""
    alone = not any(any(row[1:]) for row in sample.rows)
    return alone and list_separator(sample.profiles[sample.names[0]]) not in (None, " ", "\n")


def list_separator(column: Profile) -> str | None:
    """The separator that a column's cells hold most often, if they hold any."""
    if not column.values or column.is_moment:
        return None
    text = "".join(column.values)
    holding = {m: sum(n for c, n in column.values.items() if m in c) for m in (*"|;\n,", *SIGNS) if m in text}
    most = max((holding.get(mark, 0) for mark in "|;\n,"), default=0)
    for sign in (sign for sign in SIGNS if holding.get(sign, 0) > max(most, column.filled / 5)):
        if parts_move([cell.split(sign) for cell in column.values]):
            return sign
    if most:  # Option texts often hold a comma, so a rarer semicolon or bar still wins.
        return next(mark for mark in holding if holding[mark] >= most / 2)
    if is_bracketed(column):
        return ","
    return " " if " " in text and column.mostly(lambda cell: cell.replace(" ", "").isdecimal()) else None


def is_bracketed(column: Profile) -> bool:
    return column.mostly(lambda cell: cell.startswith(JOINER) or BRACKETED.fullmatch(cell))


def list_length(sample: Sample, name: str, expected: bool = False, separator: str | None = None) -> float:
    """The mean length of the column's lists, or 0 if it holds none.

    Prose, "Austin, TX" and "$75,000" hold commas too. So unless lists are expected here, the same
    short part must turn up at different places in them.
    """
    column, expected = sample.profiles[name], expected or bool(separator or hints(name) & {"item", "order"})
    separator = separator or list_separator(column)
    if (
        not separator
        or not column.filled
        or (not expected and column.mostly(lambda c: number(c) is not None))
    ):
        return 0
    lists = list(map(splitter(separator), column.values))
    length = (
        sum(len(parts) * n for parts, n in zip(lists, column.values.values(), strict=True)) / column.filled
    )
    if is_bracketed(column):
        return max(length, 0.01)
    parts = [part for found in lists for part in found]
    if length < 1.15 or len(set(parts)) > (1 if expected else 0.75) * len(parts):
        return 0
    sure = (
        length >= 1.5 or separator == "|" if expected else separator in "|;" and len(set(map(len, lists))) > 1
    )
    return length if sure or parts_move(lists) else 0
