"""Matrices as small PNG pictures, which a browser paints many times faster than a heatmap's cells."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image, ImageColor
from plotly.colors import sequential

from icdcore.common.arrays import Floats

LEVELS = 256
_CLOSE_IS_BRIGHT = tuple(sequential.Viridis_r)
# Nearly clear at no change, so that it suits a dark page too.
_NEARER_TO_FARTHER = ("#2b78cfff", "#4f9be0a0", "#8a919c14", "#e8843ca0", "#d6452aff")


@dataclass(frozen=True, eq=False)
class Scale:
    """A value up to `edges[k]` gets colour k of a ramp through `stops`."""

    edges: Floats
    stops: Sequence[str] = _CLOSE_IS_BRIGHT

    @classmethod
    def by_rank(cls, values: Floats) -> Scale:
        """Colour follows a pair's rank, so Jaccard's crowd near 1 shows as much structure as any measure.

        The closest quarter of the pairs gets half of the colours, since those are what one looks for.
        """
        stride = 1 + len(values) // 300
        sample = values[::stride, ::stride]
        pairs = np.sort((sample[~np.eye(len(sample), dtype=bool)] if len(sample) > 1 else sample).ravel())
        shares = np.linspace(0, 1, LEVELS) ** 2
        return cls(np.interp(shares * (len(pairs) - 1), np.arange(len(pairs)), pairs))

    @classmethod
    def diverging(cls, values: Floats) -> Scale:
        stride = 1 + len(values) // 300
        reach = max(float(np.quantile(np.abs(values[::stride, ::stride]), 0.99)), 1e-3)
        return cls(np.linspace(-reach, reach, LEVELS), _NEARER_TO_FARTHER)

    def levels(self, values: Floats) -> Any:
        """Ties take the last of their colours, except that 0 is always the first."""
        edges = self.edges.astype(np.float32)
        cells = values.astype(np.float32, copy=False)
        levels = np.zeros(cells.shape, np.uint8)
        for bit in (128, 64, 32, 16, 8, 4, 2, 1):  # A binary search of all cells at once, without branches.
            levels |= (cells >= edges.take(levels | bit)).view(np.uint8) * np.uint8(bit)
        if edges[0] >= 0:
            levels[cells == 0] = 0
        return levels

    def colours(self) -> Any:
        stops = np.array([ImageColor.getrgb(stop) for stop in self.stops])
        places = np.linspace(0, len(stops) - 1, LEVELS)
        return np.column_stack([np.interp(places, range(len(stops)), channel) for channel in stops.T]).round()


def picture(levels: Any, colours: Any) -> str:
    """A data address for a PNG whose pixels are `colours[levels]`."""
    image = Image.fromarray(np.ascontiguousarray(levels, np.uint8))
    palette = np.asarray(colours, np.uint8)
    image.putpalette(palette.tobytes(), "RGBA"[: palette.shape[1]])
    out = BytesIO()
    image.save(out, "PNG", compress_level=0 if image.width * image.height > 4096 else 1)
    return "data:image/png;base64," + b64encode(out.getvalue()).decode()
