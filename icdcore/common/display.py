"""How results look in a terminal and a notebook. A dataclass that inherits from these needs `repr=False`."""

from html import escape
from textwrap import shorten
from typing import Any

import pandas as pd

import icdcore

PREVIEW_LINES = 10


class Displayed:
    """One line as text. In a notebook, that line over the start of a table."""

    def _headline(self) -> str:
        return str(getattr(self, "sentence", ""))

    def _preview(self) -> pd.DataFrame | None:
        """Override it where the whole frame would be slow to make."""
        return self.to_frame() if hasattr(self, "to_frame") else None

    def __repr__(self) -> str:
        headline = shorten(self._headline(), 300, placeholder="…")
        return f"<{type(self).__name__}{': ' if headline else ''}{headline}>"

    def _repr_html_(self) -> str:
        frame = self._preview()
        with pd.option_context("display.max_colwidth", 80, "display.precision", 3):
            lines = "" if frame is None else frame.to_html(max_rows=PREVIEW_LINES, max_cols=12, notebook=True)
        # The classes keep a notebook from reading a name with two dollar signs as mathematics.
        heading = f"<p><strong>{type(self).__name__}</strong> {escape(self._headline())}</p>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{heading}{lines}</div>'


class Plottable(Displayed):
    def plot(self) -> Any:
        """The dashboard's figure of this result, as a Plotly `Figure`."""
        return icdcore.plot(self)
