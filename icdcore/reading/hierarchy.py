"""Columns of group names as one hierarchy."""

from collections.abc import Sequence

from icdcore.groups import Groups


def hierarchy(items: Sequence[str], levels: Sequence[Sequence[str]]) -> Groups:
    """Each level gives every item's group, or "". The level with the fewest groups is the broadest."""
    ordered = sorted(levels, key=lambda level: len(set(level) - {""}))
    paths = (tuple(filter(None, path)) for path in zip(*ordered, strict=True))
    return Groups({item: path for item, path in zip(items, paths, strict=True) if path})
