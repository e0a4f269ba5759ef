"""Where a project's table came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from icdcore.samples import SAMPLES


@dataclass(frozen=True)
class Source:
    """Files go by their bare names, which are shown and written into scripts, and never opened."""

    sample: str | None = None
    file: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)  # Of `icdcore.read`.
    products: str | None = None
    product_options: Mapping[str, Any] = field(default_factory=dict)  # Of `Table.with_item_data`.
    groups: str | None = None  # A file for `icdcore.read_groups`.
    origin: str | None = None  # The sample that a saved project's file was made from.

    @property
    def title(self) -> str:
        return SAMPLES[self.sample].title if self.sample else self.file or "Items"

    @property
    def credit(self) -> str:
        return SAMPLES[name].credit if (name := self.sample or self.origin) else ""

    @property
    def focus(self) -> str | None:
        """The item to open on, where the data suggests one."""
        return SAMPLES[name].focus if (name := self.sample or self.origin) else None

    @property
    def preset(self) -> Mapping[str, Mapping[str, Any]]:
        """The settings that a link need not state, by measure."""
        return SAMPLES[self.sample].preset if self.sample else {}
