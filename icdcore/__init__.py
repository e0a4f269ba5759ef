"""Which items in basket, 0/1 or categorical data are alike."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from icdcore.errors import Cancelled, InputError

if TYPE_CHECKING:
    from icdcore import export, report, samples
    from icdcore.analysis.axioms import check_axioms
    from icdcore.analysis.clusters import cut, stability
    from icdcore.analysis.comparison import Comparison
    from icdcore.analysis.explanation import explain
    from icdcore.analysis.maps import item_map
    from icdcore.analysis.neighbours import disputed_items, neighbour_table, rank_moves
    from icdcore.analysis.quality import group_score, scoreboard, twin_test
    from icdcore.analysis.rows import label_accuracy, nearest_rows, row_distance, smoothed_row
    from icdcore.analysis.segments import Segment, compare_segments
    from icdcore.analysis.sweep import sweep
    from icdcore.analysis.tanglegram import mantel, untangle
    from icdcore.analysis.trees import tree
    from icdcore.groups import Groups
    from icdcore.matrix import Distances
    from icdcore.measures import MEASURES, distances
    from icdcore.measures.icd.kernels import Shape
    from icdcore.reading import read, read_groups
    from icdcore.table import Table

# Names load on first use, so that `icd --help` imports neither NumPy nor Numba.
_MODULES = "export", "report", "samples"
_NAMES = {
    "analysis.axioms": ["check_axioms"],
    "analysis.clusters": ["cut", "stability"],
    "analysis.comparison": ["Comparison"],
    "analysis.explanation": ["explain"],
    "analysis.maps": ["item_map"],
    "analysis.neighbours": ["disputed_items", "neighbour_table", "rank_moves"],
    "analysis.quality": ["group_score", "scoreboard", "twin_test"],
    "analysis.rows": ["label_accuracy", "nearest_rows", "row_distance", "smoothed_row"],
    "analysis.segments": ["Segment", "compare_segments"],
    "analysis.sweep": ["sweep"],
    "analysis.tanglegram": ["mantel", "untangle"],
    "analysis.trees": ["tree"],
    "groups": ["Groups"],
    "matrix": ["Distances"],
    "measures": ["MEASURES", "distances"],
    "measures.icd.kernels": ["Shape"],
    "reading": ["read", "read_groups"],
    "table": ["Table"],
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}

__all__ = [
    "MEASURES",
    "Cancelled",
    "Comparison",
    "Distances",
    "Groups",
    "InputError",
    "Segment",
    "Shape",
    "Table",
    "check_axioms",
    "compare_segments",
    "cut",
    "disputed_items",
    "distances",
    "explain",
    "export",
    "group_score",
    "item_map",
    "label_accuracy",
    "mantel",
    "nearest_rows",
    "neighbour_table",
    "rank_moves",
    "read",
    "read_groups",
    "report",
    "row_distance",
    "samples",
    "scoreboard",
    "smoothed_row",
    "stability",
    "sweep",
    "tree",
    "twin_test",
    "untangle",
]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"icdcore.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'icdcore' has no attribute {name!r}")
    return getattr(import_module(f"icdcore.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
