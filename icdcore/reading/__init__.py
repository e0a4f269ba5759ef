"""A format gives cells, a guess turns a sample of them into options, and a layout builds the table.

Importing this package loads neither NumPy nor Arrow, so the command line can list the options at once.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

from icdcore.reading.duplicates import near_duplicates
from icdcore.reading.layouts import LAYOUTS
from icdcore.reading.options import Options, OptionValues
from icdcore.reading.outcome import Alternative, Reading, ReadingError, Seen
from icdcore.reading.sources import Upload

if TYPE_CHECKING:
    from icdcore.common.progress import Progress
    from icdcore.groups import Groups
    from icdcore.table import Table

__all__ = [
    "LAYOUTS",
    "Alternative",
    "Options",
    "Reading",
    "ReadingError",
    "Seen",
    "Upload",
    "inspect",
    "join_item_data",
    "near_duplicates",
    "read",
    "read_groups",
]


def read(source: Any, *, progress: Progress | None = None, **options: Unpack[OptionValues]) -> Table:
    """Read a path, bytes, an open file, an `Upload`, a DataFrame, a matrix or a list of baskets.

    The layout and the columns are guessed. The options, described in `Options`, override the guess.
    Whatever is left out or reinterpreted gets a line in the table's `notes`.
    """
    from icdcore.reading.pipeline import read_source

    return read_source(source, Options.of(options), progress, explain=False).table


def inspect(source: Any, *, progress: Progress | None = None, **options: Unpack[OptionValues]) -> Reading:
    """As `read`, with an account of how the source was read and how else it could be."""
    from icdcore.reading.pipeline import read_source

    return read_source(source, Options.of(options), progress, explain=True)


def read_groups(source: Any, **options: Unpack[OptionValues]) -> Groups:
    """Item groups from a file: an item a line, with one or more levels of groups, or with tags as `a|b`.

    `item` and `group` choose the columns.
    """
    from icdcore.reading.products import groups_from

    return groups_from(source, Options.of(options))


def join_item_data(
    table: Table,
    source: Any,
    key: str | None = None,
    name: str | Sequence[str] | None = None,
    groups: str | Sequence[str] | None = None,
    **options: Any,
) -> Table:
    """The table with the columns of a products file. None means "guess", and "" means "no such column"."""
    from icdcore.reading.products import join

    return join(table, source, key, name, groups, **options).table
