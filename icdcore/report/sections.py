"""Parts of a report that were put together elsewhere: the screens of the dashboard."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Kind = Literal["title", "tab", "choice", "label", "markup", "chart"]


@dataclass(frozen=True)
class Block:
    """Plain text for a title, a tab or a choice; JSON with a `figure` for a chart; otherwise safe HTML."""

    kind: Kind
    content: str | bytes


@dataclass(frozen=True)
class Section:
    topic: str  # The page and its tab, as in "clusters/tree".
    view: str
    blocks: Sequence[Block]
