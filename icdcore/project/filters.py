"""The choices that turn a table as read into the table that is measured."""

from dataclasses import dataclass
from typing import Any

from icdcore.table import Table


@dataclass(frozen=True)
class Filters:
    merges: tuple[tuple[str, str], ...] = ()  # Each item, and the item that it is folded into.
    min_size: int = 0
    max_size: int | None = None
    transpose: bool = False
    top: int | None = None
    min_count: int | None = None
    always: tuple[str, ...] = ()
    without: tuple[str, ...] = ()

    def calls(self) -> list[tuple[str, dict[str, Any]]]:
        """The `Table` methods to call in turn, with their arguments. A script prints the same list."""

        def given(*names: str) -> dict[str, Any]:
            values = {name: getattr(self, name) for name in names if getattr(self, name)}
            return {
                name: list(value) if isinstance(value, tuple) else value for name, value in values.items()
            }

        calls = [
            ("merge", {"renames": dict(self.merges)} if self.merges else {}),
            ("keep_rows", given("min_size", "max_size")),
            ("transpose", {}),
            ("keep", given("top", "min_count", "always", "without")),
        ]
        return [call for call in calls if call[1] or (call[0] == "transpose" and self.transpose)]

    def apply(self, table: Table) -> Table:
        for method, arguments in self.calls():
            table = getattr(table, method)(**arguments)
        return table
