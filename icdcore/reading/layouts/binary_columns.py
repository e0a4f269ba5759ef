"""Which columns of a table say present or absent."""

from collections import Counter
from collections.abc import Mapping

from icdcore.reading.head import Head
from icdcore.reading.roles import roles
from icdcore.reading.totals import is_total_name
from icdcore.reading.values import Profile, flag


def item_columns(head: Head, profiles: Mapping[int, Profile]) -> list[int]:
    """Those of the columns that say present or absent."""
    marks = {p for p, column in profiles.items() if column.is_flag or column.is_option}
    uses = Counter(word for p in marks for word in profiles[p].values)
    marks -= {p for p in marks if len(marks) > 1 and _is_lone_remark(head.names[p], profiles[p], uses)}
    in_words = sum(not profiles[p].is_numeric for p in marks) > len(marks) / 2
    amounts = [
        p
        for p, column in profiles.items()
        if p not in marks and column.is_amount and not in_words and not _is_summary(head.names[p])
    ]
    # Counts are mostly 0 or 1. An age or a number of legs beside 0/1 columns is not.
    low = [p for p in amounts if _low_share(profiles[p]) >= 0.5 and (marks or profiles[p].absent_share > 0)]
    with_zeros = [p for p in amounts if profiles[p].absent_share > 0]
    if len(with_zeros) > len(marks) and sum(profiles[p].absent_share for p in amounts) >= 0.25 * len(amounts):
        low = [p for p in amounts if profiles[p].absent_share > 0 or _low_share(profiles[p]) > 0]
    blank = {p for p, column in profiles.items() if not column.filled and not head.is_unnamed(p)}
    return sorted(marks | set(low) | blank)


def _is_lone_remark(name: str, column: Profile, uses: Counter[str]) -> bool:
    """One word that no other column uses: in every row, where it tells none apart, or under `Notes`."""
    if len(column.values) != 1 or column.is_numeric:
        return False
    word = next(iter(column.values))
    if uses[word] > 1 or word.lower() in ("true", "false", name.lower()):
        return False
    return column.filled == column.rows > 5 or "remark" in roles(name)


def _is_summary(name: str) -> bool:
    return is_total_name(name) or name.lower() in ("count", "age")


def _low_share(column: Profile) -> float:
    return 1 - sum(n for word, n in column.values.items() if flag(word) is None) / column.rows


def are_mostly_marks(head: Head, positions: list[int], share: float) -> bool:
    """Whether that share of the columns, free text aside, say present or absent."""
    profiles = {p: head.profiles[p] for p in positions}
    marks = set(item_columns(head, profiles))
    filled = [p for p in marks if profiles[p].filled]
    others = [p for p in positions if p not in marks and not _is_remark(head, p)]
    if len(marks) < 2 and not (len(positions) == 1 and all(profiles[p].is_flag for p in marks)):
        return False
    if not filled or len(filled) < share * (len(filled) + len(others)) or len(filled) == len(others) == 2:
        return False
    # The last slots of padded baskets are nearly empty, and so look like tick boxes.
    return not (set(others) & set(head.slots) and all(not profiles[p].is_flag for p in filled))


def _is_remark(head: Head, position: int) -> bool:
    column = head.profiles[position]
    return not column.is_numeric and (column.is_free_text or (position == 0 and column.is_unique))
