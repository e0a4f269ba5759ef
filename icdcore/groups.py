"""What the user already knows about the items: a hierarchy, or sets of tags."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from icdcore.common.errors import InputError
from icdcore.common.names import is_missing


@dataclass(frozen=True)
class Groups:
    """Each item's labels.

    With `nested`, the labels are the levels of a hierarchy, broadest first: `("drinks", "cola")`.
    Without, they are a set of tags, such as a film's genres. Items may be missing.
    """

    labels: Mapping[str, tuple[str, ...]]
    nested: bool = True

    @classmethod
    def of(cls, groups: "Groups | Mapping[str, str | Sequence[str]]") -> "Groups":
        """From a mapping of each item to its group, or to its levels."""
        if isinstance(groups, Groups):
            return groups
        if not hasattr(groups, "items"):
            raise InputError("groups must map each item to its group, as in {'coke': 'drinks'}.")
        labels = {}
        for item, given in groups.items():
            levels = given if isinstance(given, list | tuple) else [given]
            labels[str(item)] = tuple(str(level) for level in levels if not is_missing(level) and level != "")
        return cls({item: label for item, label in labels.items() if label})

    def main(self, items: Sequence[str]) -> list[str | None]:
        """One label an item, for colours: the broadest level or the first tag."""
        return [self.labels[item][0] if item in self.labels else None for item in items]

    def members(self, items: Sequence[str]) -> dict[str, list[str]]:
        """Those of `items` under each label, at any level."""
        members: dict[str, list[str]] = {}
        for item in items:
            for label in dict.fromkeys(self.labels.get(item, ())):
                members.setdefault(label, []).append(item)
        return dict(sorted(members.items()))
