"""What a report is made of: the blocks that a screen showed, or that the overview puts together."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import Literal

Kind = Literal["title", "tab", "choice", "label", "markup", "chart"]


@dataclass(frozen=True)
class Block:
    """A title, tab or choice is plain text, and a chart JSON with `name` and `figure`. The rest is HTML."""

    kind: Kind
    content: str | bytes

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else self.content.decode()


@dataclass(frozen=True)
class Section:
    topic: str  # The page and its tab, as in "clusters/tree".
    view: str
    blocks: Sequence[Block]

    @property
    def title(self) -> str:
        return " · ".join(block.text for block in self.blocks if block.kind in ("title", "tab"))

    @property
    def needs_view(self) -> bool:
        """Whether it draws the view without saying which that is."""
        said = any(escape(self.view) in block.text for block in self.blocks if block.kind == "markup")
        return bool(self.view and self.charts) and not said and not self.topic.startswith(("items", "rows"))

    @property
    def charts(self) -> list[str]:
        """In the order of their places in `markup`, and safe inside a script element."""
        return [block.text.replace("<", "\\u003c") for block in self.blocks if block.kind == "chart"]

    @property
    def markup(self) -> str:
        """Labelled charts and lists that follow each other stand two abreast, as on the screen."""
        parts = []
        for kind, run in groupby(self._pieces(), lambda piece: piece[0]):
            texts = [text for _, text in run]
            if kind == "choice":
                parts.append(f'<p class="icd-caption choices">{escape(" · ".join(texts))}</p>')
            else:
                parts.append(
                    f'<div class="two">{"".join(texts)}</div>' if kind == "label" else "".join(texts)
                )
        return "".join(parts)

    def _pieces(self) -> Iterator[tuple[Kind, str]]:
        label = ""
        for block in self.blocks:
            if block.kind == "choice":
                yield block.kind, block.text
            elif block.kind == "label":
                label += block.text
            elif block.kind in ("markup", "chart"):
                body = block.text if block.kind == "markup" else _place_for(json.loads(block.content))
                yield ("label", f"<div>{label}{body}</div>") if label else ("markup", body)
                label = ""


def _place_for(chart: dict[str, str]) -> str:
    name, description = escape(chart.get("name", "chart")), escape(chart.get("description", ""))
    return f'<div class="icd-chart" data-name="{name}" role="img" aria-label="{description}"></div>'
